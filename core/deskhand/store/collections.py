"""What each collection is: its name, folders and options. The index itself is derived and lives elsewhere."""

import sqlite3
import uuid
from collections.abc import Callable

import msgspec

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

    async def create(self, name: str, fill: Callable[[Collection], Collection] = lambda new: new) -> Collection:
        new = fill(Collection(uuid.uuid4().hex, name.strip()))
        return await self._database.write(lambda connection: _save(connection, new))

    async def change(self, key: str, edit: Callable[[Collection], Collection]) -> Collection:
        return await self._database.write(lambda connection: _save(connection, edit(_get(_all(connection), key))))

    async def delete(self, collection: Collection) -> None:
        await self._database.rows("DELETE FROM collections WHERE id = ?", collection.id)


def _all(connection: sqlite3.Connection) -> list[Collection]:
    rows = connection.execute("SELECT value FROM collections ORDER BY rowid")
    stored = {(found := msgspec.json.decode(value, type=Collection)).id: found for (value,) in rows}
    return list(({DEFAULT_COLLECTION: Collection(DEFAULT_COLLECTION, "Default")} | stored).values())


def _find(collections: list[Collection], key: str) -> Collection | None:
    name = key.strip().casefold()
    return next((found for found in collections if found.id == key or found.name.casefold() == name), None)


def _get(collections: list[Collection], key: str) -> Collection:
    if found := _find(collections, key):
        return found
    names = ", ".join(other.name for other in collections if not other.conversation)
    raise DeskhandError("input", f"There is no collection named “{key}”.", f"The collections are: {names}.")


def _save(connection: sqlite3.Connection, collection: Collection) -> Collection:
    if not 0 < len(collection.name) <= MAX_NAME:
        raise DeskhandError("input", f"A collection's name needs 1 to {MAX_NAME} characters.")
    if _find([other for other in _all(connection) if other.id != collection.id], collection.name):
        raise DeskhandError("input", f"A collection named “{collection.name}” already exists.", "Choose another name.")
    connection.execute(
        "INSERT INTO collections VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
        (collection.id, msgspec.json.encode(collection).decode()),
    )
    return collection
