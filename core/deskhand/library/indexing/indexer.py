"""Runs a collection's stages: on request for the command line, or whenever files change for the window."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Sequence

from deskhand.common.errors import explain
from deskhand.inference.encoders.access import Encoders
from deskhand.library import remote
from deskhand.library.indexing import scan
from deskhand.library.indexing.enrich import Enrichment
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.indexing.text import TextStage
from deskhand.library.shelf import Shelf
from deskhand.protocol.library import Collection
from deskhand.system.priority import Foreground
from deskhand.system.tasks import cancel
from deskhand.system.worker import Worker

MAX_SCOPES = 500  # with more changed paths, one scan of everything is quicker
ERASE_DELAY = {
    "removed": 1,
    "begun": 1,
    "edited": 60,
}  # seconds of quiet before old text is erased from the index files

log = logging.getLogger(__name__)


class Indexer:
    def __init__(
        self, shelf: Shelf, readers: ReaderPool, ocr: ReaderPool, encoders: Encoders, foreground: Foreground
    ) -> None:
        self.shelf, self._foreground = shelf, foreground
        self._home = str(shelf.folder.parents[1])
        self._text = TextStage(shelf, readers)
        self._enrichment = Enrichment(shelf, ocr, encoders, self._give_way)
        self._reading = Foreground()
        self._scanning = asyncio.Lock()
        self._wake = {stage: asyncio.Event() for stage in ("text", "enrich", "erase")}
        self._tasks: list[asyncio.Task[None]] = []
        self.following: Collection | None = None  # the definition that the background tasks were started with

    @property
    def reading(self) -> bool:
        return self._reading.held or self._scanning.locked() or (bool(self._tasks) and self._wake["text"].is_set())

    async def scan(self, scopes: Sequence[str] | None = None) -> None:
        shelf = self.shelf
        scopes = None if scopes is None or len(scopes) > MAX_SCOPES else scopes
        async with self._scanning:
            await shelf.catalog.read_again()
            known, collection = await shelf.catalog.known(scopes), shelf.collection
            scopes = scopes or collection.roots
            if changes := await asyncio.to_thread(scan.compare, collection, known, scopes, self._home):
                await shelf.catalog.apply(changes)
                shelf.changed()
                await self._text.catch_up()

    async def read_text(self) -> None:
        with self._reading.busy():
            await self._text.run()

    async def read_scans(self) -> None:
        if not self.shelf.collection.options.keywords_only:
            await self._enrichment.recognise()

    async def enrich(self) -> None:
        """A failure here leaves keyword search working, so it is reported and not raised."""
        options = self.shelf.collection.options
        if not options.keywords_only:
            self.shelf.problem = None
            await self._report(self._enrichment.recognise)
            if options.chunk_context:
                await self._report(self._enrichment.write_context)
            await self._report(self._enrichment.embed)
            await self._report(self._enrichment.fetch_reranker)

    async def erase(self) -> None:
        shelf = self.shelf

        await self._text.drop_gone()
        if await shelf.catalog.note("erase"):
            await shelf.catalog.set_note("erase", "begun")
            await shelf.index.call(remote.tables.rebuild_text_index, shelf.location)
            await shelf.write(lambda: shelf.index.call(remote.tables.tidy, shelf.location, True))
            await shelf.catalog.clear_note("erase", "begun")  # unless more was removed meanwhile

    async def start(self) -> None:
        """Follow the collection's folders in the background, as it is now defined."""
        self.following = self.shelf.collection
        await self.stop()
        if self.shelf.collection.roots and not self.shelf.collection.paused:
            self._tasks = [
                asyncio.ensure_future(self._report(self._watch)),
                asyncio.ensure_future(self._whenever("text", self.read_text, then=("enrich", "erase"))),
                asyncio.ensure_future(self._whenever("enrich", self.enrich)),
                asyncio.ensure_future(self._whenever("erase", self._erase_when_quiet)),
            ]

    async def stop(self) -> None:
        while self._tasks:  # a second start() may have slipped in while the first was waiting here
            tasks, self._tasks = self._tasks, []
            await cancel(*tasks)

    async def _watch(self) -> None:
        watcher = Worker("folder watcher")
        try:
            await self._notice(None)  # without waiting for the watches to be set up
            async with contextlib.aclosing(
                watcher.stream(remote.watch.changes, self.shelf.collection.roots)
            ) as changes:
                async for paths in changes:
                    if theirs := [path for path in paths if not path.startswith(scan.own_files(self._home))]:
                        await self._notice(theirs)
        finally:
            await watcher.close()

    async def _notice(self, paths: Sequence[str] | None) -> None:
        await self._report(lambda: self.scan(paths))
        self._wake["text"].set()

    async def _whenever(self, stage: str, work: Callable[[], Awaitable[None]], then: Sequence[str] = ()) -> None:
        while await self._wake[stage].wait():
            self._wake[stage].clear()
            await self._report(work)
            for following in then:
                self._wake[following].set()

    async def _erase_when_quiet(self) -> None:
        if reason := await self.shelf.catalog.note("erase"):
            try:
                await asyncio.wait_for(self._wake["erase"].wait(), ERASE_DELAY[reason])
            except TimeoutError:
                await self._give_way()
                await self.erase()

    async def _give_way(self) -> None:
        await self._reading.wait()
        await self._foreground.wait()

    async def _report(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception as error:
            log.debug("Indexing failed", exc_info=True)
            self.shelf.problem = explain(error)
            self.shelf.show("idle", None)
