"""Runs in a worker: the tables of files, found and described."""

import itertools
import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents import parsing
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.tables.model import Table
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.tables import ColumnInfo, Description, TableInfo
from deskhand.tools.tables.columns import Column
from deskhand.tools.tables.dataset import Dataset
from deskhand.tools.tables.names import is_spreadsheet, table_names

CACHED_FILES = 8
MAX_DESCRIBED = 12  # tables
MAX_FOUND = 5  # tables that are described in full after a search
FEW_VALUES = 12
MAX_VALUE_LENGTH = 40
FIRST_ROWS = 3
_PAGE = re.compile(r"(?:page|p\.?|slide|第)? ?(\d{1,4}) ?页?")
_TITLE_WEIGHT = 3  # of a word in a title or a header, against one in a row


def datasets(path: str, file_name: str) -> list[Dataset]:
    """A file is read again only once it has changed. Raises DeskhandError if it cannot be read."""
    try:
        status = os.stat(path)
        return _read(path, file_name, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    except (UnreadableError, OSError) as error:
        reason = error.reason if isinstance(error, UnreadableError) else error.strerror
        cause = message("tables.unreadable", "{file} cannot be read ({reason}).", file=Path(path).name, reason=reason)
        raise DeskhandError("input", cause) from error


def describe(files: Mapping[str, str], find: str = "") -> Description:
    """`files` has each file's name in a query, by its path. `find` is a page, or words from the wanted tables."""
    tables: list[Dataset] = []
    problems: list[Text] = []
    for path, file_name in files.items():
        try:
            found = datasets(path, file_name)
        except DeskhandError as error:
            problems.append(error.problem.cause)
            continue
        tables += found
        if not found:
            problems.append(message("tables.none", "No table was found in the text of {file}.", file=Path(path).name))
    described = MAX_DESCRIBED if len(tables) <= MAX_DESCRIBED or all(map(is_spreadsheet, files)) else 0
    if find and tables:
        if matches := _matching(tables, find):
            tables = matches
            described = MAX_FOUND
        else:
            problems.append(message("tables.no_match", "No table matches “{words}”.", words=find))
    return Description(
        tables=tuple(map(table_info, tables[:described])),
        more=tuple(map(_outline, tables[described:])),
        problems=tuple(problems),
    )


def table_info(dataset: Dataset) -> TableInfo:
    data = (position for position in range(len(dataset.rows)) if position not in dataset.left_out)
    first_rows = [tuple(column.values[at] for column in dataset.columns) for at in itertools.islice(data, FIRST_ROWS)]
    notes = list(dataset.notes)
    for column in dataset.columns:
        notes += column.notes
        if column.choice:
            notes.append(column.choice.assumption or column.choice.question.text)
    return replace(
        _outline(dataset),
        title=dataset.table.title,
        row_count=len(dataset.rows) - len(dataset.left_out),
        columns=tuple(_column_info(dataset, column) for column in dataset.columns),
        first_rows=tuple(first_rows),
        notes=tuple(notes),
        totals_name=dataset.totals_name if dataset.left_out else "",
    )


@lru_cache(maxsize=CACHED_FILES)
def _read(path: str, file_name: str, version: tuple[int, ...]) -> list[Dataset]:
    tables = [table for table in parsing.read_tables(Path(path)) if table.rows or table.columns]
    names = table_names(path, file_name, tables)
    by_sheet: dict[str, list[str]] = {}
    if is_spreadsheet(path):
        for name, table in zip(names, tables, strict=True):
            by_sheet.setdefault(table.place, []).append(name)
    headers = _headers(tables)
    by_header: dict[tuple[str, ...], list[str]] = {}
    for name, header in zip(names, headers, strict=True):
        if header and not is_spreadsheet(path):
            by_header.setdefault(header, []).append(name)
    return [
        Dataset(
            name=name,
            path=path,
            table=table,
            on_sheet=by_sheet.get(table.place, ()),
            alike=by_header.get(header, ()),
        )
        for name, table, header in zip(names, tables, headers, strict=True)
    ]


def _headers(tables: Sequence[Table]) -> list[tuple[str, ...]]:
    """A table without one gets that of the longest table that ends on the page before, whose rest it may be."""
    headers = []
    longest: dict[int, tuple[int, tuple[str, ...]]] = {}  # by page: a count of rows, and a header
    nothing = (0, ())
    for table in tables:
        header = table.columns
        if pages := [row.page for row in table.rows if row.page]:
            header = header or longest.get(pages[0] - 1, nothing)[1]
            longest[pages[-1]] = max(longest.get(pages[-1], nothing), (len(table.rows), header))
        headers.append(header)
    return headers


def _outline(dataset: Dataset) -> TableInfo:
    table = dataset.table
    page = table.rows[0].page if table.rows else None
    where = table.place or (f"page {page}" if page else "")
    labels = [*table.columns, *(row.cells[0] for row in table.rows[:FIRST_ROWS])]
    title = table.title or ", ".join(filter(None, labels))
    return TableInfo(name=dataset.name, path=dataset.path, title=title, where=where, row_count=len(table.rows))


def _column_info(dataset: Dataset, column: Column) -> ColumnInfo:
    values: list[str] = []
    if column.kind == "text":
        data = (value for at, value in enumerate(column.values) if value and at not in dataset.left_out)
        values = [str(value) for value in dict.fromkeys(data)]
    if len(values) > FEW_VALUES or any(len(value) > MAX_VALUE_LENGTH for value in values):
        values = []
    return ColumnInfo(column.name, column.kind, column.unit, tuple(values))


def _matching(tables: Sequence[Dataset], find: str) -> list[Dataset]:
    """The best first."""
    wanted = find.casefold().strip()
    if page := _PAGE.fullmatch(wanted):
        on_page = [dataset for dataset in tables if _is_on(dataset, int(page[1]))]
        if on_page:
            return on_page
    words = {wanted, *_search_words(wanted)}
    texts = {dataset: _searched_texts(dataset) for dataset in tables}
    scores = dict.fromkeys(tables, 0.0)
    for word in words:
        having = [dataset for dataset, (head, body) in texts.items() if word in head or word in body]
        for dataset in having:
            head, _ = texts[dataset]
            scores[dataset] += (_TITLE_WEIGHT if word in head else 1) / len(having) ** 0.5  # a rare word says more
    return sorted((dataset for dataset in tables if scores[dataset]), key=lambda dataset: -scores[dataset])


def _search_words(text: str) -> list[str]:
    """Chinese has no spaces, so its characters are taken in pairs."""
    return re.findall(r"[^\W一-鿿]+", text) + re.findall(r"(?=([一-鿿]{2}))", text)


def _is_on(dataset: Dataset, page: int) -> bool:
    return dataset.table.place == f"slide {page}" or any(row.page == page for row in dataset.table.rows)


def _searched_texts(dataset: Dataset) -> tuple[str, str]:
    table = dataset.table
    head = " ".join([dataset.name, table.title, table.place, *table.columns])
    body = " ".join(cell for row in table.rows for cell in row.cells)
    return head.casefold(), body.casefold()
