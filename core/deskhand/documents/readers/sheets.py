"""Workbooks and delimited text."""

import contextlib
import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from deskhand.common.messages import message
from deskhand.documents import limits
from deskhand.documents.blocks import PASSWORD_PROTECTED, Source, UnreadableError
from deskhand.documents.readers import plain
from deskhand.protocol.base import Value

MAX_CELLS = 20_000_000
_DELIMITERS = "\t;,|，"
_DELIMITER_SAMPLE = 200_000  # characters
_HEADER_SAMPLE = 200  # rows
_TITLE_SHARE = 0.6  # of a table's usual width; a row above it with no more cells filled is a title
_MAX_HEADING_LEVEL = 3
_DECLARED_DELIMITER = re.compile(r'\A"?sep=(.)"?\n')  # Excel's own hint
_FIGURE = re.compile(r"[-+(]?[$€£¥]?\d[\d., ]*%?\)?")

Row = tuple[int, list[str]]  # the number that a spreadsheet shows beside it, and its cells


class Table(Value):
    sheet: str
    titles: list[Row]
    header: Row | None
    rows: list[Row]


def workbook_tables(path: Path) -> Iterator[Table]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_path(path)
    except python_calamine.PasswordError:
        raise UnreadableError(PASSWORD_PROTECTED) from None
    with book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.total_height * sheet.total_width > MAX_CELLS:
                reason = message(
                    "document.sheet_too_large",
                    "too large: the sheet {name} has over {count:,} cells",
                    name=name,
                    count=MAX_CELLS,
                )
                raise UnreadableError(reason)
            grid = (map(_cell_text, row) for row in sheet.to_python(skip_empty_area=False))
            if table := _table(name, grid):
                yield table


def csv_tables(path: Path, charset: str | None = None) -> Iterator[Table]:
    text = plain.load(Source(path, charset=charset))
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter = declared[1]
        text = text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text[:_DELIMITER_SAMPLE], candidate))
    if table := _table("", _split(text, delimiter)):
        yield table


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width. csv.Sniffer is misled by titles and decimal commas."""
    widths: Counter[int] = Counter()
    with contextlib.suppress(csv.Error):
        widths.update(len(row) for row in _split(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell)


def _table(sheet: str, grid: Iterable[Iterable[str]]) -> Table | None:
    """Finds the header under any titles. None for an empty sheet."""
    rows = _filled_rows(grid)
    if not rows:
        return None
    start = _count_titles(rows)
    titles = rows[:start]
    _, first_cells = rows[start]
    # Years may head columns, but a row of nothing but figures is data.
    if all(_FIGURE.fullmatch(cell) for cell in first_cells if cell):
        return Table(sheet, titles, header=None, rows=rows[start:])
    return Table(sheet, titles, header=rows[start], rows=rows[start + 1 :])


def _filled_rows(grid: Iterable[Iterable[str]]) -> list[Row]:
    """Without empty rows, and without the empty columns on the left."""
    rows = []
    for number, row in enumerate(grid, 1):
        cells = [cell.strip() for cell in row]
        if any(cells):
            rows.append((number, cells))
    margin = 0
    while rows and not any(cells[margin] for _, cells in rows):
        margin += 1
    if margin:
        return [(number, cells[margin:]) for number, cells in rows]
    return rows


def _count_titles(rows: list[Row]) -> int:
    filled = [len(cells) - cells.count("") for _, cells in rows[:_HEADER_SAMPLE]]
    upper_quartile = sorted(filled)[len(filled) * 3 // 4]
    count = 0
    while filled[count] <= upper_quartile * _TITLE_SHARE:
        count += 1
    return count
