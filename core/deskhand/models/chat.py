"""A chat model, whatever its back end. The middleware chain is the only thing that streams from one."""

import contextlib

from msgspec.structs import replace

from deskhand.models import prompted
from deskhand.models.interface import Backend, Delta, Finish, Request, Stream
from deskhand.models.openai_compatible import NoToolsError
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
        if any(message.images for message in request.messages) and not await self.backend.sees():
            request = replace(request, messages=tuple(replace(message, images=()) for message in request.messages))
        support = await self.backend.tool_support() if request.tools else "native"
        if support == "native":
            try:
                async with contextlib.aclosing(
                    self.plain(request if request.tools else prompted.as_text(request))
                ) as parts:
                    async for part in parts:
                        yield part
                return
            except NoToolsError:
                support = "untrained"
        async with contextlib.aclosing(prompted.stream(self.plain, request, example=support == "untrained")) as parts:
            async for part in parts:
                yield part

    async def plain(self, request: Request) -> Stream:
        """One request as it is, with reasoning split from the answer."""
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


def _loops(text: str) -> bool:
    """Small models can repeat one paragraph until the context is full, which takes minutes."""
    tail = text[-LOOP_LENGTH:]
    return len(set(tail)) > 8 and text.count(tail) >= LOOP_REPEATS
