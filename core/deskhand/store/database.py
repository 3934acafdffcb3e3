"""A SQLite file with numbered migrations, used from one thread so that the event loop never waits on disk."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from deskhand.protocol.base import DeskhandError

T = TypeVar("T")


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    # IMMEDIATE takes the write lock first, so that a second process waits instead of failing midway.
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield connection


def connect(path: Path | None, migrations: Sequence[str]) -> sqlite3.Connection:
    """Open a database (in memory for None) and bring it up to date. Migration N leads to user_version N."""
    connection = sqlite3.connect(path or ":memory:", timeout=30, isolation_level=None)
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(migrations):
            raise DeskhandError("input", f"{path} was written by a newer Deskhand.", "Update Deskhand to open it.")
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
        if version < len(migrations):
            _migrate(connection, path, migrations)
    except BaseException as error:
        connection.close()
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise DeskhandError("disk", f"{path} is damaged.", "Restore it from a backup, or move it away.") from error
        raise
    return connection


def _migrate(connection: sqlite3.Connection, path: Path | None, migrations: Sequence[str]) -> None:
    import filelock

    # Switching to WAL does not wait for another process, so two first starts take turns.
    with filelock.FileLock(f"{path}.lock") if path else contextlib.nullcontext():
        connection.execute("PRAGMA journal_mode = WAL")
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        for number, script in enumerate(migrations[version:], version + 1):
            connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


class Database:
    def __init__(self, path: Path | None, migrations: Sequence[str]) -> None:
        self._thread = ThreadPoolExecutor(1, "database")
        self._closed = False
        self._connection = self._thread.submit(connect, path, migrations)

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._closed:
            raise DeskhandError("input", "That has just been closed or deleted.")
        # Shielded: once asked for, a write happens even if its caller is cancelled meanwhile.
        future = asyncio.wrap_future(self._thread.submit(lambda: work(self._connection.result())))
        return await asyncio.shield(future)

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def commit(connection: sqlite3.Connection) -> T:
            with transaction(connection):
                return work(connection)

        return await self.read(commit)

    async def rows(self, query: str, *values: object) -> list[Any]:
        return await self.read(lambda connection: connection.execute(query, values).fetchall())

    async def close(self) -> None:
        closing, self._closed = self._thread.submit(lambda: self._connection.result().close()), True
        with contextlib.suppress(DeskhandError, sqlite3.Error):  # it may never have opened
            await asyncio.wrap_future(closing)
        self._thread.shutdown(wait=False)
