"""Decimal arithmetic for SQLite, which computes in binary and drops the rest when it divides whole numbers.

A number is kept as the float nearest to it, from which `str` gives back up to 15 digits exactly.
"""

import decimal
import operator
import sqlite3
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from deskhand.common.messages import message
from deskhand.protocol.base import Text
from deskhand.protocol.tables import Cell

OPERATORS = ("add", "sub", "mul", "truediv", "mod")  # each is the SQL function "decimal_NAME"
_MAX_INTEGER = 1 << 63


class Arithmetic:
    """The functions of one query. SQLite hides what a function raised, so the reason is kept here."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.failure: Text = ""
        self.divided_by_zero = False
        for name in OPERATORS:
            database.create_function(f"decimal_{name}", 2, partial(self._operate, getattr(operator, name)))
        database.create_function("round", 1, self._round)
        database.create_function("round", 2, self._round)
        database.create_window_function("sum", 1, partial(_Sum, self._number))
        database.create_window_function("total", 1, partial(_Total, self._number))
        database.create_window_function("avg", 1, partial(_Average, self._number))

    def _number(self, value: Cell) -> Decimal:
        """SQLite would count a text as 0, or as the digits that it begins with."""
        try:
            return Decimal(str(value))
        except decimal.InvalidOperation:
            self.failure = message("tables.not_a_number", "“{cell}” is not a number", cell=str(value)[:60])
            raise

    def _operate(self, operation: Callable[[Decimal, Decimal], Decimal], left: Cell, right: Cell) -> Cell:
        if left is None or right is None:
            return None
        if operation in (operator.truediv, operator.mod) and not self._number(right):
            self.divided_by_zero = True
            return None
        return _as_cell(operation(self._number(left), self._number(right)))

    def _round(self, value: Cell, places: Cell = 0) -> Cell:
        if value is None or places is None:
            return None
        shifted = self._number(value).scaleb(int(places))
        return _as_cell(shifted.to_integral_value(decimal.ROUND_HALF_UP).scaleb(-int(places)))


def _as_cell(number: Decimal) -> int | float:
    if number == number.to_integral_value() and abs(number) < _MAX_INTEGER:
        return int(number)
    return float(number)


class _Sum:
    def __init__(self, read: Callable[[Cell], Decimal]) -> None:
        self._read = read
        self._total = Decimal(0)
        self._count = 0

    def step(self, value: Cell) -> None:
        if value is not None:
            self._total += self._read(value)
            self._count += 1

    def inverse(self, value: Cell) -> None:
        if value is not None:
            self._total -= self._read(value)
            self._count -= 1

    def value(self) -> Cell:
        return _as_cell(self._total) if self._count else None

    def finalize(self) -> Cell:
        return self.value()


class _Total(_Sum):
    def value(self) -> Cell:
        return _as_cell(self._total)


class _Average(_Sum):
    def value(self) -> Cell:
        return _as_cell(self._total / self._count) if self._count else None
