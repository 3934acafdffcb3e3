"""The first stage: reads waiting files and makes them searchable by keyword."""

import asyncio
from collections import deque

from deskhand.common.placeholders import IN_THE_CLOUD
from deskhand.library import remote
from deskhand.library.catalog import FileVersion, ReadFile
from deskhand.library.indexing.meter import Meter
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.indexing.stamps import digest_as_read
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Reading
from deskhand.system.priority import Priority

FLUSH_SECONDS = 1.0
BUFFER_BYTES = 12 << 20  # readers wait beyond this, which keeps memory flat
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
            result = await read_file(self._collection, self._readers, file, self._priority, self._meter)
            self._meter.advance(1, work=0)
            if result:
                self._buffer.append(result)
                self._buffered_bytes += sum(len(part.rows) for part in result.parts)
            if self._buffered_bytes > BUFFER_BYTES or len(self._buffer) > BUFFER_FILES:
                await self._flush()

    async def _flush(self) -> None:
        async with self._flushing:
            results = self._buffer
            self._buffer = []
            self._buffered_bytes = 0
            if results:
                await self._collection.write(lambda: store(self._collection, results))
                self._collection.report_change()


async def read_file(
    collection: OpenCollection, readers: ReaderPool, file: FileVersion, priority: Priority, meter: Meter | None = None
) -> ReadFile | None:
    """All of its parts, or only the first that was refused. None if it has become a placeholder."""

    async def read_part(number: int) -> Reading:
        reading = await readers.read(file.id, file.path, number, priority)
        if meter:
            meter.advance(0, work=file.size / reading.parts)
        return reading

    parts = [await read_part(0)]
    count = parts[0].parts
    # A few at a time, so that other files are not starved and a hopeless file is given up early.
    at_once = 2 * readers.size
    while len(parts) < count and not any(part.refusal for part in parts):
        parts += await asyncio.gather(*map(read_part, range(len(parts), min(len(parts) + at_once, count))))
    if refused := [part for part in parts if part.refusal]:
        if refused[0].refusal == IN_THE_CLOUD and await collection.has_left_for_the_cloud(file):
            return None
        return ReadFile(file, refused[:1])
    return ReadFile(file, parts, digest=await asyncio.to_thread(digest_as_read, file))


def packed_rows(results: list[ReadFile]) -> list[bytes]:
    return [part.rows for result in results for part in result.parts if part.count]


async def store(collection: OpenCollection, results: list[ReadFile]) -> None:
    """Put what was read in place of the files' old passages. The caller holds the write lock."""
    catalog = collection.catalog
    unchanged = await catalog.unchanged([result.file for result in results])
    results = [result for result in results if result.file.id in unchanged]
    replaced = await collection.call_index(remote.writing.replace_files, list(unchanged), packed_rows(results))
    if replaced and await catalog.note("erase") != "removed":  # which is erased sooner
        await catalog.set_note("erase", "edited")
    await catalog.record_text(results)
