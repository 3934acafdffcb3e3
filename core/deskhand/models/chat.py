"""A chat model, whatever its back end. The middleware chain is the only thing that streams from one."""

import contextlib

from msgspec.structs import replace

from deskhand.models import prompted
from deskhand.models.interface import Backend, Delta, Finish, NoToolsError, Request, Stream
from deskhand.models.thinking import ThinkSplitter
from deskhand.protocol.models import ModelInfo
from deskhand.system.priority import Foreground

# An answer has got stuck when its last LOOP_LENGTH characters occur LOOP_REPEATS times in the last LOOP_WINDOW.
LOOP_WINDOW = 4000
LOOP_LENGTH = 200
LOOP_REPEATS = 4
RULE_CHARACTERS = 8  # with no more different ones than these, it is a table's rule or an indent


class ChatModel:
    def __init__(self, info: ModelInfo, backend: Backend, foreground: Foreground) -> None:
        self.info = info
        self.backend = backend
        self._foreground = foreground

    async def context_size(self) -> int:
        return await self.backend.context_size()

    async def stream(self, request: Request) -> Stream:
        request = await self._only_what_it_takes(request)
        support = await self.backend.tool_support() if request.tools else "native"
        if support == "native":
            native_request = request if request.tools else prompted.as_text(request)
            try:
                async with contextlib.aclosing(self.plain(native_request)) as parts:
                    async for part in parts:
                        yield part
                return
            except NoToolsError:
                pass
        async with contextlib.aclosing(prompted.stream(self.plain, request)) as parts:
            async for part in parts:
                yield part

    async def plain(self, request: Request) -> Stream:
        """One request as it is, with reasoning split from the answer."""
        splitter = ThinkSplitter()
        recent = ""
        with self._foreground.busy() if self.info.local else contextlib.nullcontext():
            async with contextlib.aclosing(self.backend.stream(request)) as parts:
                async for part in parts:
                    if isinstance(part, Finish):
                        rest = splitter.finish()
                        if rest != Delta():
                            yield rest
                        yield part
                        continue
                    split = splitter.feed(part.text)
                    delta = Delta(split.text, part.reasoning + split.reasoning)
                    if delta != Delta():
                        yield delta
                    recent = (recent + delta.reasoning + delta.text)[-LOOP_WINDOW:]
                    if self.info.local and _is_stuck(recent):
                        yield Finish(looped=True)
                        return

    async def _only_what_it_takes(self, request: Request) -> Request:
        """Without images if it cannot see, and without what other models wanted back."""
        drops_images = any(message.images for message in request.messages) and not await self.backend.sees()
        messages = []
        for message in request.messages:
            if message.provider_state and message.provider_state.model != self.info.id:
                message = replace(message, provider_state=None)
            if message.images and drops_images:
                message = replace(message, images=())
            messages.append(message)
        return replace(request, messages=tuple(messages))


def _is_stuck(text: str) -> bool:
    """Small models can repeat one paragraph until the context is full, which takes minutes."""
    tail = text[-LOOP_LENGTH:]
    return len(set(tail)) > RULE_CHARACTERS and text.count(tail) >= LOOP_REPEATS
