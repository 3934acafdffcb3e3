"""Reads the tables whose cells have borders. A missing border merges two cells."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator

from deskhand.documents.layout import wording
from deskhand.documents.layout.found import FoundTable
from deskhand.documents.layout.lines import Line, part_of, to_lines, with_justified_lines_whole
from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.rules import Ruling, Stroke
from deskhand.documents.layout.wrapping import LineJoiner, is_divided_figure
from deskhand.documents.tables.headers import count_captions
from deskhand.documents.tables.model import Merge, Row
from deskhand.protocol.base import Value

_MAX_CELLS = 20_000  # more on one page are graph paper
_MIN_FILLED = 0.2  # of the cells; an emptier grid is that of a chart
_MAX_HEADER_ROWS = 4

_Place = tuple[int, int]  # row and column


class Frame(Value):
    xs: list[float]  # the borders of its columns
    ys: list[float]  # and of its rows

    def holds(self, piece: Piece) -> bool:
        x = (piece.left + piece.right) / 2
        y = (piece.top + piece.bottom) / 2
        return self.ys[0] < y < self.ys[-1] and self.xs[0] < x < self.xs[-1]


def find_frames(ruling: Ruling) -> Iterator[Frame]:
    """The smallest first, so that a border around the page does not take the tables inside it."""
    frames = [_frame(level, upright, ruling.reach) for level, upright in _connected(ruling)]
    for frame in sorted(frames, key=lambda frame: frame.ys[-1] - frame.ys[0]):
        rows, columns = len(frame.ys) - 1, len(frame.xs) - 1
        if rows > 1 and columns > 1 and rows * columns <= _MAX_CELLS:
            yield frame


def read_table(frame: Frame, pieces: list[Piece], ruling: Ruling, joiner: LineJoiner) -> FoundTable | None:
    """None where the borders do not part all of the rows and columns, so that alignment must."""
    owners = _owners(frame, ruling)
    contents: dict[_Place, list[Piece]] = defaultdict(list)
    for whole in pieces:
        for piece in _cut_at_borders(whole, ruling):
            row = _index(frame.ys, (piece.top + piece.bottom) / 2)
            column = _index(frame.xs, (piece.left + piece.right) / 2)
            contents[owners[row, column]].append(piece)
    lines = {place: to_lines(inside) for place, inside in contents.items()}
    rows = sorted({row for row, _ in contents})
    columns = sorted({column for _, column in contents})
    if len(rows) < 2 or len(columns) < 2 or len(contents) < _MIN_FILLED * len(set(owners.values())):
        return None
    if any(_is_several_cells(cell) for cell in lines.values()):
        return None

    if _is_only_a_header([line for cell in lines.values() for line in cell]):
        return None

    texts = {place: joiner.join(line.text for line in cell) for place, cell in lines.items()}
    cells = [tuple(texts.get((row, column), "") for column in columns) for row in rows]
    start = count_captions([Row(row) for row in cells], _merges(owners, rows, columns))
    captions = [text for row in cells[:start] for text in row if text]
    del rows[:start], cells[:start]
    merges = _merges(owners, rows, columns)
    is_bold = all(piece.bold for (row, _), inside in contents.items() if row == rows[0] for piece in inside)
    header_rows = _count_header_rows(cells, merges, is_bold)
    return FoundTable(
        rows=cells,
        boxes=[(frame.xs[0], frame.ys[row], frame.xs[-1], frame.ys[row + 1]) for row in rows],
        columns=[(frame.xs[column], frame.xs[column + 1]) for column in columns],
        header_rows=header_rows,
        header_stands_out=header_rows > 0 and (is_bold or any(map(wording.has_data, cells))),
        merges=merges,
        captions=tuple(captions),
    )


def _is_several_cells(lines: list[Line]) -> bool:
    """A figure stands apart from other text, or under another figure that it is not the rest of."""
    if any(len(line.cells) > 1 and wording.is_amount(line.cells[-1].text) for line in lines):
        return True
    amounts = [line.text for line in lines if wording.is_amount(line.text) and not wording.is_year(line.text)]
    return not all(is_divided_figure(above, below) for above, below in itertools.pairwise(amounts))


def _is_only_a_header(lines: list[Line]) -> bool:
    """Of a table whose figures are below the frame, with borders only around groups of columns."""
    has_figures = any(wording.is_amount(line.text) for line in lines)
    return not has_figures and sum(len(line.cells) > 2 for line in with_justified_lines_whole(lines)) > 1


def _connected(ruling: Ruling) -> list[tuple[list[Stroke], list[Stroke]]]:
    """The level and the upright strokes of each set that hangs together."""
    reach = ruling.reach
    crossing: dict[Stroke, list[Stroke]] = defaultdict(list)  # for each level stroke
    crossed: dict[Stroke, list[Stroke]] = {}  # for each upright one
    for upright in ruling.upright.all:
        near = ruling.level.between(upright.start - reach, upright.end + reach)
        crossed[upright] = [level for level in near if level.start - reach <= upright.at <= level.end + reach]
        for level in crossed[upright]:
            crossing[level].append(upright)
    sets = []
    while crossing:
        waiting = [next(iter(crossing))]
        levels = []
        uprights = []
        while waiting:
            level = waiting.pop()
            if level not in crossing:
                continue
            levels.append(level)
            for upright in crossing.pop(level):
                if upright in crossed:
                    uprights.append(upright)
                    waiting += crossed.pop(upright)
        sets.append((levels, uprights))
    return sets


def _frame(level: list[Stroke], upright: list[Stroke], reach: float) -> Frame:
    return Frame(xs=_borders(upright, level, reach), ys=_borders(level, upright, reach))


def _borders(strokes: list[Stroke], across: list[Stroke], reach: float) -> list[float]:
    """A table that is open at its sides ends where the strokes across it do."""
    borders = sorted({stroke.at for stroke in strokes})
    start = min(stroke.start for stroke in across)
    end = max(stroke.end for stroke in across)
    if start < borders[0] - 2 * reach:
        borders.insert(0, start)
    if end > borders[-1] + 2 * reach:
        borders.append(end)
    return borders


def _index(borders: list[float], position: float) -> int:
    return bisect.bisect(borders, position, 1, len(borders) - 1) - 1


def _owners(frame: Frame, ruling: Ruling) -> dict[_Place, _Place]:
    """For each place in the grid, the top left one of the cell that covers it."""
    owners: dict[_Place, _Place] = {}
    for row, (top, bottom) in enumerate(itertools.pairwise(frame.ys)):
        for column, (left, right) in enumerate(itertools.pairwise(frame.xs)):
            if column and not ruling.upright.part(left, left, along=(top + bottom) / 2):
                owners[row, column] = owners[row, column - 1]
            elif row and not ruling.level.part(top, top, along=(left + right) / 2):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = (row, column)
    return owners


def _cut_at_borders(piece: Piece, ruling: Ruling) -> Iterator[Piece]:
    """Texts of neighbouring cells that nearly touch come as one piece. It is cut at the space nearest the border."""
    middle = (piece.top + piece.bottom) / 2
    for border in ruling.upright.between(piece.left + piece.size / 2, piece.right - piece.size / 2):
        text = piece.text
        spaces = [index for index in range(1, len(text.rstrip())) if text[index].isspace() and text[:index].strip()]
        if spaces and border.start < middle < border.end:
            distances = {index: abs(part_of(piece, index, index).left - border.at) for index in spaces}
            cut = min(distances, key=distances.__getitem__)
            if distances[cut] < 2 * piece.size:
                yield part_of(piece, 0, cut)
                piece = part_of(piece, cut, len(text))
    yield piece


def _merges(owners: dict[_Place, _Place], rows: list[int], columns: list[int]) -> tuple[Merge, ...]:
    """Counted in the rows and columns that hold text."""
    covered: dict[_Place, list[_Place]] = defaultdict(list)
    for (row_index, row), (column_index, column) in itertools.product(enumerate(rows), enumerate(columns)):
        covered[owners[row, column]].append((row_index, column_index))
    merges = []
    for (top, left), *others in covered.values():
        if others:
            bottom, right = others[-1]
            merges.append(Merge(top, left, rows=bottom - top + 1, columns=max(1, right - left + 1)))
    return tuple(merges)


def _count_header_rows(cells: list[tuple[str, ...]], merges: tuple[Merge, ...], is_bold: bool) -> int:
    is_form = all(wording.is_label(text) for text in cells[0][::2])
    is_rest_of_row = not cells[0][0] and 2 * sum(map(bool, cells[0])) < len(cells[0]) and not merges
    if len(cells) < 2 or is_form or not (is_bold or (wording.are_names(cells[0]) and not is_rest_of_row)):
        return 0
    count = 1
    while count < min(_MAX_HEADER_ROWS, len(cells) - 1) and not wording.has_data(cells[count]):
        reaches_down = any(merge.row < count < merge.row + merge.rows for merge in merges)
        has_groups = any(merge.row == count - 1 and merge.columns > 1 for merge in merges)
        if not (reaches_down or has_groups):
            break
        count += 1
    return count
