"""Tells a row of names from a row of data, by comparing its cells with the columns that they stand in."""

import datetime
import functools
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from deskhand.common.notation import is_figure
from deskhand.documents.tables import units
from deskhand.documents.tables.model import Row, Stored
from deskhand.protocol.base import Value

Kind = Literal["empty", "text", "year", "date", "figure"]

SAMPLE_ROWS = 30  # that show what a column holds

_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}|\d{{4}}年\d\d?月\d\d?日"
    rf"|\d\d?[ -]{_MONTH}(?:[ -]\d{{2,4}})?|{_MONTH} \d\d?,? \d{{4}})(?:[ T]\d\d?:\d\d.*)?|\d\d?:\d\d(?::\d\d)?",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(
    r"[-–—−?/.]*|n\.?/?a\.?|tb[acd]|nil|none|null|nan|pending|unknown|#[A-Z/0]+[!?]?|无|暂无|待定|不适用", re.IGNORECASE
)
_EXPONENT = re.compile(r"-?[\d.,]+e[-+]?\d+", re.IGNORECASE)
_MAX_VALUE_LENGTH = 40  # characters of a figure or a date
_DIGITS = re.compile(r"\d+")
_MIN_COUNTED_NAMES = 4  # "1 2 3 4" names months or weeks; fewer may well be amounts


class Comparison(Value):
    """How many of a row's cells speak for its being names, and how many for its being data."""

    unlike: int
    alike: int

    @property
    def is_names(self) -> bool:
        """Beyond doubt."""
        return self.unlike > 0 and self.alike == 0


def kind_of(text: str, stored: Stored | None = None) -> Kind:
    """A cell that only says that it has no value, such as "n/a", is empty."""
    if stored is not None and stored.problem:
        return "empty"
    if _YEAR.fullmatch(text):
        return "year"
    if stored is not None and not isinstance(stored.value, bool):
        return "date" if isinstance(stored.value, datetime.date | datetime.time) else "figure"
    return _kind_of_text(text) if len(text) <= _MAX_VALUE_LENGTH else "text"


@functools.lru_cache(4096)  # neighbouring rows are compared again and again
def _kind_of_text(text: str) -> Kind:
    if _NO_VALUE.fullmatch(text):
        return "empty"
    if _DATE.fullmatch(text):
        return "date"
    if units.is_unit(text):  # such as "$000"
        return "text"
    number = " ".join(units.without_currency(text).split())
    return "figure" if is_figure(number) or _EXPONENT.fullmatch(number) else "text"


def kinds_of(row: Row) -> list[Kind]:
    return [kind_of(text, stored) for text, stored in itertools.zip_longest(row.cells, row.stored)]


def compare(row: Row, data: Sequence[Row]) -> Comparison:
    """The rows must be equally wide."""
    others = [other for other in data[:SAMPLE_ROWS] if other.cells != row.cells]
    other_kinds = [kinds_of(other) for other in others]
    names_periods = _names_periods(row) and not (others and all(map(_names_periods, others[:3])))
    kinds = kinds_of(row)
    unlike = 0
    alike = 0
    for column, kind in enumerate(kinds):
        usual = _commonest([of_other[column] for of_other in other_kinds])
        if kind == "empty" or (usual == "empty" and kind != "figure"):
            continue
        if kind == "text" and usual == "text":
            if _resembles(row.cells[column], [other.cells[column] for other in others]):
                alike += 1
        elif kind == usual == "year" and column == 0:  # its rows are years
            alike += 1
        elif kind == "text" or (names_periods and kind != "date"):
            unlike += 1
        elif kind == usual or "figure" in kinds:
            alike += 1
        elif kind == "date":
            unlike += 1
        # What is left is a lone 2000 above amounts, which may be a year or an amount.
    return Comparison(unlike=unlike, alike=alike)


def _commonest(kinds: list[Kind]) -> Kind:
    counts = Counter(kind for kind in kinds if kind != "empty")
    if counts["figure"]:  # among amounts, 2000 is an amount
        counts["figure"] += counts.pop("year", 0)
    # Of two that are equally common, text is the exception.
    return max(counts, key=lambda kind: (counts[kind], kind != "text"), default="empty")


def _resembles(text: str, column: list[str]) -> bool:
    """Whether the column has the same text again, or the same code with other digits, or more mail addresses."""
    if "@" in text:
        return any("@" in other for other in column)
    shape = _DIGITS.sub("0", text)
    return any(_DIGITS.sub("0", other) == shape for other in column)


def _names_periods(row: Row) -> bool:
    """Whether its only numbers are years in order, or 1, 2, 3 and so on."""
    cells = list(zip(row.cells, kinds_of(row), strict=True))
    years = [int(text) for text, kind in cells if kind == "year"]
    if figures := [text for text, kind in cells if kind == "figure"]:
        return len(figures) >= _MIN_COUNTED_NAMES and figures == [str(number + 1) for number in range(len(figures))]
    steps = {later - earlier for earlier, later in itertools.pairwise(years)}
    is_evenly_spaced = len(years) > 2 and len(steps) == 1 and steps != {0}
    return is_evenly_spaced or (bool(steps - {0}) and steps <= {-2, -1, 0, 1, 2})
