"""The stage that reads again what an older Deskhand has read.

A file's old passages serve until the new ones are whole, with their OCR and their vectors. So it can stop anywhere.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import msgspec

from deskhand.inference.ocr import OCR
from deskhand.inference.runner import Runner
from deskhand.library import remote
from deskhand.library.catalog import FileVersion, ReadFile
from deskhand.library.indexing import text
from deskhand.library.indexing.meter import Meter
from deskhand.library.indexing.pool import ReaderPool, failure_as_refusal
from deskhand.library.indexing.vectors import VectorStage
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import PassageVector, Reading
from deskhand.system.priority import Priority

TURN_SECONDS = 60  # after which new files get their OCR and vectors
BATCH_FILES = 100
BATCH_BYTES = 2 << 20
# Refusals that say more about the moment or the machine than about the file.
_MISHAPS = {
    "document.cannot_open",
    "document.crashed_reader",
    "document.needs_office",
    "document.office_timed_out",
    "document.reader_failed",
    "document.timed_out",
}


class RefreshStage:
    def __init__(
        self,
        collection: OpenCollection,
        readers: ReaderPool,
        runner: Runner,
        vectors: VectorStage,
        give_way: Callable[[], Awaitable[None]],
    ) -> None:
        self._collection = collection
        self._readers = readers
        self._runner = runner
        self._vectors = vectors
        self._give_way = give_way

    async def run(self, keywords_only: bool) -> bool:
        """Takes one turn, and returns whether there was work.

        With `keywords_only`, files that would lose text from OCR, or their vectors, are left for later.
        """
        collection = self._collection
        if not await collection.catalog.outdated():
            return False
        async with collection.lock("refresh"):
            files = await collection.catalog.outdated()
            embedder = "" if collection.definition.options.keywords_only else await collection.catalog.note("embedder")
            if keywords_only and embedder:
                files = await collection.catalog.outdated(only_unread=True)
                embedder = ""
            with_ocr = await self._with_text_from_ocr(files)
            if keywords_only:
                files = [file for file in files if file.id not in with_ocr]
            if not files:
                return False
            if embedder:
                await self._vectors.install(embedder)
            deadline = time.monotonic() + TURN_SECONDS
            with Meter(collection, "text", total=len(files)) as meter:
                for batch in _batches(files, alone=with_ocr):
                    await self._give_way()
                    await self._refresh(batch, with_ocr, embedder)
                    meter.advance(len(batch))
                    if time.monotonic() > deadline:
                        break
            await collection.write_index(remote.writing.tidy)
        return True

    async def _with_text_from_ocr(self, files: list[FileVersion]) -> set[int]:
        pdfs = [file.id for file in files if file.path.lower().endswith(".pdf")]
        return await self._collection.call_index(remote.writing.with_text_from_ocr, pdfs)

    async def _refresh(self, batch: list[FileVersion], with_ocr: set[int], embedder: str) -> None:
        collection = self._collection
        readings = await asyncio.gather(*(self._read(file, ocr=file.id in with_ocr) for file in batch))
        results = [result for result in readings if result]
        mishaps = [result.file for result in results if _had_mishap(result)]
        kept = await collection.catalog.keep_as_read(mishaps)
        results = [result for result in results if result.file.id not in kept]
        vectors: list[PassageVector] = []
        if embedder:
            packed_rows = text.packed_rows(results)
            passages = await collection.call_index(remote.writing.unembedded_texts, embedder, packed_rows)
            vectors = await self._vectors.embed(embedder, passages)
        await collection.write(partial(self._store, results, embedder, vectors))
        collection.report_change()

    async def _read(self, file: FileVersion, ocr: bool) -> ReadFile | None:
        result = await text.read_file(self._collection, self._readers, file, Priority.BACKGROUND)
        if not (result and ocr):
            return result
        parts = [msgspec.structs.replace(part, scans=()) for part in result.parts]
        for part in result.parts:
            for number in part.scans:
                await self._give_way()
                if await self._collection.has_left_for_the_cloud(file):
                    return None
                parts.append(await self._read_scan(file, number))
        return msgspec.structs.replace(result, parts=parts)

    async def _read_scan(self, file: FileVersion, number: int) -> Reading:
        call = self._runner.run(OCR, Priority.BACKGROUND, remote.reading.read_scan, file.id, file.path, number)
        return await failure_as_refusal(call, OCR.time_limit)

    async def _store(self, results: list[ReadFile], embedder: str, vectors: list[PassageVector]) -> None:
        unchanged = await self._collection.catalog.unchanged([result.file for result in results])
        if vectors := [vector for vector in vectors if vector.file in unchanged]:
            await self._collection.call_index(remote.writing.store_vectors, embedder, vectors)
        await text.store(self._collection, results)


def _had_mishap(result: ReadFile) -> bool:
    return any(part.refusal and part.refusal.id in _MISHAPS for part in result.parts)


def _batches(files: list[FileVersion], alone: set[int]) -> Iterator[list[FileVersion]]:
    """Small files share a write. OCR takes long, so a file that needs it is stored as soon as it is done."""
    batch: list[FileVersion] = []
    for file in files:
        batch.append(file)
        if file.id in alone or len(batch) == BATCH_FILES or sum(each.size for each in batch) > BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
