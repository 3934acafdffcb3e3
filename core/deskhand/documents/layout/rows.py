"""Which of a table's lines make one row, because a cell of it was wrapped."""

import itertools

from deskhand.documents.layout import wording
from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.rules import Ruling
from deskhand.documents.layout.slots import Slotted, Span
from deskhand.documents.layout.wrapping import LineJoiner, fills

_MIN_WIDE_PHRASE = 6  # Chinese characters
_LINES_PER_ROW = 6  # on average, at most
TIGHT = 0.88  # of the distance between rows
_INTERLEAVED = 0.8  # sizes of the type; lines so close hold cells that are centred on each other
_MAX_LEADING = 1.7  # sizes of the type


def group_rows(lines: list[Slotted], columns: list[Span], ruling: Ruling, tied: set[int]) -> list[list[Slotted]]:
    """`tied` are the lines that are known to be in one row with the line before them."""
    if not lines:
        return []
    steps = [below.line.middle - above.line.middle for above, below in itertools.pairwise(lines)]
    # A line under figures marks a sum. One that also passes under the first column parts rows.
    ruled = [
        ruling.level.part(above.line.middle, below.line.middle, along=sum(columns[0]) / 2)
        for above, below in itertools.pairwise(lines)
    ]
    is_row_ruled, row_step = _row_spacing(lines, steps, ruled)
    capitals = [line.cells[0].text[0].isupper() for line in lines if 0 in line.cells]
    in_sentence_case = any(capitals[:1]) and 4 * sum(capitals) >= len(capitals)

    rows = [[lines[0]]]
    for index, (line, step, is_ruled) in enumerate(zip(lines[1:], steps, ruled, strict=True), 1):
        row = rows[-1]
        size = line.line.size
        if index in tied:
            joins = True
        elif is_ruled or _clashes(row, line) or _begins_row(lines, index, tied, row):
            joins = False
        elif step < _INTERLEAVED * size:
            joins = True
        elif step > _MAX_LEADING * size or _is_section_label(row, line):
            joins = False
        elif is_row_ruled or step < TIGHT * row_step:
            joins = True
        else:
            joins = _reads_on(row, line, columns, in_sentence_case)
        if joins:
            row.append(line)
        else:
            rows.append([line])
    return rows


def _row_spacing(lines: list[Slotted], steps: list[float], ruled: list[bool]) -> tuple[bool, float]:
    """Whether there is a ruling line between all rows, and how far it is from one row to the next."""
    with_figures = [index for index, line in enumerate(lines) if line.amounts]
    # A row ends somewhere between two lines of figures: at the widest step.
    if boundaries := list(itertools.pairwise(with_figures)):
        widest_steps = sorted(max(steps[start:end]) for start, end in boundaries)
        return all(any(ruled[start:end]) for start, end in boundaries), widest_steps[len(widest_steps) // 4]
    nearly_widest = sorted(steps)[len(steps) * 7 // 8] if steps else 0
    return sum(ruled) >= max(1, len(lines) / _LINES_PER_ROW), nearly_widest


def row_texts(row: list[Slotted], width: int, joiner: LineJoiner) -> tuple[str, ...]:
    texts = [""] * width
    if len(row) == 1:
        for column, cell in row[0].cells.items():
            texts[column] = cell.text
        return tuple(texts)
    return tuple(
        joiner.join(line.cells[column].text for line in row if column in line.cells) for column in range(width)
    )


def _clashes(row: list[Slotted], line: Slotted) -> bool:
    """Figures are not wrapped, so two under each other are in two rows."""
    if not line.amounts:
        return False
    is_named_twice = 0 in line.cells and any(0 in above.cells and above.amounts for above in row)
    return is_named_twice or any(above.amounts & line.amounts for above in row)


def _begins_row(lines: list[Slotted], index: int, tied: set[int], row: list[Slotted]) -> bool:
    """The lines that are tied to this one fill several columns, and so does the row above."""
    end = next(later for later in itertools.count(index + 1) if later not in tied)
    own = {column for line in lines[index:end] for column in line.cells}
    return end > index + 1 and len(own) > 1 and any(len(above.cells) > 1 for above in row)


def _is_section_label(row: list[Slotted], line: Slotted) -> bool:
    """Whether either of them is one."""
    above = row[-1]
    is_under_label = above.cells.keys() == {0} and 0 in line.cells
    if is_under_label and (wording.is_label(above.cells[0].text) or above.cells[0].bold != line.cells[0].bold):
        return True
    return line.cells.keys() == {0} and wording.is_label(line.cells[0].text) and bool(above.amounts)


def _reads_on(row: list[Slotted], line: Slotted, columns: list[Span], in_sentence_case: bool) -> bool:
    """Where the lines are evenly spaced, only their words tell."""
    if 0 not in line.cells:
        if line.amounts:
            return not any(above.amounts for above in row)
        return len(line.cells) == 1 or _all_overflow(row[-1], line, columns)
    cell = line.cells[0]
    before = row[-1].cells.get(0)
    if before is None:
        return False
    if len(line.cells) > 1 and any(len(above.cells) > 1 for above in row):
        is_lower_case = all(other.text[0].islower() for other in line.cells.values())
        return row[0].line.text[0].isupper() and is_lower_case and _all_overflow(row[-1], line, columns)
    if (in_sentence_case and cell.text[0].islower()) or wording.ends_open(before.text):
        return True
    return _overflows(before, cell, columns[1][0] - cell.size)


def _all_overflow(above: Slotted, line: Slotted, columns: list[Span]) -> bool:
    return all(
        column in above.cells and _overflows(above.cells[column], cell, columns[column][1])
        for column, cell in line.cells.items()
    )


def _overflows(above: Piece, below: Piece, right: float) -> bool:
    is_phrase = " " in above.text or (wording.is_wide(above.text[-1]) and len(above.text) >= _MIN_WIDE_PHRASE)
    return is_phrase and above.bold == below.bold and fills(above, below, right)
