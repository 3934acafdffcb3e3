"""The way out to a cloud chat model. Whatever passes through it is masked."""

import asyncio
import contextlib
import copy
from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec.structs import replace

from deskhand.models.interface import Backend, Delta, Request, Stream
from deskhand.system import resources


class Masked(Protocol):
    texts: list[str]
    count: int

    def restore(self, piece: str, last: bool = False) -> str: ...


Masker = Callable[[Sequence[str]], Masked]


class MaskedBackend:
    def __init__(self, backend: Backend, mask: Masker) -> None:
        self._backend, self._mask = backend, mask

    async def context_size(self) -> int:
        return await self._backend.context_size()

    async def stream(self, request: Request) -> Stream:
        answer = await asyncio.to_thread(self._mask, [message.content for message in request.messages])
        reasoning, texts = copy.copy(answer), list(answer.texts)  # each stream holds back its own unfinished end
        if answer.count:
            texts[0] += "\n\n" + resources.prompt("placeholders")
        messages = tuple(replace(old, content=text) for old, text in zip(request.messages, texts, strict=True))
        async with contextlib.aclosing(self._backend.stream(replace(request, messages=messages))) as parts:
            async for part in parts:
                if isinstance(part, Delta):
                    yield Delta(answer.restore(part.text), reasoning.restore(part.reasoning))
                else:
                    yield Delta(answer.restore("", last=True), reasoning.restore("", last=True))
                    yield replace(part, masked=answer.count)
