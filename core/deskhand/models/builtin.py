"""The built-in runtime: one GGUF at a time, in a child process."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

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
# llama.cpp's threads wait for each other hundreds of times a token. By default GCC's OpenMP has them spin for
# milliseconds, on the very core that the late thread needs if another program is busy. Sleeping at once costs a third
# of the speed of an idle computer; a few microseconds of spinning cost nearly nothing.
BRIEF_SPINNING = {"GOMP_SPINCOUNT": "500"}


def describe(path: str) -> ModelInfo:
    return ModelInfo(f"builtin:{path}", on_disk.name_of(path), "Built-in", local=True)


class _Current(NamedTuple):
    wanted: Load
    load: Load  # with the layers that went to a GPU
    loaded: Loaded


class Runtime:
    def __init__(self, home: Path, preferences: Preferences) -> None:
        self._folder = home / prompt_cache.FOLDER
        self._preferences = preferences
        self._worker = Worker("model runtime", environment=BRIEF_SPINNING)
        self._turn = asyncio.Lock()
        self._tasks = Tasks()
        self._last_loaded: _Current | None = None
        self._saving: asyncio.Task[None] | None = None
        self._failed_on_gpu: set[str] = set()  # the paths of models

    @property
    def loaded(self) -> str | None:
        return self._current.wanted.path if self._current else None

    def wanted(self, path: str) -> Load:
        """Reads the file's header."""
        shape = gguf.read_file(path)
        return Load(
            path=path,
            context=min(self._preferences.current.local_context, shape.trained_context),
            projector=on_disk.projector_of(path, shape),
            cache_folder=str(self._folder),
            cache_bytes=self._cache_bytes,
        )

    async def about(self, wanted: Load) -> Loaded:
        """Waits for another answer only if the model has to be loaded."""
        if self._current and self._current.wanted == wanted:
            return self._current.loaded
        async with self._using(wanted) as current:
            return current.loaded

    async def stream(self, wanted: Load, request: Request) -> Stream:
        """If a GPU fails before anything is written, the processor answers."""
        has_written = False
        async with self._using(wanted) as current:
            try:
                async with contextlib.aclosing(self._generate(current, request)) as parts:
                    async for part in parts:
                        has_written = True
                        yield part
                return
            except DeskhandError as error:
                if error.problem.kind != "crash" or not current.load.gpu_layers:
                    raise
                await self._give_up_gpu(current.load)
                if has_written:
                    raise
            async with contextlib.aclosing(self._generate(await self._load(wanted), request)) as parts:
                async for part in parts:
                    yield part

    async def unload(self) -> None:
        async with self._turn:
            await self._unload()

    async def forget(self, conversation: str) -> None:
        if self._current:
            with contextlib.suppress(DeskhandError):  # first, or it could save the state again
                await self._worker.call(llama.forget, self._current.load, conversation)
        await asyncio.to_thread(prompt_cache.forget, self._folder, conversation)

    async def trim(self) -> None:
        await asyncio.to_thread(prompt_cache.trim, self._folder, self._cache_bytes)

    async def close(self, keep: bool) -> None:
        await self._tasks.close()
        if keep:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._save(), CLOSING_SECONDS)
        await self._worker.close()

    @property
    def _current(self) -> _Current | None:
        """The worker ends by itself when it is idle."""
        return self._last_loaded if self._worker.running else None

    @property
    def _cache_bytes(self) -> int:
        return int(self._preferences.current.prompt_cache_gigabytes * 1e9)

    @contextlib.asynccontextmanager
    async def _using(self, wanted: Load) -> AsyncIterator[_Current]:
        async with self._turn:
            self._worker.idle = 60 * self._preferences.current.idle_minutes
            try:
                if self._current and self._current.wanted == wanted:
                    yield self._current
                else:
                    await self._unload()
                    yield await self._load(wanted)
            except WorkerDiedError as error:
                self._last_loaded = None
                raise DeskhandError("crash", error.problem.cause, _after_a_crash(wanted)) from error
            finally:
                if self._saving:
                    self._saving.cancel()
                self._saving = self._tasks.start(self._save_later())

    def _generate(self, current: _Current, request: Request) -> Stream:
        return self._worker.stream(llama.generate, current.load, request)

    async def _load(self, wanted: Load) -> _Current:
        if wanted.path in self._failed_on_gpu:
            machine = hardware.describe(None, look=False)
        else:
            machine = await offload.machine(self._worker, wanted)
        needed = fit.estimate(gguf.read_file(wanted.path), wanted.context, machine)
        if needed.total_bytes > machine.memory + machine.gpu_memory:  # the computer would grind to a halt
            cause = message("model.does_not_fit", "{name} does not fit in memory.", name=on_disk.name_of(wanted.path))
            raise DeskhandError("crash", cause, _after_a_crash(wanted))
        load, loaded = await offload.start(self._worker, wanted, machine)
        self._last_loaded = _Current(wanted, load, loaded)
        return self._last_loaded

    async def _give_up_gpu(self, load: Load) -> None:
        self._failed_on_gpu.add(load.path)
        self._last_loaded = None  # what a failing GPU has computed is not worth saving
        await self._worker.close()
        await offload.gpu_failed(load)

    async def _unload(self) -> None:
        await self._save()
        await self._worker.close()  # the surest way to give the model's memory back
        self._last_loaded = None

    async def _save_later(self) -> None:
        await asyncio.sleep(SAVE_AFTER_SECONDS)
        if not self._turn.locked():
            await self._save()

    async def _save(self) -> None:
        if self._current:
            with contextlib.suppress(DeskhandError):
                await self._worker.call(llama.save, self._current.load)


def _after_a_crash(load: Load) -> Text:
    import psutil

    needed = fit.estimate(gguf.read_file(load.path), load.context, hardware.describe(None, look=False)).total_bytes
    free = psutil.virtual_memory().available
    if needed < free:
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
        self._runtime = runtime
        self._load = runtime.wanted(path)

    async def context_size(self) -> int:
        return (await self._runtime.about(self._load)).context

    async def tool_support(self) -> ToolSupport:
        loaded = await self._runtime.about(self._load)
        return "native" if loaded.knows_tools else "prompted"

    async def sees(self) -> bool:
        return bool(self._load.projector)

    def stream(self, request: Request) -> Stream:
        return self._runtime.stream(self._load, request)
