"""What each collection is: its name, folders and options. The index itself is derived and lives elsewhere."""

import sqlite3
import uuid
from collections.abc import Callable

import msgspec

from deskhand.common.errors import CHOOSE_ANOTHER_NAME
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import DEFAULT_COLLECTION, Collection
from deskhand.store.database import Database

MAX_NAME = 100


class Collections:
    """Collections are found by id or by name, in any letter case. The default one always exists."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Collection]:
        return await self._database.read(_all)

    async def find(self, key: str) -> Collection | None:
        return _find(await self.all(), key)

    async def get(self, key: str) -> Collection:
        return _get(await self.all(), key)

    async def create(self, name: str, fill: Callable[[Collection], Collection] | None = None) -> Collection:
        """`fill` sets the fields of the new collection before it is stored."""
        collection = Collection(uuid.uuid4().hex, name.strip())
        if fill:
            collection = fill(collection)
        return await self._database.write(lambda connection: _save(connection, collection))

    async def change(self, key: str, edit: Callable[[Collection], Collection]) -> Collection:
        def work(connection: sqlite3.Connection) -> Collection:
            collection = _get(_all(connection), key)
            return _save(connection, edit(collection))

        return await self._database.write(work)

    async def delete(self, collection: Collection) -> None:
        await self._database.rows("DELETE FROM collections WHERE id = ?", collection.id)


def _all(connection: sqlite3.Connection) -> list[Collection]:
    by_id = {DEFAULT_COLLECTION: Collection(DEFAULT_COLLECTION, "Default")}
    for (value,) in connection.execute("SELECT value FROM collections ORDER BY rowid"):
        collection = msgspec.json.decode(value, type=Collection)
        by_id[collection.id] = collection
    return list(by_id.values())


def _find(collections: list[Collection], key: str) -> Collection | None:
    name = key.strip().casefold()
    for collection in collections:
        if collection.id == key or collection.name.casefold() == name:
            return collection
    return None


def _get(collections: list[Collection], key: str) -> Collection:
    if collection := _find(collections, key):
        return collection
    names = ", ".join(other.name for other in collections if not other.conversation)
    cause = message("store.no_collection", "There is no collection named “{name}”.", name=key)
    raise DeskhandError("input", cause, message("store.collections_are", "The collections are: {names}.", names=names))


def _save(connection: sqlite3.Connection, collection: Collection) -> Collection:
    name = collection.name
    if not 0 < len(name) <= MAX_NAME:
        cause = message(
            "store.collection_name_length", "A collection's name needs 1 to {most} characters.", most=MAX_NAME
        )
        raise DeskhandError("input", cause)
    others = [other for other in _all(connection) if other.id != collection.id]
    if _find(others, name):
        cause = message("store.collection_exists", "A collection named “{name}” already exists.", name=name)
        raise DeskhandError("input", cause, CHOOSE_ANOTHER_NAME)
    connection.execute(
        "INSERT INTO collections VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
        (collection.id, msgspec.json.encode(collection).decode()),
    )
    return collection
