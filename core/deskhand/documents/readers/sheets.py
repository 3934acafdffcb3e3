"""Workbooks and delimited text."""

import contextlib
import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from deskhand.documents.blocks import Block, Document, UnreadableError, table_row
from deskhand.documents.readers import MAX_TEXT_BYTES, plain
from deskhand.protocol.base import Value

MAX_CELLS = 20_000_000
_DELIMITERS = "\t;,|，"
_DECLARED = re.compile(r'\A"?sep=(.)"?\n')  # Excel's own hint
_FIGURE = re.compile(r"[-+(]?[$€£¥]?\d[\d., ]*%?\)?")

Row = tuple[int, list[str]]


class Table(Value):
    """Rows carry the number that a spreadsheet shows beside them."""

    sheet: str
    titles: list[Row]
    header: Row | None
    rows: list[Row]


def read_workbook(path: Path) -> Document:
    return Document([block for table in workbook_tables(path) for block in _blocks(table)])


def read_csv(path: Path) -> Document:
    return Document([block for table in csv_tables(path) for block in _blocks(table)])


def workbook_tables(path: Path) -> Iterator[Table]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_path(path)
    except python_calamine.PasswordError:
        raise UnreadableError("encrypted: save a copy without the password") from None
    with book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.total_height * sheet.total_width > MAX_CELLS:
                raise UnreadableError(f"too large: the sheet {name} has over {MAX_CELLS:,} cells")
            yield from _tables(name, ([_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)))


def csv_tables(path: Path) -> Iterator[Table]:
    text = plain.load(path)
    csv.field_size_limit(MAX_TEXT_BYTES)
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text[:200_000], candidate))
    return _tables("", _split(text, delimiter))


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width. csv.Sniffer is misled by titles and decimal commas."""
    widths: Counter[int] = Counter()
    with contextlib.suppress(csv.Error):
        widths.update(len(row) for row in _split(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell)


def _tables(sheet: str, grid: Iterable[list[str]]) -> Iterator[Table]:
    """Finds the header under any titles, and drops empty rows and leading empty columns."""
    rows = [(number, cells) for number, row in enumerate(grid, 1) if any(cells := [cell.strip() for cell in row])]
    if not rows:
        return
    if margin := min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows):
        rows = [(number, cells[margin:]) for number, cells in rows]
    filled = [sum(map(bool, cells)) for _, cells in rows[:200]]
    usual = sorted(filled)[len(filled) * 3 // 4]
    first = next(at for at, count in enumerate(filled) if count > usual * 0.6)
    names = [cell for cell in rows[first][1] if cell]
    # Years may head columns, but a row of nothing but figures is data.
    headed = not all(_FIGURE.fullmatch(cell) for cell in names)
    yield Table(sheet, rows[:first], rows[first] if headed else None, rows[first + headed :])


def _blocks(table: Table) -> Iterator[Block]:
    titles = [table.sheet, *(" ".join(filter(None, cells)) for _, cells in table.titles)]
    for level, title in enumerate(filter(None, titles), 1):
        yield Block(title, "heading" if level <= 3 else "text", level, place=table.sheet)
    if table.header:
        yield table_row(table.header[1], header=True, place=table.sheet, row=table.header[0])
    for number, cells in table.rows:
        yield table_row(cells, place=table.sheet, row=number)
