"""A table's lines, with each cell in its column."""

import itertools
import re

from msgspec.structs import replace

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line, part_of
from deskhand.documents.layout.pieces import Piece
from deskhand.protocol.base import Value

Span = tuple[float, float]  # left and right

_NEAR = 1.0  # sizes of the type
_ALIGNED = 0.6  # sizes of the type; where a word stands within a piece is only estimated


class Slotted(Value, gc=False):
    line: Line
    cells: dict[int, Piece]  # by the first column that each stands in
    amounts: frozenset[int]  # the columns, other than the first, that hold a figure


def with_cells_parted(line: Line, names: list[Piece]) -> Line:
    """In a printed spreadsheet, a figure set to the right is only a space away from the next cell's words."""
    cells: list[Piece] = []
    for cell in line.cells:
        cells += _parted(cell, names, taken_until=cells[-1].right if cells else 0)
    return replace(line, cells=cells)


def _parted(cell: Piece, names: list[Piece], taken_until: float) -> list[Piece]:
    """In two, if its words begin where a name does, and the name before that has no other cell."""
    end = len(wording.leading_figure(cell.text))
    if end in (0, len(cell.text)):
        return [cell]
    figure = part_of(cell, 0, end)
    words = part_of(cell, end + 1, len(cell.text))
    for before, name in itertools.pairwise(names):
        is_free = taken_until <= before.left <= cell.left + _ALIGNED * cell.size
        if is_free and cell.left < name.left < cell.right and abs(words.left - name.left) < _ALIGNED * cell.size:
            return [replace(figure, right=min(figure.right, name.left)), replace(words, left=name.left)]
    return [cell]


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
        names = _alternating(users, header_lines)
        gap, index = min([(gap, index) for gap, index in gaps if index in names] or gaps)
        if not header_lines and gap > _NEAR * lines[0].size:
            return columns
        columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
        users[index : index + 2] = [users[index] | users[index + 1]]


def _alternating(users: list[set[int]], header_lines: int) -> list[int]:
    """Where names alone and cells alone take turns, beginning with a name and ending with cells: the names' columns.

    A spreadsheet sets names to the left and figures to the right, so figures are nearest to the next column's name.
    """
    roles = "".join(_role(numbers, header_lines) for numbers in users)
    runs = re.finditer("(?:nc)+", roles)
    # With a name left over after them, the cells may each belong to the name on their right.
    whole_runs = [run for run in runs if not roles.startswith("n", run.end())]
    return [index for run in whole_runs for index in range(run.start(), run.end(), 2)]


def _role(line_numbers: set[int], header_lines: int) -> str:
    """What a column has: n for only a name, c for only cells, and b for both."""
    if all(number < header_lines for number in line_numbers):
        return "n"
    return "c" if min(line_numbers) >= header_lines else "b"
