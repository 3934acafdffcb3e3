"""Cuts a page into flows, each of which is read from top to bottom: its columns, and what lies above and below them.

The order of drawing is nearly always the order of reading. Where columns were drawn line by line, or come from OCR,
they are known by the gutter between two runs of prose.
"""

import bisect
import itertools
from collections.abc import Iterator

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line, lines_of_cells, to_lines, with_justified_lines_whole
from deskhand.documents.layout.pieces import Piece

# In sizes of the type.
_JUMP = 7  # up the page; a smaller one leads from a wrapped cell to the next of its row
_ALIGNED = 0.2
_SAME_EDGE = 1.0
_PARAGRAPH_GAP = 0.7
_PROSE_WIDTH = 8

_PROSE_LINE = 22  # letters
_LEVEL_SHARE = 0.8  # of a run's pieces; with as many on the lines of the run before, it fills in that one's rows
_FULL_SHARE = 0.7  # of the longest line's width
_MAX_GUTTERS = 5
_MARGIN = 0.1  # of the page's height
_MAX_RUNNING_PARTS = 3
_NEAR_LINES = 3


def flows(pieces: list[Piece], page_height: float) -> list[list[Line]]:
    columns = [column for run in _drawn_runs(pieces) for column in _columns(to_lines(run), run, _MAX_GUTTERS)]
    parts = [part for column in columns for part in _margins_apart(column, page_height)]
    return [with_justified_lines_whole(part) for part in parts if part]


def _margins_apart(lines: list[Line], page_height: float) -> list[list[Line]]:
    """A running header or footer in two or three parts must not become a row of the table next to it."""
    margin = _MARGIN * page_height
    start, end = 0, len(lines)
    for index, (above, below) in enumerate(itertools.pairwise(lines), 1):
        is_in_margin = above.bottom < margin or below.top > page_height - margin
        if not is_in_margin or below.top - above.bottom < _PARAGRAPH_GAP * above.size:
            continue
        if above.bottom < margin and not start and _is_running_line(above, lines[index : index + _NEAR_LINES]):
            start = index
        elif above.bottom >= margin and _is_running_line(below, lines[max(0, index - _NEAR_LINES) : index]):
            end = min(end, index)
    return [lines[:start], lines[start:end], lines[end:]]


def _is_running_line(line: Line, near: list[Line]) -> bool:
    last = line.cells[-1]
    is_sum = wording.is_amount(last.text) and not last.text.isdigit()
    if not 1 < len(line.cells) <= _MAX_RUNNING_PARTS or is_sum or wording.is_year(last.text):
        return False
    return not any(
        len(other.cells) == len(line.cells) and other.cells[-1].left < last.right and last.left < other.right
        for other in near
    )


def _drawn_runs(pieces: list[Piece]) -> list[list[Piece]]:
    """A new run begins where drawing jumps up the page, unless it does so to fill in a table or a form."""
    jumps = [
        index
        for index, (before, piece) in enumerate(itertools.pairwise(pieces), 1)
        if before.top - piece.top > _JUMP * piece.size
    ]
    runs: list[list[Piece]] = []
    middles: list[float] = []  # of the last run's pieces
    for start, end in itertools.pairwise([0, *jumps, len(pieces)]):
        run = pieces[start:end]
        if runs and _fills_in(run, runs[-1], middles):
            runs[-1] += run
        else:
            runs.append(run)
            middles = []
        if end < len(pieces):
            middles += [(piece.top + piece.bottom) / 2 for piece in run]
            middles.sort()
    return runs if len(runs) == 1 or _stand_side_by_side(runs) else [pieces]


def _stand_side_by_side(runs: list[list[Piece]]) -> bool:
    """If none do, a jump only led to something that was drawn out of turn, such as the page's header."""
    spans = sorted([(piece.top, piece.bottom, number) for number, run in enumerate(runs) for piece in run])
    return any(
        number != next_number and next_top < bottom - (bottom - top) / 4
        for (top, bottom, number), (next_top, _, next_number) in itertools.pairwise(spans)
    )


def _fills_in(run: list[Piece], earlier: list[Piece], middles: list[float]) -> bool:
    if all(wording.is_list_mark(piece.text.strip()) for piece in run):
        return True
    beside = [piece for piece in run if piece.top < middles[-1]]
    level = 0
    for piece in beside:
        middle = (piece.top + piece.bottom) / 2
        index = bisect.bisect_left(middles, middle - _ALIGNED * piece.size)
        if index < len(middles) and middles[index] <= middle + _ALIGNED * piece.size:
            level += 1
    if not beside or level < _LEVEL_SHARE * len(beside):
        return False
    alongside = [piece for piece in earlier[-2 * len(beside) :] if piece.bottom > beside[0].top]
    return not (_is_prose(beside) or _is_prose(alongside))


def _columns(lines: list[Line], drawn: list[Piece], gutters_left: int) -> Iterator[list[Line]]:
    for edge in _column_edges(lines) if gutters_left else ():
        bands = [band for clear in _clear_of(edge, lines) if (band := _prose_band(lines, clear, edge, drawn))]
        if not bands:
            continue
        done = 0
        for band in bands:
            yield from _columns(lines[done : band.start], drawn, gutters_left - 1)
            sides = _sides(lines[band.start : band.stop], edge)
            if all(wording.is_right_to_left(side[0].text) for side in sides):
                sides.reverse()
            for side in sides:
                yield from _columns(lines_of_cells(side), drawn, gutters_left - 1)
            done = band.stop
        yield from _columns(lines[done:], drawn, gutters_left - 1)
        return
    yield lines


def _column_edges(lines: list[Line]) -> list[float]:
    """Where several long lines begin, to the right of where another one ends."""
    long = [cell for line in lines for cell in line.cells if cell.right - cell.left > _PROSE_WIDTH * cell.size]
    if not long:
        return []
    first_end = min(cell.right for cell in long)
    starts = sorted((cell.left, cell.size) for cell in long if cell.left > first_end)
    edges: list[float] = []
    for (left, size), (next_left, _) in itertools.pairwise(starts):
        reach = _SAME_EDGE * size
        if next_left - left < reach and not (edges and left - edges[-1] < 2 * reach):
            edges.append(left - reach / 2)
    return edges


def _clear_of(edge: float, lines: list[Line]) -> Iterator[range]:
    """The stretches of lines in which nothing crosses the edge."""
    start = 0
    for index, line in enumerate(lines):
        if any(cell.left < edge < cell.right for cell in line.cells):
            yield range(start, index)
            start = index + 1
    yield range(start, len(lines))


def _prose_band(lines: list[Line], clear: range, edge: float, drawn: list[Piece]) -> range | None:
    """From the first paragraphs that stand side by side to the last, with the lines that belong to them."""
    if len(clear) < 2:
        return None
    gaps = [
        index for index in clear[1:] if lines[index].top - lines[index - 1].bottom > _PARAGRAPH_GAP * lines[index].size
    ]
    stretches = [range(*ends) for ends in itertools.pairwise([clear.start, *gaps, clear.stop])]
    prose = [
        index for index, part in enumerate(stretches) if _is_prose_on_both_sides(lines[part.start : part.stop], edge)
    ]
    if prose:
        first, last = prose[0], prose[-1]
    elif len(stretches) > len(clear) / 2 and _is_prose_on_both_sides(lines[clear.start : clear.stop], edge):
        first, last = 0, len(stretches) - 1  # double-spaced
    else:
        return None
    if first and _are_headings(lines[stretches[first - 1].start : stretches[first].start], edge):
        first -= 1
    while last + 1 < len(stretches) and _is_column_end(lines[stretches[last].stop : stretches[last + 1].stop], edge):
        last += 1
    band = range(stretches[first].start, stretches[last].stop)
    return None if _is_drawn_cell_by_cell(lines[band.start : band.stop], edge, drawn) else band


def _are_headings(lines: list[Line], edge: float) -> bool:
    return len(lines) <= 2 and all(_sides(lines, edge))


def _is_column_end(lines: list[Line], edge: float) -> bool:
    """Of a column that is longer than its neighbour."""
    left, right = _sides(lines, edge)
    return not (left and right) and _is_prose(left or right)


def _sides(lines: list[Line], edge: float) -> list[list[Piece]]:
    cells = [cell for line in lines for cell in line.cells]
    return [[cell for cell in cells if cell.left < edge], [cell for cell in cells if cell.left >= edge]]


def _is_prose_on_both_sides(lines: list[Line], edge: float) -> bool:
    left, right = _sides(lines, edge)
    if not (_is_prose(left) and right):
        return False
    # Further columns may follow on the right.
    first_end = min((cell.right for cell in right if wording.length(cell.text) >= _PROSE_LINE), default=edge)
    figures = sum(wording.is_amount(cell.text) for cell in right)
    return 4 * figures < len(lines) and _is_prose([cell for cell in right if cell.left < first_end])


def _is_prose(cells: list[Piece]) -> bool:
    """Whether at least half of these lines are long and run on into the next."""
    cells = [cell for cell in cells if not wording.is_list_mark(cell.text)]
    long = sorted(cell.right - cell.left for cell in cells if wording.length(cell.text) >= _PROSE_LINE)
    if not long:
        return False
    full = _FULL_SHARE * long[len(long) // 2]
    running = sum(
        cell.right - cell.left >= full and _runs_on(cell.text, following.text)
        for cell, following in itertools.pairwise(cells)
    )
    has_sentences = any(mark in cell.text for cell in cells for mark in ".,，。،")
    return has_sentences and running > 0 and 2 * running >= len(cells) - 1


def _runs_on(text: str, following: str) -> bool:
    first = following[0]
    return (first.isalpha() and not first.isupper() and not text.endswith("。")) or wording.ends_open(text)


def _is_drawn_cell_by_cell(lines: list[Line], edge: float, drawn: list[Piece]) -> bool:
    """A table of prose changes sides with each row. Columns do so only once, or else with each line."""
    is_left = [
        piece.left < edge for piece in drawn if lines[0].top <= (piece.top + piece.bottom) / 2 <= lines[-1].bottom
    ]
    changes = sum(one != other for one, other in itertools.pairwise(is_left))
    return 2 < changes < min(len(lines_of_cells(side)) for side in _sides(lines, edge))
