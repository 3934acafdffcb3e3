"""A table's lines, with each cell in its column."""

from msgspec.structs import replace

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line
from deskhand.documents.layout.pieces import Piece
from deskhand.protocol.base import Value

Span = tuple[float, float]  # left and right

_NEAR = 1.0  # sizes of the type


class Slotted(Value, gc=False):
    line: Line
    cells: dict[int, Piece]  # by the first column that each stands in
    amounts: frozenset[int]  # the columns, other than the first, that hold a figure


def find_columns(lines: list[Line], header_lines: int) -> list[Span]:
    """The fullest lines say where the columns are. A cell that reaches over several of them changes none."""
    body = lines[header_lines:]
    columns: list[Span] = []
    rows = sorted((line for line in body if len(line.cells) > 1), key=lambda line: -len(line.cells))
    for line in [*rows, *reversed(lines[:header_lines])]:
        if len(line.cells) > 1:
            _add_cells(columns, line.cells)
    return _without_strays(columns, lines, header_lines)


def slot(line: Line, columns: list[Span]) -> Slotted:
    cells: dict[int, Piece] = {}
    for cell in _with_figure_apart(line.cells, columns):
        column = _column_of(cell, columns)
        if before := cells.get(column):
            text = f"{before.text} {cell.text}"
            cell = Piece(text, before.left, cell.top, cell.right, cell.bottom, cell.size, cell.bold)
        cells[column] = cell
    amounts = frozenset([column for column, cell in cells.items() if column and wording.is_amount(cell.text)])
    return Slotted(line, cells, amounts)


def covered(left: float, right: float, columns: list[Span]) -> list[int]:
    return [index for index, (start, end) in enumerate(columns) if start < right and left < end]


def _with_figure_apart(cells: list[Piece], columns: list[Span]) -> list[Piece]:
    """A label that nearly touches the figure beside it came as one piece with it."""
    label = cells[0]
    if len(cells) == 1 or label.right <= columns[1][0] or cells[1].left < columns[1][1]:
        return cells
    words, _, last = label.text.rpartition(" ")
    if not (words and wording.is_amount(last) and abs(label.right - columns[1][1]) < _NEAR * label.size):
        return cells
    figure = replace(label, text=last, left=columns[1][0])
    return [replace(label, text=words, right=figure.left), figure, *cells[1:]]


def _column_of(cell: Piece, columns: list[Span]) -> int:
    for index, (start, end) in enumerate(columns):
        if cell.left < end:
            if start < cell.right or index == 0:
                return index
            return index if start - cell.right < cell.left - columns[index - 1][1] else index - 1
    return len(columns) - 1


def _add_cells(columns: list[Span], cells: list[Piece]) -> None:
    index = 0
    for number, cell in enumerate(cells):
        while index < len(columns) and columns[index][1] <= cell.left:
            index += 1
        if index == len(columns) or cell.right <= columns[index][0]:
            columns.insert(index, (cell.left, cell.right))
            continue
        start, end = columns[index]
        if start <= cell.left and cell.right <= end:
            continue
        reaches_next = index + 1 < len(columns) and columns[index + 1][0] < cell.right
        if number + 1 < len(cells) and cells[number + 1].left < end:
            # Two cells under one: what was taken for a column reached over two.
            columns[index : index + 1] = [(min(start, cell.left), cell.right), (cells[number + 1].left, end)]
        elif not reaches_next:
            columns[index] = (min(start, cell.left), max(end, cell.right))


def _without_strays(columns: list[Span], lines: list[Line], header_lines: int) -> list[Span]:
    """Joins neighbours that no line has both of, such as a centred name and the figures to the right below it.

    Without a header they may be money paid out and money paid in, so then they must nearly touch.
    """
    users: list[set[int]] = [set() for _ in columns]
    for number, line in enumerate(lines):
        if len(line.cells) > 1:
            for cell in line.cells:
                column = _column_of(cell, columns)
                if column + 1 == len(columns) or cell.right <= columns[column + 1][0] or number >= header_lines:
                    users[column].add(number)
    while True:
        gaps = [
            (columns[index + 1][0] - columns[index][1], index)
            for index in range(len(columns) - 1)
            if users[index].isdisjoint(users[index + 1])
        ]
        if not gaps:
            return columns
        gap, index = min(gaps)
        if not header_lines and gap > _NEAR * lines[0].size:
            return columns
        columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
        users[index : index + 2] = [users[index] | users[index + 1]]
