"""A chat model as the rest of the engine sees it. Every request to any back end passes through here."""

import contextlib

from deskhand.models.interface import Backend, Delta, Finish, Message, Request, Stream
from deskhand.models.thinking import ThinkSplitter
from deskhand.protocol.models import ModelInfo
from deskhand.system.priority import Foreground

LOOP_WINDOW, LOOP_LENGTH, LOOP_REPEATS = 4000, 200, 4


class ChatModel:
    def __init__(self, info: ModelInfo, backend: Backend, foreground: Foreground) -> None:
        self.info, self.backend, self._foreground = info, backend, foreground

    async def context_size(self) -> int:
        return await self.backend.context_size()

    async def stream(self, request: Request) -> Stream:
        splitter, recent = ThinkSplitter(), ""
        with self._foreground.busy() if self.info.local else contextlib.nullcontext():
            async with contextlib.aclosing(self.backend.stream(request)) as parts:
                async for part in parts:
                    split = splitter.feed(part.text) if isinstance(part, Delta) else splitter.finish()
                    reasoning = (part.reasoning if isinstance(part, Delta) else "") + split.reasoning
                    if split.text or reasoning:
                        yield Delta(split.text, reasoning)
                    if not isinstance(part, Delta):
                        yield part
                    elif self.info.local and _loops(recent := (recent + reasoning + split.text)[-LOOP_WINDOW:]):
                        yield Finish(looped=True)
                        return

    async def complete(self, prompt: str, max_tokens: int) -> str:
        """The whole answer to a side request, such as a summary."""
        # A cloud model may reason whatever we ask, and its reasoning counts against the limit.
        request = Request((Message("user", prompt),), max_tokens if self.info.local else max_tokens + 2048, think=False)
        return "".join([part.text async for part in self.stream(request) if isinstance(part, Delta)]).strip()


def _loops(text: str) -> bool:
    """Small models can repeat one paragraph until the context is full, which takes minutes."""
    tail = text[-LOOP_LENGTH:]
    return len(set(tail)) > 8 and text.count(tail) >= LOOP_REPEATS
