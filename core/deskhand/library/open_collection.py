"""A collection in use: its definition, its catalog, the way to its index and the progress of its indexing."""

import asyncio
import contextlib
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal, TypeVar, TypeVarTuple

from deskhand.common import placeholders
from deskhand.inference.encoders import access
from deskhand.library import index_files, remote
from deskhand.library.catalog import Catalog, Changes, FileVersion
from deskhand.library.dependencies import LibraryDependencies
from deskhand.library.rows import PASSAGES, Location
from deskhand.protocol.base import Problem
from deskhand.protocol.library import Collection, IndexProgress, LibraryChanged, Progress, Stage
from deskhand.system.locks import locked, try_lock
from deskhand.system.worker import Worker

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")
Job = Literal["scan", "text", "refresh", "ocr", "context", "vectors", "write"]  # only one process at a time does each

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
        self._opening = asyncio.Lock()
        self._catalog_inode: int | None = None  # once it has been checked

    async def open_catalog(self, thoroughly: bool) -> bool:
        """Start a new catalog in place of one that is damaged or deleted, and return whether that was so.

        It is read through the first time, and if `thoroughly`.
        """
        path = self._folder / "files.db"
        async with self._opening:
            is_open = self._catalog_inode is not None
            is_replaced = is_open and _inode(path) != self._catalog_inode  # by the user, or another process's repair
            if is_open and not (is_replaced or thoroughly):
                return False
            if is_replaced:
                self._folder.mkdir(parents=True, exist_ok=True)
                await self.catalog.reopen(afresh=not path.exists())
            is_damaged = not await self.catalog.is_sound()
            if is_damaged:
                await self.catalog.reopen(afresh=True)
            is_new = not await self.catalog.note("version")
            was_lost = is_damaged or (is_new and (is_replaced or bool(await self.table_names())))
            if was_lost:  # and with it which file each passage belongs to
                await self.write(lambda: asyncio.to_thread(shutil.rmtree, self._folder / "index", ignore_errors=True))
            if (was_lost or is_replaced) and self._index.running:
                await self._index.call(remote.search.forget)
            self._catalog_inode = _inode(path)
            return was_lost

    async def has_left_for_the_cloud(self, file: FileVersion) -> bool:
        """Whether a file has become a placeholder since it was queued. If so, it leaves the queues."""
        has_left = await asyncio.to_thread(placeholders.is_in_the_cloud, file.path)
        if has_left:
            await self.catalog.apply(Changes(in_cloud=[file.path]))
        return has_left

    async def table_names(self) -> list[str]:
        """Of the tables on this machine."""
        return await asyncio.to_thread(index_files.table_names, self._folder / "index")

    async def lacks_tables(self) -> bool:
        """Whether the catalog counts on tables that are not on this machine's disk."""
        if self.definition.storage or not await self.catalog.has_passages():
            return False
        if not await asyncio.to_thread(index_files.has_manifest, self._folder / "index", PASSAGES):
            return True
        return bool(await self.catalog.note("embedded")) and await self.table_names() == [PASSAGES]

    async def seal(self) -> None:
        await self.catalog.set_note("seal", await self._index_state())

    async def is_sealed(self) -> bool:
        """Never for an index in a bucket, whose files cannot be looked at."""
        return not self.definition.storage and await self.catalog.note("seal") == await self._index_state()

    async def call_index(self, function: Callable[[Location, *Arguments], T], *arguments: *Arguments) -> T:
        """Run `function(location, *arguments)` in the index worker."""
        storage = self.definition.storage
        uri = f"{storage.url}/{self.definition.id}" if storage else str(self._folder / "index")
        location = Location(str(self._folder / "files.db"), uri, tuple(self.storage_options.items()))
        return await self._index.call(function, location, *arguments)

    async def write_index(self, function: Callable[[Location, *Arguments], T], *arguments: *Arguments) -> T:
        """As `call_index`, for a function that writes."""

        async def write_and_seal() -> T:
            result = await self.call_index(function, *arguments)
            await self.seal()
            return result

        return await self.write(write_and_seal)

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

    async def _index_state(self) -> str:
        return await asyncio.to_thread(index_files.state, self._folder / "index")


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
