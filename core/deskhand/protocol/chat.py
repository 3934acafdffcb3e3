"""Conversations and their turns."""

from typing import Literal, TypeVar

from deskhand.protocol.base import Command, Event, Value
from deskhand.protocol.calls import Call
from deskhand.protocol.library import DEFAULT_COLLECTION, Hit
from deskhand.protocol.models import Effort, Temperature
from deskhand.protocol.records import (
    Answered,
    Approach,
    Asked,
    CallRecord,
    Ended,
    Finished,
    Guarded,
    Passage,
    Record,
    Requested,
    Resource,
    Retrieved,
)
from deskhand.protocol.statements import Calculation, Statement

R = TypeVar("R", bound=Record)

Origin = Literal["user", "trigger", "caller", "test"]  # a caller comes over A2A; a test has no effects
Activity = Literal[
    "attaching", "loading", "reading", "searching", "compacting", "thinking", "connecting", "calling", "reviewing"
]


class ChatSetup(Value):
    model: str | None = None  # None: the default model
    collections: tuple[str, ...] = (DEFAULT_COLLECTION,)
    instructions: str = ""
    agent: str | None = None  # None: the plain assistant
    version: int | None = None  # of the agent; None leaves it to the roll-out
    origin: Origin = "user"
    think: bool = True  # where the model can reason before it answers
    temperature: Temperature | None = None  # None: the model's own
    effort: Effort | None = None  # likewise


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
        for record in reversed(self.records):
            if isinstance(record, kind):
                return record
        return None

    def thread(self, name: str) -> "Turn":
        """The turn as one thread sees it."""
        return Turn(self.id, self.conversation, tuple(record for record in self.records if record.thread == name))

    @property
    def question(self) -> Asked:
        return next(record for record in self.records if isinstance(record, Asked))

    @property
    def asked_text(self) -> str:
        """The question as the model gets it, after the guardrails."""
        return (self._changed or self.question).text or ""

    @property
    def resources(self) -> tuple[Resource, ...]:
        return (self._changed or self.question).resources

    @property
    def _changed(self) -> Guarded | None:
        """The record with the question as the guardrails changed it."""
        changes = [record for record in self._own(Guarded) if record.text is not None]
        return changes[-1] if changes else None

    @property
    def answers(self) -> list[Answered]:
        return self._own(Answered)

    @property
    def answer(self) -> str:
        return "\n\n".join(record.text for record in self._own(Answered) if record.text)

    @property
    def final(self) -> Answered | None:
        answers = self._own(Answered)
        if answers and not answers[-1].calls:
            return answers[-1]
        return None

    @property
    def found(self) -> bool | None:
        return self.final.found if self.final else None

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(statement for answered in self.answers for statement in answered.statements)

    @property
    def calculations(self) -> tuple[Calculation, ...]:
        return tuple(dict.fromkeys(statement.calculation for statement in self.statements if statement.calculation))

    @property
    def retrieved(self) -> Retrieved | None:
        records = self._own(Retrieved)
        return records[-1] if records else None

    @property
    def passages(self) -> tuple[Passage, ...]:
        return self.retrieved.passages if self.retrieved else ()

    @property
    def given(self) -> tuple[Passage, ...]:
        """The passages that came with the question, and those that tools returned."""
        from_tools = [passage for finished in self._own(Finished) for passage in finished.passages]
        by_number = {passage.number: passage for passage in (*self.passages, *from_tools)}
        return tuple(by_number.values())

    @property
    def nearest(self) -> tuple[Hit, ...]:
        """What came closest, where the files do not hold the answer."""
        if self.retrieved and self.retrieved.nearest:
            return self.retrieved.nearest
        return tuple(passage.hit for passage in self.given)

    @property
    def citations(self) -> tuple[Passage, ...]:
        cited: list[Passage] = []
        for answered in self._own(Answered):
            cited += answered.citations
        return tuple(dict.fromkeys(cited))

    @property
    def calls(self) -> dict[str, Call]:
        """By id, in the order in which they were requested."""
        calls: dict[str, Call] = {}
        for record in self.records:
            if isinstance(record, Requested):
                calls[record.call] = Call(record)
            elif isinstance(record, CallRecord):
                calls[record.call] = calls[record.call].after(record)
        return calls

    @property
    def waiting(self) -> bool:
        """Whether it waits for the user, provided that no process is answering it."""
        if self.ended:
            return False
        return any(not call.finished and (call.held or call.in_flight) for call in self.calls.values())

    @property
    def ended(self) -> Ended | None:
        return self.last(Ended)

    def _own(self, kind: type[R]) -> list[R]:
        """Without what team members did in their threads."""
        return [record for record in self.all(kind) if record.thread == self.records[0].thread]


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
    resources: tuple[Resource, ...] = ()
    images_to_cloud: bool | None = None  # None: raise "consent" if the question arises
    scope: tuple[str, ...] = ()  # files and folders of the library that the question is limited to
    approach: Approach = "usual"


class WarmUp(Command[None]):
    """The user has started typing: load what the question needs, and have a local model read what precedes it."""

    setup: ChatSetup
    conversation: str | None = None


class KeepPastedImage(Command[str]):
    """Returns a path to attach. The file goes when its conversation does."""

    png: bytes


class ShowTurn(Command[Turn]):
    conversation: str
    turn: int


class Resume(Command[None]):
    """Carry on with a turn that was interrupted."""

    conversation: str


class ListInterrupted(Command[tuple[str, ...]]):
    """The conversations whose last turn was cut short by a crash, and waits for no decision."""


class Rate(Command[None]):
    conversation: str
    turn: int
    rating: Literal[-1, 0, 1]


class WaitForAnswer(Command[Turn]):
    """Returns when the turn has ended, or waits for the user."""

    conversation: str


class Stop(Command[None]):
    conversation: str


class ShowVersion(Command[None]):
    conversation: str
    turn: int


class ConversationsChanged(Event):
    pass


class TurnChanged(Event):
    """A record was stored, or the turn began or ceased to run."""

    turn: Turn
    draft: Draft | None = None  # None unless it is running


class Working(Event):
    conversation: str
    activity: Activity
    done: int = 0
    total: int = 0


class Streamed(Event):
    conversation: str
    text: str = ""
    reasoning: str = ""


class MemberStreamed(Event):
    """What a team member is writing in its own thread."""

    conversation: str
    thread: str
    text: str
