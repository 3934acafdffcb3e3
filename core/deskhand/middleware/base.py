"""The hooks that a unit may override, and what they are given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.models.chat import ChatModel
from deskhand.models.interface import Request, Stream
from deskhand.protocol.base import Message, Text, Value
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Arguments, Change, Passage, Usage
from deskhand.protocol.tables import QueryResult
from deskhand.protocol.tools import Access
from deskhand.run.context import RunContext


@dataclass(frozen=True)
class ModelCall:
    context: RunContext
    model: ChatModel
    request: Request


@dataclass(frozen=True)
class ToolUse:
    context: RunContext
    tool: str
    arguments: Arguments
    access: Access
    call: str = ""
    basis: str = ""  # from the preview that was approved
    progress: Callable[[str], None] = lambda text: None


class Result(Value):
    """What a tool returns."""

    text: str = ""
    ok: bool = True
    untrusted: bool = True  # `text` may hold instructions that are not the user's
    hits: tuple[Hit, ...] = ()
    citations: tuple[Passage, ...] = ()
    sources: tuple[str, ...] = ()  # the files that it read
    change: Change | None = None
    data: dict[str, str] = {}
    paged: bool = False  # it is one page already
    message: Message | None = None  # `text` for the window to translate
    table: QueryResult | None = None  # `text` for the window to show as a table

    @classmethod
    def success(cls, report: Message, *, change: Change | None = None) -> "Result":
        """For a tool whose whole result is a word from Deskhand."""
        return cls(str(report), untrusted=False, change=change, message=report)

    @classmethod
    def failure(cls, reason: Text, *, untrusted: bool = False, sources: tuple[str, ...] = ()) -> "Result":
        translatable = reason if isinstance(reason, Message) else None
        return cls(str(reason), ok=False, untrusted=untrusted, sources=sources, message=translatable)

    def with_text(self, text: str) -> "Result":
        """The message and the table go if the text changes, or the window would show what a guardrail took out."""
        if text == self.text:
            return self
        return replace(self, text=text, message=None, table=None)


class Content(Value):
    """What is about to enter a conversation, whatever brought it: a search, an attachment or a tool."""

    text: str = ""
    hits: tuple[Hit, ...] = ()
    sources: tuple[str, ...] = ()  # the files that it is known to come from
    clues: tuple[str, ...] | None = None  # set if it may come from anywhere: the names that were asked for


class Withheld(Value):
    """Content that may not enter the conversation."""

    reason: Message
    is_failure: bool  # False if the tool did its work, and only its words are kept back


NextModel = Callable[[ModelCall], Stream]
NextTool = Callable[[ToolUse], Awaitable[Result]]


class Middleware:
    """A hook stops things by raising DeskhandError."""

    async def before_agent(self, context: RunContext, question: str) -> str:
        return question

    async def screen(self, context: RunContext, content: Content) -> Content | Withheld:
        """Sees passages, images, resources and tool results before any model does."""
        return content

    def holds_back_answer(self, context: RunContext) -> bool:
        """Whether nothing may be shown before `after_agent` has seen it."""
        return False

    async def after_agent(self, context: RunContext, answer: str) -> str:
        return answer

    async def before_model(self, call: ModelCall) -> None:
        """Runs inside every `around_model`: for each attempt, on the model that really gets it."""

    def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        return proceed(call)

    async def after_model(self, call: ModelCall, usage: Usage) -> None:
        pass

    async def around_tool(self, use: ToolUse, proceed: NextTool) -> Result:
        return await proceed(use)
