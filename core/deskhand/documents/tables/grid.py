"""From the cells that a reader found to a table: fills merged cells, and joins the header's rows."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.common.notation import is_figure
from deskhand.documents.tables.model import Row, Table
from deskhand.protocol.base import Value


class Merge(Value):
    """A cell that covers others. `row` and `column` are its indexes in the grid, and those it covers are empty."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Grid(Value):
    rows: list[Row]  # with the header's; they may differ in length
    merges: Sequence[Merge] = ()
    header_rows: int | None = None  # where the format marks them; None leaves it to the cells
    title: str = ""
    units: str = ""
    place: str = ""


def to_table(grid: Grid) -> Table:
    width = max((len(row.cells) for row in grid.rows), default=0)
    cells = [_padded(row.cells, width) for row in grid.rows]
    header_rows = _count_header_rows(cells, grid.merges) if grid.header_rows is None else grid.header_rows
    for merge in grid.merges:
        _fill(cells, merge, in_header=merge.row < header_rows)
    rows = [replace(row, cells=tuple(texts)) for row, texts in zip(grid.rows, cells, strict=True)]
    header = rows[:header_rows]
    return Table(
        columns=tuple(_column_name(parts) for parts in zip(*cells[:header_rows], strict=True)),
        rows=[row for row in rows[header_rows:] if any(row.cells)],
        title=grid.title,
        units=grid.units,
        place=grid.place,
        header_number=header[-1].number if header else None,
    )


def _padded(cells: Sequence[str], width: int) -> list[str]:
    return [" ".join(cell.split()) for cell in cells] + [""] * (width - len(cells))


def _count_header_rows(cells: list[list[str]], merges: Sequence[Merge]) -> int:
    if len(cells) < 2 or all(is_figure(cell) for cell in cells[0] if cell):
        return 0
    has_groups = any(merge.row == 0 and merge.columns > 1 for merge in merges)
    return 2 if has_groups and len(cells) > 2 else 1


def _fill(cells: list[list[str]], merge: Merge, in_header: bool) -> None:
    """A label holds for all that it covers. A figure stands once, or it would be added up several times."""
    text = cells[merge.row][merge.column]
    if not in_header and is_figure(text):
        return
    width = merge.columns if in_header else 1
    for row in cells[merge.row : merge.row + merge.rows]:
        for column in range(merge.column, min(merge.column + width, len(row))):
            row[column] = text


def _column_name(parts: Sequence[str]) -> str:
    return " ".join(dict.fromkeys(part for part in parts if part))
