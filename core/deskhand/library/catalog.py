"""A collection's list of files and the state of each, in SQLite beside its index."""

import json
import os
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from deskhand.common.messages import message
from deskhand.library.migrations import MIGRATIONS
from deskhand.library.rows import INDEX_VERSION, Reading
from deskhand.protocol.base import Message, Text, Value
from deskhand.protocol.library import FileInfo, FileState
from deskhand.store.database import Database

NO_TEXT = message("document.empty", "empty: no text was found in it")
NO_LEGIBLE_TEXT = message(
    "document.illegible", "empty: no text was found in it by OCR, which reads English and Chinese"
)

Note = Literal[
    "version",  # the INDEX_VERSION that the files were read with
    "generation",  # counts changes to the passages
    "embedder",  # whose vectors are searched
    "embedded",  # the generation and the embedder for which every passage has a vector
    "erase",  # why old text is still to be erased from the index's files
    "old_reasons",  # set while some reasons may lack an id
]

_SAME_VERSION = "id = :id AND size = :size AND changed = :changed"
_LAST_CHARACTER = chr(0x10FFFF)
_reason_decoder: msgspec.json.Decoder[Text] = msgspec.json.Decoder(Text)


class Stamp(Value):
    """What the file system says of a file."""

    size: int
    changed: int
    inode: str
    device: str


class KnownFile(Value):
    id: int
    stamp: Stamp
    offline: bool


class FileVersion(Value):
    """One version of a file: work on it counts only while the file is still that version."""

    id: int
    size: int
    changed: int
    path: str
    scans: tuple[int, ...] = ()


class ReadFile(Value):
    file: FileVersion
    parts: list[Reading]


class Changes(Value):
    written: dict[str, Stamp] = {}
    moved: dict[int, tuple[str, Stamp]] = {}  # also files that are back online, or on a renumbered device
    offline: list[int] = []
    gone: list[int] = []

    def __bool__(self) -> bool:
        return bool(self.written or self.moved or self.offline or self.gone)


class Totals(Value):
    files: int
    failed: int
    passages: int
    foreign: int  # passages that are not English


class Catalog:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, MIGRATIONS)

    async def known(self, under: Sequence[str] | None = None) -> dict[str, KnownFile]:
        """By path: every file, or those at or below some paths."""

        def work(connection: sqlite3.Connection) -> dict[str, KnownFile]:
            query = "SELECT path, id, offline, size, changed, inode, device FROM files"
            if under is None:
                rows = connection.execute(query).fetchall()
            else:
                query += " WHERE path = ? OR (path > ? AND path < ?)"  # a range, so that the index is used
                rows = []
                for path in under:
                    prefix = os.path.join(path, "")
                    rows += connection.execute(query, (path, prefix, prefix + _LAST_CHARACTER))
            return {path: KnownFile(file, Stamp(*stamp), bool(offline)) for path, file, offline, *stamp in rows}

        return await self._database.read(work)

    async def apply(self, changes: Changes) -> None:
        def work(connection: sqlite3.Connection) -> None:
            gone = [(file,) for file in changes.gone]
            connection.executemany("INSERT OR IGNORE INTO gone VALUES (?)", gone)
            connection.executemany("DELETE FROM files WHERE id = ?", gone)
            connection.executemany("UPDATE files SET offline = 1 WHERE id = ?", [(file,) for file in changes.offline])
            connection.executemany(
                "UPDATE OR IGNORE files SET path = ?, inode = ?, device = ?, offline = 0 WHERE id = ?",
                [(path, stamp.inode, stamp.device, file) for file, (path, stamp) in changes.moved.items()],
            )
            now = time.time()
            connection.executemany(
                """INSERT INTO files (path, size, changed, inode, device, noticed)
                VALUES (:path, :size, :changed, :inode, :device, :now)
                ON CONFLICT DO UPDATE SET size = :size, changed = :changed, inode = :inode, device = :device,
                    noticed = :now, offline = 0, state = 'waiting'
                WHERE (size, changed) != (:size, :changed)""",
                [
                    {"path": path, "now": now, **msgspec.structs.asdict(stamp)}
                    for path, stamp in changes.written.items()
                ],
            )

        await self._database.write(work)

    async def queue_outdated(self) -> None:
        """Queue the files that this Deskhand reads or refuses differently from the one that read them."""
        if await self.note("version") != str(INDEX_VERSION):
            await self._database.rows("UPDATE files SET state = 'waiting'")
            await self.set_note("version", str(INDEX_VERSION))
        if old_reasons := await self.note("old_reasons"):
            await self._database.rows(
                "UPDATE files SET state = 'waiting' WHERE state = 'failed' AND json_type(nullif(reason, '')) = 'text'"
            )
            await self.clear_note("old_reasons", old_reasons)

    async def queue_failed(self) -> None:
        await self._database.rows("UPDATE files SET state = 'waiting' WHERE state = 'failed'")

    async def in_state(self, state: FileState) -> list[FileVersion]:
        """The latest changes first, and small files before large ones."""
        rows = await self._database.rows(
            "SELECT id, size, changed, path, scans FROM files WHERE state = ? AND NOT offline "
            "ORDER BY noticed DESC, size",
            state,
        )
        return [
            FileVersion(file, size, changed, path, tuple(json.loads(scans)))
            for file, size, changed, path, scans in rows
        ]

    async def unchanged(self, files: Sequence[FileVersion]) -> set[int]:
        """The ids of the files that are still these versions."""
        query = f"SELECT id FROM files WHERE {_SAME_VERSION}"

        def work(connection: sqlite3.Connection) -> set[int]:
            return {file.id for file in files if connection.execute(query, _version(file)).fetchone()}

        return await self._database.read(work)

    async def record_text(self, results: Sequence[ReadFile]) -> None:
        update = f"""UPDATE files SET state = :state, reason = :reason, passages = :passages,
            foreign_passages = :foreign, scans = :scans, title = :title, subjects = :subjects WHERE {_SAME_VERSION}"""
        rows = [_version(result.file) | _outcome(result.parts) for result in results]
        await self._database.write(lambda connection: connection.executemany(update, rows))

    async def pending_scans(self, file: FileVersion) -> list[int]:
        """The pages that still await OCR; none if the file has changed."""
        query = f"SELECT scans FROM files WHERE state = 'scanning' AND {_SAME_VERSION}"
        row = await self._database.read(lambda connection: connection.execute(query, _version(file)).fetchone())
        return list(json.loads(row[0])) if row else []

    async def record_scan(self, file: FileVersion, remaining: Sequence[int], reading: Reading) -> None:
        """Add what OCR found on one page. `remaining` are the pages still to come."""

        def work(connection: sqlite3.Connection) -> None:
            query = f"SELECT passages, reason FROM files WHERE {_SAME_VERSION}"
            row = connection.execute(query, _version(file)).fetchone()
            if row is None:
                return
            passages, reason = row
            passages += reading.count
            state = _state(passages, remaining)
            if reading.refusal:
                reason = _encoded(reading.refusal)
            elif state == "failed" and not reason:
                reason = _encoded(NO_LEGIBLE_TEXT)
            connection.execute(
                """UPDATE files SET state = ?, reason = ?, passages = ?, foreign_passages = foreign_passages + ?,
                scans = ? WHERE id = ?""",
                (state, reason, passages, reading.foreign, json.dumps(remaining), file.id),
            )

        await self._database.write(work)

    async def gone(self) -> list[int]:
        """The files that have left the collection, but whose passages are still in the index."""
        return [file for (file,) in await self._database.rows("SELECT id FROM gone")]

    async def forget(self, files: Sequence[int]) -> None:
        await self._database.rows("DELETE FROM gone WHERE id IN (SELECT value FROM json_each(?))", json.dumps(files))
        await self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds old titles

    async def totals(self) -> Totals:
        query = "SELECT count(*), total(state = 'failed'), total(passages), total(foreign_passages) FROM files"
        (row,) = await self._database.rows(query)
        return Totals(*map(int, row))

    async def count_waiting(self) -> int:
        (row,) = await self._database.rows("SELECT count(*) FROM files WHERE state = 'waiting' AND NOT offline")
        return int(row[0])

    async def has_passages(self) -> bool:
        return bool(await self._database.rows("SELECT 1 FROM files WHERE passages LIMIT 1"))

    async def has_type(self, suffixes: Sequence[str]) -> bool:
        endings = " OR ".join("path LIKE ?" for _ in suffixes)
        query = f"SELECT 1 FROM files WHERE state = 'ready' AND ({endings}) LIMIT 1"
        return bool(await self._database.rows(query, *(f"%{suffix}" for suffix in suffixes)))

    async def files(self) -> tuple[FileInfo, ...]:
        query = "SELECT path, iif(offline, 'offline', state), passages, reason FROM files ORDER BY path"

        def work(connection: sqlite3.Connection) -> tuple[FileInfo, ...]:
            rows = connection.execute(query)
            return tuple(FileInfo(path, state, passages, _decoded(reason)) for path, state, passages, reason in rows)

        return await self._database.read(work)

    async def note(self, name: Note) -> str:
        """Empty if it is not set."""
        rows = await self._database.rows("SELECT value FROM notes WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    async def set_note(self, name: Note, value: str) -> None:
        await self._database.rows("REPLACE INTO notes VALUES (?, ?)", name, value)

    async def clear_note(self, name: Note, value: str) -> None:
        """Only if it still has that value."""
        await self._database.rows("DELETE FROM notes WHERE name = ? AND value = ?", name, value)

    async def close(self) -> None:
        await self._database.close()


def _version(file: FileVersion) -> dict[str, object]:
    return {"id": file.id, "size": file.size, "changed": file.changed}


def _outcome(parts: Sequence[Reading]) -> dict[str, object]:
    first = parts[0]
    passages = sum(part.count for part in parts)
    scans: list[int] = []
    for part in parts:
        scans += part.scans
    state = _state(passages, scans)
    return {
        "state": state,
        "reason": _encoded(first.refusal or NO_TEXT) if state == "failed" else "",
        "passages": passages,
        "foreign": sum(part.foreign for part in parts),
        "scans": json.dumps(scans),
        "title": first.title,
        "subjects": first.subjects,
    }


def _state(passages: int, scans: Sequence[int]) -> FileState:
    if scans:
        return "scanning"
    return "ready" if passages else "failed"


def _encoded(reason: Message) -> str:
    return msgspec.json.encode(reason).decode()


def _decoded(reason: str) -> Text:
    return _reason_decoder.decode(reason) if reason else ""
