"""A collection's list of files and the state of each, in SQLite beside its index."""

import json
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

from deskhand.library.rows import INDEX_VERSION, Reading
from deskhand.protocol.base import Value
from deskhand.protocol.library import FileInfo
from deskhand.store.database import Database

MIGRATIONS = (
    """
    CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, because passages refer to it
        path TEXT NOT NULL UNIQUE,
        size INTEGER NOT NULL,
        changed INTEGER NOT NULL,
        inode TEXT NOT NULL,
        device TEXT NOT NULL,
        noticed REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'waiting',
        offline INTEGER NOT NULL DEFAULT 0,
        reason TEXT NOT NULL DEFAULT '',
        passages INTEGER NOT NULL DEFAULT 0,
        foreign_passages INTEGER NOT NULL DEFAULT 0,
        scans TEXT NOT NULL DEFAULT '[]',      -- what is still to be read by OCR
        title TEXT NOT NULL DEFAULT '',
        subjects TEXT NOT NULL DEFAULT ''
    );
    CREATE INDEX files_by_state ON files (state);
    CREATE TABLE gone (id INTEGER PRIMARY KEY);  -- files whose passages are still to be erased
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    -- Counts changes to the passages, so that finding nothing new to embed does not need the index.
    INSERT INTO notes VALUES ('generation', 0);
    CREATE TRIGGER count_changes AFTER UPDATE OF passages ON files BEGIN
        UPDATE notes SET value = value + 1 WHERE name = 'generation';
    END
    """,
)
NO_TEXT = "empty: no text was found in it"
_SAME = "id = ? AND size = ? AND changed = ?"


class Stamp(Value):
    size: int
    changed: int
    inode: str
    device: str


class Known(Value):
    id: int
    stamp: Stamp
    offline: bool


class File(Value):
    """One version of a file: work on it counts only while the file is still that version."""

    id: int
    size: int
    changed: int
    path: str
    scans: tuple[int, ...] = ()

    @property
    def version(self) -> tuple[int, int, int]:
        return self.id, self.size, self.changed


class Changes(Value):
    written: dict[str, Stamp]
    moved: dict[int, tuple[str, Stamp]]  # also files that are back online, or on a renumbered device
    offline: list[int]
    gone: list[int]

    def __bool__(self) -> bool:
        return bool(self.written or self.moved or self.offline or self.gone)


class Totals(Value):
    files: int
    failed: int
    passages: int
    foreign: int


class Catalog:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, MIGRATIONS)

    async def known(self, under: Sequence[str] | None = None) -> dict[str, Known]:
        """Every file, or those at or below some paths."""

        def work(connection: sqlite3.Connection) -> dict[str, Known]:
            query = "SELECT path, id, offline, size, changed, inode, device FROM files"
            if under is None:
                rows = connection.execute(query).fetchall()
            else:
                prefixes = [(path, str(Path(path, "x"))[:-1]) for path in under]
                query += " WHERE path = ?1 OR (path > ?2 AND path < ?2 || char(1114111))"
                rows = [row for prefix in prefixes for row in connection.execute(query, prefix)]
            return {row[0]: Known(row[1], Stamp(*row[3:]), bool(row[2])) for row in rows}

        return await self._database.read(work)

    async def apply(self, changes: Changes) -> None:
        def work(connection: sqlite3.Connection) -> None:
            now, gone = time.time(), [(file,) for file in changes.gone]
            connection.executemany("INSERT OR IGNORE INTO gone VALUES (?)", gone)
            connection.executemany("DELETE FROM files WHERE id = ?", gone)
            connection.executemany("UPDATE files SET offline = 1 WHERE id = ?", [(file,) for file in changes.offline])
            connection.executemany(
                "UPDATE OR IGNORE files SET path = ?, inode = ?, device = ?, offline = 0 WHERE id = ?",
                [(path, stamp.inode, stamp.device, file) for file, (path, stamp) in changes.moved.items()],
            )
            connection.executemany(
                """INSERT INTO files (path, size, changed, inode, device, noticed) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET size = ?2, changed = ?3, inode = ?4, device = ?5, noticed = ?6, offline = 0,
                state = 'waiting' WHERE (size, changed) != (?2, ?3)""",
                [(path, new.size, new.changed, new.inode, new.device, now) for path, new in changes.written.items()],
            )

        await self._database.write(work)

    async def read_again(self, failed: bool = False) -> None:
        """Queue files that an older Deskhand read; with `failed`, also those that were refused."""
        if await self.note("version") != str(INDEX_VERSION):
            await self._database.rows("UPDATE files SET state = 'waiting'")
            await self.set_note("version", str(INDEX_VERSION))
        elif failed:
            await self._database.rows("UPDATE files SET state = 'waiting' WHERE state = 'failed'")

    async def in_state(self, state: str) -> list[File]:
        """The latest changes first, and small files before large ones."""
        rows = await self._database.rows(
            "SELECT id, size, changed, path, scans FROM files WHERE state = ? AND NOT offline "
            "ORDER BY noticed DESC, size",
            state,
        )
        return [File(file, size, changed, path, tuple(json.loads(scans))) for file, size, changed, path, scans in rows]

    async def unchanged(self, files: Sequence[File]) -> set[int]:
        query = f"SELECT id FROM files WHERE {_SAME}"
        return await self._database.read(
            lambda connection: {file.id for file in files if connection.execute(query, file.version).fetchone()}
        )

    async def record_text(self, results: Sequence[tuple[File, Sequence[Reading]]]) -> None:
        rows = []
        for _, parts in results:
            count, scans = sum(part.count for part in parts), [scan for part in parts for scan in part.scans]
            state = "scanning" if scans else "ready" if count else "failed"
            reason = (parts[0].refusal or NO_TEXT) if state == "failed" else ""
            foreign = sum(part.foreign for part in parts)
            rows.append((state, reason, count, foreign, json.dumps(scans), parts[0].title, parts[0].subjects))
        update = f"""UPDATE files SET state = ?, reason = ?, passages = ?, foreign_passages = ?, scans = ?, title = ?,
            subjects = ? WHERE {_SAME}"""
        values = [(*row, *file.version) for row, (file, _) in zip(rows, results, strict=True)]
        await self._database.write(lambda connection: connection.executemany(update, values))

    async def record_scan(self, file: File, remaining: Sequence[int], reading: Reading) -> None:
        await self._database.rows(
            """UPDATE files SET scans = ?1, passages = passages + ?2, foreign_passages = foreign_passages + ?3,
                state = CASE WHEN ?1 != '[]' THEN 'scanning' WHEN passages + ?2 THEN 'ready' ELSE 'failed' END,
                reason = CASE WHEN ?4 != '' THEN ?4 WHEN reason = '' AND ?1 = '[]' AND NOT passages + ?2 THEN ?5
                    ELSE reason END
            WHERE id = ?6 AND size = ?7 AND changed = ?8""",
            *(json.dumps(remaining), reading.count, reading.foreign, reading.refusal, NO_TEXT, *file.version),
        )

    async def gone(self) -> list[int]:
        return [row[0] for row in await self._database.rows("SELECT id FROM gone")]

    async def forget(self, files: Sequence[int]) -> None:
        await self._database.rows("DELETE FROM gone WHERE id IN (SELECT value FROM json_each(?))", json.dumps(files))
        await self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds old titles

    async def totals(self) -> Totals:
        query = "SELECT count(*), total(state = 'failed'), total(passages), total(foreign_passages) FROM files"
        return Totals(*map(int, (await self._database.rows(query))[0]))

    async def count_waiting(self) -> int:
        return int(
            (await self._database.rows("SELECT count(*) FROM files WHERE state = 'waiting' AND NOT offline"))[0][0]
        )

    async def has_passages(self) -> bool:
        return bool(await self._database.rows("SELECT 1 FROM files WHERE passages LIMIT 1"))

    async def has_type(self, suffixes: Sequence[str]) -> bool:
        endings = " OR ".join(["path LIKE ?"] * len(suffixes))
        query = f"SELECT 1 FROM files WHERE state = 'ready' AND ({endings}) LIMIT 1"
        return bool(await self._database.rows(query, *(f"%{suffix}" for suffix in suffixes)))

    async def files(self) -> tuple[FileInfo, ...]:
        query = "SELECT path, iif(offline, 'offline', state), passages, reason FROM files ORDER BY path"
        return await self._database.read(lambda connection: tuple(FileInfo(*row) for row in connection.execute(query)))

    async def note(self, name: str) -> str:
        rows = await self._database.rows("SELECT value FROM notes WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    async def set_note(self, name: str, value: str) -> None:
        await self._database.rows("REPLACE INTO notes VALUES (?, ?)", name, value)

    async def clear_note(self, name: str, value: str) -> None:
        await self._database.rows("DELETE FROM notes WHERE name = ? AND value = ?", name, value)

    async def close(self) -> None:
        await self._database.close()
