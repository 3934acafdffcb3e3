"""The first stage: reads waiting files and makes them searchable by keyword."""

import asyncio
from collections import deque

from deskhand.library import remote
from deskhand.library.catalog import File
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.rows import Reading
from deskhand.library.shelf import Meter, Shelf

FLUSH_SECONDS = 1.0
BUFFER_BYTES = 24 << 20  # readers wait beyond this, which keeps memory flat
BUFFER_FILES = 2000


class TextStage:
    def __init__(self, shelf: Shelf, readers: ReaderPool) -> None:
        self._shelf, self._readers = shelf, readers
        self._queue: deque[File] = deque()
        self._taken: set[File] = set()
        self._buffer: list[tuple[File, list[Reading]]] = []
        self._buffered = 0
        self._flushing = asyncio.Lock()
        self._meter: Meter | None = None

    async def run(self) -> None:
        shelf = self._shelf
        await self.drop_gone()
        if not await shelf.catalog.in_state("waiting"):
            return
        async with shelf.lock("text"):
            try:
                with Meter(shelf, "text", 0) as self._meter:
                    while await self._refill():
                        await self._drain()
                if self._meter.done > BUFFER_FILES or self._meter.work > BUFFER_BYTES:
                    self._readers.rest()  # but after a small edit they stay, since more may follow
                await shelf.write(lambda: shelf.index.call(remote.tables.tidy, shelf.location, False))
            finally:
                self._meter, self._buffer, self._buffered = None, [], 0
                self._taken.clear()

    async def catch_up(self) -> None:
        """Files have changed: put them at the front of a run that is under way."""
        if self._meter:
            await self._refill()

    async def _refill(self) -> bool:
        waiting = await self._shelf.catalog.in_state("waiting")
        self._queue = deque(file for file in waiting if file not in self._taken)
        if meter := self._meter:
            meter.total = meter.done + len(self._queue)
            meter.work = meter.work_done + sum(file.size for file in self._queue)
            meter.advance(0)
        return bool(self._queue)

    async def _drain(self) -> None:
        async with asyncio.TaskGroup() as group:
            # LanceDB takes a while to import, which overlaps with the first files.
            group.create_task(self._shelf.index.call(remote.tables.connect, self._shelf.location))
            reading = [group.create_task(self._read_queue()) for _ in range(self._readers.size + 1)]
            while not all(task.done() for task in reading):
                await asyncio.wait(reading, timeout=FLUSH_SECONDS)
                await self._flush()
        await self._flush()
        self._taken.clear()

    async def _read_queue(self) -> None:
        while self._queue:
            self._taken.add(file := self._queue.popleft())
            parts = await self._read(file)
            self._buffer.append((file, parts))
            self._buffered += sum(len(part.rows) for part in parts)
            if self._buffered > BUFFER_BYTES or len(self._buffer) > BUFFER_FILES:
                await self._flush()

    async def _read(self, file: File) -> list[Reading]:
        meter = self._meter
        assert meter

        async def part(number: int) -> Reading:
            reading = await self._readers.read(remote.reading.read, file.id, file.path, number)
            meter.advance(0, file.size / reading.parts)
            return reading

        parts = [await part(0)]
        # A few at a time, so that other files are not starved and a hopeless file is given up early.
        while len(parts) < parts[0].parts and not any(found.refusal for found in parts):
            numbers = range(len(parts), min(parts[0].parts, len(parts) + 2 * self._readers.size))
            parts += await asyncio.gather(*map(part, numbers))
        meter.advance(1, 0)
        return [found for found in parts if found.refusal][:1] or parts

    async def _flush(self) -> None:
        shelf = self._shelf
        async with self._flushing:
            results, self._buffer, self._buffered = self._buffer, [], 0

            async def store() -> None:
                current = await shelf.catalog.unchanged([file for file, _ in results])
                kept = [(file, parts) for file, parts in results if file.id in current]
                packed = [part.rows for _, parts in kept for part in parts if part.count]
                if await shelf.index.call(remote.tables.replace_files, shelf.location, list(current), packed):
                    sooner = await shelf.catalog.note("erase") == "removed"
                    await shelf.catalog.set_note("erase", "removed" if sooner else "edited")
                await shelf.catalog.record_text(kept)

            if results:
                await shelf.write(store)
                shelf.changed()

    async def drop_gone(self) -> None:
        shelf = self._shelf

        async def erase() -> None:
            files = await shelf.catalog.gone()
            await shelf.index.call(remote.tables.replace_files, shelf.location, files, [])
            await shelf.catalog.set_note("erase", "removed")
            await shelf.catalog.forget(files)

        if await shelf.catalog.gone():
            await shelf.write(erase)
