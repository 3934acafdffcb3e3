"""Keeps a collection's definition and catalog in step with its folders, also when one of them is moved."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence

from deskhand.common.paths import is_within
from deskhand.library.catalog import Changes
from deskhand.library.indexing import moves, scan
from deskhand.library.indexing.moves import LostFolder
from deskhand.library.open_collection import OpenCollection
from deskhand.store.collections import Collections

MAX_SCANNED_PATHS = 500  # with more changed paths, one scan of everything is quicker


class Folders:
    def __init__(self, collection: OpenCollection, collections: Collections, home: str) -> None:
        self._collection = collection
        self._collections = collections
        self._home = home
        self._scanning = asyncio.Lock()

    @property
    def is_scanning(self) -> bool:
        return self._scanning.locked()

    async def scan(self, paths: Sequence[str] | None) -> bool:
        """Note in the catalog what has changed at or below some paths, or anywhere. Returns whether anything has."""
        catalog = self._collection.catalog
        if paths is not None and len(paths) > MAX_SCANNED_PATHS:
            paths = None
        async with self._alone():
            changes = await self._compare(paths)
            has_moved = await self._follow_moves()  # not before: a folder could move between the two
            if has_moved:
                changes = await self._compare(None)
            if changes:
                await catalog.apply(changes)
                await self._note_folders()  # now it is known which roots are single files
            await catalog.mark_outdated()
        return has_moved or bool(changes)

    async def recognise(self, added: Sequence[str]) -> None:
        """Follow the missing folders that the user is adding again at their new place."""
        async with self._alone():
            async for lost in self._lost():
                is_root = lost.path in self._collection.definition.roots
                if found := await asyncio.to_thread(moves.find_among, lost, added, is_root):
                    await self._move(lost.path, found)

    async def move(self, old: str, new: str) -> None:
        async with self._alone():
            await self._move(old, new)

    async def missing(self) -> tuple[str, ...]:
        """The folders of which the last scan found no file, while their text is still in the index."""
        catalog = self._collection.catalog
        if not await catalog.has_missing():
            return ()
        return tuple([folder for folder in await self._watched() if await catalog.is_missing(folder)])

    async def missing_among(self, files: Sequence[str]) -> list[str]:
        definition = self._collection.definition
        if not definition.paused:
            return await self._collection.catalog.missing_among(files)
        # Nothing scans a paused collection.
        gone = await self._note_folders()
        return [file for file in files if any(is_within(file, folder) for folder in gone)]

    @contextlib.asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        """Another process may have followed a move. By the old definition, the files would seem to have left."""
        collection = self._collection
        async with self._scanning, collection.lock("scan"):
            collection.definition = await self._collections.get(collection.definition.id)
            yield

    async def _watched(self) -> list[str]:
        definition = self._collection.definition
        return moves.watched_folders(definition, await self._collection.catalog.files_among(definition.roots))

    async def _compare(self, paths: Sequence[str] | None) -> Changes:
        known = await self._collection.catalog.known(paths)
        return await asyncio.to_thread(scan.compare, self._collection.definition, known, paths, self._home)

    async def _note_folders(self) -> dict[str, str]:
        """Note the inodes of the watched folders. Returns those that are not there, each with its last one."""
        watched = await self._watched()
        present = await asyncio.to_thread(moves.inodes, watched)
        inodes = await self._collection.catalog.remember_folders(watched, present)
        return {folder: inodes.get(folder, "") for folder in watched if folder not in present}

    async def _lost(self) -> AsyncIterator[LostFolder]:
        for folder, inode in (await self._note_folders()).items():
            if files := await self._collection.catalog.known([folder]):
                yield LostFolder(path=folder, inode=inode, files=files)

    async def _follow_moves(self) -> bool:
        has_moved = False
        async for lost in self._lost():
            if await self._collection.catalog.is_missing(lost.path):  # it was looked for when it went
                continue
            found = await asyncio.to_thread(moves.find_nearby, lost)
            if found and not await self._would_expose(found):
                await self._move(lost.path, found)
                has_moved = True
        return has_moved

    async def _would_expose(self, folder: str) -> bool:
        """Whether the folder is now within a local-only one, while this collection makes no such promise."""
        if self._collection.definition.options.local_only:
            return False
        for other in await self._collections.all():
            if other.options.local_only and any(is_within(folder, root) for root in other.roots):
                return True
        return False

    async def _move(self, old: str, new: str) -> None:
        collection = self._collection
        # The definition first: if Deskhand is killed in between, the next scan knows the files by their content.
        collection.definition = await self._collections.change(
            collection.definition.id, lambda definition: moves.moved(definition, old, new)
        )
        await collection.catalog.move_folder(old, new)
