"""Runs the units' hooks in order. The first unit is the outermost: it sees a request first, and a result last."""

import contextlib
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from deskhand.middleware.base import Content, Middleware, ModelCall, NextModel, NextTool, Result, ToolUse, Withheld
from deskhand.models.chat import ChatModel
from deskhand.models.interface import ChatMessage, Delta, Request, Stream
from deskhand.protocol.records import Usage
from deskhand.run.context import RunContext
from deskhand.system import values
from deskhand.system.text import estimate_tokens

REASONING_ALLOWANCE = 2048  # tokens


class Chain:
    def __init__(self) -> None:
        self.units: Sequence[Middleware] = ()  # set afterwards: a reviewer's own requests pass the chain too

    async def before_agent(self, context: RunContext, question: str) -> str:
        for unit in self.units:
            question = await unit.before_agent(context, question)
        return question

    async def screen(self, context: RunContext, content: Content) -> Content | Withheld:
        for unit in reversed(self.units):
            screened = await unit.screen(context, content)
            if isinstance(screened, Withheld):
                return screened
            content = screened
        return content

    def holds_back_answer(self, context: RunContext) -> bool:
        return any(unit.holds_back_answer(context) for unit in self.units)

    async def after_agent(self, context: RunContext, answer: str) -> str:
        for unit in self.units:
            answer = await unit.after_agent(context, answer)
        return answer

    async def call_tool(self, use: ToolUse, run: NextTool) -> Result:
        """Runs a tool inside the units, and screens its result."""
        for unit in reversed(self.units):
            run = partial(unit.around_tool, proceed=run)
        result = await run(use)

        clues = tuple(values.texts(use.arguments)) if use.access.reads == "anything" else None
        screened = await self.screen(use.context, Content(result.text, result.hits, result.sources, clues))
        if isinstance(screened, Withheld):
            # The call has happened, so what it changed can still be undone.
            ok = result.ok and not screened.is_failure
            return replace(Result.failure(screened.reason), ok=ok, change=result.change)
        return replace(result.with_text(screened.text), hits=screened.hits)

    def call_model(self, call: ModelCall) -> Stream:
        proceed: NextModel = self._send
        for unit in reversed(self.units):
            proceed = partial(unit.around_model, proceed=proceed)
        return proceed(call)

    async def _send(self, call: ModelCall) -> Stream:
        for unit in self.units:
            await unit.before_model(call)
        written: list[str] = []
        usage: Usage | None = None
        try:
            async with contextlib.aclosing(call.model.stream(call.request)) as parts:
                async for part in parts:
                    if isinstance(part, Delta):
                        written.append(part.text + part.reasoning)
                        yield part
                    else:
                        estimated = not part.usage.prompt
                        usage = _estimated_usage(call.request, written) if estimated else part.usage
                        if part.cut_off_reason:  # the stream broke off, so its last count is not the final one
                            received = _estimated_usage(call.request, written).completion
                            usage = replace(usage, completion=max(usage.completion, received))
                        yield replace(part, usage=usage, estimated=estimated, model=call.model.info)
        finally:
            if usage is None and written:  # an answer that was stopped is paid for too
                usage = _estimated_usage(call.request, written)
            if usage is not None:
                for unit in self.units:
                    await unit.after_model(call, usage)


def _estimated_usage(request: Request, written: list[str]) -> Usage:
    prompt = estimate_tokens("".join(message.content for message in request.messages))
    prompt += sum(estimate_tokens(tool.line) for tool in request.tools)
    completion = estimate_tokens("".join(written))
    return Usage(prompt=max(1, round(prompt)), completion=round(completion))


class Model:
    """A chat model behind the chain."""

    def __init__(self, chain: Chain, model: ChatModel, context: RunContext) -> None:
        self.info = model.info
        self._chain = chain
        self._model = model
        self._context = context

    @property
    def is_on_this_computer(self) -> bool:
        return self.info.local and self.info.id.startswith(("builtin:", "ollama:"))

    async def needs_guidance(self) -> bool:
        """Whether Deskhand takes the steps for it. Other models are trusted to choose among tools themselves."""
        return self.is_on_this_computer or not await self.calls_tools()

    async def calls_tools(self) -> bool:
        """Whether it was trained to, or only reads of them in its prompt."""
        return await self._model.backend.tool_support() == "native"

    async def sees(self) -> bool:
        return await self._model.backend.sees()

    async def read(self, request: Request) -> None:
        """Reads a prompt into its cache. Nothing is answered and nothing leaves, so the chain has no part in it."""
        assert self.is_on_this_computer
        async for _ in self._model.stream(replace(request, max_tokens=0)):
            pass

    def stream(self, request: Request) -> Stream:
        return self._chain.call_model(ModelCall(self._context, self._model, request))

    async def complete(self, prompt: str, max_tokens: int) -> str:
        """The whole answer to a side request, such as a summary."""
        return await self.written(Request((ChatMessage("user", prompt),), max_tokens=max_tokens))

    async def written(self, request: Request) -> str:
        """The whole answer to a side request, without reasoning first."""
        self._context.recorder.side_requests += 1
        if request.max_tokens and not self.info.local:
            # A cloud model may reason whatever we ask, and its reasoning counts against the limit.
            request = replace(request, max_tokens=request.max_tokens + REASONING_ALLOWANCE)
        texts = [part.text async for part in self.stream(replace(request, think=False)) if isinstance(part, Delta)]
        return "".join(texts).strip()
