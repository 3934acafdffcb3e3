"""Notices a damaged catalog or index, and queues what was lost. Indexing then rebuilds it from the user's files."""

from deskhand.common.messages import message, sentences
from deskhand.library import remote
from deskhand.library.open_collection import OpenCollection
from deskhand.protocol.base import Message
from deskhand.protocol.library import IndexDamaged

HOW_TO_FINISH = message(
    "library.finish_rebuilding", "That goes on while Deskhand's window is open, or with `deskhand index`."
)


def rebuilding(name: str) -> Message:
    return message("library.rebuilding", "The index of “{name}” was damaged, and is being rebuilt.", name=name)


class Repair:
    """Each check returns whether it found damage."""

    def __init__(self, collection: OpenCollection) -> None:
        self._collection = collection

    async def check_catalog(self, thoroughly: bool = False) -> bool:
        was_lost = await self._collection.open_catalog(thoroughly)
        if was_lost:
            await self._announce()
        return was_lost

    async def check_presence(self) -> bool:
        """Quick enough for every search: whether the index is there at all."""
        return await self._collection.lacks_tables() and await self.check()

    async def check_if_touched(self) -> bool:
        """The whole check, unless the index's files are as Deskhand last left them."""
        return not await self._collection.is_sealed() and await self.check()

    async def check(self) -> bool:
        catalog_was_lost = await self.check_catalog(thoroughly=True)
        index_was_damaged = await self._collection.write(self._check_index)
        if index_was_damaged:
            await self._announce()
        return catalog_was_lost or index_was_damaged

    async def lacks_text(self) -> bool:
        """Whether files are still to be found or read again after damage."""
        catalog = self._collection.catalog
        return await self.is_unscanned() or bool(await catalog.note("damaged") and await catalog.count_waiting())

    async def is_unscanned(self) -> bool:
        """Whether the catalog was lost, and the folders have not been scanned since."""
        catalog = self._collection.catalog
        was_lost = await catalog.note("damaged") and not await catalog.note("version")
        return bool(was_lost and self._collection.definition.roots)

    async def is_rebuilding(self) -> bool:
        """From when damage is found until the text and the vectors are all back."""
        catalog = self._collection.catalog
        if not await catalog.note("damaged"):
            return False
        wants_vectors = await catalog.note("embedder") and not self._collection.definition.options.keywords_only
        if await self.lacks_text() or (wants_vectors and not await catalog.note("embedded")):
            return True
        await catalog.set_note("damaged", "")
        return False

    async def remind_if_rebuilding(self) -> None:
        if await self.is_rebuilding():
            definition = self._collection.definition
            text = sentences(rebuilding(definition.name), HOW_TO_FINISH)
            self._collection.dependencies.emit(IndexDamaged(definition.id, text))

    async def _check_index(self) -> bool:
        collection = self._collection
        catalog = collection.catalog
        if not (await catalog.has_passages() or await collection.table_names()):
            return False
        findings = await collection.call_index(remote.health.examine, await catalog.note("embedder"))
        lost_text = await catalog.queue_absent(findings.files)
        lost_vectors = bool(await catalog.note("embedded")) and not findings.has_vectors
        if lost_text or lost_vectors:
            await catalog.set_note("embedded", "")
        if strays := await catalog.unknown_among(findings.files):  # left in a bucket by a catalog that was lost
            await collection.call_index(remote.writing.replace_files, strays, [])
            await catalog.set_note("erase", "removed")
        await collection.seal()
        return findings.is_damaged or lost_text or lost_vectors

    async def _announce(self) -> None:
        collection = self._collection
        await collection.catalog.set_note("damaged", "yes")
        collection.dependencies.emit(IndexDamaged(collection.definition.id, rebuilding(collection.definition.name)))
        collection.report_change()
