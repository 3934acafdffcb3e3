"""What the check of an answer found. Field names are a storage format: see docs/storage.md."""

from typing import Literal

from deskhand.protocol.base import Text, Value

Support = Literal["quoted", "computed", "missing"]


class Quote(Value):
    """The lines of a passage that something rests on."""

    passage: int  # its number
    text: str  # word for word. For a cell of a table, the whole row
    cell: int | None = None  # the cell's index in that row
    row: str = ""  # the names of the cell's row and column
    column: str = ""


class Operand(Value):
    value: str  # as its source writes it
    quote: Quote


class Calculation(Value):
    """Arithmetic that Deskhand did itself, or a query that it ran."""

    expression: str  # such as "(150 − 120) ÷ 120 × 100", or the SQL
    result: str
    operands: tuple[Operand, ...] = ()


class Statement(Value):
    """A sentence, list item or table row of an answer that states something about the files."""

    text: str  # without citation markers
    support: Support
    start: int  # in the answer's text, with the statement's markers
    end: int
    quotes: tuple[Quote, ...] = ()  # if support is missing, the nearest lines, which are not cited
    calculation: Calculation | None = None
    finding: Text = ""  # what was checked, or what was not found

    @property
    def cited_quotes(self) -> tuple[Quote, ...]:
        """What it rests on, the operands of its calculation included."""
        if self.support == "missing":
            return ()
        operands = self.calculation.operands if self.calculation else ()
        return tuple(dict.fromkeys([*self.quotes, *(operand.quote for operand in operands)]))
