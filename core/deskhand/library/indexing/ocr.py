"""The stage that reads scanned pages and pictures by OCR. It can stop and resume at any page."""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

from deskhand.inference.ocr import OCR
from deskhand.inference.runner import Runner
from deskhand.library import remote
from deskhand.library.catalog import FileVersion
from deskhand.library.indexing.meter import Meter
from deskhand.library.indexing.pool import failure_as_refusal
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Reading
from deskhand.system.priority import Foreground, Priority


class OcrStage:
    def __init__(
        self,
        collection: OpenCollection,
        runner: Runner,
        foreground: Foreground,
        give_way: Callable[[], Awaitable[None]],
    ) -> None:
        self._collection = collection
        self._runner = runner
        self._foreground = foreground
        self._give_way = give_way

    async def run(self, priority: Priority) -> None:
        collection = self._collection
        if not await collection.catalog.in_state("scanning"):
            return
        async with collection.lock("ocr"):
            files = await collection.catalog.in_state("scanning")
            # Background work does not slip in between pages. Not before the lock: its holder may be giving way.
            hold = self._foreground.busy() if priority is Priority.INTERACTIVE else contextlib.nullcontext()
            with hold, Meter(collection, "ocr", total=sum(len(file.scans) for file in files)) as meter:
                for file in files:
                    await self._read_file(file, priority, meter)
                    collection.report_change()
            self._runner.unload(OCR, priority)
            await collection.write_index(remote.writing.tidy)

    async def _read_file(self, file: FileVersion, priority: Priority, meter: Meter) -> None:
        for done, number in enumerate(file.scans, 1):
            if priority is Priority.BACKGROUND:
                await self._give_way()
            call = self._runner.run(OCR, priority, remote.reading.read_scan, file.id, file.path, number)
            reading = await failure_as_refusal(call, OCR.time_limit)
            meter.advance(1)
            stored = await self._collection.write(partial(self._store, file, reading, remaining=file.scans[done:]))
            if not stored:
                return

    async def _store(self, file: FileVersion, reading: Reading, remaining: tuple[int, ...]) -> bool:
        """Returns False, and stores nothing, if the file has changed meanwhile."""
        if not await self._collection.catalog.unchanged([file]):
            return False
        await self._collection.call_index(remote.writing.add_passages, reading.rows)
        await self._collection.catalog.record_scan(file, remaining, reading)
        return True
