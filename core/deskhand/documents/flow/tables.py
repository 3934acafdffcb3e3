"""From a table's cells, as markup lists them, to a grid. A table that only lays out a page becomes its content."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents.blocks import Block, UnreadableError, table_blocks, table_row
from deskhand.documents.flow.paragraphs import BULLET_IN_CELL, Flow, one_line
from deskhand.documents.tables import units
from deskhand.documents.tables.grid import Grid, Merge, to_table
from deskhand.documents.tables.model import Row, Table

MAX_CELLS = 2_000_000
MAX_COLUMN_SPAN = 1000  # as in browsers
_MAX_TITLE = 150  # characters
_MAX_CELL = 2000  # characters in several paragraphs; with more, a cell is a column of the page
_CAPTION = re.compile(r"(table|tab\.|exhibit|schedule|附?表)\s*[\dA-Z一二三四五六七八九十]", re.IGNORECASE)
_SIGN_BEFORE = re.compile(r"[A-Z]{0,2}[$€£¥￥]")
_SIGN_AFTER = re.compile(r"\)|%|\)%|%\)")
_FIGURE = re.compile(r"[A-Z]{0,2}[$€£¥￥]?[-−(]? ?\d[\d.,]*")


@dataclass
class Cell:
    blocks: list[Block]
    rows: int = 1
    columns: int = 1
    continues: bool = False  # it is part of the cell above, which is how Word and RTF merge downwards


@dataclass
class _Placed:
    text: str
    row: int
    column: int
    rows: int
    columns: int


def add_table(
    flow: Flow, rows: list[list[Cell]], *, header_rows: int | None = None, caption: str = "", is_layout: bool = False
) -> None:
    """Cells that a span covers are not listed. `header_rows` is None unless the file marks them."""
    if is_layout or (header_rows is None and _looks_like_layout(rows)):
        flow.blocks += _content(rows)
    else:
        above = flow.blocks[-2:]
        # A line such as "(in millions)" stands between a table and its title.
        stated_units = units.units_in(above.pop().text) if above and units.is_only_units(above[-1].text) else ""
        grid = replace(_grid(rows, header_rows), title=caption or _title_above(above), units=stated_units)
        table = to_table(grid)
        flow.blocks += _captions_from_rows(grid, table)
        flow.blocks += table_blocks(table)
        for row in rows:  # tables inside cells follow as tables of their own
            flow.blocks += [block for cell in row for block in cell.blocks if block.table]
    flow.end_paragraph()


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise UnreadableError(
            message("document.table_too_large", "too large: a table has over {count} cells", count=MAX_CELLS)
        )


def is_caption(text: str) -> bool:
    return len(text) <= _MAX_TITLE and bool(_CAPTION.match(text))


def _looks_like_layout(rows: list[list[Cell]]) -> bool:
    if len(rows) < 2 or all(len(row) < 2 for row in rows):
        return True
    return any(_holds_sections(cell) for row in rows for cell in row)


def _holds_sections(cell: Cell) -> bool:
    own = [block for block in cell.blocks if not block.table]
    if len(own) < 2:
        return False
    return any(block.kind == "heading" for block in own) or sum(len(block.text) for block in own) > _MAX_CELL


def _content(rows: list[list[Cell]]) -> list[Block]:
    """Cell after cell, except that a label stays beside its value."""
    blocks = []
    for row in rows:
        filled = [cell.blocks for cell in row if cell.blocks]
        if len(filled) > 1 and all(len(content) == 1 and content[0].kind == "text" for content in filled):
            blocks.append(table_row(map(one_line, filled)))
        else:
            blocks += [block for content in filled for block in content]
    return blocks


def _captions_from_rows(grid: Grid, table: Table) -> list[Block]:
    """What the table's top rows gave to its title and units. It stays text, or no passage might hold it."""
    captions = [table.title.removeprefix(grid.title).strip()]
    if table.units not in " ".join((grid.units, grid.title, table.title, *table.columns)):
        captions.append(table.units)
    return [Block(caption) for caption in captions if caption]


def _title_above(blocks: Sequence[Block]) -> str:
    if not blocks or blocks[-1].kind not in ("text", "heading"):
        return ""
    text = one_line(blocks[-1:])
    is_sentence = text.endswith((".", "。", "!", "?", "]"))
    if is_caption(text) or (len(text) <= _MAX_TITLE and not is_sentence):
        return text
    return ""


def _grid(rows: list[list[Cell]], header_rows: int | None) -> Grid:
    cells = [cell for cell in _with_signs_joined(_placed(rows)) if cell.text]
    # Columns in which no text begins are spacing, or the remains of a finer grid.
    starts = sorted({cell.column for cell in cells})
    check_cell_count(len(rows) * len(starts))
    texts = [[""] * len(starts) for _ in rows]
    merges = []
    for cell in cells:
        column = bisect.bisect_left(starts, cell.column)
        columns = bisect.bisect_left(starts, cell.column + cell.columns) - column
        texts[cell.row][column] = cell.text
        if cell.rows > 1 or columns > 1:
            merges.append(Merge(row=cell.row, column=column, rows=cell.rows, columns=columns))
        if header_rows and cell.row == 0 and cell.rows < len(rows):  # often only a header's first row is marked
            header_rows = max(header_rows, cell.rows)
    if header_rows == len(rows):  # every row is marked, which says nothing
        header_rows = None
    return Grid(
        [Row(tuple(row)) for row in texts], merges=merges, header_rows=header_rows, header_may_go_on=header_rows == 1
    )


def _placed(rows: list[list[Cell]]) -> list[_Placed]:
    placed = []
    latest: dict[int, _Placed] = {}  # the lowest cell so far that begins in each column
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while (above := latest.get(column)) and above.row + above.rows > number:
                column += above.columns
            text = one_line(block for block in cell.blocks if not block.table).removeprefix(f"{BULLET_IN_CELL} ")
            columns = max(1, min(cell.columns, MAX_COLUMN_SPAN))
            if cell.continues and above and above.row + above.rows == number:
                above.rows += 1
                above.text = f"{above.text} {text}".strip()
            else:
                height = max(1, min(cell.rows, len(rows) - number))
                latest[column] = _Placed(text, row=number, column=column, rows=height, columns=columns)
                placed.append(latest[column])
            column += columns
    return placed


def _with_signs_joined(cells: list[_Placed]) -> list[_Placed]:
    """Financial reports line their figures up by giving "$", ")" and "%" cells of their own."""
    joined: list[_Placed] = []
    for cell in cells:
        before = joined[-1] if joined and joined[-1].row == cell.row else None
        if before and _are_one_figure(before.text, cell.text):
            before.text += cell.text
            before.columns = cell.column + cell.columns - before.column
        else:
            joined.append(cell)
    return joined


def _are_one_figure(left: str, right: str) -> bool:
    if _SIGN_BEFORE.fullmatch(left):
        return bool(_FIGURE.match(right))
    return bool(_SIGN_AFTER.fullmatch(right) and _FIGURE.fullmatch(left))
