"""From the cells that a reader found to a table: takes off its captions and header, and fills merged cells."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents.tables import headers, units
from deskhand.documents.tables.kinds import SAMPLE_ROWS, compare, kinds_of
from deskhand.documents.tables.model import Merge, Row, Table
from deskhand.protocol.base import Text, Value

__all__ = ["Grid", "Merge", "to_table"]


class Grid(Value):
    rows: list[Row]  # with the header's; they may differ in length
    merges: Sequence[Merge] = ()
    header_rows: int | None = None  # where the format marks them; None leaves it to the cells
    header_may_go_on: bool = False  # below the marked rows. Markdown, for one, can mark only the first
    title: str = ""
    units: str = ""
    place: str = ""


class _Top(Value):
    """The rows above the data."""

    captions: list[str]
    header: list[Row]
    columns: list[str]
    size: int  # in rows


def to_table(grid: Grid) -> Table:
    width = max((len(row.cells) for row in grid.rows), default=0)
    rows = [_tidy(row, width) for row in grid.rows]
    top = _read_top(rows[: headers.TOP_ROWS + (grid.header_rows or 0)], grid)
    doubts = _fill_merges(rows, [merge for merge in grid.merges if merge.row >= top.size])
    # A long table may repeat its header, as for each printed page.
    header_cells = {row.cells for row in top.header} if width > 1 else set()
    data = [row for row in rows[top.size :] if any(row.cells) and row.cells not in header_cells]
    if grid.header_rows is None:
        doubts += _header_doubts(top.header, data)
    captions = [text for text in (grid.title, *top.captions) if text]
    stated_units = [units.units_in(text) for text in (*captions, *top.columns[:1])]
    return Table(
        columns=tuple(top.columns),
        rows=data,
        title=" ".join(text for text in captions if not units.is_only_units(text)),
        units=grid.units or next(filter(None, stated_units), ""),
        place=grid.place,
        header_number=top.header[-1].number if top.header else None,
        doubts=tuple(doubts),
    )


def _tidy(row: Row, width: int) -> Row:
    """With single spaces, and a cell for each column."""
    joined = "|".join(row.cells)
    is_tidy = joined.isprintable() and not ("  " in joined or " |" in joined or "| " in joined)
    if is_tidy and len(row.cells) == width and joined == joined.strip():
        return row
    cells = tuple(" ".join(cell.split()) for cell in row.cells) + ("",) * (width - len(row.cells))
    stored = row.stored + (None,) * (width - len(row.stored)) if row.stored else ()
    return replace(row, cells=cells, stored=stored)


def _read_top(rows: list[Row], grid: Grid) -> _Top:
    merges = [merge for merge in grid.merges if merge.row < len(rows)]
    if grid.header_rows is None:
        start = headers.count_captions(rows, merges)
    else:  # a title is often marked as one of the header's rows
        start = min(headers.count_captions(rows, merges), max(grid.header_rows - 1, 0))
    captions = [text for row in rows[:start] for text in row.cells if text]
    rows = rows[start:]
    merges = [replace(merge, row=merge.row - start) for merge in merges if merge.row >= start]
    count = headers.count_header_rows(rows, merges) if grid.header_rows is None else grid.header_rows - start
    count = min(count, len(rows))
    if grid.header_may_go_on:
        count = headers.count_with_unmarked_rows(rows, count, merges)
    if count > 1 and (headers.is_units_caption(rows[count - 1]) or headers.is_units_row(rows[count - 1], rows[count:])):
        count -= 1  # it is no part of the names
    columns = headers.column_names(rows[:count], [merge for merge in merges if merge.row < count])
    if 0 < count < len(rows):
        following = rows[count]
        if headers.is_units_caption(following):
            captions += filter(None, following.cells)
            count += 1
        elif headers.is_units_row(following, rows[count + 1 :]):
            columns = headers.with_units(columns, following)
            count += 1
    return _Top(captions=captions, header=rows[:count], columns=columns, size=start + count)


def _fill_merges(rows: list[Row], merges: Sequence[Merge]) -> list[Text]:
    """A label holds for all the rows that it covers. An amount stands once, or it would be added up several times."""
    doubts: list[Text] = []
    for merge in merges:
        if merge.rows == 1 or merge.row >= len(rows) or merge.column >= len(rows[merge.row].cells):
            continue
        first = rows[merge.row]
        if merge.column > 0 and kinds_of(first)[merge.column] == "figure":
            doubts = [message("table.merged_figure", "A figure that is merged over several rows counts once.")]
            continue
        for index in range(merge.row + 1, min(merge.row + merge.rows, len(rows))):
            rows[index] = _with_cell_of(first, rows[index], merge.column)
    return doubts


def _with_cell_of(source: Row, row: Row, column: int) -> Row:
    cells = list(row.cells)
    cells[column] = source.cells[column]
    if not source.stored:
        return replace(row, cells=tuple(cells))
    stored = list(row.stored or [None] * len(cells))
    stored[column] = source.stored[column]
    return replace(row, cells=tuple(cells), stored=tuple(stored))


def _header_doubts(header: list[Row], data: list[Row]) -> list[Text]:
    """Says so where the first row could as well have been taken the other way."""
    if not data:
        return []
    if not header:
        return [message("table.no_header", "The table has no header, so its first row is counted as data.")]
    first_of_data = compare(data[0], data[1:SAMPLE_ROWS])
    if first_of_data.is_names and first_of_data.unlike > 1 and "figure" not in kinds_of(data[0]):
        return [
            message(
                "table.second_header",
                "The row “{names}” has words above figures. It is counted as data, though it may be a header.",
                names=_first_names(data[0]),
            )
        ]
    if len(header) > 1 or (compare(header[0], data).is_names and "figure" not in kinds_of(header[0])):
        return []
    return [
        message(
            "table.header_assumed",
            "The first row ({names}) is taken as the header, not as data.",
            names=_first_names(header[0]),
        )
    ]


def _first_names(row: Row) -> str:
    return ", ".join(filter(None, row.cells[:3]))
