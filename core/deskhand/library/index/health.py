"""Reads a collection's tables through, and drops what cannot be read. The parent holds the write lock."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from lancedb.query import MatchQuery

from deskhand.library import index_files
from deskhand.library.index import writing
from deskhand.library.index.tables import Tables, forget_tables, select, tables_at
from deskhand.library.rows import PASSAGES, Findings, Location

_MAGIC = b"LANC"  # how each of Lance's files ends
_BATCH_ROWS = 2048
# Permissions, memory, open files or disk space: the files may be sound, and hours of work must not go for that.
_NOT_DAMAGE = re.compile(r"os error (1|12|13|23|24|28|32)\b|permission denied|access is denied", re.IGNORECASE)


def examine(location: Location, embedder: str) -> Findings:
    forget_tables()  # what is cached would hide what is on the disk
    tables = tables_at(location)
    is_damaged = False
    if Path(location.uri).is_absolute():  # in a bucket, a failed read is far more likely the network's fault
        for name in index_files.table_names(Path(location.uri)):
            if not _is_sound(location, tables, name):
                is_damaged = True
                _repair(location, name)
    tables = tables_at(location)
    passages = tables.passages()
    files = [] if passages is None else select(passages, ["file"])["file"].unique().to_pylist()
    return Findings(is_damaged=is_damaged, files=frozenset(files), has_vectors=tables.vectors(embedder) is not None)


def _is_sound(location: Location, tables: Tables, name: str) -> bool:
    def read() -> None:
        table = tables.database.open_table(name)
        _read_rows(table)
        _use_indexes(location, table)

    return _succeeds(read)


def _repair(location: Location, name: str) -> None:
    """If only the text index is damaged, the passages stay: their files may be out of reach."""

    def rebuild() -> None:
        table = tables_at(location).database.open_table(name)
        _read_rows(table)
        writing.rebuild_indexes(location)
        _use_indexes(location, tables_at(location).passages())

    if name != PASSAGES or not _succeeds(rebuild):
        shutil.rmtree(Path(location.uri, f"{name}.lance"))
    forget_tables()


def _succeeds(work: Callable[[], None]) -> bool:
    try:
        work()
    except MemoryError:
        raise
    except Exception as error:  # LanceDB has no error type for damage
        if _NOT_DAMAGE.search(str(error)):
            raise
        return False
    return True


def _read_rows(table: Any) -> None:
    for _ in table.search().limit(None).to_batches(_BATCH_ROWS):
        pass


def _use_indexes(location: Location, table: Any) -> None:
    """A search reads only parts of an index, so the ends of its files are looked at too."""
    for index in table.list_indices():
        for path in Path(location.uri, f"{table.name}.lance", "_indices", index.index_uuid).glob("*"):
            _check_end(path)
        if index.columns == ["terms"]:
            table.search(MatchQuery("trial", "terms")).limit(1).to_arrow()
        elif index.columns == ["vector"]:
            table.search(np.ones(table.schema.field("vector").type.list_size, np.float32)).limit(1).to_arrow()


def _check_end(path: Path) -> None:
    if path.suffix not in (".lance", ".idx"):
        return
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(_MAGIC)))
        if file.read() != _MAGIC:
            raise ValueError(f"{path} is cut short")
