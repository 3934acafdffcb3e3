"""The stage that gives each passage a vector. It can stop and resume at any batch."""

import asyncio
from collections.abc import Awaitable, Callable

from deskhand.common.paths import is_remote
from deskhand.inference.encoders import access
from deskhand.library import remote
from deskhand.library.indexing.meter import Meter
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import PassageText, PassageVector
from deskhand.protocol.base import DeskhandError
from deskhand.system.worker import usable_cores

VECTORS_PER_WRITE = 512
REMOTE_BATCH = 64
PASSAGES_PER_CORE = 2  # in a local batch; small batches let a question interrupt soon
BATCHES_AT_ONCE = 2  # the second keeps the cores busy between batches


class VectorStage:
    def __init__(
        self, collection: OpenCollection, encoders: access.Encoders, give_way: Callable[[], Awaitable[None]]
    ) -> None:
        self._collection = collection
        self._encoders = encoders
        self._give_way = give_way

    async def run(self) -> None:
        totals = await self._collection.catalog.totals()
        if not totals.passages:
            return
        wanted = await self._collection.wanted_embedder()
        try:
            await self._embed_all(wanted)
        except DeskhandError as error:
            # Until the multilingual embedder can be had, the English one serves a mostly English folder.
            english = access.default("english_embedder")
            is_default_multilingual = not self._collection.definition.options.embedder and wanted != english
            if error.problem.kind == "download" and is_default_multilingual and totals.foreign < totals.passages / 2:
                await self._embed_all(english)
            raise

    async def install_reranker(self) -> None:
        if not await self._collection.catalog.has_passages():
            return
        for name in await self._collection.wanted_rerankers():
            try:
                await self.install(name)
            except DeskhandError:
                # Search works without one, so only the user's own choice is worth a complaint.
                if self._collection.definition.options.reranker:
                    raise

    async def install(self, name: str) -> None:
        with Meter(self._collection, "download") as meter:
            await self._encoders.install(name, meter.set)

    async def _embed_all(self, embedder: str) -> None:
        collection = self._collection
        catalog = collection.catalog
        async with collection.lock("vectors"):
            generation = await catalog.note("generation")
            finished = f"{generation} {embedder}"
            if await catalog.note("embedded") == finished:
                return
            await self.install(embedder)
            if not await catalog.note("embedder"):  # otherwise the old vectors serve until the new are whole
                await catalog.set_note("embedder", embedder)
            missing = await collection.call_index(remote.writing.without_vectors, embedder)
            with Meter(collection, "vectors", total=len(missing)) as meter:
                for start in range(0, len(missing), VECTORS_PER_WRITE):
                    await self._embed(embedder, missing[start : start + VECTORS_PER_WRITE], meter)
                await catalog.set_note("embedder", embedder)
                await collection.write_index(remote.writing.drop_other_vectors, embedder)
                await collection.write_index(remote.writing.tidy)
            await catalog.set_note("embedded", finished)
            collection.report_change()

    async def _embed(self, embedder: str, ids: list[int], meter: Meter) -> None:
        passages = await self._collection.call_index(remote.writing.texts, ids)
        vectors = await self.embed(embedder, passages, meter)
        await self._collection.write_index(remote.writing.add_vectors, embedder, vectors)

    async def embed(
        self, embedder: str, passages: list[PassageText], meter: Meter | None = None
    ) -> list[PassageVector]:
        batch_size = REMOTE_BATCH if is_remote(embedder) else PASSAGES_PER_CORE * usable_cores()
        slots = asyncio.Semaphore(BATCHES_AT_ONCE)
        vectors: list[PassageVector] = []

        async def embed_batch(batch: list[PassageText]) -> None:
            async with slots:
                await self._give_way()
                results = await self._encoders.embed_passages(embedder, [passage.text for passage in batch])
            for passage, data in zip(batch, results, strict=True):
                vectors.append(PassageVector(passage.id, passage.file, data))
            if meter:
                meter.advance(len(batch))

        async with asyncio.TaskGroup() as group:
            for start in range(0, len(passages), batch_size):
                group.create_task(embed_batch(passages[start : start + batch_size]))
        return vectors
