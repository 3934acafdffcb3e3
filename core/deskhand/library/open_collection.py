"""A collection in use: its definition, its catalog, the way to its index and the progress of its indexing."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal, TypeVar, TypeVarTuple

from deskhand.inference.encoders import access
from deskhand.library.catalog import Catalog
from deskhand.library.dependencies import LibraryDependencies
from deskhand.library.rows import Location
from deskhand.protocol.base import Problem
from deskhand.protocol.library import Collection, IndexProgress, LibraryChanged, Progress, Stage
from deskhand.system.locks import locked, try_lock
from deskhand.system.worker import Worker

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")
Job = Literal["text", "ocr", "context", "vectors", "write"]  # only one process at a time does each

FOREIGN_SHARE = 0.02  # of passages; with more, the folder is not English
_STAGE_ORDER: tuple[Stage, ...] = ("text", "ocr", "context", "download", "vectors")


class OpenCollection:
    def __init__(self, definition: Collection, folder: Path, index: Worker, dependencies: LibraryDependencies) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.definition = definition
        self.dependencies = dependencies
        self.storage_options: dict[str, str] = {}
        self.catalog = Catalog(folder / "files.db")
        self.problem: Problem | None = None  # why indexing last stopped
        self._folder = folder
        self._index = index
        self._running_stages: dict[Stage, Progress] = {}
        self._writing = asyncio.Lock()

    async def call_index(self, function: Callable[[Location, *Arguments], T], *arguments: *Arguments) -> T:
        """Run `function(location, *arguments)` in the index worker."""
        storage = self.definition.storage
        uri = f"{storage.url}/{self.definition.id}" if storage else str(self._folder / "index")
        location = Location(str(self._folder / "files.db"), uri, tuple(self.storage_options.items()))
        return await self._index.call(function, location, *arguments)

    async def write_index(self, function: Callable[[Location, *Arguments], T], *arguments: *Arguments) -> T:
        """As `call_index`, for a function that writes."""
        return await self.write(lambda: self.call_index(function, *arguments))

    async def write(self, change: Callable[[], Awaitable[T]]) -> T:
        """One writer at a time, across processes. A write that has begun is finished even if its caller stops."""
        async with self._writing, self.lock("write"):
            task = asyncio.ensure_future(change())
            try:
                return await asyncio.shield(task)
            except asyncio.CancelledError:
                await asyncio.gather(task, return_exceptions=True)
                raise

    def lock(self, job: Job) -> contextlib.AbstractAsyncContextManager[None]:
        return locked(self._folder / f"{job}.lock")

    def is_locked(self, job: Job) -> bool:
        lock = try_lock(self._folder / f"{job}.lock")
        if lock is None:
            return True
        lock.release()
        return False

    async def wanted_embedder(self) -> str:
        """The user's choice; else the English default, unless anything has shown a need for other languages."""
        if self.definition.options.embedder:
            return self.definition.options.embedder
        totals = await self.catalog.totals()
        multilingual = access.default("multilingual_embedder")
        is_english = (
            self.dependencies.english_user
            and not self.definition.multilingual
            and totals.foreign <= FOREIGN_SHARE * totals.passages
            and await self.catalog.note("embedder") != multilingual
        )
        return access.default("english_embedder") if is_english else multilingual

    async def wanted_rerankers(self) -> list[str]:
        """The user's choice; else the English default, and the multilingual one where there is a use for it."""
        options = self.definition.options
        if options.keywords_only or not options.rerank:
            return []
        if options.reranker:
            return [options.reranker]
        totals = await self.catalog.totals()
        names = [access.default("english_reranker")]
        if self.definition.multilingual or totals.foreign > FOREIGN_SHARE * totals.passages:
            names.append(access.default("multilingual_reranker"))
        return names

    @property
    def progress(self) -> Progress:
        """Of the earliest stage that is running."""
        for stage in _STAGE_ORDER:
            if stage in self._running_stages:
                return self._running_stages[stage]
        return Progress(problem=self.problem)

    def report_progress(self, progress: Progress) -> None:
        self._running_stages[progress.stage] = progress
        self._emit_progress()

    def report_finished(self, stage: Stage) -> None:
        self._running_stages.pop(stage, None)
        self._emit_progress()

    def report_problem(self, problem: Problem) -> None:
        self.problem = problem
        self._emit_progress()

    def report_change(self) -> None:
        self.dependencies.emit(LibraryChanged(self.definition.id))

    def _emit_progress(self) -> None:
        self.dependencies.emit(IndexProgress(self.definition.id, self.progress))
