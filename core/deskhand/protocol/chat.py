"""Conversations and their turns."""

from typing import Literal, TypeVar

from deskhand.protocol.base import Command, Event, Value
from deskhand.protocol.library import DEFAULT_COLLECTION
from deskhand.protocol.records import Answered, Asked, Ended, Passage, Record, Retrieved

R = TypeVar("R", bound=Record)

Activity = Literal["attaching", "loading", "reading", "searching", "compacting", "thinking"]


class ChatSetup(Value):
    model: str | None = None  # None: the default model
    collections: tuple[str, ...] = (DEFAULT_COLLECTION,)
    instructions: str = ""


class Conversation(Value):
    id: str
    title: str
    updated: float
    setup: ChatSetup
    temporary: bool = False


class Turn(Value):
    """A question and all that followed it. Editing or retrying adds a sibling: see `versions`."""

    id: int
    conversation: str
    records: tuple[Record, ...]
    versions: tuple[int, ...] = ()

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in self.records if isinstance(record, kind)]

    def last(self, kind: type[R]) -> R | None:
        return next((record for record in reversed(self.records) if isinstance(record, kind)), None)

    @property
    def question(self) -> Asked:
        return self.all(Asked)[0]

    @property
    def answer(self) -> str:
        return "\n\n".join(record.text for record in self.all(Answered) if record.text)

    @property
    def passages(self) -> tuple[Passage, ...]:
        retrieved = self.last(Retrieved)
        return retrieved.passages if retrieved else ()

    @property
    def citations(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys(passage for record in self.all(Answered) for passage in record.citations))

    @property
    def ended(self) -> Ended | None:
        return self.last(Ended)


class Draft(Value):
    """The part of an answer that has streamed so far."""

    turn: int
    activity: Activity = "thinking"
    text: str = ""
    reasoning: str = ""


class Transcript(Value):
    conversation: Conversation
    turns: tuple[Turn, ...]
    more: bool  # earlier turns exist
    draft: Draft | None = None


class NewConversation(Command[Conversation]):
    setup: ChatSetup = ChatSetup()
    temporary: bool = False


class ListConversations(Command[tuple[Conversation, ...]]):
    """Newest first; with a query, those whose title or messages contain its words."""

    query: str = ""
    limit: int = 200


class OpenConversation(Command[Transcript]):
    conversation: str
    before: int | None = None  # a turn, to page backwards from
    limit: int = 10


class RenameConversation(Command[None]):
    conversation: str
    title: str


class SetUpConversation(Command[None]):
    conversation: str
    setup: ChatSetup


class DeleteConversation(Command[None]):
    """Hide a conversation. It is erased once the time to undo has passed, or at once if temporary."""

    conversation: str


class RestoreConversation(Command[None]):
    conversation: str


class ExportConversation(Command[None]):
    """Write Markdown, or JSON with every branch when the path ends in .json."""

    conversation: str
    path: str


class Send(Command[Turn]):
    """Returns once the question is safely stored. The answer follows as events."""

    conversation: str
    text: str
    attachments: tuple[str, ...] = ()
    replaces: int | None = None  # a turn to branch from, for edit and retry


class WaitForAnswer(Command[Turn]):
    conversation: str


class Stop(Command[None]):
    conversation: str


class ShowVersion(Command[None]):
    conversation: str
    turn: int


class ConversationsChanged(Event):
    pass


class TurnChanged(Event):
    """A record was stored. Whatever streamed before it is now part of the turn."""

    turn: Turn


class Working(Event):
    conversation: str
    activity: Activity
    done: int = 0
    total: int = 0


class Streamed(Event):
    conversation: str
    text: str = ""
    reasoning: str = ""
