"""The tables in the user's files, and the results of queries over them."""

from typing import Literal

from deskhand.protocol.base import Text, Value
from deskhand.protocol.library import Hit

Cell = str | int | float | None  # a date is a text, as YYYY-MM-DD
ColumnKind = Literal["number", "date", "text"]


class Option(Value):
    id: str  # given back with the query, it answers the question
    text: Text


class Question(Value):
    """Something in a table that can be read in two ways."""

    text: Text
    options: tuple[Option, Option]


class ColumnInfo(Value):
    name: str
    kind: ColumnKind
    unit: str = ""
    values: tuple[str, ...] = ()  # all that a column of text holds, if they are few


class TableInfo(Value):
    name: str  # in a query
    path: str
    title: str  # for a table that is not described and has none, its first labels
    where: str  # its page, slide or sheet
    row_count: int
    columns: tuple[ColumnInfo, ...] = ()
    first_rows: tuple[tuple[Cell, ...], ...] = ()
    notes: tuple[Text, ...] = ()
    totals_name: str = ""  # of the table with the rows that were left out as totals


class Description(Value):
    tables: tuple[TableInfo, ...] = ()
    more: tuple[TableInfo, ...] = ()  # too many to describe: these have no columns, rows or notes
    problems: tuple[Text, ...] = ()  # why a file gave no table


class QueryResult(Value):
    """With `questions` it has no rows, because they depend on the answers."""

    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    notes: tuple[Text, ...] = ()  # what was left out or assumed
    questions: tuple[Question, ...] = ()
    sources: tuple[Hit, ...] = ()  # the rows that it came from
    row_count: int = 0  # which is more than `rows` holds, in what is kept for the window
