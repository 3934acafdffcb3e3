"""A sheet of a workbook, or a CSV file, before its tables are found. Only the filled cells take memory."""

import bisect
import itertools
from collections.abc import Sequence

from deskhand.documents.tables.kinds import Kind, kind_of
from deskhand.documents.tables.model import Merge, Row, Stored
from deskhand.protocol.base import Value


class Line(Value, gc=False):
    """A row of a sheet that is not empty. Its cells are keyed by their column, from 0 and in order."""

    number: int  # from 1
    texts: dict[int, str]
    stored: dict[int, Stored] = {}
    hidden: bool = False

    @property
    def first_text(self) -> str:
        return next(iter(self.texts.values()))

    def kinds(self) -> list[Kind]:
        return [kind_of(text, self.stored.get(column)) for column, text in self.texts.items()]

    def as_row(self, columns: Sequence[int]) -> Row:
        cells = tuple(map(self.texts.get, columns, itertools.repeat("")))
        stored = tuple(map(self.stored.get, columns)) if self.stored else ()
        return Row(cells, stored, self.number, hidden=self.hidden)


class Note(Value):
    number: int  # of its row
    column: int
    text: str
    author: str = ""


class DefinedTable(Value):
    """A range that the workbook itself calls a table."""

    area: Merge
    has_header: bool = True


class Sheet(Value):
    name: str
    lines: list[Line]
    merges: Sequence[Merge] = ()  # their `row` is a line's number, here and in a defined table
    defined_tables: Sequence[DefinedTable] = ()
    notes: Sequence[Note] = ()
    hidden: bool = False
    hidden_columns: Sequence[range] = ()


def merges_beside(lines: Sequence[Line], merges: Sequence[Merge]) -> Sequence[Merge]:
    """Those of a sheet's merges, sorted by row, that begin between the first of the lines and the last."""
    first = bisect.bisect_left(merges, lines[0].number, key=lambda merge: merge.row)
    last = bisect.bisect_right(merges, lines[-1].number, key=lambda merge: merge.row)
    return merges[first:last]


def merges_within(lines: Sequence[Line], columns: list[int], merges: Sequence[Merge]) -> list[Merge]:
    """A sheet's merges, sorted by row, as those of the grid that has only these lines and columns."""
    beside = merges_beside(lines, merges)
    if not beside:
        return []
    numbers = [line.number for line in lines]
    within = []
    for merge in beside:
        row = bisect.bisect_left(numbers, merge.row)
        if numbers[row] != merge.row or merge.column not in lines[row].texts:
            continue
        column = bisect.bisect_left(columns, merge.column)
        rows = bisect.bisect_left(numbers, merge.row + merge.rows) - row
        width = bisect.bisect_left(columns, merge.column + merge.columns) - column
        within.append(Merge(row=row, column=column, rows=rows, columns=width))
    return within


def used_columns(lines: Sequence[Line]) -> list[int]:
    columns: set[int] = set()
    for line in lines:
        columns.update(line.texts)
    return sorted(columns)
