"""The library as the engine uses it: collections, indexing, search and source views."""

import asyncio
import contextlib
import os
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.paths import is_within
from deskhand.inference.encoders import access
from deskhand.inference.service import Inference
from deskhand.library import remote, storage
from deskhand.library.indexing.indexer import Indexer
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.indexing.scan import is_key_file
from deskhand.library.retrieval import Retrieval, Writer
from deskhand.library.rows import Found
from deskhand.library.services import Services
from deskhand.library.shelf import Shelf
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection, CollectionStatus, FileInfo, Hit, LibraryChanged, Method
from deskhand.settings.secrets import Secrets
from deskhand.store.collections import Collections
from deskhand.system.priority import Foreground
from deskhand.system.tasks import Tasks
from deskhand.system.terms import is_foreign
from deskhand.system.text import storable
from deskhand.system.worker import Worker

MAX_QUERY = 4000  # characters of a question that are searched for
MAX_TOP = 1000
SETTLE_SECONDS = 6


class Library:
    def __init__(
        self,
        home: Path,
        collections: Collections,
        secrets: Secrets,
        inference: Inference,
        foreground: Foreground,
        services: Services,
    ) -> None:
        self.collections = collections
        self._folder, self._secrets, self._foreground, self._services = home / "library", secrets, foreground, services
        self._index = Worker("index", threads=4, environment={"LANCEDB_LOG": "error"}, online=True)
        self._readers, self._ocr = ReaderPool(foreground), ReaderPool(foreground, ocr=True)
        self._encoders = inference.encoders
        self._retrieval = Retrieval(self._encoders)
        self._opening = asyncio.Lock()  # the default collection must not reopen in a folder that is being removed
        self._open: dict[str, Indexer] = {}
        self._watching, self._tasks = False, Tasks()

    async def open(self, key: str) -> Indexer:
        async with self._opening:
            collection = await self.collections.get(key)
            options = await storage.options(collection, self._secrets)
        if collection.id not in self._open:
            shelf = Shelf(collection, self._folder / collection.id, self._index, self._services)
            self._open[collection.id] = Indexer(shelf, self._readers, self._ocr, self._encoders, self._foreground)
        self._open[collection.id].shelf.redefine(collection, options)
        return self._open[collection.id]

    async def watch(self) -> None:
        """Keep every collection up to date from now on, also as another process redefines them."""
        self._watching, seen = True, dict[str, Collection]()
        while True:
            current = {found.id: found for found in await self.collections.all()}
            for key in self._open.keys() - current.keys():
                await self._close(key)
            for key, collection in current.items():
                running = self._open.get(key)
                if not collection.conversation and (not running or running.following != collection):
                    with contextlib.suppress(DeskhandError):  # the Library page shows why
                        await (await self.open(key)).start()
            if current != seen:
                self._services.emit(LibraryChanged(""))
            seen = current
            await asyncio.sleep(2)

    async def change(self, key: str, edit: Callable[[Collection], Collection]) -> Collection:
        collection = await self.collections.change(key, edit)
        await self.restart(collection.id)
        return collection

    async def restart(self, key: str) -> None:
        indexer = await self.open(key)
        if self._watching and not indexer.shelf.collection.conversation:
            await indexer.start()
        indexer.shelf.changed()

    async def add(self, key: str, paths: Sequence[str]) -> Collection:
        added = await asyncio.to_thread(checked_paths, paths)

        def edit(collection: Collection) -> Collection:
            excluded = tuple(old for old in collection.excluded if not any(is_within(new, old) for new in added))
            return replace(collection, roots=tuple(dict.fromkeys((*collection.roots, *added))), excluded=excluded)

        return await self.change(key, edit)

    async def remove(self, key: str, paths: Sequence[str]) -> None:
        indexer, removed = await self.open(key), [_absolute(path) for path in paths]
        for path in removed:
            if path not in indexer.shelf.collection.roots and not await indexer.shelf.catalog.known([path]):
                raise DeskhandError("input", f"{path} is not in the collection “{indexer.shelf.collection.name}”.")

        def edit(collection: Collection) -> Collection:
            roots = tuple(root for root in collection.roots if not any(is_within(root, path) for path in removed))
            excluded = (path for path in (*collection.excluded, *removed) if any(is_within(path, r) for r in roots))
            return replace(collection, roots=roots, excluded=tuple(dict.fromkeys(excluded)))

        await self.change(key, edit)
        await indexer.scan(removed)
        await indexer.erase()

    async def delete(self, key: str) -> None:
        collection = await self.collections.get(key)
        if collection.storage:
            await (indexer := await self.open(key)).stop()
            await self._index.call(remote.tables.destroy, indexer.shelf.location)
        await self.discard(collection)

    async def discard(self, collection: Collection) -> None:
        """Remove all that is kept on this machine."""
        if collection.storage:
            await self._secrets.delete(storage.account(collection))
        async with self._opening:
            await self.collections.delete(collection)
            await self._close(collection.id)
            if self._index.running:
                await self._index.call(remote.search.forget)
            await asyncio.to_thread(shutil.rmtree, self._folder / collection.id, ignore_errors=True)
        self._services.emit(LibraryChanged(collection.id))

    async def status(self, collection: Collection) -> CollectionStatus:
        shelf = (await self.open(collection.id)).shelf
        totals, embedder = await asyncio.gather(shelf.catalog.totals(), shelf.catalog.note("embedder"))
        return CollectionStatus(
            collection, totals.files, totals.failed, totals.passages, embedder or None, shelf.progress
        )

    async def search(
        self, keys: Sequence[str], text: str, top: int, method: Method, earlier: str = "", write: Writer | None = None
    ) -> Found:
        if not 0 < top <= MAX_TOP:
            raise DeskhandError("input", f"The number of hits must be from 1 to {MAX_TOP}.")
        shelves, text = await self.filled(keys), storable(text.strip()[:MAX_QUERY])
        if not (shelves and text):
            return Found([])
        if is_foreign(text):
            for collection in (shelf.collection for shelf in shelves):
                if not (collection.multilingual or collection.options.embedder):
                    await self.change(collection.id, lambda old: replace(old, multilingual=True))
        with self._foreground.busy():
            return await self._retrieval.search(shelves, text, top, method, earlier[:MAX_QUERY], write)

    async def passages(self, keys: Sequence[str], paths: Sequence[str], most: int) -> tuple[list[Hit], bool]:
        """The passages of some files or folders, in order. Beyond `most` they are sampled, and False says so."""
        hits: dict[Hit, None] = {}
        whole = True
        for shelf in await self.filled(keys):
            found, complete = await self._index.call(remote.search.passages, shelf.location, tuple(paths), most)
            hits, whole = hits | dict.fromkeys(found), whole and complete
        return list(hits), whole

    async def has_passages(self, keys: Sequence[str]) -> bool:
        return bool(await self.filled(keys))

    async def searchable_paths(self, keys: Sequence[str]) -> list[str]:
        """The files that have passages, in order and without repeats."""
        paths: list[str] = []
        for shelf in await self.filled(keys):
            paths += [file.path for file in await shelf.catalog.files() if file.passages]
        return list(dict.fromkeys(paths))

    async def has_file_type(self, keys: Sequence[str], suffixes: Sequence[str]) -> bool:
        for shelf in await self.filled(keys):
            if await shelf.catalog.has_type(suffixes):
                return True
        return False

    async def attach(self, conversation: str, paths: Sequence[str]) -> list[FileInfo]:
        """Read files into a collection that only their conversation searches. Returns what became of each."""
        if not await self.collections.find(conversation):
            await self.collections.create(conversation, lambda new: replace(new, conversation=conversation))
        collection = await self.add(conversation, paths)
        indexer = await self.open(collection.id)
        await indexer.scan(paths)
        await indexer.read_text()
        await indexer.read_scans()
        files = await indexer.shelf.catalog.files()
        return [file for file in files if any(is_within(file.path, path) for path in paths)]

    async def enrich(self, key: str) -> None:
        """Run the stages that follow the text: OCR, written context and vectors."""
        indexer = await self.open(key)
        await indexer.enrich()

    async def filled(self, keys: Sequence[str]) -> list[Shelf]:
        shelves = dict.fromkeys([(await self.open(key)).shelf for key in keys])
        return [shelf for shelf in shelves if await shelf.catalog.has_passages()]

    async def settle(self, keys: Sequence[str]) -> int:
        """Wait for files that are about to become searchable. Returns how many are still unread."""
        indexers, deadline = [await self.open(key) for key in keys], time.monotonic() + SETTLE_SECONDS
        for indexer in indexers:
            while indexer.reading and (left := deadline - time.monotonic()) > 0:
                if (indexer.shelf.progress.seconds_left or 0) > left and await indexer.shelf.catalog.has_passages():
                    break
                await asyncio.sleep(0.05)
        return sum([await indexer.shelf.catalog.count_waiting() for indexer in indexers])

    async def warm_up(self, keys: Sequence[str]) -> None:
        for shelf in await self.filled(keys):
            options, embedder = shelf.collection.options, await shelf.catalog.note("embedder")
            models = [embedder, options.rerank and (options.reranker or access.default("reranker"))]
            await asyncio.gather(
                self._index.call(remote.search.warm_up, shelf.location),
                *(self._encoders.ready(name) for name in models if name and not options.keywords_only),
            )

    async def start_loading(self, keys: Sequence[str]) -> None:
        await self.filled(keys)  # an unknown name is the caller's error
        self._tasks.start(self.warm_up(keys))

    async def check_storage(self, key: str) -> None:
        await self._index.call(remote.tables.tidy, (await self.open(key)).shelf.location, False)

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(*map(self._close, list(self._open)))
        parts = (self._index, self._readers, self._ocr)
        await asyncio.gather(*(part.close() for part in parts))

    async def _close(self, key: str) -> None:
        if indexer := self._open.pop(key, None):
            await indexer.stop()
            await indexer.shelf.catalog.close()


def _absolute(path: str) -> str:
    """Links among the folders are resolved, so a file has one path; a linked file keeps the name it is known by."""
    given = Path(path).expanduser()
    return os.path.realpath(given) if given.is_dir() else str(given.parent.resolve() / given.name)


def checked_paths(paths: Sequence[str]) -> list[str]:
    for path in (found := [_absolute(path) for path in paths]):
        if not os.path.exists(path):
            raise DeskhandError("input", f"{storable(path)} does not exist.")
        if storable(path) != path:
            raise DeskhandError("input", f"The name {storable(path)} is in an unknown encoding.", "Rename it.")
        if os.path.isfile(path) and is_key_file(Path(path).name):
            raise DeskhandError("input", f"{path} looks like a key file, and those are never indexed.")
    return found
