"""A SQLite file with numbered migrations, used from one thread so that the event loop never waits on disk."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

T = TypeVar("T")

BUSY_SECONDS = 30  # to wait for another process's write


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    # IMMEDIATE takes the write lock first, so that a second process waits instead of failing midway.
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield connection


def connect(path: Path | None, migrations: Sequence[str]) -> sqlite3.Connection:
    """Open a database (in memory for None) and bring it up to date. Migration N leads to user_version N."""
    connection = sqlite3.connect(path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None)
    try:
        version = schema_version(connection)
        if version > len(migrations):
            raise too_new(path)
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
        if version < len(migrations):
            _migrate(connection, path, migrations)
    except BaseException as error:
        connection.close()
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            cause = message("store.damaged", "{path} is damaged.", path=path)
            advice = message("store.restore_or_move", "Restore it from a backup, or move it away.")
            raise DeskhandError("disk", cause, advice) from error
        raise
    return connection


def schema_version(connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    return int(version)


def is_sound(connection: sqlite3.Connection) -> bool:
    (verdict,) = connection.execute("PRAGMA quick_check").fetchone()
    return bool(verdict == "ok")


def too_new(path: Path | None) -> DeskhandError:
    cause = message("store.too_new", "{path} was written by a newer Deskhand.", path=path)
    return DeskhandError("input", cause, message("store.update", "Update Deskhand to open it."))


def _migrate(connection: sqlite3.Connection, path: Path | None, migrations: Sequence[str]) -> None:
    import filelock

    # Switching to WAL does not wait for another process, so two first starts take turns.
    with filelock.FileLock(f"{path}.lock") if path else contextlib.nullcontext():
        connection.execute("PRAGMA journal_mode = WAL")
        version = schema_version(connection)
        for number, script in enumerate(migrations[version:], start=version + 1):
            connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


class Database:
    def __init__(self, path: Path | None, migrations: Sequence[str]) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="database")
        self._closed = False
        self._connection = self._thread.submit(connect, path, migrations)

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._closed:
            raise DeskhandError("input", message("store.closed", "That has just been closed or deleted."))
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
        closing = self._thread.submit(lambda: self._connection.result().close())
        self._closed = True
        with contextlib.suppress(DeskhandError, sqlite3.Error):  # it may never have opened
            await asyncio.wrap_future(closing)
        self._thread.shutdown(wait=False)
