"""Finds the rows at the top of a grid that are not data: captions, the header's rows, and a row of units.

All rows are equally wide here, and a merge's indexes count from the first of the rows given.
"""

import itertools
from collections.abc import Sequence

from deskhand.documents.tables import units
from deskhand.documents.tables.kinds import SAMPLE_ROWS, compare, kind_of, kinds_of
from deskhand.documents.tables.model import Merge, Row

MAX_HEADER_ROWS = 4
MAX_CAPTIONS = 6
TOP_ROWS = MAX_CAPTIONS + MAX_HEADER_ROWS + SAMPLE_ROWS  # no more than these are looked at

_UNITS_LABELS = ("unit", "units", "单位", "單位")


def filled(row: Row) -> list[int]:
    return [column for column, text in enumerate(row.cells) if text]


def count_captions(rows: Sequence[Row], merges: Sequence[Merge]) -> int:
    """The rows above the header that hold a title or the table's units."""
    count = 0
    while count < min(len(rows) - 2, MAX_CAPTIONS) and _is_caption(rows, count, merges):
        count += 1
    return count


def _is_caption(rows: Sequence[Row], index: int, merges: Sequence[Merge]) -> bool:
    row = rows[index]
    if not any(row.cells):
        return True
    columns = [column for column in filled(row) if not units.is_only_units(row.cells[column])]
    if not columns:
        return True
    if len(row.cells) == 1 or len(columns) > 1 or kind_of(row.cells[columns[0]]) == "figure":
        return False
    if any(merge.row == index and merge.column > 0 and merge.columns > 1 for merge in merges):
        return False  # it names a group of columns
    below = list(itertools.dropwhile(lambda other: len(filled(other)) < 2, rows[index + 1 :]))
    if not below:
        return False
    if is_header_below_captions(below[0], below[1:]):
        return True
    # Above data, it is the only column's name, or the first of several sections' labels.
    return columns == [0] and all(len(filled(other)) != 1 for other in below)


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether the first row of a table names its columns. Text above text is taken to."""
    comparison = compare(row, below)
    return comparison.unlike > 0 or comparison.alike == 0


def is_header_below_captions(row: Row, below: Sequence[Row]) -> bool:
    """In a list with a remark here and there, the first entry that has one is no header."""
    if compare(row, below).is_names:
        return True
    wide = [other for other in below if len(filled(other)) > 1]
    return is_header(row, below) and len(wide) * 2 > len(below)


def count_header_rows(rows: Sequence[Row], merges: Sequence[Merge]) -> int:
    if len(rows) < 2:
        return 0
    if not is_header(rows[0], rows[1:]):
        return 0
    count = 1
    while count < min(len(rows) - 1, MAX_HEADER_ROWS) and continues_header(rows, count, merges):
        count += 1
    return count


def count_with_unmarked_rows(rows: Sequence[Row], marked: int, merges: Sequence[Merge]) -> int:
    """A marked header takes in the rows below it only where they are names beyond doubt."""
    count = marked
    while 0 < count < min(len(rows) - 1, MAX_HEADER_ROWS) and continues_header(rows, count, merges):
        row = rows[count]
        is_section_label = len(filled(row)) == 1 and all(rows[count - 1].cells[1:])
        if is_section_label or not compare(row, rows[count + 1 :]).is_names:
            break
        count += 1
    return count


def continues_header(rows: Sequence[Row], index: int, merges: Sequence[Merge]) -> bool:
    """Whether a row divides the names above it further."""
    upper = rows[index - 1]
    row = rows[index]
    comparison = compare(row, rows[index + 1 :])
    if comparison.alike or not any(row.cells[1:]):
        return False
    if any(merge.row < index < merge.row + merge.rows for merge in merges):
        return True
    if row.cells[0] and "figure" in kinds_of(row):  # beside a label, 1, 2, 3 and 4 are amounts
        return False
    has_groups = any(merge.row == index - 1 and merge.columns > 1 for merge in merges)
    names_gaps = any(text and not above for text, above in zip(row.cells, upper.cells, strict=True))
    if not comparison.unlike:
        return (has_groups or names_gaps) and not row.cells[0] and len(filled(row)) > 1
    return has_groups or names_gaps or _tells_apart(row, upper) or not row.cells[0]


def _tells_apart(row: Row, upper: Row) -> bool:
    """Whether a row has different names for columns whose upper name is the same."""
    return len(set(zip(upper.cells, row.cells, strict=True))) > len(set(upper.cells))


def is_units_row(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row under the header gives each column's unit."""
    texts = [text for text in row.cells if kind_of(text) != "empty"]
    others = [text for text in texts if not units.is_unit(text)]
    if not texts or any(kind_of(text) != "text" for text in others):
        return False
    if _is_units_label(row.cells[0]):
        return compare(row, below).is_names
    only_units = Row(tuple(text if units.is_unit(text) else "" for text in row.cells))
    above_figures = compare(only_units, below).unlike
    if not others:
        return above_figures > 0
    return above_figures > len(others) and compare(row, below).is_names


def _is_units_label(text: str) -> bool:
    return text.casefold().rstrip(":：") in _UNITS_LABELS


def is_units_caption(row: Row) -> bool:
    """Whether a row holds nothing but the whole table's units. A bare "(€)" belongs to its column."""
    texts = [text for text in row.cells if text]
    return len(texts) == 1 and units.is_only_units(texts[0].strip("()（）"))


def column_names(header: Sequence[Row], merges: Sequence[Merge]) -> list[str]:
    """Each with the names of the groups that it stands under."""
    cells = [list(row.cells) for row in header]
    for merge in merges:
        for row in cells[merge.row : merge.row + merge.rows]:
            for column in range(merge.column, min(merge.column + merge.columns, len(row))):
                row[column] = row[column] or cells[merge.row][merge.column]
    for index in range(len(cells) - 1):
        if not any(merge.row == index and merge.columns > 1 for merge in merges):
            _spread_groups(cells, index)
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*cells, strict=True)]


def _spread_groups(cells: list[list[str]], index: int) -> None:
    """Where merges were not saved, as in CSV, a group's name stands only above its first column."""
    row = cells[index]
    is_named_below = [any(names) for names in zip(*cells[index + 1 :], strict=True)]
    for column in range(1, len(row)):
        same_parent = all(above[column] == above[column - 1] for above in cells[:index])
        is_caption = column == 1 and units.is_only_units(row[0])
        if not row[column] and is_named_below[column] and is_named_below[column - 1] and same_parent and not is_caption:
            row[column] = row[column - 1]


def with_units(names: Sequence[str], units_row: Row) -> list[str]:
    joined: list[str] = []
    for name, text in zip(names, units_row.cells, strict=True):
        unit = text.strip("()[]（）")
        is_label = not joined and _is_units_label(unit)
        joined.append(name if is_label or kind_of(unit) == "empty" else f"{name} ({unit})".strip())
    return joined
