"""The stages that follow the text: OCR, model-written context and vectors. Each can stop and resume anywhere."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath

from deskhand.inference.encoders import access
from deskhand.library import remote
from deskhand.library.catalog import File
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.rows import Reading
from deskhand.library.shelf import Meter, Shelf
from deskhand.protocol.base import DeskhandError
from deskhand.system import resources
from deskhand.system.worker import usable_cores

VECTORS_PER_WRITE = 512
REMOTE_BATCH = 64
OPENING_CHARACTERS = 2500  # of a document, shown to the model that writes context


class Enrichment:
    def __init__(
        self, shelf: Shelf, ocr: ReaderPool, encoders: access.Encoders, give_way: Callable[[], Awaitable[None]]
    ) -> None:
        self._shelf, self._ocr, self._encoders, self._give_way = shelf, ocr, encoders, give_way

    async def recognise(self) -> None:
        shelf = self._shelf
        if not await shelf.catalog.in_state("scanning"):
            return
        async with shelf.lock("ocr"):
            files = await shelf.catalog.in_state("scanning")
            with Meter(shelf, "ocr", sum(len(file.scans) for file in files)) as meter:
                for file in files:
                    for done, number in enumerate(file.scans, 1):
                        await self._give_way()
                        reading = await self._ocr.read(remote.reading.recognise, file.id, file.path, number)
                        meter.advance(1)
                        if not await shelf.write(partial(self._store_scan, file, file.scans[done:], reading)):
                            break
                    shelf.changed()
            self._ocr.rest()
            await self._tidy()

    async def _store_scan(self, file: File, remaining: tuple[int, ...], reading: Reading) -> bool:
        shelf = self._shelf
        if not await shelf.catalog.unchanged([file]):
            return False
        await shelf.index.call(remote.tables.add_passages, shelf.location, reading.rows)
        await shelf.catalog.record_scan(file, remaining, reading)
        return True

    async def write_context(self) -> None:
        shelf = self._shelf
        async with shelf.lock("context"):
            missing = await shelf.index.call(remote.tables.without_context, shelf.location)
            paths = {known.id: path for path, known in (await shelf.catalog.known()).items()}
            if missing:
                await shelf.catalog.set_note("embedded", "")
            with Meter(shelf, "context", len(missing)) as meter:
                for passage in missing:
                    await self._give_way()
                    for _, file, text in await shelf.index.call(remote.tables.texts, shelf.location, [passage]):
                        opening = await shelf.index.call(remote.tables.opening, shelf.location, file)
                        name = PurePath(paths.get(file, "")).name
                        prompt = resources.prompt(
                            "context", name=name, opening=opening[:OPENING_CHARACTERS], passage=text
                        )
                        context = await shelf.services.write(prompt, 100, shelf.collection.cloud_allowed) or " "
                        await shelf.write(
                            partial(shelf.index.call, remote.tables.set_context, shelf.location, passage, context)
                        )
                    meter.advance(1)
                    if meter.done % 100 == 0 or meter.done == meter.total:
                        await self._tidy()

    async def embed(self) -> None:
        shelf = self._shelf
        if not (totals := await shelf.catalog.totals()).passages:
            return
        wanted, english = await shelf.wanted_embedder(), access.default("english_embedder")
        try:
            await self._embed_all(wanted)
        except DeskhandError as error:
            # Until the multilingual embedder can be had, the English one serves a mostly English folder.
            chosen = shelf.collection.options.embedder or wanted == english
            if error.problem.kind == "download" and not chosen and totals.foreign < totals.passages / 2:
                await self._embed_all(english)
            raise

    async def _embed_all(self, embedder: str) -> None:
        shelf = self._shelf
        async with shelf.lock("vectors"):
            generation = await shelf.catalog.note("generation")
            if await shelf.catalog.note("embedded") == (finished := f"{generation} {embedder}"):
                return
            with Meter(shelf, "download", 0) as meter:
                await self._encoders.prepare(embedder, meter.set)
            if not await shelf.catalog.note("embedder"):  # otherwise the old vectors serve until the new are whole
                await shelf.catalog.set_note("embedder", embedder)
            missing = await shelf.index.call(remote.tables.without_vectors, shelf.location, embedder)
            with Meter(shelf, "vectors", len(missing)) as meter:
                for start in range(0, len(missing), VECTORS_PER_WRITE):
                    await self._embed(embedder, missing[start : start + VECTORS_PER_WRITE], meter)
                await shelf.catalog.set_note("embedder", embedder)
                await shelf.write(partial(shelf.index.call, remote.tables.keep_only, shelf.location, embedder))
                await self._tidy()
            await shelf.catalog.set_note("embedded", finished)
            shelf.changed()

    async def _embed(self, embedder: str, ids: list[int], meter: Meter) -> None:
        shelf = self._shelf
        rows = await shelf.index.call(remote.tables.texts, shelf.location, ids)
        # Small batches let a question interrupt soon; two in flight keep the cores busy between them.
        size, slots = REMOTE_BATCH if access.is_remote(embedder) else 2 * usable_cores(), asyncio.Semaphore(2)
        vectors: list[tuple[int, int, bytes]] = []

        async def embed(batch: list[tuple[int, int, str]]) -> None:
            async with slots:
                await self._give_way()
                found = await self._encoders.passages(embedder, [text for _, _, text in batch])
            vectors.extend((key, file, vector) for (key, file, _), vector in zip(batch, found, strict=True))
            meter.advance(len(batch))

        async with asyncio.TaskGroup() as group:
            for start in range(0, len(rows), size):
                group.create_task(embed(rows[start : start + size]))
        await shelf.write(partial(shelf.index.call, remote.tables.add_vectors, shelf.location, embedder, vectors))

    async def fetch_reranker(self) -> None:
        options = self._shelf.collection.options
        if not (options.rerank and await self._shelf.catalog.has_passages()):
            return
        try:
            with Meter(self._shelf, "download", 0) as meter:
                await self._encoders.prepare(options.reranker or access.default("reranker"), meter.set)
        except DeskhandError:
            if options.reranker:  # search works without one, so only the user's own choice is worth a complaint
                raise

    async def _tidy(self) -> None:
        await self._shelf.write(partial(self._shelf.index.call, remote.tables.tidy, self._shelf.location, False))
