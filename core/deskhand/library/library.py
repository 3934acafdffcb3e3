"""The library as the engine uses it: collections, indexing and search."""

import asyncio
import contextlib
import os
import shutil
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.common.paths import is_within
from deskhand.common.skipped_names import is_key_file
from deskhand.inference.service import Inference
from deskhand.library import remote, storage
from deskhand.library.dependencies import LibraryDependencies
from deskhand.library.index_worker import IndexWorker
from deskhand.library.indexing.indexer import Indexer
from deskhand.library.indexing.ocr import pages_for
from deskhand.library.indexing.pool import ReaderPool
from deskhand.library.indexing.repair import HOW_TO_FINISH, rebuilding
from deskhand.library.indexing.watcher import Watcher
from deskhand.library.language import is_foreign_question
from deskhand.library.open_collection import OpenCollection
from deskhand.library.retrieval import Retrieval, Writer
from deskhand.library.rows import Found, Query
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection, CollectionStatus, FileInfo, Hit, LibraryChanged, Method
from deskhand.settings.secrets import Secrets
from deskhand.store.collections import Collections
from deskhand.system.priority import Foreground, Priority
from deskhand.system.tasks import Tasks
from deskhand.system.text import storable

T = TypeVar("T")

MAX_QUERY = 4000  # characters of a question that are searched for
MAX_TOP = 1000
SETTLE_SECONDS = 6
SCANS_FIRST_SECONDS = 10
SETTLE_POLL_SECONDS = 0.05
CATCH_UP_SECONDS = 10
WATCH_POLL_SECONDS = 2


class Library:
    """A collection's key is its id or its name."""

    def __init__(
        self,
        home: Path,
        collections: Collections,
        secrets: Secrets,
        inference: Inference,
        foreground: Foreground,
        dependencies: LibraryDependencies,
        index: IndexWorker | None = None,
    ) -> None:
        self.collections = collections
        self._home = home
        self._secrets = secrets
        self._inference = inference
        self._foreground = foreground
        self._dependencies = dependencies
        self._index = index or IndexWorker()
        self._watcher = Watcher()
        self._readers = ReaderPool(foreground)
        self._retrieval = Retrieval(inference.encoders)
        self._indexers: dict[str, Indexer] = {}  # of the open collections, by id
        self._opening = asyncio.Lock()  # the default collection must not reopen in a folder that is being removed
        self._watching = False
        self._tasks = Tasks()

    async def open(self, key: str) -> Indexer:
        """A collection's indexer, with the latest definition."""
        async with self._opening:
            definition = await self.collections.get(key)
            storage_options = await storage.options(definition, self._secrets)
            if definition.id not in self._indexers:
                self._indexers[definition.id] = self._new_indexer(definition)
            indexer = self._indexers[definition.id]
            indexer.collection.storage_options = storage_options
            indexer.collection.definition = definition
            if await indexer.repair.check_catalog() and indexer.following:
                self._tasks.start(indexer.start())
        return indexer

    async def watch(self) -> None:
        """Keep every collection up to date from now on, also as another process redefines them."""
        self._watching = True
        seen: dict[str, Collection] = {}
        while True:
            current = {definition.id: definition for definition in await self.collections.all()}
            for key in self._indexers.keys() - current.keys():
                await self._close(key)
            for definition in current.values():
                await self._follow(definition)
            if current != seen:
                self._dependencies.emit(LibraryChanged(""))
            seen = current
            await asyncio.sleep(WATCH_POLL_SECONDS)

    async def change(self, key: str, edit: Callable[[Collection], Collection]) -> Collection:
        definition = await self.collections.change(key, edit)
        await self.restart(definition.id)
        return definition

    async def restart(self, key: str) -> None:
        indexer = await self.open(key)
        if self._watching and not indexer.collection.definition.conversation:
            await indexer.start()
        indexer.collection.report_change()

    async def add(self, key: str, paths: Sequence[str]) -> Collection:
        added = await asyncio.to_thread(checked_paths, paths)
        indexer = await self.open(key)
        await indexer.folders.recognise(added)

        def edit(old: Collection) -> Collection:
            excluded = [path for path in old.excluded if not any(is_within(new, path) for new in added)]
            return replace(old, roots=_distinct([*old.roots, *added]), excluded=tuple(excluded))

        return await self.change(key, edit)

    async def locate(self, key: str, old: str, new: str) -> Collection:
        """Follow a missing folder to the place that the user names."""
        indexer = await self.open(key)
        await indexer.folders.move(old, new)
        await indexer.scan()
        await self.restart(key)
        return indexer.collection.definition

    async def remove(self, key: str, paths: Sequence[str]) -> None:
        indexer = await self.open(key)
        definition = indexer.collection.definition
        removed = [_absolute(path) for path in paths]
        for path in removed:
            if path not in definition.roots and not await indexer.collection.catalog.known([path]):
                cause = message(
                    "library.not_in_collection",
                    "{path} is not in the collection “{name}”.",
                    path=path,
                    name=definition.name,
                )
                raise DeskhandError("input", cause)

        def edit(old: Collection) -> Collection:
            roots = [root for root in old.roots if not _is_within_any(root, removed)]
            excluded = [path for path in (*old.excluded, *removed) if _is_within_any(path, roots)]
            return replace(old, roots=tuple(roots), excluded=_distinct(excluded))

        await self.change(key, edit)
        await indexer.scan(removed)
        await indexer.repair.check_if_touched()
        await indexer.erase()

    async def attach(self, conversation: str, paths: Sequence[str]) -> list[FileInfo]:
        """Read files into a collection that only their conversation searches. Returns what became of each."""
        if not await self.collections.find(conversation):
            await self.collections.create(conversation, lambda new: replace(new, conversation=conversation))
        definition = await self.add(conversation, paths)
        indexer = await self.open(definition.id)
        await indexer.scan(paths)
        await indexer.read_text(Priority.INTERACTIVE)
        await indexer.read_scans(Priority.INTERACTIVE)
        return [file for file in await indexer.collection.catalog.files() if _is_within_any(file.path, paths)]

    async def enrich(self, key: str) -> None:
        """Run the stages that follow the text: OCR, written context and vectors."""
        indexer = await self.open(key)
        await indexer.enrich()

    async def delete(self, key: str) -> None:
        definition = await self.collections.get(key)
        if definition.storage:
            indexer = await self.open(key)
            await indexer.stop()
            await indexer.collection.call_index(remote.writing.destroy)
        await self.discard(definition)

    async def discard(self, definition: Collection) -> None:
        """Remove all that is kept of a collection on this machine."""
        if definition.storage:
            await storage.delete_keys(definition, self._secrets)
        async with self._opening:
            await self.collections.delete(definition)
            await self._close(definition.id)
            if self._index.running:
                await self._index.call(remote.search.forget)
            await asyncio.to_thread(shutil.rmtree, self._folder(definition), ignore_errors=True)
        self._dependencies.emit(LibraryChanged(definition.id))

    async def status(self, definition: Collection) -> CollectionStatus:
        indexer = await self.open(definition.id)
        collection = indexer.collection
        totals, embedder = await asyncio.gather(collection.catalog.totals(), collection.catalog.note("embedder"))
        return CollectionStatus(
            collection.definition,
            files=totals.files,
            failed=totals.failed,
            passages=totals.passages,
            embedder=embedder or None,
            progress=collection.progress,
            missing=await indexer.folders.missing(),
            rebuilding=await indexer.repair.is_rebuilding(),
        )

    async def files(self, key: str) -> tuple[FileInfo, ...]:
        collection = await self._collection(key)
        return await collection.catalog.files()

    async def has_passages(self, keys: Sequence[str]) -> bool:
        return bool(await self._searchable(keys))

    async def searchable_paths(self, keys: Sequence[str]) -> list[str]:
        """The files that have passages, in order and without repeats."""
        paths: list[str] = []
        for collection in await self._searchable(keys):
            paths += [file.path for file in await collection.catalog.files() if file.passages]
        return list(_distinct(paths))

    async def days_changed(self, keys: Sequence[str]) -> dict[str, date]:
        """The files that have passages, each with the day on which it was last changed."""
        times: dict[str, int] = {}
        for collection in await self._searchable(keys):
            times |= await collection.catalog.times_changed()
        return {path: date.fromtimestamp(max(0, nanoseconds) / 1e9) for path, nanoseconds in times.items()}

    async def has_file_type(self, keys: Sequence[str], suffixes: Sequence[str]) -> bool:
        for collection in await self._searchable(keys):
            if await collection.catalog.has_type(suffixes):
                return True
        return False

    async def search(
        self,
        keys: Sequence[str],
        text: str,
        top: int,
        method: Method,
        earlier: str = "",
        write: Writer | None = None,
        within: Sequence[str] | None = None,
    ) -> Found:
        """`earlier` is the question that this one follows up. `write` stands in for the default chat model.

        With `within`, only those files are searched.
        """
        if not 0 < top <= MAX_TOP:
            cause = message("library.bad_top", "The number of hits must be from 1 to {most}.", most=MAX_TOP)
            raise DeskhandError("input", cause)
        query = Query(storable(text.strip()[:MAX_QUERY]), top, method, earlier=earlier[:MAX_QUERY])
        if within is not None:
            query = replace(query, within=frozenset(within))
        found = await self._repairing(keys, partial(self._search, keys, query, write))
        if not found.hits:
            await self._raise_if_rebuilding(keys)
        return replace(found, hits=await self._marking_missing(keys, found.hits))

    async def odds_of_answering(self, keys: Sequence[str], question: str, texts: list[str]) -> list[float] | None:
        """As `Encoders.odds`, which stays on this machine. None too if these collections do without reranking."""
        if not any([await collection.wanted_rerankers() for collection in await self._searchable(keys)]):
            return None
        with self._foreground.busy():
            return await self._inference.encoders.odds(question, texts)

    async def passages(self, keys: Sequence[str], paths: Sequence[str], most: int) -> tuple[list[Hit], bool]:
        """The passages of some files or folders, in order. Beyond `most` they are sampled, and False says so."""
        all_hits: list[Hit] = []
        all_complete = True
        for collection in await self._searchable(keys):
            read = partial(collection.call_index, remote.search.passages, tuple(paths), most)
            hits, complete = await self._repairing([collection.definition.id], read)
            all_hits += hits
            if not complete:
                all_complete = False
        return await self._marking_missing(keys, list(dict.fromkeys(all_hits))), all_complete

    async def catch_up(self, keys: Sequence[str]) -> int:
        """Take in what has changed, for a few seconds at most. Returns how many files are still unread."""
        indexers = [await self.open(key) for key in keys]
        self._tasks.start(self.warm_up(keys))
        for indexer in indexers:
            await indexer.repair.check_presence()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(indexer.catch_up() for indexer in indexers)), CATCH_UP_SECONDS)
        for indexer in indexers:
            await indexer.repair.remind_if_rebuilding()
        return sum([await indexer.collection.catalog.count_waiting() for indexer in indexers])

    async def check_index(self, key: str) -> bool:
        indexer = await self.open(key)
        was_damaged = await indexer.repair.check()
        if was_damaged:
            await self.restart(key)
        return was_damaged

    async def settle(self, keys: Sequence[str]) -> int:
        """Wait for files that are about to become searchable. Returns how many are still unread."""
        indexers = [await self.open(key) for key in keys]
        await self._repair(keys, thoroughly=False)
        deadline = time.monotonic() + SETTLE_SECONDS
        for indexer in indexers:
            while await _is_worth_waiting_for(indexer, seconds=deadline - time.monotonic()):
                await asyncio.sleep(SETTLE_POLL_SECONDS)
        return sum([await indexer.collection.catalog.count_waiting() for indexer in indexers])

    async def read_scans_first(self, keys: Sequence[str], question: str, found: Found) -> bool:
        """OCR of the pages that an answer is about to use, for a few seconds. True means: search again."""
        indexers = dict.fromkeys([await self.open(key) for key in keys])
        reads = [indexer.read_scans_first(question, found, SCANS_FIRST_SECONDS) for indexer in indexers]
        return any(await asyncio.gather(*reads))

    async def count_unread_scans(self, keys: Sequence[str], question: str, found: Found) -> int:
        """Of the pages that `read_scans_first` goes for."""
        collections = dict.fromkeys([await self._collection(key) for key in keys])
        files = [file for collection in collections for file in await collection.catalog.in_state("scanning")]
        return len(pages_for(question, found, files))

    async def warm_up(self, keys: Sequence[str]) -> None:
        """Load the index and the encoders that a search of these collections needs."""
        self._index.expect_searches()
        for collection in await self._searchable(keys):
            names = await _encoder_names(collection)
            preloads = [self._inference.encoders.preload(name) for name in names]
            with contextlib.suppress(DeskhandError):  # the search itself deals with it
                await asyncio.gather(collection.call_index(remote.search.warm_up), *preloads)

    async def check_storage(self, key: str) -> None:
        """Raises if the collection's index cannot be written."""
        collection = await self._collection(key)
        await collection.call_index(remote.writing.tidy)

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(*(self._close(key) for key in list(self._indexers)))
        await asyncio.gather(self._index.close(), self._readers.close(), self._watcher.close())

    def _new_indexer(self, definition: Collection) -> Indexer:
        return Indexer(
            OpenCollection(definition, self._folder(definition), self._index, self._dependencies),
            collections=self.collections,
            home=self._home,
            watcher=self._watcher,
            readers=self._readers,
            inference=self._inference,
            foreground=self._foreground,
        )

    def _folder(self, definition: Collection) -> Path:
        return self._home / "library" / definition.id

    async def _collection(self, key: str) -> OpenCollection:
        indexer = await self.open(key)
        return indexer.collection

    async def _searchable(self, keys: Sequence[str]) -> list[OpenCollection]:
        """Those of the collections that have passages, each once."""
        collections = dict.fromkeys([await self._collection(key) for key in keys])
        return [collection for collection in collections if await collection.catalog.has_passages()]

    async def _search(self, keys: Sequence[str], query: Query, write: Writer | None) -> Found:
        collections = await self._searchable(keys)
        if not (collections and query.text):
            return Found([])
        if is_foreign_question(query.text):
            for collection in collections:
                await self._make_multilingual(collection.definition)
        with self._foreground.busy():
            return await self._retrieval.search(collections, query, write)

    async def _repairing(self, keys: Sequence[str], read: Callable[[], Awaitable[T]]) -> T:
        """The result of reading the indexes. If that fails, they are checked, and it is tried once more."""
        self._index.expect_searches()
        await self._repair(keys, thoroughly=False)
        try:
            return await read()
        except (DeskhandError, sqlite3.DatabaseError):
            await self._repair(keys, thoroughly=True)
            return await read()

    async def _repair(self, keys: Sequence[str], thoroughly: bool) -> None:
        for key in keys:
            indexer = await self.open(key)
            check = indexer.repair.check if thoroughly else indexer.repair.check_presence
            if await check() or await indexer.repair.is_unscanned():
                await self.restart(key)
                await self.catch_up([key])
            elif await indexer.repair.is_rebuilding():  # another process may have found the damage
                indexer.wake()

    async def _raise_if_rebuilding(self, keys: Sequence[str]) -> None:
        """For a search that found nothing, which would otherwise pass for the truth."""
        for key in keys:
            indexer = await self.open(key)
            if await indexer.repair.lacks_text():
                raise DeskhandError("disk", rebuilding(indexer.collection.definition.name), HOW_TO_FINISH)

    async def _marking_missing(self, keys: Sequence[str], hits: list[Hit]) -> list[Hit]:
        paths = list({hit.path for hit in hits})
        missing: set[str] = set()
        for key in keys:
            indexer = await self.open(key)
            missing.update(await indexer.folders.missing_among(paths))
        return [replace(hit, missing=True) if hit.path in missing else hit for hit in hits]

    async def _follow(self, definition: Collection) -> None:
        running = self._indexers.get(definition.id)
        if definition.conversation or (running and running.following == definition):
            return
        with contextlib.suppress(DeskhandError):  # the Library page shows why
            indexer = await self.open(definition.id)
            await indexer.start()

    async def _make_multilingual(self, definition: Collection) -> None:
        if not definition.multilingual:
            await self.change(definition.id, lambda old: replace(old, multilingual=True))

    async def _close(self, key: str) -> None:
        if indexer := self._indexers.pop(key, None):
            await indexer.stop()
            await indexer.collection.catalog.close()


def checked_paths(paths: Sequence[str]) -> list[str]:
    """The paths as the library writes them. Raises for one that cannot be added."""
    absolute = [_absolute(path) for path in paths]
    for path in absolute:
        shown = storable(path)
        if not os.path.exists(path):
            raise DeskhandError("input", message("library.no_such_path", "{path} does not exist.", path=shown))
        if shown != path:
            cause = message("library.bad_name", "The name {path} is in an unknown encoding.", path=shown)
            raise DeskhandError("input", cause, message("library.rename", "Rename it."))
        if os.path.isfile(path) and is_key_file(Path(path).name):
            cause = message("library.key_file", "{path} looks like a key file, and those are never indexed.", path=path)
            raise DeskhandError("input", cause)
    return absolute


def _absolute(path: str) -> str:
    """Links among the folders are resolved, so a file has one path; a linked file keeps the name it is known by."""
    given = Path(path).expanduser()
    return os.path.realpath(given) if given.is_dir() else str(given.parent.resolve() / given.name)


def _is_within_any(path: str, folders: Sequence[str]) -> bool:
    return any(is_within(path, folder) for folder in folders)


def _distinct(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(paths))


async def _is_worth_waiting_for(indexer: Indexer, seconds: float) -> bool:
    """Whether it is reading, and either will be done in time or has nothing to search yet."""
    if not indexer.is_reading or seconds <= 0:
        return False
    seconds_needed = indexer.collection.progress.seconds_left or 0
    return seconds_needed <= seconds or not await indexer.collection.catalog.has_passages()


async def _encoder_names(collection: OpenCollection) -> list[str]:
    options = collection.definition.options
    if options.keywords_only:
        return []
    names = []
    if embedder := await collection.catalog.note("embedder"):
        names.append(embedder)
    # Of two defaults, the last is the multilingual one, which a collection that has it will mostly use.
    return names + (await collection.wanted_rerankers())[-1:]
