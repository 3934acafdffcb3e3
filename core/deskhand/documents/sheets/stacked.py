"""Parts tables that stand one below the other. Empty rows alone do not: a new table begins with a header."""

import itertools
from collections.abc import Sequence

from deskhand.documents.sheets.margins import is_export_remark
from deskhand.documents.sheets.model import DefinedTable, Line, used_columns
from deskhand.documents.tables.headers import MAX_HEADER_ROWS
from deskhand.documents.tables.kinds import SAMPLE_ROWS, compare

_NEIGHBOURS = 8  # the rows above and below that a possible header is compared with


def split(lines: list[Line], defined_tables: Sequence[DefinedTable]) -> list[list[Line]]:
    """From top to bottom. Each table has its titles with it."""
    defined_starts = {(table.area.row, table.area.column) for table in defined_tables}
    defined_rows = {number for number, _ in defined_starts}
    pieces = []
    start = 0
    last_wide = None  # the index of the last line with several cells
    for index, line in enumerate(lines):
        if len(line.texts) < 2:
            continue
        if last_wide is not None and (_is_interrupted(lines, last_wide, index) or line.number in defined_rows):
            is_defined = (line.number, min(line.texts)) in defined_starts
            is_inside = any(_holds(table, line) for table in defined_tables)
            if is_defined or (not is_inside and _begins_table(lines, start, last_wide, index)):
                end = _first_title(lines, last_wide, index)
                pieces.append(lines[start:end])
                start = end
        last_wide = index
    return [*pieces, lines[start:]]


def _is_interrupted(lines: list[Line], last_wide: int, index: int) -> bool:
    """By single cells or by empty rows. Some programs write an empty row after every row."""
    if index > last_wide + 1:
        return True
    step = lines[index].number - lines[last_wide].number
    if step == 1:
        return False
    around = lines[max(last_wide - 1, 0) : index + 2]
    return any(lower.number - upper.number != step for upper, lower in itertools.pairwise(around))


def _holds(table: DefinedTable, line: Line) -> bool:
    area = table.area
    return area.row <= line.number < area.row + area.rows and 0 <= min(line.texts) - area.column < area.columns


def _begins_table(lines: list[Line], start: int, last_wide: int, index: int) -> bool:
    """Whether the line at `index` heads another table than the one from `start` to `last_wide`."""
    line = lines[index]
    if "figure" in line.kinds():
        return False
    below = lines[index + 1 : index + 1 + _NEIGHBOURS]
    if not below:
        return False
    top = lines[start : min(start + SAMPLE_ROWS, last_wide + 1)]
    titles = lines[last_wide + 1 : index]
    wide_top = [other for other in top if len(other.texts) > 1]
    if any(other.texts == line.texts for other in wide_top[:MAX_HEADER_ROWS]):
        # The same header again begins a new table under a new title, and otherwise only a new page.
        return any(all(title.texts != other.texts for other in top) for title in titles if not is_export_remark(title))
    above = lines[max(start, last_wide - _NEIGHBOURS) : last_wide + 1]
    above = [other for other in above if len(other.texts) > 1]
    data_above = [other for other in above if other is not wide_top[0]]
    columns = used_columns([*above, line, *below])
    row = line.as_row(columns)
    to_below = compare(row, [other.as_row(columns) for other in below])
    to_above = compare(row, [other.as_row(columns) for other in data_above])
    if to_below.alike:
        return False
    if to_below.unlike:
        return not to_above.alike and (bool(titles) or not _is_row_with_a_remark(line, header=wide_top[0]))
    if not data_above or to_above.alike:
        return False
    # Text above text: only its difference from the table before can show that it is a header.
    has_other_columns = line.texts.keys() == below[0].texts.keys() != set(used_columns(above))
    is_set_off = bool(titles) or line.number > lines[last_wide].number + 2
    is_wider = not line.texts.keys() <= set(used_columns([*top, *above]))
    return to_above.unlike > 0 or (has_other_columns and (is_set_off or is_wider))


def _is_row_with_a_remark(line: Line, header: Line) -> bool:
    """Such as "Delivery | free", whose word in place of a figure is not written as the table's names are."""
    if line.texts.keys() != header.texts.keys():
        return False
    return any(text.islower() and header.texts[column].istitle() for column, text in line.texts.items())


def _first_title(lines: list[Line], last_wide: int, header: int) -> int:
    """Of the single cells between two tables, those before the first empty row belong to the upper one."""
    for index in range(last_wide + 1, header + 1):
        if lines[index].number > lines[index - 1].number + 1:
            return index
    return max(header - 1, last_wide + 1)
