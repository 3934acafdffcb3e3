"""The built-in runtime: one GGUF at a time, in a child process."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.common.messages import message, sentences
from deskhand.models import fit, gguf, hardware, offload, on_disk, prompt_cache
from deskhand.models.interface import Request, Stream, ToolSupport
from deskhand.models.runtime.values import Load, Loaded
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.models import ModelInfo
from deskhand.store.preferences import Preferences
from deskhand.system.tasks import Tasks
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError

if TYPE_CHECKING:
    from deskhand.models.runtime import llama
else:
    llama = RemoteModule("deskhand.models.runtime.llama")

SAVE_AFTER_SECONDS = 30  # a state can have hundreds of megabytes, too many to write after every answer
CLOSING_SECONDS = 3


def describe(path: str) -> ModelInfo:
    return ModelInfo(f"builtin:{path}", on_disk.name_of(path), "Built-in", local=True)


class Runtime:
    def __init__(self, home: Path, preferences: Preferences) -> None:
        self._folder, self._preferences = home / prompt_cache.FOLDER, preferences
        self._worker, self._turn, self._tasks = Worker("model runtime"), asyncio.Lock(), Tasks()
        self._current: tuple[Load, Load, Loaded] | None = None  # as asked for, as loaded, and what came of it
        self._saving: asyncio.Task[None] | None = None

    @property
    def loaded(self) -> str | None:
        return self._current[0].path if self._current and self._worker.running else None

    def wanted(self, path: str) -> Load:
        """Reads the file's header."""
        settings, shape = self._preferences.current, gguf.read_file(path)
        context, projector = min(settings.local_context, shape.trained_context), on_disk.projector_of(path, shape)
        return Load(path, context, projector, str(self._folder), int(settings.prompt_cache_gigabytes * 1e9))

    async def about(self, wanted: Load) -> Loaded:
        if not (self._current and self._current[0] == wanted and self._worker.running):
            async with self.using(wanted):
                pass
        assert self._current
        return self._current[2]

    @contextlib.asynccontextmanager
    async def using(self, wanted: Load) -> AsyncIterator[tuple[Worker, Load]]:
        async with self._turn:
            self._worker.idle = 60 * self._preferences.current.idle_minutes
            try:
                if not (self._current and self._current[0] == wanted and self._worker.running):
                    await self._unload()
                    self._current = await self._load(wanted)
                yield self._worker, self._current[1]
            except WorkerDiedError as error:
                self._current = None
                raise DeskhandError("crash", error.problem.cause, _after_a_crash(wanted)) from error
            finally:
                if self._saving:
                    self._saving.cancel()
                self._saving = self._tasks.start(self._save_later())

    async def unload(self) -> None:
        async with self._turn:
            await self._unload()

    async def forget(self, conversation: str) -> None:
        if self._current and self._worker.running:
            with contextlib.suppress(DeskhandError):  # first, or it could save the state again
                await self._worker.call(llama.forget, self._current[1], conversation)
        await asyncio.to_thread(prompt_cache.forget, self._folder, conversation)

    async def trim(self) -> None:
        await asyncio.to_thread(
            prompt_cache.trim, self._folder, int(self._preferences.current.prompt_cache_gigabytes * 1e9)
        )

    async def close(self, keep: bool) -> None:
        await self._tasks.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._save() if keep else asyncio.sleep(0), CLOSING_SECONDS)
        await self._worker.close()

    async def _load(self, wanted: Load) -> tuple[Load, Load, Loaded]:
        machine = await offload.machine(self._worker)
        needed = fit.estimate(gguf.read_file(wanted.path), wanted.context, machine)
        if needed.total_bytes > machine.memory + machine.gpu_memory:  # the computer would grind to a halt
            cause = message("model.does_not_fit", "{name} does not fit in memory.", name=on_disk.name_of(wanted.path))
            raise DeskhandError("crash", cause, _after_a_crash(wanted))
        load, loaded = await offload.start(self._worker, wanted, machine)
        return wanted, load, loaded

    async def _unload(self) -> None:
        await self._save()
        await self._worker.close()  # the surest way to give the model's memory back
        self._current = None

    async def _save_later(self) -> None:
        await asyncio.sleep(SAVE_AFTER_SECONDS)
        if not self._turn.locked():
            await self._save()

    async def _save(self) -> None:
        if self._current and self._worker.running:
            with contextlib.suppress(DeskhandError):
                await self._worker.call(llama.save, self._current[1])


def _after_a_crash(load: Load) -> Text:
    import psutil

    needed = fit.estimate(gguf.read_file(load.path), load.context, hardware.describe(None, look=False)).total_bytes
    if needed < (free := psutil.virtual_memory().available):
        return message(
            "model.maybe_damaged", "Retry. If it happens again, the file may be damaged or too new for this runtime."
        )
    sizes = message(
        "model.needs_memory",
        "It needs about {needed:.1f} GB, and {free:.1f} GB are free.",
        needed=needed / 1e9,
        free=free / 1e9,
    )
    advice = message(
        "model.free_memory", "Close other programs, lower the context size in Settings, or use a smaller model."
    )
    return sentences(sizes, advice)


class BuiltIn:
    def __init__(self, runtime: Runtime, path: str) -> None:
        self._runtime, self._load = runtime, runtime.wanted(path)

    async def context_size(self) -> int:
        return (await self._runtime.about(self._load)).context

    async def tool_support(self) -> ToolSupport:
        return "prompted"

    async def sees(self) -> bool:
        return bool(self._load.projector)

    async def stream(self, request: Request) -> Stream:
        async with (
            self._runtime.using(self._load) as (worker, load),
            contextlib.aclosing(worker.stream(llama.generate, load, request)) as parts,
        ):
            async for part in parts:
                yield part
