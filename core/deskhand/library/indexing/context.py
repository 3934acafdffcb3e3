"""The stage in which a model writes a line of context for each passage. It can stop and resume at any passage."""

from collections.abc import Awaitable, Callable
from pathlib import PurePath

from deskhand.library import remote
from deskhand.library.indexing.meter import Meter
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import PassageText
from deskhand.system import resources

OPENING_CHARACTERS = 2500  # of a document, shown to the model
MAX_TOKENS = 100
PASSAGES_PER_TIDY = 100


class ContextStage:
    def __init__(self, collection: OpenCollection, give_way: Callable[[], Awaitable[None]]) -> None:
        self._collection = collection
        self._give_way = give_way

    async def run(self) -> None:
        collection = self._collection
        async with collection.lock("context"):
            missing = await collection.call_index(remote.writing.without_context)
            known = await collection.catalog.known()
            paths = {file.id: path for path, file in known.items()}
            if missing:
                await collection.catalog.set_note("embedded", "")
            with Meter(collection, "context", total=len(missing)) as meter:
                for passage_id in missing:
                    await self._give_way()
                    for passage in await collection.call_index(remote.writing.texts, [passage_id]):
                        await self._write_context(passage, paths.get(passage.file, ""))
                    meter.advance(1)
                    if meter.done % PASSAGES_PER_TIDY == 0 or meter.done == meter.total:
                        await collection.write_index(remote.writing.tidy)

    async def _write_context(self, passage: PassageText, path: str) -> None:
        collection = self._collection
        opening = await collection.call_index(remote.writing.opening, passage.file)
        prompt = resources.prompt(
            "context", name=PurePath(path).name, opening=opening[:OPENING_CHARACTERS], passage=passage.text
        )
        context = await collection.dependencies.complete(
            prompt, max_tokens=MAX_TOKENS, cloud_allowed=collection.definition.cloud_allowed
        )
        # An empty context would mean that it is still to be written.
        await collection.write_index(remote.writing.set_context, passage.id, context or " ")
