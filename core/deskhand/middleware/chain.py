"""Runs the units' hooks in order. The first unit is the outermost."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.middleware.base import Middleware, ModelCall, NextModel, NextTool, Result, Scope, ToolUse
from deskhand.models.chat import ChatModel
from deskhand.models.interface import ChatMessage, Delta, Request, Stream
from deskhand.protocol.records import Usage
from deskhand.system.text import estimate_tokens


class Chain:
    def __init__(self) -> None:
        self.units: Sequence[Middleware] = ()  # set afterwards: a reviewer's own requests pass the chain too

    async def before_agent(self, scope: Scope, question: str) -> str:
        for unit in self.units:
            question = await unit.before_agent(scope, question)
        return question

    def screens(self, scope: Scope) -> bool:
        return any(unit.screens(scope) for unit in self.units)

    async def after_agent(self, scope: Scope, answer: str) -> str:
        for unit in self.units:
            answer = await unit.after_agent(scope, answer)
        return answer

    async def before_approval(self, use: ToolUse[Scope]) -> None:
        for unit in self.units:
            await unit.before_approval(use)

    async def call_tool(self, use: ToolUse[Any], run: NextTool) -> Result:
        for unit in reversed(self.units):
            run = partial(unit.around_tool, proceed=run)
        return await run(use)

    def call_model(self, call: ModelCall) -> Stream:
        proceed: NextModel = self._send
        for unit in reversed(self.units):
            proceed = partial(unit.around_model, proceed=proceed)
        return proceed(call)

    async def _send(self, call: ModelCall) -> Stream:
        for unit in self.units:
            await unit.before_model(call)
        written, usage = [], Usage()
        try:
            async with contextlib.aclosing(call.model.stream(call.request)) as parts:
                async for part in parts:
                    if isinstance(part, Delta):
                        written.append(part.text + part.reasoning)
                        yield part
                    else:
                        usage = part.usage if part.usage.prompt else _estimated(call.request, written)
                        yield replace(part, usage=usage, estimated=not part.usage.prompt, model=call.model.info)
        finally:
            if usage.prompt or written:  # an answer that was stopped is paid for too
                for unit in self.units:
                    await unit.after_model(call, usage if usage.prompt else _estimated(call.request, written))


def _estimated(request: Request, written: list[str]) -> Usage:
    prompt = estimate_tokens("".join(message.content for message in request.messages))
    prompt += sum(estimate_tokens(tool.line) for tool in request.tools)
    return Usage(max(1, round(prompt)), round(estimate_tokens("".join(written))))


class Model:
    """A chat model behind the chain."""

    def __init__(self, chain: Chain, model: ChatModel, scope: Scope) -> None:
        self._chain, self._model, self._scope, self.info = chain, model, scope, model.info

    @property
    def is_on_this_computer(self) -> bool:
        return self.info.local and self.info.id.startswith(("builtin:", "ollama:"))

    async def sees(self) -> bool:
        return await self._model.backend.sees()

    async def read(self, request: Request) -> None:
        """Into its cache. Nothing is answered and nothing leaves, so the chain has no part in it."""
        assert self.is_on_this_computer
        async for _ in self._model.stream(replace(request, max_tokens=0)):
            pass

    async def is_untrained(self) -> bool:
        return await self._model.backend.tool_support() == "untrained"

    def stream(self, request: Request) -> Stream:
        return self._chain.call_model(ModelCall(self._scope, self._model, request))

    async def complete(self, prompt: str, max_tokens: int) -> str:
        """The whole answer to a side request, such as a summary."""
        # A cloud model may reason whatever we ask, and its reasoning counts against the limit.
        request = Request(
            (ChatMessage("user", prompt),), max_tokens if self.info.local else max_tokens + 2048, think=False
        )
        return "".join([part.text async for part in self.stream(request) if isinstance(part, Delta)]).strip()
