"""A collection's list of files and the state of each, in SQLite beside its index."""

import json
import os
import sqlite3
import time
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from deskhand.common.messages import message
from deskhand.common.paths import rebased
from deskhand.common.placeholders import IN_THE_CLOUD
from deskhand.library.migrations import MIGRATIONS
from deskhand.library.rows import INDEX_VERSION, Reading
from deskhand.protocol.base import DeskhandError, Message, Text, Value
from deskhand.protocol.library import FileInfo, FileState
from deskhand.store.database import Database, is_sound

NO_TEXT = message("document.empty", "empty: no text was found in it")
NO_LEGIBLE_TEXT = message(
    "document.illegible", "empty: no text was found in it by OCR, which reads English and Chinese"
)

Note = Literal[
    "version",  # the INDEX_VERSION of the last scan; empty before the first
    "generation",  # counts changes to the passages
    "embedder",  # whose vectors are searched
    "embedded",  # the generation and the embedder for which every passage has a vector
    "erase",  # why old text is still to be erased from the index's files
    "seal",  # what the index's files were like when Deskhand last wrote or checked them
    "damaged",  # set until what was lost has been rebuilt
]

_SAME_VERSION = "id = :id AND revision = :revision"
_AT_OR_BELOW = "(path = ? OR (path > ? AND path < ?))"  # a range, so that the index is used
_MISSING = "offline AND NOT in_cloud"
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_VERSIONS = "SELECT id, size, changed, path, scans, revision, touched FROM files"
_LAST_CHARACTER = chr(0x10FFFF)
_reason_decoder: msgspec.json.Decoder[Text] = msgspec.json.Decoder(Text)


class Stamp(Value):
    """What the file system says of a file."""

    size: int
    changed: int
    inode: str
    device: str
    touched: int = 0  # when the content, name or permissions last changed; unlike `changed`, no program can set it


class KnownFile(Value):
    id: int
    stamp: Stamp
    offline: bool
    in_cloud: bool = False
    digest: str = ""


class FileVersion(Value):
    """One version of a file: work on it counts only while the file is still that version."""

    id: int
    size: int
    changed: int
    path: str
    scans: tuple[int, ...] = ()
    revision: int = 0
    touched: int = 0


class ReadFile(Value):
    file: FileVersion
    parts: list[Reading]
    digest: str = ""


class Changes(Value):
    written: dict[str, Stamp] = {}
    moved: dict[int, tuple[str, Stamp]] = {}  # also files that are back online, or on a renumbered device
    offline: list[int] = []
    in_cloud: list[str] = []
    gone: list[int] = []

    def __bool__(self) -> bool:
        return bool(self.written or self.moved or self.offline or self.in_cloud or self.gone)


class Totals(Value):
    files: int
    failed: int
    passages: int
    foreign: int  # passages that are not English


class Catalog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = Database(path, MIGRATIONS)

    async def is_sound(self) -> bool:
        try:
            return await self._database.read(is_sound)
        except DeskhandError as error:
            if getattr(error.problem.cause, "id", None) != "store.damaged":
                raise
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):  # locked, or the disk's fault
                raise
        return False

    async def reopen(self, afresh: bool) -> None:
        """Open the file that is now at its path. With `afresh`, that is deleted first."""
        await self._database.close()
        try:
            if afresh:
                for ending in ("-wal", "-shm", ""):
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
        finally:
            self._database = Database(self._path, MIGRATIONS)

    async def known(self, under: Sequence[str] | None = None) -> dict[str, KnownFile]:
        """By path: every file, or those at or below some paths."""

        def work(connection: sqlite3.Connection) -> dict[str, KnownFile]:
            query = "SELECT path, id, offline, in_cloud, digest, size, changed, inode, device, touched FROM files"
            if under is None:
                rows = connection.execute(query).fetchall()
            else:
                rows = []
                for path in under:
                    rows += connection.execute(f"{query} WHERE {_AT_OR_BELOW}", _range(path))
            return {
                path: KnownFile(file, Stamp(*stamp), offline=bool(offline), in_cloud=bool(in_cloud), digest=digest)
                for path, file, offline, in_cloud, digest, *stamp in rows
            }

        return await self._database.read(work)

    async def apply(self, changes: Changes) -> None:
        def work(connection: sqlite3.Connection) -> None:
            now = time.time()
            _remove(connection, changes.gone)
            connection.executemany(
                "UPDATE files SET offline = 1, in_cloud = 0 WHERE id = ?", [(file,) for file in changes.offline]
            )
            connection.executemany(
                """UPDATE OR IGNORE files SET path = :path, changed = :changed, inode = :inode, device = :device,
                    touched = :touched, offline = 0, in_cloud = 0 WHERE id = :id""",
                [
                    {"id": file, "path": path, **msgspec.structs.asdict(stamp)}
                    for file, (path, stamp) in changes.moved.items()
                ],
            )
            connection.executemany(
                """INSERT INTO files (path, size, changed, inode, device, touched, noticed)
                VALUES (:path, :size, :changed, :inode, :device, :touched, :now)
                ON CONFLICT DO UPDATE SET size = :size, changed = :changed, inode = :inode, device = :device,
                    touched = :touched, noticed = :now, offline = 0, in_cloud = 0, state = 'waiting', digest = '',
                    outdated = 0, revision = revision + 1""",
                [
                    {"path": path, "now": now, **msgspec.structs.asdict(stamp)}
                    for path, stamp in changes.written.items()
                ],
            )
            # No real file has that size, so a new one counts as changed once it is here.
            connection.executemany(
                """INSERT INTO files (path, size, changed, inode, device, noticed, offline, in_cloud)
                VALUES (?, -1, 0, '', '', ?, 1, 1) ON CONFLICT DO UPDATE SET offline = 1, in_cloud = 1""",
                [(path, now) for path in changes.in_cloud],
            )

        await self._database.write(work)

    async def remember_folders(self, watched: Sequence[str], inodes: Mapping[str, str]) -> dict[str, str]:
        """Note the inodes of the folders that are there. Returns the last one seen of each watched folder."""
        before = dict(await self._database.rows("SELECT path, inode FROM folders"))
        now = {path: inode for path, inode in before.items() if path in watched} | dict(inodes)

        def work(connection: sqlite3.Connection) -> None:
            connection.execute("DELETE FROM folders")
            connection.executemany("INSERT INTO folders VALUES (?, ?)", now.items())

        if now != before:
            await self._database.write(work)
        return now

    async def move_folder(self, old: str, new: str) -> None:
        """A file that is already listed at its new place keeps that entry, and loses the old one."""

        def work(connection: sqlite3.Connection) -> None:
            files = connection.execute(f"SELECT id, path FROM files WHERE {_AT_OR_BELOW}", _range(old)).fetchall()
            for file, path in files:
                update = "UPDATE OR IGNORE files SET path = ? WHERE id = ?"
                if not connection.execute(update, (rebased(path, old, new), file)).rowcount:
                    _remove(connection, [file])
            connection.execute("UPDATE OR REPLACE folders SET path = ? WHERE path = ?", (new, old))

        await self._database.write(work)

    async def files_among(self, paths: Sequence[str]) -> list[str]:
        rows = await self._database.rows(f"SELECT path FROM files WHERE path {_IN_LIST}", json.dumps(paths))
        return [path for (path,) in rows]

    async def missing_among(self, paths: Sequence[str]) -> list[str]:
        query = f"SELECT path FROM files WHERE {_MISSING} AND path {_IN_LIST}"
        return [path for (path,) in await self._database.rows(query, json.dumps(paths))]

    async def has_missing(self) -> bool:
        return bool(await self._database.rows(f"SELECT 1 FROM files WHERE {_MISSING} LIMIT 1"))

    async def is_missing(self, folder: str) -> bool:
        """Whether it has files, and all of them are missing."""
        (row,) = await self._database.rows(f"SELECT min({_MISSING}) FROM files WHERE {_AT_OR_BELOW}", *_range(folder))
        return bool(row[0])

    async def mark_outdated(self) -> None:
        """Mark the files that this Deskhand reads or refuses differently from the one that read them."""

        def work(connection: sqlite3.Connection) -> None:
            connection.execute("UPDATE files SET outdated = 1 WHERE state != 'waiting'")
            connection.execute("REPLACE INTO notes VALUES ('version', ?)", (str(INDEX_VERSION),))

        if await self.note("version") != str(INDEX_VERSION):
            await self._database.write(work)

    async def outdated(self, only_unread: bool = False) -> list[FileVersion]:
        """Those without passages first, then small files before large ones."""
        query = f"""{_VERSIONS} WHERE outdated AND state != 'waiting' AND NOT offline AND NOT (? AND passages)
            ORDER BY passages > 0, size"""
        return _versions(await self._database.rows(query, only_unread))

    async def keep_as_read(self, files: Sequence[FileVersion]) -> set[int]:
        """Let those of these outdated files that have passages keep them. Returns their ids."""
        update = f"UPDATE files SET outdated = 0 WHERE passages AND id {_IN_LIST} RETURNING id"
        return {file for (file,) in await self._database.rows(update, json.dumps([file.id for file in files]))}

    async def queue_failed(self) -> None:
        await self._database.rows("UPDATE files SET state = 'waiting' WHERE state = 'failed'")

    async def queue_absent(self, in_index: Collection[int]) -> bool:
        """Queue the files whose passages the index has lost. Returns whether there are any."""
        update = f"""UPDATE files SET state = 'waiting', passages = 0, foreign_passages = 0, revision = revision + 1
            WHERE passages AND state != 'waiting' AND id NOT {_IN_LIST} RETURNING id"""
        return bool(await self._database.rows(update, json.dumps(list(in_index))))

    async def unknown_among(self, files: Collection[int]) -> list[int]:
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM files)"
        return [file for (file,) in await self._database.rows(query, json.dumps(list(files)))]

    async def in_state(self, state: FileState) -> list[FileVersion]:
        """The latest changes first, and small files before large ones."""
        query = f"""{_VERSIONS} WHERE state = ? AND NOT offline AND (state = 'waiting' OR NOT outdated)
            ORDER BY noticed DESC, size"""
        return _versions(await self._database.rows(query, state))

    async def unchanged(self, files: Sequence[FileVersion]) -> set[int]:
        """The ids of the files that are still these versions."""
        query = f"SELECT id FROM files WHERE {_SAME_VERSION}"

        def work(connection: sqlite3.Connection) -> set[int]:
            return {file.id for file in files if connection.execute(query, _version(file)).fetchone()}

        return await self._database.read(work)

    async def record_text(self, results: Sequence[ReadFile]) -> None:
        update = f"""UPDATE files SET state = :state, reason = :reason, passages = :passages,
            foreign_passages = :foreign, scans = :scans, title = :title, subjects = :subjects, digest = :digest,
            outdated = 0 WHERE {_SAME_VERSION}"""
        rows = [_version(result.file) | _outcome(result.parts) | {"digest": result.digest} for result in results]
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
        await self._database.rows(f"DELETE FROM gone WHERE id {_IN_LIST}", json.dumps(files))
        await self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds old titles

    async def totals(self) -> Totals:
        query = """SELECT count(*), total(state = 'failed' OR (in_cloud AND NOT passages)), total(passages),
            total(foreign_passages) FROM files"""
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
        query = "SELECT path, iif(offline, 'offline', state), passages, reason, in_cloud FROM files ORDER BY path"

        def work(connection: sqlite3.Connection) -> tuple[FileInfo, ...]:
            return tuple(_file_info(*row) for row in connection.execute(query))

        return await self._database.read(work)

    async def times_changed(self) -> dict[str, int]:
        """Of the files that have passages, by path, in nanoseconds."""
        return dict(await self._database.rows("SELECT path, changed FROM files WHERE passages ORDER BY path"))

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
    return {"id": file.id, "revision": file.revision}


def _versions(rows: list[tuple[int, int, int, str, str, int, int]]) -> list[FileVersion]:
    return [
        FileVersion(file, size, changed, path, scans=tuple(json.loads(scans)), revision=revision, touched=touched)
        for file, size, changed, path, scans, revision, touched in rows
    ]


def _range(path: str) -> tuple[str, str, str]:
    """The values for `_AT_OR_BELOW`."""
    prefix = os.path.join(path, "")
    return path, prefix, prefix + _LAST_CHARACTER


def _remove(connection: sqlite3.Connection, files: Sequence[int]) -> None:
    rows = [(file,) for file in files]
    connection.executemany("INSERT OR IGNORE INTO gone VALUES (?)", rows)
    connection.executemany("DELETE FROM files WHERE id = ?", rows)


def _file_info(path: str, state: FileState, passages: int, reason: str, in_cloud: int) -> FileInfo:
    if in_cloud:
        return FileInfo(path, "ready" if passages else "failed", passages, IN_THE_CLOUD)
    return FileInfo(path, state, passages, _decoded(reason))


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
