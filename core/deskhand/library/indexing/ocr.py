"""The stage that reads scanned pages and pictures by OCR. It can stop and resume at any page."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath

from deskhand.inference.ocr import OCR
from deskhand.inference.runner import Runner
from deskhand.library import remote
from deskhand.library.catalog import FileVersion
from deskhand.library.indexing.meter import Meter
from deskhand.library.indexing.pool import failure_as_refusal
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Found, Reading
from deskhand.system.priority import Foreground, Priority

BEST_HITS = 3
NEARBY_PAGES = 2
SHORTEST_NAME = 4  # letters and digits; a shorter one may be in a question by chance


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
        self._urgent: deque[tuple[FileVersion, int]] = deque()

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

    async def read_first(self, question: str, found: Found, seconds: float) -> bool:
        """Read the pages that an answer is about to use, for at most so long. Returns whether any was read.

        It takes no turn at the stage's lock, whose holder is giving way to this very question.
        """
        pages = pages_for(question, found, await self._collection.catalog.in_state("scanning"))
        if not pages:
            return False
        self._urgent = deque(pages)  # the background goes on with those that there is no time for
        with self._foreground.busy(), contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                for file, number in pages:
                    await self._read_page(file, number, Priority.INTERACTIVE)
        self._runner.unload(OCR, Priority.INTERACTIVE)
        self._collection.report_change()
        first_file, first_number = pages[0]
        return first_number not in await self._collection.catalog.pending_scans(first_file)

    async def _read_file(self, file: FileVersion, priority: Priority, meter: Meter) -> None:
        for number in file.scans:
            await self._take_turn(priority)
            while self._urgent:
                await self._read_page(*self._urgent.popleft(), priority)
                await self._take_turn(priority)
            await self._read_page(file, number, priority)
            meter.advance(1)

    async def _take_turn(self, priority: Priority) -> None:
        if priority is Priority.BACKGROUND:
            await self._give_way()

    async def _read_page(self, file: FileVersion, number: int, priority: Priority) -> None:
        if number not in await self._collection.catalog.pending_scans(file):
            return
        if await self._collection.has_left_for_the_cloud(file):
            return
        call = self._runner.run(OCR, priority, remote.reading.read_scan, file.id, file.path, number)
        reading = await failure_as_refusal(call, OCR.time_limit)
        await self._collection.write(partial(self._store, file, number, reading))

    async def _store(self, file: FileVersion, number: int, reading: Reading) -> None:
        """Stores nothing if the file has changed meanwhile, or if another reader was quicker."""
        pending = await self._collection.catalog.pending_scans(file)
        if number in pending:
            await self._collection.call_index(remote.writing.add_passages, reading.rows)
            await self._collection.catalog.record_scan(file, [other for other in pending if other != number], reading)


def pages_for(question: str, found: Found, files: list[FileVersion]) -> list[tuple[FileVersion, int]]:
    """The unread pages of the files that a question names, then those next to its best hits. The nearest are first."""
    named = []
    nearby = []
    spelled_out = _spelling(question)
    for file in files:
        hit_pages = [hit.page for hit in found.hits[:BEST_HITS] if hit.path == file.path and hit.page]
        # A file that is all scans has no passages yet, so the search does not know its name.
        name = _spelling(PurePath(file.path).stem)
        is_named = file.path in found.named or (len(name) >= SHORTEST_NAME and name in spelled_out)
        if not (is_named or hit_pages):
            continue
        distances = {number: min((abs(number - page) for page in hit_pages), default=0) for number in file.scans}
        for number in sorted(distances, key=distances.__getitem__):
            if is_named:
                named.append((file, number))
            elif distances[number] <= NEARBY_PAGES:
                nearby.append((file, number))
    return named + nearby


def _spelling(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
