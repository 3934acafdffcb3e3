"""Finds the tables that only their alignment marks as such."""

import itertools
from collections.abc import Iterator

from deskhand.documents.layout import wording
from deskhand.documents.layout.drawing_order import DrawingOrder
from deskhand.documents.layout.found import FoundTable
from deskhand.documents.layout.header import MAX_HEADER_LINES, count_header_lines, has_data, header_cells
from deskhand.documents.layout.lines import Line, box_around
from deskhand.documents.layout.rows import TIGHT, group_rows, row_texts
from deskhand.documents.layout.rules import Ruling
from deskhand.documents.layout.slots import covered, find_columns, slot, with_cells_parted
from deskhand.documents.layout.wrapping import LineJoiner

# In sizes of the type.
_MAX_GAP = 3.0  # between two lines of a table
_MAX_SECTION_GAP = 4.5
_WIDE_GAP = 1.0
_WRAP_GAP = 0.5
_INTERLEAVED = 0.45  # by which lines overlap whose cells are centred on each other

_MAX_LABEL_LINES = 4  # between two rows
_LARGER = 1.15
_MIN_TITLE = 25  # letters
_MIN_NOTE = 40  # letters; after a bare number, so long a text is a footnote or a clause


def is_row(line: Line) -> bool:
    """An item of a list is none, and neither are two titles far apart or labels with their values."""
    cells = line.cells
    if len(cells) == 1 or is_list_item(line):
        return False
    are_titles = len(cells) == 2 and all(cell.bold and len(cell.text) >= _MIN_TITLE for cell in cells)
    if are_titles and cells[1].left - cells[0].right > cells[0].right - cells[0].left:
        return False
    return not (len(cells) % 2 == 0 and all(wording.is_label(cell.text) for cell in cells[::2]))


def is_list_item(line: Line) -> bool:
    if len(line.cells) != 2:
        return False
    mark, text = (cell.text for cell in line.cells)
    is_note = mark.isdigit() and len(mark) < 3 and len(text) > _MIN_NOTE
    return is_note or (wording.is_list_mark(mark) and not wording.is_amount(text))


def table_ranges(lines: list[Line]) -> Iterator[range]:
    """The lines of each table."""
    groups: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if is_row(line)):
        if groups and _continues(lines, groups[-1], index):
            groups[-1].append(index)
        else:
            groups.append([*_take_header_lines(lines, groups[-1] if groups else [], index), index])
    done = 0
    for rows, following in itertools.pairwise([*groups, [len(lines)]]):
        start = _first_line(lines, rows, done)
        done = _last_line(lines, rows, following[0]) + 1
        yield range(start, done)


def read_table(lines: list[Line], ruling: Ruling, joiner: LineJoiner, order: DrawingOrder) -> FoundTable | None:
    tied = order.tied_lines(lines) if len(lines) > 1 else set()
    header_lines = count_header_lines(lines, tied) if sum(len(line.cells) > 1 for line in lines) > 1 else 0
    if header_lines:
        names = lines[header_lines - 1].cells
        lines = [*lines[:header_lines], *(with_cells_parted(line, names) for line in lines[header_lines:])]
    columns = find_columns(lines, header_lines)
    if len(columns) < 2:
        return None
    slotted = [slot(line, columns) for line in lines]
    header = slotted[:header_lines]
    rows = group_rows(slotted[header_lines:], columns, ruling, {index - header_lines for index in tied})
    texts = [row_texts(row, len(columns), joiner) for row in rows]
    boxes = [box_around([line.line for line in row]) for row in rows]
    if header:
        by_column = zip(*header_cells(header, columns, ruling), strict=True)
        texts.insert(0, tuple(joiner.join(filter(None, parts)) for parts in by_column))
        boxes.insert(0, box_around(lines[:header_lines]))
    stands_out = bool(header) and (lines[header_lines - 1].bold or any(line.amounts for line in slotted))
    return FoundTable(texts, boxes, columns, header_rows=int(bool(header)), header_stands_out=stands_out)


def _take_header_lines(lines: list[Line], rows: list[int], start: int) -> list[int]:
    """Takes from the end of a table of figures the lines that begin the header of the next one."""
    taken: list[int] = []
    if not has_data(lines[start]) and any(has_data(lines[index]) for index in rows):
        while (
            rows[-1] == start - 1 and not has_data(lines[start - 1]) and _gap(*lines[start - 1 : start + 1]) < _WIDE_GAP
        ):
            start = rows.pop()
            taken.insert(0, start)
    return taken


def _gap(above: Line, below: Line) -> float:
    return (below.top - above.bottom) / (max(above.size, below.size) or 1)


def _continues(lines: list[Line], rows: list[int], index: int) -> bool:
    """Whether the row at `index` is in one table with those before it."""
    last, row = lines[rows[-1]], lines[index]
    between = lines[rows[-1] + 1 : index]
    gap = max(_gap(above, below) for above, below in itertools.pairwise([last, *between, row]))
    if gap > (_MAX_SECTION_GAP if between and has_data(row) else _MAX_GAP):
        return False
    if not between and gap < _WIDE_GAP and has_data(row):
        return True
    labels = [
        line for line in between if line.left < min(last.cells[0].right, row.cells[1].left) and not has_data(line)
    ]
    if len(labels) > _MAX_LABEL_LINES or any(_interrupts(line, last, row) for line in labels):
        return False
    is_set_apart = gap >= _WIDE_GAP or bool(between)
    follows_data = any(has_data(lines[earlier]) for earlier in rows[-2:])
    if follows_data and not has_data(row) and _begins_header(row, is_set_apart and gap >= _WIDE_GAP):
        return False
    is_past_header = follows_data or (len(rows) > 2 and not has_data(row))
    return not (is_set_apart and is_past_header) or _lines_up(row, [lines[earlier] for earlier in rows[-8:]])


def _interrupts(line: Line, last: Line, row: Line) -> bool:
    """A heading, a sentence, or prose that runs across the columns."""
    if line.size > _LARGER * max(last.size, row.size):
        return True
    if len(line.text) > 2 * _MIN_NOTE and line.text.endswith("."):
        return True
    crosses = line.right > max(last.cells[1].right, row.cells[1].right)
    return crosses and (line.right > row.cells[-1].left or line.text.endswith((".", "。")))


def _begins_header(row: Line, is_set_apart: bool) -> bool:
    years = len({cell.text for cell in row.cells if wording.is_year(cell.text)})
    return years > 1 or (row.bold and len(row.cells) > 2) or is_set_apart or wording.is_units(row.cells[0].text)


def _lines_up(row: Line, above: list[Line]) -> bool:
    fullest = max(above, key=lambda line: len(line.cells))
    spans = [(cell.left - cell.size, cell.right + cell.size) for line in above for cell in line.cells[1:]]
    fitting = sum(bool(covered(cell.left, cell.right, spans)) for cell in row.cells[1:])
    return len(row.cells) <= len(fullest.cells) + 2 and 2 * fitting >= len(row.cells) - 1 and fitting > 0


def _first_line(lines: list[Line], rows: list[int], earliest: int) -> int:
    """Above the first row, single cells may stand over some of the columns."""
    start = rows[0]
    if len(rows) == 1:
        return start
    labelled = min((lines[index] for index in rows), key=lambda line: line.left)
    first_column_end = max(lines[index].cells[0].right for index in rows if lines[index].left < labelled.cells[0].right)
    centre = (labelled.left + max(lines[index].right for index in rows)) / 2
    for index in range(start - 1, max(earliest, start - MAX_HEADER_LINES) - 1, -1):
        line = lines[index]
        gap = _gap(line, lines[index + 1])
        is_title = abs((line.left + line.right) / 2 - centre) < line.size or line.size > _LARGER * labelled.size
        is_interleaved = gap < -_INTERLEAVED and len(line.cells) == 1
        stands_over_columns = line.left > first_column_end and not is_title and not wording.is_units(line.text)
        if gap > _WIDE_GAP or len(line.cells) > 1 or not (stands_over_columns or is_interleaved):
            break
        start = index
    return start


def _last_line(lines: list[Line], rows: list[int], limit: int) -> int:
    """Below the last row come the rest of its wrapped cells, and a sum whose label ends in a colon."""
    end = rows[-1]
    last = lines[end]
    first_column_end = min(lines[index].cells[0].right for index in rows)
    steps = sorted(lines[index].middle - lines[index - 1].middle for index in rows[1:])
    usual_step = steps[len(steps) // 2] if steps else 0
    for line in lines[end + 1 : limit]:
        above = lines[end]
        if len(line.cells) > 1:
            is_under_figures = abs(line.right - last.right) < line.size and _gap(above, line) < _MAX_GAP
            belongs = len(rows) > 1 and has_data(line) and is_under_figures
        else:
            under = covered(line.left, line.right, [(cell.left, cell.right) for cell in last.cells])
            is_in_later_column = bool(under) and line.left > first_column_end
            is_near = _gap(above, line) <= _WRAP_GAP and len(under) <= 1
            belongs = is_near and (is_in_later_column or _goes_on_with(above, line, usual_step))
            if not belongs and len(rows) > 1 and end + 2 < limit and _gap(above, line) < _MAX_GAP:
                belongs = _is_wrapped_label(line, lines[end + 2], last)
        if not belongs:
            break
        end += 1
    return end


def _is_wrapped_label(line: Line, following: Line, last_row: Line) -> bool:
    """Whether the line begins a label of two lines, halfway down which stands a figure of the last column."""
    is_beside = _gap(line, following) < 0 and line.right < following.left
    return is_beside and wording.is_amount(following.text) and abs(following.right - last_row.right) < line.size


def _goes_on_with(above: Line, line: Line, usual_step: float) -> bool:
    """Whether a line under the first column is the rest of its last cell."""
    if _gap(above, line) < -_INTERLEAVED or line.text[0].islower():
        return True
    is_tight = line.middle - above.middle < TIGHT * usual_step
    return (is_tight or wording.ends_open(above.cells[0].text)) and not line.text.endswith((".", "。"))
