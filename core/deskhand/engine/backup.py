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

from deskhand.common.errors import FREE_SPACE
from deskhand.common.messages import message
from deskhand.mcp import config, vault
from deskhand.models import prompt_cache
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.library import DEFAULT_COLLECTION
from deskhand.protocol.upkeep import Backup
from deskhand.store import events
from deskhand.store.conversations import TEMPORARY
from deskhand.store.database import connect, is_sound, schema_version, too_new, transaction
from deskhand.store.migrations import MIGRATIONS
from deskhand.system.disk import rename_over

FORMAT = 1
MANIFEST = "backup.json"
DATABASE = "deskhand.db"
SERVERS = "mcp.json"
FOLDERS_BY_CONVERSATION = ("undo", "pasted")
FOLDERS = ("agents", "skills", *FOLDERS_BY_CONVERSATION)
RESTORED = (DATABASE, SERVERS, *FOLDERS)
MAX_FILES = 1_000_000
MAX_MANIFEST_BYTES = 1 << 20
OWNER_ONLY = 0o600

_DROP_ATTACHMENTS = """
    DELETE FROM collections WHERE json_extract(value, '$.conversation') IS NOT NULL
    AND json_extract(value, '$.conversation') NOT IN (SELECT id FROM conversations)
"""
# What reading a damaged zip file, manifest or database may raise.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
    sqlite3.Error,
    msgspec.DecodeError,
)


def write(home: Path, path: Path) -> Backup:
    if path.resolve().is_relative_to(home):
        cause = message("backup.in_data_folder", "A backup cannot lie in Deskhand's data folder.")
        raise DeskhandError("input", cause, message("backup.choose_another_folder", "Choose another folder."))
    with (
        tempfile.TemporaryDirectory(prefix=".backup-", dir=home) as scratch,
        tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as beside_target,
    ):
        database = Path(scratch, DATABASE)
        conversations = _copy_database(home, database)
        servers, notes = _servers_without_secrets(home)
        manifest = Backup(
            format=FORMAT, version=version("deskhand"), time=time.time(), conversations=conversations, notes=notes
        )
        partial = Path(beside_target, "partial")
        with _new_archive(partial) as archive:
            archive.writestr(MANIFEST, _encoded(manifest))
            archive.write(database, DATABASE)
            if servers:
                archive.writestr(SERVERS, servers)
            for file in _files(home):
                archive.write(file, file.relative_to(home))
        rename_over(partial, path)
    return manifest


def inspect(path: Path) -> Backup:
    """Returns a backup's manifest."""
    with _opened(path) as archive:
        with archive.open(MANIFEST) as file:
            manifest = file.read(MAX_MANIFEST_BYTES)
        if json.loads(manifest)["format"] > FORMAT:
            raise too_new(path)
        return msgspec.json.decode(manifest, type=Backup)


def restore(path: Path, home: Path) -> Path | None:
    """No engine may be open. Returns the folder in which the data that was there is kept, if there was any."""
    inspect(path)
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=home) as scratch:
        collections = _unpack(path, Path(scratch))
        _check_unused(home / DATABASE)
        unique = scratch[-4:]  # the random end of its name
        aside = home / "replaced" / f"{time.strftime('%Y-%m-%d %H.%M.%S')} {unique}"
        out_of_home = [(old, aside / old.relative_to(home)) for old in _replaced(home, collections)]
        into_home = [(new, home / new.name) for new in Path(scratch).iterdir() if new.name in RESTORED]
        _move_all_or_none(out_of_home + into_home)
    shutil.rmtree(home / prompt_cache.FOLDER, ignore_errors=True)
    return aside if out_of_home else None


@contextlib.contextmanager
def _new_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive is safely on the disk when the block ends."""
    path.touch(OWNER_ONLY)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            yield archive
        file.flush()
        os.fsync(file.fileno())


def _encoded(manifest: Backup) -> bytes:
    """The format holds its notes in plain English."""
    notes = tuple(str(note) for note in manifest.notes)
    return msgspec.json.encode(msgspec.structs.replace(manifest, notes=notes))


def _copy_database(home: Path, target: Path) -> int:
    """Copies it without what the user has deleted, or kept temporary. Returns the number of conversations."""
    with (
        contextlib.closing(connect(home / DATABASE, MIGRATIONS)) as live,
        contextlib.closing(sqlite3.connect(target)) as copy,
    ):
        live.backup(copy)
    with contextlib.closing(connect(target, MIGRATIONS)) as copy, transaction(copy):
        for conversation in _deleted_conversations(copy):
            events.erase(copy, conversation)
        copy.execute("DELETE FROM conversations WHERE deleted IS NOT NULL")
        copy.execute(_DROP_ATTACHMENTS)
        (count,) = copy.execute("SELECT count(head) FROM conversations").fetchone()
        return int(count)


def _deleted_conversations(connection: sqlite3.Connection) -> set[str]:
    return {key for (key,) in connection.execute("SELECT id FROM conversations WHERE deleted IS NOT NULL")}


def _servers_without_secrets(home: Path) -> tuple[str, tuple[Message, ...]]:
    """Returns the text of mcp.json without the secrets that the user wrote into it, and notes that say so."""
    try:
        document, entries = config.read(home / SERVERS)
    except DeskhandError as error:
        return "", (message("backup.servers_left_out", "mcp.json was left out: {error}", error=error),)
    if not entries:
        return "", ()
    safe_entries = dict(entries)
    notes = []
    for name, entry in entries.items():
        if not isinstance(entry, dict):
            continue
        safe_entries[name], secrets = vault.extract(entry)
        if secrets:
            note = message("backup.secrets_left_out", "The secrets of the server “{name}” were left out.", name=name)
            notes.append(note)
    return json.dumps(document | {"mcpServers": safe_entries}, indent=2, ensure_ascii=False), tuple(notes)


def _files(home: Path) -> Iterator[Path]:
    """Yields the files in FOLDERS, except those of deleted and temporary conversations."""
    with contextlib.closing(connect(home / DATABASE, MIGRATIONS)) as live:
        deleted = _deleted_conversations(live)
    for folder in FOLDERS:
        for child in (home / folder).glob("*"):
            if folder in FOLDERS_BY_CONVERSATION and (child.name.startswith(TEMPORARY) or child.name in deleted):
                continue
            yield from (path for path in (child, *child.rglob("*")) if path.is_file())


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _DAMAGE as error:
        cause = message("backup.damaged", "{path} is not a Deskhand backup, or is damaged.", path=path)
        raise DeskhandError("input", cause, message("backup.nothing_changed", "Nothing was changed.")) from error


def _unpack(path: Path, folder: Path) -> set[str]:
    """Unpacks a backup and checks its database. Returns the ids of its collections."""
    with _opened(path) as archive:
        members = [member for member in archive.infolist() if member.filename.partition("/")[0] in RESTORED]
        size = sum(member.file_size for member in members)
        if len(members) > MAX_FILES or size > shutil.disk_usage(folder).free:
            raise DeskhandError("disk", message("backup.too_large", "The backup does not fit on the disk."), FREE_SPACE)
        archive.getinfo(DATABASE)  # raises if it is missing
        archive.extractall(folder, members)
        with contextlib.closing(sqlite3.connect(folder / DATABASE)) as connection:
            if schema_version(connection) > len(MIGRATIONS):
                raise too_new(path)
            if not is_sound(connection):
                raise sqlite3.DatabaseError
            collections = {key for (key,) in connection.execute("SELECT id FROM collections")}
    return collections | {DEFAULT_COLLECTION}


def _check_unused(database: Path) -> None:
    if not database.exists():
        return
    try:  # every open connection to a database with a write-ahead log holds a shared lock
        with contextlib.closing(sqlite3.connect(database, timeout=1)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.DatabaseError as error:  # a damaged one is what a backup is for
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            cause = message("backup.data_in_use", "Another Deskhand is using this data.")
            advice = message("backup.close_other", "Close its window and its servers, then try again.")
            raise DeskhandError("input", cause, advice) from error


def _replaced(home: Path, collections: set[str]) -> list[Path]:
    """Returns what has to make way for a backup. The indexes of its own collections stay."""
    paths = [home / name for name in (*RESTORED, f"{DATABASE}-wal", f"{DATABASE}-shm")]
    paths += [index for index in home.glob("library/*") if index.name not in collections]
    return [path for path in paths if os.path.lexists(path)]


def _move_all_or_none(moves: list[tuple[Path, Path]]) -> None:
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
