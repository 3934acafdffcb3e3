"""Small values of one kind, by key: policies, grants, facts, versions and the like."""

import sqlite3
from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from deskhand.store.database import Database

T = TypeVar("T")


class Items(Generic[T]):
    def __init__(self, database: Database, kind: str, shape: type[T]) -> None:
        self._database = database
        self._kind = kind
        self._shape = shape

    async def all(self) -> dict[str, T]:
        """In the order in which they were first stored."""
        rows = await self._database.rows("SELECT key, value FROM items WHERE kind = ? ORDER BY rowid", self._kind)
        return {key: msgspec.json.decode(value, type=self._shape) for key, value in rows}

    async def get(self, key: str) -> T | None:
        return await self._database.read(lambda connection: self._get(connection, key))

    async def put(self, key: str, value: T) -> None:
        await self.change(key, lambda _: value)

    async def change(self, key: str, edit: Callable[[T | None], T]) -> T:
        """In one transaction, so that no other process comes between reading and writing."""

        def work(connection: sqlite3.Connection) -> T:
            value = edit(self._get(connection, key))
            connection.execute(
                "INSERT INTO items VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
                (self._kind, key, msgspec.json.encode(value).decode()),
            )
            return value

        return await self._database.write(work)

    async def delete(self, key: str) -> None:
        await self._database.rows("DELETE FROM items WHERE kind = ? AND key = ?", self._kind, key)

    def _get(self, connection: sqlite3.Connection, key: str) -> T | None:
        row = connection.execute("SELECT value FROM items WHERE kind = ? AND key = ?", (self._kind, key)).fetchone()
        return msgspec.json.decode(row[0], type=self._shape) if row else None
