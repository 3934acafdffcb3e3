"""The two kinds of table in a collection: its passages, and their vectors for each embedder."""

import contextlib
import hashlib
import threading
import warnings
from collections.abc import Iterable
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

import filelock
import lancedb
import msgspec
import numpy as np
import pyarrow as pa
from lancedb.expr import col
from lancedb.index import FTS, BTree, IvfSq

from deskhand.library.rows import Location, Row
from deskhand.system.terms import terms

PASSAGES = "passages"
UNINDEXED_ROWS = 3000  # rows outside the text index are searched by a slow scan
VECTOR_INDEX_ROWS = 20_000  # below this, comparing with every vector is fast and exact
_SCHEMA = pa.schema(
    [(name, pa.int64() if index < 4 else pa.string()) for index, name in enumerate(Row.__struct_fields__)]
)
_TEXT_INDEX = FTS(base_tokenizer="simple", stem=True, remove_stop_words=True)
_session = lancedb.Session(index_cache_size_bytes=384 << 20, metadata_cache_size_bytes=64 << 20)

warnings.filterwarnings("ignore", "optimize.cleanup_older_than")


class Tables:
    """Other processes may write too, so each use checks for the latest version."""

    def __init__(self, location: Location) -> None:
        self.database = lancedb.connect(
            location.uri,
            read_consistency_interval=timedelta(0),
            storage_options=dict(location.storage) or None,
            session=_session,
        )
        self._open: dict[str, Any] = {}
        self._opening = threading.Lock()

    def table(self, name: str) -> Any:
        """None if it does not exist."""
        with self._opening:
            if name not in self._open and name in self.names():
                self._open[name] = self.database.open_table(name)
            return self._open.get(name)

    def names(self) -> list[str]:
        return list(self.database.list_tables().tables)

    def vectors(self, embedder: str) -> Any:
        return self.table(vector_table_name(embedder))

    def all_vectors(self) -> list[Any]:
        return [self.table(name) for name in self.names() if name != PASSAGES]

    def drop(self, name: str) -> None:
        self._open.pop(name, None)
        self.database.drop_table(name)


@lru_cache(maxsize=32)
def tables(location: Location) -> Tables:
    return Tables(location)


def vector_table_name(embedder: str) -> str:
    return f"vectors_{hashlib.sha256(embedder.encode()).hexdigest()[:12]}"


def one_of(column: str, values: Iterable[int]) -> Any:
    return col(column).isin([int(value) for value in values] or [-1])


def select(table: Any, columns: list[str], where: Any = None) -> Any:
    query = table.search().select(columns).limit(None)
    return (query if where is None else query.where(where)).to_arrow()


def _ids(table: Any, where: Any = None) -> Any:
    return select(table, ["id"], where)["id"].to_numpy() if table is not None else np.empty(0, np.int64)


def _passages(location: Location) -> Any:
    found = tables(location)
    if found.table(PASSAGES) is None:
        found.database.create_table(PASSAGES, schema=_SCHEMA, exist_ok=True)
    if not (table := found.table(PASSAGES)).list_indices():
        table.create_index("terms", config=_TEXT_INDEX)
    return table


def _arrow(rows: list[Row]) -> Any:
    return pa.table(list(map(list, zip(*map(msgspec.structs.astuple, rows), strict=True))), schema=_SCHEMA)


def _with_context(row: Row, context: str) -> Row:
    return msgspec.structs.replace(row, context=context, terms=f"{row.terms} {terms(context)}") if context else row


# The functions below are called from the parent, which holds the collection's write lock around those that write.


def connect(location: Location) -> None:
    tables(location).names()


def replace_files(location: Location, files: list[int], packed: list[bytes]) -> bool:
    """Store new passages in place of these files' old ones. Returns whether any text was removed."""
    table = _passages(location)
    rows = [row for data in packed for row in msgspec.msgpack.decode(data, type=list[Row])]
    old = select(table, ["id", "context"], one_of("file", files))
    contexts = dict(zip(old["id"].to_pylist(), old["context"].to_pylist(), strict=True))
    rows = [_with_context(row, contexts.get(row.id, "")) for row in rows]
    if removed := contexts.keys() - {row.id for row in rows}:
        for vectors in tables(location).all_vectors():
            vectors.delete(one_of("id", removed))
    if rows and contexts:  # in one commit, so that a search never finds the file missing
        merge = table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all()
        merge.when_not_matched_by_source_delete(one_of("file", files).to_sql()).execute(_arrow(rows))
    elif rows:
        table.add(_arrow(rows))
    elif contexts:
        table.delete(one_of("file", files))
    if table.index_stats("terms_idx").num_unindexed_rows > UNINDEXED_ROWS:
        _optimize_passages(location)
    return bool(contexts)


def add_passages(location: Location, packed: bytes) -> None:
    if rows := msgspec.msgpack.decode(packed, type=list[Row]):
        _passages(location).merge_insert("id").when_not_matched_insert_all().execute(_arrow(rows))


def texts(location: Location, ids: list[int]) -> list[tuple[int, int, str]]:
    """(id, file, text to embed) for the passages that still exist."""
    rows = select(_passages(location), ["id", "file", "context", "heading", "body"], one_of("id", ids)).to_pylist()
    return [(row["id"], row["file"], f"{row['context']}\n{row['heading']}\n{row['body']}".strip()) for row in rows]


def opening(location: Location, file: int) -> str:
    first = select(_passages(location), ["position", "body"], one_of("file", [file]) & (col("position") < 3))
    return "\n".join(first.sort_by("position")["body"].to_pylist())


def without_context(location: Location) -> list[int]:
    return list(_ids(tables(location).table(PASSAGES), col("context") == "").tolist())


def set_context(location: Location, passage: int, context: str) -> None:
    table = _passages(location)
    if rows := [Row(**row) for row in select(table, _SCHEMA.names, one_of("id", [passage])).to_pylist()]:
        for vectors in tables(location).all_vectors():
            vectors.delete(one_of("id", [passage]))
        table.merge_insert("id").when_matched_update_all().execute(_arrow([_with_context(rows[0], context)]))


def without_vectors(location: Location, embedder: str) -> list[int]:
    ids = _ids(tables(location).table(PASSAGES))
    return list(ids[~np.isin(ids, _ids(tables(location).vectors(embedder)))].tolist())


def add_vectors(location: Location, embedder: str, rows: list[tuple[int, int, bytes]]) -> None:
    found = tables(location)
    present = set(_ids(_passages(location), one_of("id", [row[0] for row in rows])).tolist())
    if not (rows := [row for row in rows if row[0] in present]):
        return
    ids, files, vectors = zip(*rows, strict=True)
    values = pa.FixedSizeListArray.from_arrays(np.frombuffer(b"".join(vectors), np.float32), len(vectors[0]) // 4)
    data = pa.table({"id": pa.array(ids, pa.int64()), "file": pa.array(files, pa.int64()), "vector": values})
    if (table := found.vectors(embedder)) is None:
        found.database.create_table(vector_table_name(embedder), data)
    else:
        table.add(data)
        if table.version % 64 == 0:
            _tidy_vectors(table)


def keep_only(location: Location, embedder: str) -> None:
    for name in set(tables(location).names()) - {PASSAGES, vector_table_name(embedder)}:
        tables(location).drop(name)


def tidy(location: Location, erase: bool = False) -> None:
    """Merge small files and bring the indexes up to date. With `erase`, deleted rows also leave the disk."""
    table, options = _passages(location), {"materialize_deletions_threshold": 0.0} if erase else {}
    if table.count_rows() > VECTOR_INDEX_ROWS and len(table.list_indices()) == 1:
        table.create_index("id", config=BTree())
    _optimize_passages(location, wait=erase, **options)
    for vectors in tables(location).all_vectors():
        _tidy_vectors(vectors, **options)


def rebuild_text_index(location: Location) -> None:
    """Only a new index is sure to have lost a deleted passage's words. This is slow, and needs no write lock."""
    with _maintenance(location):
        _passages(location).create_index("terms", config=_TEXT_INDEX, replace=True)


def _maintenance(location: Location) -> filelock.BaseFileLock:
    return filelock.FileLock(Path(location.catalog).with_name("maintenance.lock"))


def _optimize_passages(location: Location, wait: bool = False, **options: float) -> None:
    # Its clean-up would delete the files of an index that is still being built.
    with contextlib.suppress(filelock.Timeout), _maintenance(location).acquire(blocking=wait):
        _optimize(_passages(location), **options)


def destroy(location: Location) -> None:
    for name in tables(location).names():
        tables(location).drop(name)
    tables.cache_clear()


def _tidy_vectors(table: Any, **options: float) -> None:
    count = table.count_rows()
    # Partitions are trained once, so train again each time the table has doubled.
    name = f"vectors_{(count // VECTOR_INDEX_ROWS).bit_length()}"
    indexes = [index.name for index in table.list_indices()]
    if count >= VECTOR_INDEX_ROWS and name not in indexes:
        config = IvfSq("dot", num_partitions=int(count**0.5 / 2), max_iterations=15, sample_rate=64)
        table.create_index("vector", config=config, name=name)
        for old in indexes:
            with contextlib.suppress(RuntimeError):
                table.drop_index(old)
    _optimize(table, **options)


def _optimize(table: Any, **options: float) -> None:
    # Small fragments keep an erasure cheap. A reader of a version removed here simply asks again.
    table.optimize(
        cleanup_older_than=timedelta(0),
        delete_unverified=True,
        compaction_options={"target_rows_per_fragment": 16_384, **options},
    )
