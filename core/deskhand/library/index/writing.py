"""What indexing asks of the tables. The parent holds the collection's write lock around the functions that write."""

import contextlib
import warnings
from datetime import timedelta
from pathlib import Path
from typing import Any

import filelock
import msgspec
import numpy as np
import pyarrow as pa
from lancedb.expr import col
from lancedb.index import FTS, BTree, IvfSq

from deskhand.library.index.tables import forget_tables, one_of, select, tables_at, vector_table_name
from deskhand.library.rows import PASSAGES, ROWS_PER_PART, Location, PassageText, PassageVector, Row
from deskhand.system.terms import terms

UNINDEXED_ROWS = 3000  # rows outside the text index are searched by a slow scan
VECTOR_INDEX_ROWS = 20_000  # below this, comparing with every vector is fast and exact
ROWS_PER_FRAGMENT = 16_384  # small fragments keep an erasure cheap
WRITES_PER_TIDY = 64
OPENING_PASSAGES = 3
_NUMBER_COLUMNS = ("id", "file", "position", "page")
_SCHEMA = pa.schema([(name, pa.int64() if name in _NUMBER_COLUMNS else pa.string()) for name in Row.__struct_fields__])
_TEXT_INDEX = FTS(base_tokenizer="simple", stem=True, remove_stop_words=True)

warnings.filterwarnings("ignore", "optimize.cleanup_older_than")


def connect(location: Location) -> None:
    tables_at(location).names()


def replace_files(location: Location, files: list[int], packed_rows: list[bytes]) -> bool:
    """Store new passages in place of these files' old ones. Returns whether there were any old ones."""
    table = _passages(location)
    old = select(table, ["id", "context"], one_of("file", files))
    old_contexts = dict(zip(old["id"].to_pylist(), old["context"].to_pylist(), strict=True))
    rows = []
    for packed in packed_rows:
        rows += [_with_context(row, old_contexts.get(row.id, "")) for row in _unpacked(packed)]
    if rows and old_contexts:  # in one commit, so that a search never finds the file missing
        merge = table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all()
        merge.when_not_matched_by_source_delete(one_of("file", files).to_sql()).execute(_arrow(rows))
    elif rows:
        table.add(_arrow(rows))
    elif old_contexts:
        table.delete(one_of("file", files))
    _delete_other_vectors(location, files, keep=[row.id for row in rows])
    if table.index_stats("terms_idx").num_unindexed_rows > UNINDEXED_ROWS:
        _optimize_passages(location, erase=False)
        forget_tables()  # or the cache keeps every version of the text index, and a long run makes hundreds
    return bool(old_contexts)


def add_passages(location: Location, packed_rows: bytes) -> None:
    if rows := _unpacked(packed_rows):
        _passages(location).merge_insert("id").when_not_matched_insert_all().execute(_arrow(rows))


def texts(location: Location, ids: list[int]) -> list[PassageText]:
    """Of the passages that still exist."""
    rows = select(_passages(location), ["id", "file", "context", "heading", "body"], one_of("id", ids)).to_pylist()
    return [_passage_text(row) for row in rows]


def unembedded_texts(location: Location, embedder: str, packed_rows: list[bytes]) -> list[PassageText]:
    """Of those among some new passages that have no vector."""
    rows = [row for packed in packed_rows for row in _unpacked(packed)]
    embedded = set(_ids(tables_at(location).vectors(embedder), one_of("file", {row.file for row in rows})).tolist())
    return [_passage_text(msgspec.structs.asdict(row)) for row in rows if row.id not in embedded]


def with_text_from_ocr(location: Location, pdfs: list[int]) -> set[int]:
    """OCR gives the lines of a page their boxes. A picture's text has none, but comes as a later part of its file."""
    in_later_part = (col("position") >= ROWS_PER_PART) & ~one_of("file", pdfs)
    rows = select(_passages(location), ["file"], (col("boxes") != "") | in_later_part)
    return set(rows["file"].unique().to_pylist())


def opening(location: Location, file: int) -> str:
    """The text of a file's first passages."""
    where = one_of("file", [file]) & (col("position") < OPENING_PASSAGES)
    rows = select(_passages(location), ["position", "body"], where)
    return "\n".join(rows.sort_by("position")["body"].to_pylist())


def without_context(location: Location) -> list[int]:
    return list(_ids(tables_at(location).passages(), col("context") == "").tolist())


def set_context(location: Location, passage: int, context: str) -> None:
    """The passage's vectors are deleted, to be made again with the context."""
    table = _passages(location)
    for stored in select(table, _SCHEMA.names, one_of("id", [passage])).to_pylist():
        _delete_vectors(location, [passage])
        row = _with_context(Row(**stored), context)
        table.merge_insert("id").when_matched_update_all().execute(_arrow([row]))


def without_vectors(location: Location, embedder: str) -> list[int]:
    tables = tables_at(location)
    ids = _ids(tables.passages())
    has_vector = np.isin(ids, _ids(tables.vectors(embedder)))
    return list(ids[~has_vector].tolist())


def add_vectors(location: Location, embedder: str, vectors: list[PassageVector]) -> None:
    """For those of the passages that still exist."""
    existing = set(_ids(_passages(location), one_of("id", [vector.id for vector in vectors])).tolist())
    if vectors := [vector for vector in vectors if vector.id in existing]:
        store_vectors(location, embedder, vectors)


def store_vectors(location: Location, embedder: str, vectors: list[PassageVector]) -> None:
    values = np.frombuffer(b"".join(vector.data for vector in vectors), np.float32)
    columns = {
        "id": pa.array([vector.id for vector in vectors], pa.int64()),
        "file": pa.array([vector.file for vector in vectors], pa.int64()),
        "vector": pa.FixedSizeListArray.from_arrays(values, len(vectors[0].data) // values.itemsize),
    }
    tables = tables_at(location)
    table = tables.vectors(embedder)
    if table is None:
        tables.database.create_table(vector_table_name(embedder), pa.table(columns))
        return
    table.add(pa.table(columns))
    if table.version % WRITES_PER_TIDY == 0:
        _tidy_vectors(table, erase=False)


def drop_other_vectors(location: Location, embedder: str) -> None:
    tables = tables_at(location)
    for name in set(tables.names()) - {PASSAGES, vector_table_name(embedder)}:
        tables.drop(name)


def tidy(location: Location) -> None:
    """Merge small files and bring the indexes up to date."""
    _tidy(location, erase=False)


def erase_deleted(location: Location) -> None:
    """As `tidy`, and deleted rows also leave the disk."""
    _tidy(location, erase=True)


def rebuild_text_index(location: Location) -> None:
    """Only a new index is sure to have lost a deleted passage's words. This is slow, and needs no write lock."""
    with _maintenance_lock(location):
        _passages(location).create_index("terms", config=_TEXT_INDEX, replace=True)


def rebuild_indexes(location: Location) -> None:
    """In place of damaged ones. The index of ids comes back with the next `tidy`."""
    table = _passages(location)
    for index in table.list_indices():
        table.drop_index(index.name)
    rebuild_text_index(location)


def destroy(location: Location) -> None:
    tables = tables_at(location)
    for name in tables.names():
        tables.drop(name)
    tables_at.cache_clear()


def _passages(location: Location) -> Any:
    """The table, which is created with its text index if need be."""
    tables = tables_at(location)
    if tables.passages() is None:
        tables.database.create_table(PASSAGES, schema=_SCHEMA, exist_ok=True)
    table = tables.passages()
    if not table.list_indices():
        table.create_index("terms", config=_TEXT_INDEX)
    return table


def _ids(table: Any, where: Any = None) -> Any:
    if table is None:
        return np.empty(0, np.int64)
    return select(table, ["id"], where)["id"].to_numpy()


def _unpacked(packed_rows: bytes) -> list[Row]:
    return msgspec.msgpack.decode(packed_rows, type=list[Row])


def _arrow(rows: list[Row]) -> Any:
    columns = zip(*map(msgspec.structs.astuple, rows), strict=True)
    return pa.table([list(column) for column in columns], schema=_SCHEMA)


def _passage_text(row: dict[str, Any]) -> PassageText:
    return PassageText(row["id"], row["file"], f"{row['context']}\n{row['heading']}\n{row['body']}".strip())


def _with_context(row: Row, context: str) -> Row:
    if not context:
        return row
    return msgspec.structs.replace(row, context=context, terms=f"{row.terms} {terms(context)}")


def _delete_vectors(location: Location, ids: list[int]) -> None:
    for table in tables_at(location).all_vectors():
        table.delete(one_of("id", ids))


def _delete_other_vectors(location: Location, files: list[int], keep: list[int]) -> None:
    for table in tables_at(location).all_vectors():
        others = np.setdiff1d(_ids(table, one_of("file", files)), keep)
        if others.size:
            table.delete(one_of("id", others))


def _tidy(location: Location, erase: bool) -> None:
    table = _passages(location)
    if table.count_rows() > VECTOR_INDEX_ROWS and len(table.list_indices()) == 1:  # only the text index so far
        table.create_index("id", config=BTree())
    _optimize_passages(location, erase=erase)
    for vectors in tables_at(location).all_vectors():
        _tidy_vectors(vectors, erase=erase)


def _maintenance_lock(location: Location) -> filelock.BaseFileLock:
    return filelock.FileLock(Path(location.catalog).with_name("maintenance.lock"))


def _optimize_passages(location: Location, erase: bool) -> None:
    # The clean-up would delete the files of an index that is still being built. Only an erasure waits for that.
    with contextlib.suppress(filelock.Timeout), _maintenance_lock(location).acquire(blocking=erase):
        _optimize(_passages(location), erase=erase)


def _tidy_vectors(table: Any, erase: bool) -> None:
    count = table.count_rows()
    # Partitions are trained once, so train again each time the table has doubled.
    name = f"vectors_{(count // VECTOR_INDEX_ROWS).bit_length()}"
    old_names = [index.name for index in table.list_indices()]
    if count >= VECTOR_INDEX_ROWS and name not in old_names:
        config = IvfSq("dot", num_partitions=int(count**0.5 / 2), max_iterations=15, sample_rate=64)
        table.create_index("vector", config=config, name=name)
        for old_name in old_names:
            with contextlib.suppress(RuntimeError):
                table.drop_index(old_name)
    _optimize(table, erase=erase)


def _optimize(table: Any, erase: bool) -> None:
    options: dict[str, float] = {"target_rows_per_fragment": ROWS_PER_FRAGMENT}
    if erase:
        options["materialize_deletions_threshold"] = 0.0
    # A reader of a version removed here simply asks again.
    table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True, compaction_options=options)
