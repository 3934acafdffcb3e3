"""The hooks that a unit may override, and what they are given."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from deskhand.models.chat import ChatModel
from deskhand.models.interface import Request, Stream
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Arguments, Change, Passage, Record, Usage


class Scope:
    """Where something happens. This one, for a request outside any conversation, keeps no records."""

    guardrails: tuple[str, ...] = ()  # named by the agent, beyond those that are on for everyone
    model: str | None = None
    exposed = False  # what is read here goes to the cloud, or to a caller
    private = False  # it holds local-only content that the history does not show

    @property
    def history(self) -> Sequence[Turn]:
        """The whole branch, with every thread."""
        return ()

    async def record(self, *records: Record) -> None:
        pass

    async def keep_request(self, provider: str, body: dict[str, Any]) -> None:
        pass


S = TypeVar("S", bound=Scope, covariant=True)


@dataclass(frozen=True)
class ModelCall:
    scope: Scope
    model: ChatModel
    request: Request


@dataclass(frozen=True)
class ToolUse(Generic[S]):
    scope: S
    tool: str
    arguments: Arguments
    call: str = ""
    basis: str = ""  # from the preview that was approved
    leaves: bool = False  # its arguments leave this machine
    receiver: str = ""  # a remote agent, which gets placeholders as a cloud model does
    opaque: bool = False  # Deskhand cannot see what it reads
    progress: Callable[[str], None] = lambda _: None


class Result(Value):
    text: str = ""
    ok: bool = True
    untrusted: bool = True
    hits: tuple[Hit, ...] = ()
    citations: tuple[Passage, ...] = ()
    sources: tuple[str, ...] = ()
    change: Change | None = None
    data: dict[str, str] = {}
    paged: bool = False  # it is one page already


NextModel = Callable[[ModelCall], Stream]
NextTool = Callable[[ToolUse[Any]], Awaitable[Result]]


class Middleware:
    """A hook stops things by raising DeskhandError."""

    async def before_agent(self, scope: Scope, question: str) -> str:
        return question

    def screens(self, scope: Scope) -> bool:
        """Whether nothing may be shown before `after_agent` has seen it."""
        return False

    async def after_agent(self, scope: Scope, answer: str) -> str:
        return answer

    async def before_model(self, call: ModelCall) -> None:
        """Runs inside every `around_model`: for each attempt, on the model that really gets it."""

    def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        return proceed(call)

    async def after_model(self, call: ModelCall, usage: Usage) -> None:
        pass

    async def before_approval(self, use: ToolUse[Scope]) -> None:
        """So that the user is not asked about a call that `around_tool` would refuse."""

    async def around_tool(self, use: ToolUse[Scope], proceed: NextTool) -> Result:
        return await proceed(use)
