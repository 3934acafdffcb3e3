"""A sheet of a workbook, or a CSV file, before its tables are found. Only the filled cells take memory."""

import itertools
from collections.abc import Sequence

from deskhand.documents.tables.model import Merge, Row, Stored
from deskhand.protocol.base import Value


class Line(Value, gc=False):
    """A row of a sheet that is not empty. Its cells are keyed by their column, from 0 and in order."""

    number: int  # from 1
    texts: dict[int, str]
    stored: dict[int, Stored] = {}
    hidden: bool = False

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


def used_columns(lines: Sequence[Line]) -> list[int]:
    columns: set[int] = set()
    for line in lines:
        columns.update(line.texts)
    return sorted(columns)
