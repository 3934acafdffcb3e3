"""Downloads small models, and queues the calls to them.

Each kind of model has two workers. The background one runs at a low priority and exits soon. It is given no new call
while an interactive request is under way, and that request never waits behind a call that it has already begun.
"""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from deskhand.common.messages import message
from deskhand.inference import loading
from deskhand.inference.model import SmallModel
from deskhand.inference.sources import ModelSources
from deskhand.protocol.base import DeskhandError
from deskhand.system.child import LOW, LOWEST
from deskhand.system.downloads import download
from deskhand.system.priority import Foreground, Priority, Slots
from deskhand.system.worker import Worker

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")
ProgressReport = Callable[[int, int], None]  # bytes done, bytes in all

BACKGROUND_IDLE_SECONDS = 10


class _Queue:
    """The calls of one priority to one kind of model."""

    def __init__(self, model: SmallModel, priority: Priority, foreground: Foreground) -> None:
        if priority is Priority.INTERACTIVE:
            nice = 0
            idle = model.idle_seconds
        else:
            nice = LOW if model.time_limit else LOWEST  # the lowest can starve a call past its limit
            idle = BACKGROUND_IDLE_SECONDS
        self.worker = Worker(
            model.worker_name, threads=model.calls_at_once, nice=nice, idle=idle, limit=model.time_limit
        )
        self.slots = Slots(model.calls_at_once, foreground)
        self.calls = 0  # waiting or running


class Runner:
    def __init__(self, sources: ModelSources, foreground: Foreground) -> None:
        self._sources = sources
        self._foreground = foreground
        self._queues: dict[tuple[str, Priority], _Queue] = {}
        self._installing: defaultdict[SmallModel, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def is_installed(self, model: SmallModel) -> bool:
        return await asyncio.to_thread(loading.is_installed, model)

    async def install(self, model: SmallModel, report: ProgressReport | None = None) -> None:
        """Download and convert a model, unless that was done before."""
        async with self._installing[model]:
            if await self.is_installed(model):
                return
            files = await self._fetch(model, report or _ignore_progress)
            # A process of its own, so that its memory goes back at once.
            converter = Worker(message("inference.converter", "model converter"), nice=LOW)
            try:
                await converter.call(loading.install, model, files)
            finally:
                await converter.close()

    async def preload(self, model: SmallModel) -> bool:
        """Load a model for interactive requests. Returns False if it is not installed."""
        if not await self.is_installed(model):
            return False
        await self.run(model, Priority.INTERACTIVE, loading.preload)
        return True

    async def run(
        self,
        model: SmallModel,
        priority: Priority,
        function: Callable[[SmallModel, *Arguments], T],
        *arguments: *Arguments,
    ) -> T:
        """Call `function(model, *arguments)` in a worker, where `loading.load(model)` gives the loaded model."""
        queue = self._queue(model, priority)
        queue.calls += 1
        try:
            async with queue.slots.take(priority):
                try:
                    return await queue.worker.call(function, model, *arguments)
                except asyncio.CancelledError:
                    if model.time_limit:  # its calls are long, and the next would wait behind this one
                        queue.worker.kill()
                    raise
        finally:
            queue.calls -= 1

    def unload(self, model: SmallModel, priority: Priority) -> None:
        """Give back the memory of a model's worker at once, unless it has work."""
        queue = self._queue(model, priority)
        if not queue.calls:
            queue.worker.kill()

    async def close(self) -> None:
        await asyncio.gather(*(queue.worker.close() for queue in self._queues.values()))

    def _queue(self, model: SmallModel, priority: Priority) -> _Queue:
        key = (model.kind, priority)
        if key not in self._queues:
            self._queues[key] = _Queue(model, priority, self._foreground)
        return self._queues[key]

    async def _fetch(self, model: SmallModel, report: ProgressReport) -> dict[str, str]:
        if os.path.isabs(model.name):
            return await asyncio.to_thread(_files_in_folder, model)
        wanted = [list(names) for names in model.files]
        return await download(model.name, wanted, self._sources.hub_url(), report)


def _files_in_folder(model: SmallModel) -> dict[str, str]:
    folder = Path(model.name)
    if not folder.is_dir():
        cause = message("inference.folder_missing", "The model folder {folder} is missing.", folder=folder)
        raise DeskhandError("input", cause)
    files = {}
    for names in model.files:
        for name in names:
            if (folder / name).is_file():
                files[name] = str(folder / name)
                break
    return files


def _ignore_progress(done: int, total: int) -> None:
    pass
