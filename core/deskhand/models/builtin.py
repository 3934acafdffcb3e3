"""The built-in runtime: one GGUF at a time, in a child process."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.models.interface import Request, Stream, ToolSupport
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ModelInfo
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError

if TYPE_CHECKING:
    from deskhand.models import llama
else:
    llama = RemoteModule("deskhand.models.llama")

IDLE_SECONDS = 900


def describe(path: str) -> ModelInfo:
    return ModelInfo(f"builtin:{path}", Path(path).name.removesuffix(".gguf"), "Built-in", local=True)


def check_file(path: str) -> None:
    if not Path(path).is_file():
        raise DeskhandError("input", f"The model file {path} is missing.", "Choose a model on the Models page.")
    with Path(path).open("rb") as file:
        if file.read(4) != b"GGUF":
            raise DeskhandError("input", f"{Path(path).name} is not a GGUF model.", "Choose a .gguf file.")


class Runtime:
    def __init__(self) -> None:
        self._worker = Worker("model runtime", idle=IDLE_SECONDS)
        self._loaded: tuple[str, int] | None = None
        self._turn = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def using(self, path: str, context: int) -> AsyncIterator[Worker]:
        async with self._turn:
            if self._loaded != (path, context):
                await self._worker.close()  # the surest way to give the last model's memory back
                self._loaded = (path, context)
            try:
                yield self._worker
            except WorkerDiedError as error:
                advice = "Memory may have run out. Retry, lower the context size in Settings, or use a smaller model."
                raise DeskhandError("crash", error.problem.cause, advice) from error

    async def close(self) -> None:
        await self._worker.close()


class BuiltIn:
    def __init__(self, runtime: Runtime, path: str, context: int) -> None:
        check_file(path)
        self._runtime, self._model = runtime, (path, context)

    async def context_size(self) -> int:
        async with self._runtime.using(*self._model) as worker:
            return await worker.call(llama.load, *self._model)

    async def tool_support(self) -> ToolSupport:
        """llama-cpp-python parses no calls. The prompted form is the one that Qwen's models are trained on."""
        async with self._runtime.using(*self._model) as worker:
            return "prompted" if await worker.call(llama.knows_tools, *self._model) else "untrained"

    async def stream(self, request: Request) -> Stream:
        async with (
            self._runtime.using(*self._model) as worker,
            contextlib.aclosing(worker.stream(llama.generate, *self._model, request)) as parts,
        ):
            async for part in parts:
                yield part
