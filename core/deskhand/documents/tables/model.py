"""A table as people see it, whatever format it came from."""

import datetime
from decimal import Decimal
from typing import Literal

from deskhand.protocol.base import Text, Value
from deskhand.protocol.library import Box


class Stored(Value, gc=False):
    """What a workbook holds behind the text of a cell. Such a cell's text is never parsed."""

    value: Decimal | datetime.datetime | datetime.date | datetime.time | datetime.timedelta | bool | None = None
    unit: str = ""  # from the cell's format, such as "€" or "%". The value of a cell that shows 4.5% is 0.045
    problem: Literal["", "error", "uncomputed"] = ""  # the cell shows an error, or its formula has no stored result
    adds_up: bool = False  # its formula is a SUM or SUBTOTAL over cells above it


class Row(Value, gc=False):
    cells: tuple[str, ...]  # as they are shown, one for each column; an empty cell is ""
    stored: tuple[Stored | None, ...] = ()  # from a workbook, beside `cells`; None for a cell of text
    number: int | None = None  # that a spreadsheet shows beside it
    page: int | None = None
    box: Box | None = None  # from OCR
    hidden: bool = False


class Merge(Value):
    """A cell that covers others. `row` and `column` are its indexes in the grid, and those it covers are empty."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Placement(Value):
    """How a table stands on its page, by which its rest is known on the next."""

    columns: tuple[tuple[float, float], ...]  # left and right, as fractions of the page's width
    header_stands_out: bool  # if not, it may be a row of a table that began on the page before


class Table(Value):
    columns: tuple[str, ...]  # their names, with several header rows joined; empty if it has no header
    rows: list[Row]
    title: str = ""
    units: str = ""  # of the whole table, in its own words: "in millions", "单位：万元"
    place: str = ""  # as in a Block
    separator: str = ""  # of a CSV file, which hints at its decimal mark
    header_number: int | None = None  # of its last header row, in a spreadsheet
    hidden: bool = False  # it is on a hidden sheet
    doubts: tuple[Text, ...] = ()  # what the reader left out or assumed, for whoever computes with it
    placement: Placement | None = None  # in a format that has pages
