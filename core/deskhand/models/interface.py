"""The one interface that every chat back end implements."""

from collections.abc import AsyncGenerator
from typing import Literal, Protocol

from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.records import Usage


class Message(Value):
    role: Literal["system", "user", "assistant"]
    content: str


class Request(Value):
    messages: tuple[Message, ...]
    max_tokens: int | None = None
    think: bool = True  # off for side requests, where reasoning is only waiting


class Delta(Value):
    text: str = ""
    reasoning: str = ""


class Finish(Value):
    usage: Usage = Usage()
    cut_off: bool = False  # the answer ran into a length limit
    looped: bool = False
    masked: int = 0  # personal details that were kept from a cloud model


Stream = AsyncGenerator[Delta | Finish, None]


class Backend(Protocol):
    async def context_size(self) -> int: ...

    def stream(self, request: Request) -> Stream:
        """Deltas, then exactly one Finish. A prompt that does not fit raises `too_long`; it is never cut."""
        ...


def too_long(detail: str) -> DeskhandError:
    advice = "Shorten the message, attach it as a file, or raise the context size in Settings."
    return DeskhandError("too_long", f"The prompt does not fit the model's context: {detail.rstrip('.')}.", advice)


def broke_off(server: str) -> DeskhandError:
    return DeskhandError("server", f"{server} broke off before the answer was complete.", "Retry.")
