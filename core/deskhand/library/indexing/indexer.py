"""Runs a collection's stages: on request for the command line, or whenever files change for the window."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from deskhand.common.errors import explain
from deskhand.inference.service import Inference
from deskhand.library import remote
from deskhand.library.indexing import scan
from deskhand.library.indexing.context import ContextStage
from deskhand.library.indexing.folders import Folders
from deskhand.library.indexing.ocr import OcrStage
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.indexing.refresh import RefreshStage
from deskhand.library.indexing.repair import Repair
from deskhand.library.indexing.text import TextStage
from deskhand.library.indexing.vectors import VectorStage
from deskhand.library.indexing.watcher import Watcher
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Found
from deskhand.protocol.library import Collection
from deskhand.store.collections import Collections
from deskhand.system.priority import Foreground, Priority
from deskhand.system.tasks import cancel

# Seconds of quiet before old text is erased from the index's files, by the catalog's note on why it is there.
ERASE_DELAY = {"removed": 1, "begun": 1, "edited": 60}

log = logging.getLogger(__name__)


class Indexer:
    def __init__(
        self,
        collection: OpenCollection,
        collections: Collections,
        home: Path,
        watcher: Watcher,
        readers: ReaderPool,
        inference: Inference,
        foreground: Foreground,
    ) -> None:
        self.collection = collection
        self.following: Collection | None = None  # the definition that the background tasks were started with
        self.folders = Folders(collection, collections, str(home))
        self.repair = Repair(collection)
        self._home = str(home)
        self._watcher = watcher
        self._foreground = foreground
        self._text = TextStage(collection, readers)
        self._ocr = OcrStage(collection, inference.runner, foreground, self._give_way)
        self._context = ContextStage(collection, self._give_way)
        self._vectors = VectorStage(collection, inference.encoders, self._give_way)
        self._refresh = RefreshStage(collection, readers, inference.runner, self._vectors, self._give_way)
        self._reading_text = Foreground()  # the later stages give way to the first
        self._text_due = asyncio.Event()
        self._enrichment_due = asyncio.Event()
        self._erasure_due = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def is_reading(self) -> bool:
        """Whether files are about to become searchable."""
        about_to_read = bool(self._tasks) and self._text_due.is_set()
        return self._reading_text.held or self.folders.is_scanning or about_to_read

    async def scan(self, paths: Sequence[str] | None = None) -> None:
        """Note in the catalog what has changed at or below some paths, or anywhere."""
        if await self.folders.scan(paths):
            self.collection.report_change()
            await self._text.requeue()

    async def catch_up(self) -> None:
        """Read what is new or was lost, unless another process is at it. Outdated files do not hold this up."""
        if self.collection.definition.paused:
            return
        await self.scan()
        if not self.collection.is_locked("text"):
            await self.read_text(Priority.INTERACTIVE)

    async def read_text(self, priority: Priority = Priority.BACKGROUND) -> None:
        with self._reading_text.busy():
            try:
                await self._text.run(priority)
            except Exception:
                if not await self.repair.check():
                    raise
                await self.scan()
                await self._text.run(priority)

    async def read_scans(self, priority: Priority = Priority.BACKGROUND) -> None:
        if not self.collection.definition.options.keywords_only:
            await self._ocr.run(priority)

    async def read_scans_first(self, question: str, found: Found, seconds: float) -> bool:
        definition = self.collection.definition
        if definition.paused or definition.options.keywords_only:
            return False
        return await self._ocr.read_first(question, found, seconds)

    async def enrich(self, keywords_only: bool = False) -> None:
        """The stages after the text. A failure here leaves keyword search working, so it is reported and not raised."""
        keywords_only = keywords_only or self.collection.definition.options.keywords_only
        has_more = True
        while has_more:
            has_more = False
            if not keywords_only:
                await self._add_scans_and_vectors()
            with self._reporting_failure():
                has_more = await self._refresh.run(keywords_only)

    async def _add_scans_and_vectors(self) -> None:
        options = self.collection.definition.options
        self.collection.problem = None
        with self._reporting_failure():
            await self._ocr.run(Priority.BACKGROUND)
        if options.chunk_context:
            with self._reporting_failure():
                await self._context.run()
        with self._reporting_failure():
            await self._vectors.run()
        with self._reporting_failure():
            await self._vectors.install_reranker()

    async def erase(self) -> None:
        """Remove the text of edited and removed files from the disk, where deleting their rows leaves it."""
        catalog = self.collection.catalog
        await self._text.drop_gone()
        if await catalog.note("erase"):
            await catalog.set_note("erase", "begun")
            await self.collection.call_index(remote.writing.rebuild_text_index)
            await self.collection.write_index(remote.writing.erase_deleted)
            await catalog.clear_note("erase", "begun")  # unless more was removed meanwhile

    async def start(self) -> None:
        """Follow the collection's folders in the background, as it is now defined."""
        self.following = self.collection.definition
        await self.stop()
        definition = self.collection.definition
        if definition.roots and not definition.paused:
            jobs = (self._watch(), self._keep_reading(), self._keep_enriching(), self._keep_erasing())
            self._tasks = [asyncio.ensure_future(job) for job in jobs]

    def wake(self) -> None:
        """Have the background tasks look for work."""
        self._text_due.set()

    async def stop(self) -> None:
        while self._tasks:  # a second start() may have slipped in while the first was waiting here
            tasks = self._tasks
            self._tasks = []
            await cancel(*tasks)

    async def _watch(self) -> None:
        own_files = scan.own_files(self._home)
        roots = self.collection.definition.roots
        with self._reporting_failure():
            await self.repair.check_if_touched()
        await self._notice(None)  # without waiting for the watches to be set up
        async with contextlib.aclosing(self._watcher.changes(roots)) as changes:
            async for paths in changes:
                if users_paths := [scan.without_stub(path) for path in paths if not path.startswith(own_files)]:
                    await self._notice(users_paths)

    async def _notice(self, paths: Sequence[str] | None) -> None:
        with self._reporting_failure():
            await self.scan(paths)
        self._text_due.set()

    async def _keep_reading(self) -> None:
        while True:
            await _wait_and_clear(self._text_due)
            with self._reporting_failure():
                await self.read_text()
            self._enrichment_due.set()
            self._erasure_due.set()

    async def _keep_enriching(self) -> None:
        while True:
            await _wait_and_clear(self._enrichment_due)
            await self.enrich()

    async def _keep_erasing(self) -> None:
        while True:
            await _wait_and_clear(self._erasure_due)
            with self._reporting_failure():
                await self._erase_if_quiet()

    async def _erase_if_quiet(self) -> None:
        if reason := await self.collection.catalog.note("erase"):
            try:
                await asyncio.wait_for(self._erasure_due.wait(), ERASE_DELAY[reason])
            except TimeoutError:
                await self._give_way()
                await self.erase()

    async def _give_way(self) -> None:
        await self._reading_text.wait()
        await self._foreground.wait()

    @contextlib.contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.debug("Indexing failed", exc_info=True)
            self.collection.report_problem(explain(error))


async def _wait_and_clear(event: asyncio.Event) -> None:
    await event.wait()
    event.clear()
