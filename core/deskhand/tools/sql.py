"""Runs in a worker: spreadsheets as tables in memory, and a query that can only read them."""

import decimal
import itertools
import os
import re
import sqlite3
import time
from functools import lru_cache
from pathlib import Path

from deskhand.common import messages
from deskhand.common.messages import message
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers import sheets
from deskhand.protocol.base import Text
from deskhand.tools import columns
from deskhand.tools.table_names import identifier

MAX_ROWS, MAX_COLUMNS, QUERY_SECONDS, MAX_VALUE_BYTES, MAX_MEMORY = 5000, 1000, 20, 1 << 20, 2 << 30
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_QUOTED = re.compile(r"""'(?:[^']|'')*'|"([^"`]*)\"""")
_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|[合总總小] ?[计計]|总和)\s?[:：]?", re.IGNORECASE)


def answer(names: dict[str, str], query: str) -> tuple[Text, bool]:
    """`names` gives each file's table name. Without a query, or after a faulty one, the tables are described."""
    stamps = tuple((path, name, os.stat(path).st_mtime_ns) for path, name in names.items() if os.path.exists(path))
    database, described, notes = _load(stamps)
    if not query:
        return described or "The library has no spreadsheets.", True
    deadline = time.monotonic() + QUERY_SECONDS
    database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        cursor = database.execute(_QUOTED.sub(_as_name, query))
        rows = cursor.fetchmany(MAX_ROWS + 1)
    except (sqlite3.Error, MemoryError) as error:
        reasons = {"interrupted": f"it took over {QUERY_SECONDS} s", "not authorized": "only SELECT is allowed"}
        reason = (
            "SUM met a cell that is not a number" if "aggregate's" in str(error) else reasons.get(str(error), error)
        )
        failure = message("tool.query_failed", "The query failed: {reason}.", reason=reason)
        return messages.lines([failure, described]), False
    lines = [" | ".join(column[0] for column in cursor.description or ()), *map(_line, rows[:MAX_ROWS])]
    lines.append(f"(Over {MAX_ROWS:,} rows; the rest is left out.)" if len(rows) > MAX_ROWS else f"({len(rows)} rows)")
    return "\n".join([*lines, *notes]), True


def _as_name(quoted: re.Match[str]) -> str:
    """SQLite would take a misspelt "column" for a text, and answer. In backticks it is an error."""
    return quoted[0] if quoted[1] is None else f"`{quoted[1]}`"


def _line(row: tuple[object, ...]) -> str:
    return " | ".join("" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row)


@lru_cache(maxsize=2)
def _load(files: tuple[tuple[str, str, int], ...]) -> tuple[sqlite3.Connection, str, list[str]]:
    database, described, notes = sqlite3.connect(":memory:"), [], []
    for file, name, _ in files:
        path = Path(file)
        try:
            tables = list(
                (sheets.csv_tables if path.suffix.lower() in (".csv", ".tsv") else sheets.workbook_tables)(path)
            )
        except (UnreadableError, OSError) as error:
            described.append(f"{path.name} cannot be read: {error}")
            continue
        titles = _distinct([f"{name}__{identifier(table.sheet)}" for table in tables]) if len(tables) > 1 else [name]
        for title, table in zip(titles, tables, strict=False):
            about, own = _create(database, title, table)
            described.append("\n".join([f"Table {title}, from {path.name}: {about}", *own]))
            notes += [note for note in own if not note.endswith("YYYY-MM-DD")]
    database.commit()
    database.execute(f"PRAGMA hard_heap_limit = {MAX_MEMORY}")
    database.execute("PRAGMA temp_store = MEMORY")  # sorting must leave no content on disk
    database.create_window_function("sum", 1, _ExactSum)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
    return database, "\n\n".join(described), notes


def _create(database: sqlite3.Connection, title: str, table: sheets.Table) -> tuple[str, list[str]]:
    header = table.header[1] if table.header else []
    rows = [cells for _, cells in table.rows if cells != header]  # a long export may repeat its header
    totals = [cells for cells in rows if _is_total(cells)]
    if not totals or len(totals) > max(1, len(rows) // 3):
        totals = []
    rows = [cells for cells in rows if not _is_total(cells)] if totals else rows
    notes = [f"Note: {title} leaves out {len(totals)} row(s) labelled as totals."] * bool(totals)
    decimal_comma = any(columns.has_decimal_comma(cell) for cells in rows[:2000] for cell in cells)
    grid = [cells for cells in itertools.zip_longest(header, *rows, fillvalue="") if any(cells)][:MAX_COLUMNS]
    names = _distinct(
        [" ".join(cells[0].replace('"', "'").split()) or f"column{at}" for at, cells in enumerate(grid, 1)]
    )
    typed = [columns.typed(cells[1:], decimal_comma) for cells in grid]
    declared = [f'"{name}" {column.kind}' for name, column in zip(names, typed, strict=True)]
    database.execute(f'CREATE TABLE "{title}" ({", ".join(declared)})')
    values = zip(*(column.cells for column in typed), strict=True)
    database.executemany(f'INSERT INTO "{title}" VALUES ({",".join("?" * len(typed))})', values)
    notes += [f'Note: {title}."{name}" {one.note}' for name, one in zip(names, typed, strict=True) if one.note]
    sample = [_line(row)[:400] for row in database.execute(f'SELECT * FROM "{title}" LIMIT 3')]
    return "\n".join([f"{len(rows):,} rows", ", ".join(declared).replace(" COLLATE NOCASE", ""), *sample]), notes


def _is_total(cells: list[str]) -> bool:
    """Its label is all the text that it has."""
    first = next(filter(None, cells))
    return bool(_TOTAL.fullmatch(first)) and sum(cell[:1].isalpha() for cell in cells) == 1


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        free = next(one for at in itertools.count(1) if (one := name + f"_{at}" * (at > 1)).casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())


class _ExactSum:
    """SQLite adds in binary, where a million amounts drift by cents."""

    def __init__(self) -> None:
        self._total, self._count = decimal.Decimal(0), 0

    def step(self, value: object, sign: int = 1) -> None:
        if isinstance(value, str):  # a text column: a silent guess at its numbers would be a wrong sum
            value = 0 if value.startswith("(") else decimal.Decimal(value)
        if value is not None:
            self._total += sign * decimal.Decimal(str(value))
            self._count += sign

    def inverse(self, value: object) -> None:
        self.step(value, -1)

    def value(self) -> int | float | None:
        whole = self._total.as_tuple().exponent == 0 and abs(self._total) < 1 << 63
        return None if not self._count else int(self._total) if whole else float(self._total)

    finalize = value
