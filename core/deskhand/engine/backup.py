"""All that the user has stored, as one zip file. Keys stay in the keyring, and the index is built again."""

import contextlib
import json
import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import msgspec

from deskhand.mcp import config, vault
from deskhand.models import prompt_cache
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import DEFAULT_COLLECTION
from deskhand.protocol.upkeep import Backup
from deskhand.store import events
from deskhand.store.conversations import TEMPORARY
from deskhand.store.database import connect, transaction
from deskhand.store.migrations import MIGRATIONS

FORMAT = 1
MANIFEST, DATABASE, SERVERS = "backup.json", "deskhand.db", "mcp.json"
FOLDERS = ("agents", "skills", "undo", "pasted")
MAX_FILES = 1_000_000
_DROP_ATTACHMENTS = """
    DELETE FROM collections WHERE json_extract(value, '$.conversation') IS NOT NULL
    AND json_extract(value, '$.conversation') NOT IN (SELECT id FROM conversations)
"""


def write(home: Path, path: Path) -> Backup:
    if path.resolve().is_relative_to(home):
        raise DeskhandError("input", "A backup cannot lie in Deskhand's data folder.", "Choose another folder.")
    with (
        tempfile.TemporaryDirectory(prefix=".backup-", dir=home) as scratch,
        tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as beside,
    ):
        conversations, (servers, notes) = _copy_database(home, copy := Path(scratch, DATABASE)), _servers(home)
        manifest = Backup(FORMAT, version("deskhand"), time.time(), conversations, notes)
        (partial := Path(beside, "partial")).touch(0o600)
        with partial.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.writestr(MANIFEST, msgspec.json.encode(manifest))
                archive.write(copy, DATABASE)
                if servers:
                    archive.writestr(SERVERS, servers)
                for own in _files(home):
                    archive.write(own, own.relative_to(home))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return manifest


def inspect(path: Path) -> Backup:
    with _opened(path) as archive:
        with archive.open(MANIFEST) as manifest:
            written = manifest.read(1 << 20)
        if json.loads(written)["format"] > FORMAT:
            raise _newer(path)
        return msgspec.json.decode(written, type=Backup)


def restore(path: Path, home: Path) -> Path | None:
    """No engine may be open. Returns the folder in which the data that was there is kept, if there was any."""
    inspect(path)
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=home) as scratch:
        with _opened(path) as archive:
            known = (DATABASE, SERVERS, *FOLDERS)
            members = [one for one in archive.infolist() if one.filename.partition("/")[0] in known]
            if len(members) > MAX_FILES or sum(one.file_size for one in members) > shutil.disk_usage(home).free:
                raise DeskhandError("disk", "The backup does not fit on the disk.", "Free some space, then try again.")
            archive.getinfo(DATABASE)
            archive.extractall(scratch, members)
            collections = _check_database(Path(scratch, DATABASE), path)
        _check_unused(home / DATABASE)
        aside = home / "replaced" / f"{time.strftime('%Y-%m-%d %H.%M.%S')} {scratch[-4:]}"
        old = [home / name for name in (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", SERVERS, *FOLDERS)]
        old += [index for index in home.glob("library/*") if index.name not in collections]
        with contextlib.ExitStack() as undo:
            moves = [(one, aside / one.relative_to(home)) for one in old if os.path.lexists(one)]
            for source, target in (*moves, *((Path(scratch, name), home / name) for name in known)):
                if os.path.lexists(source):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    undo.callback(source.rename(target).rename, source)
            undo.pop_all()
    shutil.rmtree(home / prompt_cache.FOLDER, ignore_errors=True)
    return aside if moves else None


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    faults = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, sqlite3.Error)
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (*faults, msgspec.DecodeError) as error:
        raise DeskhandError(
            "input", f"{path} is not a Deskhand backup, or is damaged.", "Nothing was changed."
        ) from error


def _newer(path: Path) -> DeskhandError:
    return DeskhandError("input", f"{path} was written by a newer Deskhand.", "Update Deskhand to open it.")


def _copy_database(home: Path, copy: Path) -> int:
    """Without what the user has deleted, or kept temporary. Returns the number of conversations."""
    with (
        contextlib.closing(connect(home / DATABASE, MIGRATIONS)) as live,
        contextlib.closing(sqlite3.connect(copy)) as new,
    ):
        live.backup(new)
    with contextlib.closing(connect(copy, MIGRATIONS)) as new, transaction(new):
        for (conversation,) in new.execute("SELECT id FROM conversations WHERE deleted IS NOT NULL").fetchall():
            events.erase(new, conversation)
        new.execute("DELETE FROM conversations WHERE deleted IS NOT NULL")
        new.execute(_DROP_ATTACHMENTS)
        return int(new.execute("SELECT count(head) FROM conversations").fetchone()[0])


def _servers(home: Path) -> tuple[str, tuple[str, ...]]:
    """mcp.json without the secrets that the user wrote into it, and notes that say so."""
    try:
        document, entries = config.read(home / SERVERS)
    except DeskhandError as error:
        return "", (f"mcp.json was left out: {error}",)
    parts = {name: vault.extract(entry) if isinstance(entry, dict) else (entry, {}) for name, entry in entries.items()}
    notes = tuple(f"The secrets of the server “{name}” were left out." for name, (_, found) in parts.items() if found)
    document |= {"mcpServers": {name: entry for name, (entry, _) in parts.items()}}
    return json.dumps(document, indent=2, ensure_ascii=False) * bool(entries), notes


def _files(home: Path) -> Iterator[Path]:
    with contextlib.closing(connect(home / DATABASE, MIGRATIONS)) as live:
        deleted = {key for (key,) in live.execute("SELECT id FROM conversations WHERE deleted IS NOT NULL")}
    for top in (one for name in FOLDERS for one in (home / name).glob("*")):
        if top.parent.name in ("agents", "skills") or not (top.name.startswith(TEMPORARY) or top.name in deleted):
            yield from (path for path in (top, *top.rglob("*")) if path.is_file())


def _check_database(copy: Path, backup: Path) -> set[str]:
    """Returns its collections."""
    with contextlib.closing(sqlite3.connect(copy)) as connection:
        if connection.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
            raise _newer(backup)
        if connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError
        return {DEFAULT_COLLECTION, *(key for (key,) in connection.execute("SELECT id FROM collections"))}


def _check_unused(database: Path) -> None:
    if database.exists():
        try:  # every open connection to a database with a write-ahead log holds a shared lock
            with contextlib.closing(sqlite3.connect(database, timeout=1)) as connection:
                connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:  # a damaged one is what a backup is for
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                advice = "Close its window and its servers, then try again."
                raise DeskhandError("input", "Another Deskhand is using this data.", advice) from error
