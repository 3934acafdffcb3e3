"""What a question about a table comes to."""

from typing import Literal

from deskhand.protocol.base import Value

Aggregate = Literal["count", "distinct", "sum", "average", "rows"]  # "rows" gives the rows themselves
Order = Literal["", "largest", "smallest"]
Test = Literal["is", "contains", "period", "between", "above", "at_least", "below", "at_most", "empty"]
Topic = Literal["measure", "compared", "date", "holder", "rows"]
Period = tuple[str, str]  # the first and last day, as YYYY-MM-DD. An open end is empty


class Source(Value):
    table: str  # its name in a query
    path: str
    label: str  # its name for the user
    columns: tuple[str, ...]


class Condition(Value):
    column: str
    test: Test
    values: tuple[str | float, ...] = ()  # of which any one will do, or the bounds of a comparison
    periods: tuple[Period, ...] = ()  # likewise
    part: str = ""  # the words that all the values contain
    negated: bool = False


class Query(Value):
    source: Source
    aggregate: Aggregate
    column: str = ""  # that is aggregated, or that the rows are ranked by
    unit: str = ""  # of that column
    conditions: tuple[Condition, ...] = ()
    group: str = ""  # a column
    interval: str = ""  # "day", "month", "quarter" or "year", if that column holds dates
    order: Order = ""
    top: int = 1  # how many are wanted, if there is an order
    by_date: bool = False  # the order is one in time
    shown: tuple[str, ...] = ()  # the columns of listed rows
    row_word: str = ""  # a word of the question that was taken to mean any row
    rivals: tuple[str, ...] = ()  # the labels of other tables that fit the question as well


class Unplaced(Value):
    """The question has words that are nowhere in the table, so any figure would answer another question."""

    source: Source
    words: tuple[str, ...]
    computes: bool  # the question plainly asks to count or add
    is_name: bool  # they stand where a name or another condition would


class Undecided(Value):
    """What the words do not settle, and a model may."""

    source: Source
    topic: Topic
    word: str
    options: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.topic} {self.word}"


Reading = Query | Unplaced | Undecided
