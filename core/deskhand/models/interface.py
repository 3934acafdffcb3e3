"""The one interface that every chat back end implements."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any, Literal, Protocol

import msgspec
from msgspec.structs import replace

from deskhand.common.errors import RETRY
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.protocol.models import Effort, ModelInfo
from deskhand.protocol.records import Arguments, Image, ProviderState, Usage
from deskhand.system import schemas
from deskhand.system.text import shorten

MAX_ANSWER = 4096  # tokens, from a local model
MAX_NESTING = 50


class ToolSpec(Value):
    name: str
    description: str
    schema: dict[str, Any]

    @property
    def declaration(self) -> dict[str, Any]:
        function = {"name": self.name, "description": self.description, "parameters": self.schema}
        return {"type": "function", "function": function}

    @property
    def line(self) -> str:
        return f"- {self.name} {schemas.signature(self.schema)}: {shorten(self.description, 600)}"


class ToolCall(Value):
    name: str
    arguments: Arguments
    id: str = ""
    extra: Any = None  # goes back to the provider untouched
    fault: Text = ""  # why the arguments could not be read


class ChatMessage(Value):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()  # of the assistant; a tool message has the one that it answers, by name and id
    reasoning: str = ""
    images: tuple[Image, ...] = ()
    provider_state: ProviderState | None = None  # a back end sees only its own model's
    failed: bool = False  # of a tool message: the call ended in an error
    is_order: bool = False  # of a user's message: it probably asks for something that a tool does


class Request(Value):
    messages: tuple[ChatMessage, ...]
    max_tokens: int | None = None  # 0: only read the prompt
    think: bool = True  # off for side requests, where reasoning is only waiting
    tools: tuple[ToolSpec, ...] = ()
    may_call: bool = True  # if not, the tools stay in the prompt but are not to be used
    temperature: float | None = None  # None: the model's own
    effort: Effort | None = None  # of reasoning, if `think` is on. None: the model's own
    shape: dict[str, Any] | None = None  # a JSON Schema that constrains decoding
    owner: str = ""  # whose prompt this is, for the built-in runtime's cache; empty for a side request
    shared: int = 0  # how many of the first messages other chats begin with too
    on_request: Callable[[dict[str, Any]], Awaitable[None]] | None = None  # gets each body just before it is sent


class Delta(Value):
    text: str = ""
    reasoning: str = ""


class Finish(Value):
    usage: Usage = Usage()
    estimated: bool = False  # the server reported no usage
    cut_off: bool = False  # the answer ran into a length limit
    cut_off_reason: Text = ""  # if it was cut off by something else
    looped: bool = False
    masked: int = 0  # personal details that were kept from a cloud model
    calls: tuple[ToolCall, ...] = ()
    model: ModelInfo | None = None  # who answered, which after a fallback is not who was asked
    provider_data: Any = None  # comes back in the `provider_state` of this answer's message
    notes: tuple[Text, ...] = ()  # for the user, such as that a tool had to be left out


# Only a native back end takes `tools`. For the others they are put in the prompt.
ToolSupport = Literal["native", "prompted"]
Stream = AsyncGenerator[Delta | Finish, None]


class NoToolsError(Exception):
    """A server refused a request because it has tools. From now on, its back end says "prompted"."""


class Backend(Protocol):
    async def context_size(self) -> int: ...

    async def tool_support(self) -> ToolSupport: ...

    async def sees(self) -> bool: ...

    def stream(self, request: Request) -> Stream:
        """Deltas, then exactly one Finish. A prompt that does not fit raises `too_long`; it is never cut."""
        ...


def tool_call(name: object, arguments: object, id: str = "", extra: Any = None) -> ToolCall:
    """`arguments` is an object, its JSON, or nothing. Partial JSON is never guessed at."""
    call = ToolCall(str(name or ""), {}, id, extra)
    reason: Text = ""
    try:
        text = arguments if isinstance(arguments, str) else msgspec.json.encode(arguments).decode()
        parsed = msgspec.json.decode(text.strip() or "null")
        if parsed is not None and not isinstance(parsed, dict):
            reason = message("model.arguments_not_object", "they must be one JSON object")
        elif _depth(parsed) > MAX_NESTING:
            reason = message("model.arguments_too_deep", "they are nested over {depth} deep", depth=MAX_NESTING)
    except (ValueError, RecursionError) as error:
        reason = str(error)
    if reason:
        fault = message("model.arguments_not_json", "The arguments are not valid JSON: {reason}.", reason=reason)
        return replace(call, fault=fault)
    return replace(call, arguments=parsed or {})


def _depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return 1 + max(map(_depth, value), default=0)
    return 1


def too_long(detail: Text) -> DeskhandError:
    if isinstance(detail, str):  # a server's own sentence
        detail = detail.rstrip(".")
    cause = message("model.too_long", "The prompt does not fit the model's context: {detail}.", detail=detail)
    advice = message(
        "model.shorten", "Shorten the message, attach it as a file, or raise the context size in Settings."
    )
    return DeskhandError("too_long", cause, advice)


def broke_off(server: Text) -> DeskhandError:
    cause = message("model.broke_off", "{server} broke off before the answer was complete.", server=server)
    return DeskhandError("server", cause, RETRY)


def no_effort(model: str) -> Text:
    """A note for `Finish`."""
    return message("model.no_effort", "{model} has no setting for reasoning effort.", model=model)
