"""Decides for each column which mark is the decimal one, and whether the day or the month comes first."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from deskhand.tools.tables.dates import Day
from deskhand.tools.tables.figures import Figure

Notation = Literal["decimal_point", "decimal_comma", "day_first", "month_first"]
OPPOSITE: dict[Notation, Notation] = {
    "decimal_point": "decimal_comma",
    "decimal_comma": "decimal_point",
    "day_first": "month_first",
    "month_first": "day_first",
}
_WRITTEN_WITH_POINT = ("$", "USD", "GBP", "¥", "CNY", "JPY")


class Verdict(NamedTuple):
    notation: Notation
    certainty: Literal["shown", "assumed", "open"]  # by the column's own cells; on other evidence; to be asked


def marks_shown(figures: Iterable[Figure]) -> set[Notation]:
    """The notations of the cells that can be read in one way only."""
    shown: set[Notation] = set()
    for figure in figures:
        if figure.with_comma is None:
            shown.add("decimal_point")
        elif figure.with_point is None:
            shown.add("decimal_comma")
    return shown


def orders_shown(days: Iterable[Day]) -> set[Notation]:
    shown: set[Notation] = set()
    for day in days:
        if day.month_first is None:
            shown.add("day_first")
        elif day.day_first is None:
            shown.add("month_first")
    return shown


def decide_mark(figures: Collection[Figure], elsewhere: set[Notation], separator: str) -> Verdict:
    """`elsewhere` is what the table's other columns show, and `separator` is that of a CSV file."""
    ambiguous = [figure.digits for figure in figures if figure.is_ambiguous]
    shown = marks_shown(figures)
    if not ambiguous:
        return Verdict("decimal_point", "shown")
    if len(shown) == 1:
        return Verdict(shown.pop(), "shown")
    has_commas = any("," in digits for digits in ambiguous)
    has_points = any("." in digits for digits in ambiguous)
    if shown or (has_commas and has_points):
        return Verdict("decimal_point", "open")

    others = elsewhere & {"decimal_point", "decimal_comma"}
    suggests_comma = "decimal_comma" in others or separator == ";"
    suggests_point = "decimal_point" in others or separator == ","
    if has_commas:
        if not suggests_comma and any(figure.unit in _WRITTEN_WITH_POINT for figure in figures):
            return Verdict("decimal_point", "shown")
        if _looks_grouped(figures, ambiguous) or not suggests_comma or others == {"decimal_point"}:
            return Verdict("decimal_point", "assumed")
        return Verdict("decimal_point", "open")
    if _looks_grouped(figures, ambiguous):
        return Verdict("decimal_comma", "open" if suggests_point else "assumed")
    if others == {"decimal_comma"} and separator == ";":
        return Verdict("decimal_comma", "assumed")
    return Verdict("decimal_point", "assumed" if suggests_point and not suggests_comma else "open")


def decide_order(days: Collection[Day], elsewhere: set[Notation]) -> Verdict:
    if not any(day.is_ambiguous for day in days):
        return Verdict("day_first", "shown")
    shown = orders_shown(days)
    if len(shown) == 1:
        return Verdict(shown.pop(), "shown")
    others = elsewhere & {"day_first", "month_first"}
    if not shown and len(others) == 1:
        return Verdict(others.pop(), "assumed")
    return Verdict("day_first", "open")


def _looks_grouped(figures: Iterable[Figure], ambiguous: Iterable[str]) -> bool:
    """As in 1.200 beside 950. Decimals would either lose their last zero, or be written for 950 as well."""
    whole = [len(figure.digits) for figure in figures if figure.digits.isdecimal()]
    return max(whole, default=0) in (2, 3) and any(digits.endswith("0") for digits in ambiguous)
