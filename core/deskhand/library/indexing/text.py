"""The first stage: reads waiting files and makes them searchable by keyword."""

import asyncio
from collections import deque

from deskhand.library import remote
from deskhand.library.catalog import FileVersion, ReadFile
from deskhand.library.indexing.meter import Meter
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Reading
from deskhand.system.priority import Priority

FLUSH_SECONDS = 1.0
BUFFER_BYTES = 24 << 20  # readers wait beyond this, which keeps memory flat
BUFFER_FILES = 2000


class TextStage:
    def __init__(self, collection: OpenCollection, readers: ReaderPool) -> None:
        self._collection = collection
        self._readers = readers
        self._current_run: _Run | None = None

    async def run(self, priority: Priority) -> None:
        collection = self._collection
        await self.drop_gone()
        if not await collection.catalog.count_waiting():
            return
        async with collection.lock("text"):
            with Meter(collection, "text") as meter:
                self._current_run = _Run(collection, self._readers, meter, priority)
                try:
                    await self._current_run.read_all()
                finally:
                    self._current_run = None
            # After a small edit the readers stay, since more may follow.
            if meter.done > BUFFER_FILES or meter.total_work > BUFFER_BYTES:
                self._readers.unload()
            await collection.write_index(remote.writing.tidy)

    async def requeue(self) -> None:
        """Files have changed: put them at the front of a run that is under way."""
        if self._current_run:
            await self._current_run.refill()

    async def drop_gone(self) -> None:
        """Take the passages of files that have left the collection out of the index."""
        catalog = self._collection.catalog

        async def drop() -> None:
            files = await catalog.gone()
            await self._collection.call_index(remote.writing.replace_files, files, [])
            await catalog.set_note("erase", "removed")
            await catalog.forget(files)

        if await catalog.gone():
            await self._collection.write(drop)


class _Run:
    """Reads files until none is waiting, and stores them in batches."""

    def __init__(self, collection: OpenCollection, readers: ReaderPool, meter: Meter, priority: Priority) -> None:
        self._collection = collection
        self._readers = readers
        self._meter = meter
        self._priority = priority
        self._queue: deque[FileVersion] = deque()
        self._taken: set[FileVersion] = set()
        self._buffer: list[ReadFile] = []
        self._buffered_bytes = 0
        self._flushing = asyncio.Lock()

    async def read_all(self) -> None:
        await self.refill()
        while self._queue:
            await self._drain()
            await self.refill()

    async def refill(self) -> None:
        waiting = await self._collection.catalog.in_state("waiting")
        self._queue = deque(file for file in waiting if file not in self._taken)
        self._meter.set_remaining(len(self._queue), work=sum(file.size for file in self._queue))

    async def _drain(self) -> None:
        async with asyncio.TaskGroup() as group:
            # LanceDB takes a while to import, which overlaps with the first files.
            group.create_task(self._collection.call_index(remote.writing.connect))
            # One more than there are readers, so that none of them waits for its next file.
            tasks = [group.create_task(self._read_queue()) for _ in range(self._readers.size + 1)]
            while not all(task.done() for task in tasks):
                await asyncio.wait(tasks, timeout=FLUSH_SECONDS)
                await self._flush()
        await self._flush()
        self._taken.clear()

    async def _read_queue(self) -> None:
        while self._queue:
            file = self._queue.popleft()
            self._taken.add(file)
            parts = await self._read_file(file)
            self._meter.advance(1, work=0)
            self._buffer.append(ReadFile(file, parts))
            self._buffered_bytes += sum(len(part.rows) for part in parts)
            if self._buffered_bytes > BUFFER_BYTES or len(self._buffer) > BUFFER_FILES:
                await self._flush()

    async def _read_file(self, file: FileVersion) -> list[Reading]:
        """All of its parts, or only the first that was refused."""
        first = await self._read_part(file, 0)
        parts = [first]
        # A few at a time, so that other files are not starved and a hopeless file is given up early.
        at_once = 2 * self._readers.size
        for start in range(1, first.parts, at_once):
            numbers = range(start, min(start + at_once, first.parts))
            for part in await asyncio.gather(*(self._read_part(file, number) for number in numbers)):
                if part.refusal:
                    return [part]
                parts.append(part)
        return parts

    async def _read_part(self, file: FileVersion, number: int) -> Reading:
        reading = await self._readers.read(file.id, file.path, number, self._priority)
        self._meter.advance(0, work=file.size / reading.parts)
        return reading

    async def _flush(self) -> None:
        async with self._flushing:
            results = self._buffer
            self._buffer = []
            self._buffered_bytes = 0
            if results:
                await self._collection.write(lambda: self._store(results))
                self._collection.report_change()

    async def _store(self, results: list[ReadFile]) -> None:
        catalog = self._collection.catalog
        unchanged = await catalog.unchanged([result.file for result in results])
        results = [result for result in results if result.file.id in unchanged]
        packed_rows = []
        for result in results:
            packed_rows += [part.rows for part in result.parts if part.count]
        replaced = await self._collection.call_index(remote.writing.replace_files, list(unchanged), packed_rows)
        if replaced and await catalog.note("erase") != "removed":  # which is erased sooner
            await catalog.set_note("erase", "edited")
        await catalog.record_text(results)
