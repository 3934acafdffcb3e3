"""Datasets as SQLite tables in memory, which a query can only read.

Each table holds both readings of what is ambiguous. A query sees a view with one of them.
"""

import itertools
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from deskhand.common.messages import message
from deskhand.protocol.base import Text
from deskhand.protocol.tables import Cell
from deskhand.tools.tables.arithmetic import Arithmetic
from deskhand.tools.tables.columns import Choice, label_key
from deskhand.tools.tables.dataset import Dataset
from deskhand.tools.tables.statement import ROW, query_error

QUERY_SECONDS = 20
MAX_VALUE_BYTES = 16 << 20
MAX_RESULT_BYTES = 64 << 20
MAX_MEMORY = 2 << 30
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_TYPES = {"number": "NUMERIC", "date": "TEXT", "text": "TEXT COLLATE NOCASE"}
_DATA, _TOTAL, _DOUBTFUL = range(3)


class Outcome(NamedTuple):
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    read: set[tuple[str, str]]  # each table and column that the query used
    divided_by_zero: bool


class Database:
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self._datasets = datasets
        # Without cached statements, the authorizer hears of every query's columns.
        self._connection = sqlite3.connect(":memory:", cached_statements=0, check_same_thread=False)
        self._connection.execute(f"PRAGMA hard_heap_limit = {MAX_MEMORY}")
        self._connection.execute("PRAGMA temp_store = MEMORY")  # sorting must leave no content on disk
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        self._connection.create_collation("labels", _compare_labels)
        for number, dataset in enumerate(datasets):
            self._load(f"_stored{number}", dataset)
        self._connection.commit()

    def show(self, flipped: Collection[Choice], with_positions: bool = False) -> None:
        """Makes the views, with the second option of each choice in `flipped`."""
        self._connection.set_authorizer(None)
        self._connection.set_progress_handler(None, 0)
        for number, dataset in enumerate(self._datasets):
            columns = []
            for index, column in enumerate(dataset.columns):
                stored = f"other{index}" if column.choice in flipped else f"value{index}"
                columns.append(f"{stored} AS {_quoted(column.name)}")
            if with_positions:
                columns.append(f"rowid - 1 AS {ROW}")
            is_total = f"role != {_DATA}" if dataset.row_choice in flipped else f"role = {_TOTAL}"
            for view, condition in ((dataset.name, f"NOT {is_total}"), (dataset.totals_name, is_total)):
                select = f"SELECT {', '.join(columns)} FROM _stored{number} WHERE {condition}"
                self._connection.execute(f"DROP VIEW IF EXISTS {_quoted(view)}")
                self._connection.execute(f"CREATE VIEW {_quoted(view)} AS {select}")

    def run(self, sql: str, max_rows: int | None = None) -> Outcome:
        """Raises DeskhandError for a query that fails."""
        read = set()

        def authorize(action: int, table: str | None, column: str | None, *_: object) -> int:
            if action == sqlite3.SQLITE_READ:
                read.add((table or "", column or ""))
            return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY

        arithmetic = Arithmetic(self._connection)
        deadline = time.monotonic() + QUERY_SECONDS
        self._connection.set_authorizer(authorize)
        self._connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        cursor = self._connection.cursor()
        try:
            rows = list(_within_size(itertools.islice(cursor.execute(sql), max_rows)))
            names = tuple(column[0] for column in cursor.description)
        except (sqlite3.Error, MemoryError) as error:
            raise query_error(arithmetic.failure or _reason(error)) from error
        finally:
            cursor.close()
        return Outcome(names, rows, read, arithmetic.divided_by_zero)

    def _load(self, table: str, dataset: Dataset) -> None:
        roles = [_DATA] * len(dataset.rows)
        for position in dataset.left_out:
            roles[position] = _TOTAL
        for position in dataset.totals.doubtful:
            roles[position] = _DOUBTFUL
        stored: dict[str, Sequence[Cell]] = {"role": roles}
        for index, column in enumerate(dataset.columns):
            declared = "TEXT COLLATE labels" if column.is_respelled else _TYPES[column.kind]
            stored[f"value{index} {declared}"] = column.values
            if column.choice:
                stored[f"other{index} {declared}"] = column.other_values
        self._connection.execute(f"CREATE TABLE {table} ({', '.join(stored)})")
        marks = ", ".join("?" for _ in stored)
        self._connection.executemany(f"INSERT INTO {table} VALUES ({marks})", zip(*stored.values(), strict=True))


def _compare_labels(first: str, second: str) -> int:
    if label_key(first) == label_key(second):
        return 0
    return -1 if label_key(first) < label_key(second) else 1


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


def _within_size(rows: Iterator[tuple[Cell | bytes, ...]]) -> Iterator[tuple[Cell, ...]]:
    size = 0
    for row in rows:
        cells = tuple(cell.hex() if isinstance(cell, bytes) else cell for cell in row)
        size += sum(len(cell) for cell in cells if isinstance(cell, str))
        if size > MAX_RESULT_BYTES:
            raise MemoryError
        yield cells


def _reason(error: Exception) -> Text:
    if isinstance(error, MemoryError):
        return message("tables.too_large", "it needs too much memory")
    if str(error) == "interrupted":
        return message("tables.too_slow", "it took over {seconds} s", seconds=QUERY_SECONDS)
    return str(error)
