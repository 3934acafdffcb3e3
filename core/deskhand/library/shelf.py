"""One open collection: its definition, its catalog and the way to its index."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from deskhand.inference.encoders import access
from deskhand.library.catalog import Catalog
from deskhand.library.rows import Location
from deskhand.library.services import Services
from deskhand.protocol.base import Problem
from deskhand.protocol.library import Collection, IndexProgress, LibraryChanged, Progress, Stage
from deskhand.system.locks import locked, try_lock
from deskhand.system.worker import Worker

T = TypeVar("T")

FOREIGN_SHARE = 0.02  # of passages; with more, the folder is not English
_STAGE_ORDER: tuple[Stage, ...] = ("text", "ocr", "context", "download", "vectors")


class Shelf:
    def __init__(self, collection: Collection, folder: Path, index: Worker, services: Services) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.index, self.services = folder, index, services
        self.catalog = Catalog(folder / "files.db")
        self.redefine(collection, {})
        self.problem: Problem | None = None
        self._meters: dict[Stage, Progress] = {}
        self._writing = asyncio.Lock()

    def redefine(self, collection: Collection, storage: dict[str, str]) -> None:
        uri = f"{collection.storage.url}/{collection.id}" if collection.storage else str(self.folder / "index")
        self.collection = collection
        self.location = Location(str(self.folder / "files.db"), uri, tuple(storage.items()))

    def is_locked(self, job: str) -> bool:
        if lock := try_lock(self.folder / f"{job}.lock"):
            lock.release()
        return lock is None

    def lock(self, job: str) -> contextlib.AbstractAsyncContextManager[None]:
        return locked(self.folder / f"{job}.lock")

    async def write(self, change: Callable[[], Awaitable[T]]) -> T:
        """One writer at a time, across processes. A write that has begun is finished even if its caller stops."""
        async with self._writing, self.lock("write"):
            task = asyncio.ensure_future(change())
            try:
                return await asyncio.shield(task)
            except asyncio.CancelledError:
                await asyncio.gather(task, return_exceptions=True)
                raise

    async def wanted_embedder(self) -> str:
        if self.collection.options.embedder:
            return self.collection.options.embedder
        totals, multilingual = await self.catalog.totals(), access.default("multilingual_embedder")
        english = (
            self.services.english_user
            and not self.collection.multilingual
            and totals.foreign <= FOREIGN_SHARE * totals.passages
            and await self.catalog.note("embedder") != multilingual
        )
        return access.default("english_embedder") if english else multilingual

    @property
    def progress(self) -> Progress:
        running = (self._meters[stage] for stage in _STAGE_ORDER if stage in self._meters)
        return next(running, Progress(problem=self.problem))

    def show(self, stage: Stage, progress: Progress | None) -> None:
        if progress:
            self._meters[stage] = progress
        else:
            self._meters.pop(stage, None)
        self.services.emit(IndexProgress(self.collection.id, self.progress))

    def changed(self) -> None:
        self.services.emit(LibraryChanged(self.collection.id))


class Meter:
    """Reports a stage's counts and time left. Time follows `work`, such as bytes, where items differ in size."""

    def __init__(self, shelf: Shelf, stage: Stage, total: int, work: float | None = None) -> None:
        self._shelf, self._stage = shelf, stage
        self.done, self.total, self.work_done, self.work = 0, total, 0.0, total if work is None else work
        self._started, self._shown = time.monotonic(), 0.0

    def __enter__(self) -> "Meter":
        if self.total:
            self.advance(0)
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._shelf.show(self._stage, None)

    def advance(self, count: int, work: float | None = None) -> None:
        self.done += count
        self.work_done += count if work is None else work
        if (now := time.monotonic()) - self._shown > 0.2:
            self._shown, elapsed = now, now - self._started
            left = elapsed * max(0, self.work - self.work_done) / self.work_done if self.work_done else None
            self._shelf.show(
                self._stage,
                Progress(self._stage, self.done, self.total, left if elapsed > 1 and self.done > 2 else None),
            )

    def set(self, done: int, total: int) -> None:
        self.total = self.work = total
        self.advance(done - self.done)
