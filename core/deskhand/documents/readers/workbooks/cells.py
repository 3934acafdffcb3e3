"""A cell's text and stored value, made the same way for every kind of workbook."""

import datetime
import functools
import itertools
import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents import inline
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers.workbooks import format_codes
from deskhand.documents.readers.workbooks.date_formats import DateFormat, is_date_format
from deskhand.documents.readers.workbooks.number_formats import NumberFormat, general
from deskhand.documents.sheets.model import Line
from deskhand.documents.tables.model import Stored
from deskhand.protocol.base import Value

Cell = tuple[str, Stored | None]

EMPTY: Cell = ("", None)

# As the binary formats number them.
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
_CACHED_STYLES = 64
_CACHED_NUMBERS = 2048  # for each format; dates and prices recur
_LARGEST_EXACT_INTEGER = 2**53
_SUM = re.compile(r"\+?(?:SUM\(|SUBTOTAL\(\d+[,;])(?P<cells>[^()]+)\)", re.IGNORECASE)
_ADDRESS = re.compile(r"\$?(?P<letters>[A-Z]{1,3})\$?(?P<number>\d+)", re.IGNORECASE)
_WHOLE_TABLE_COLUMN = re.compile(r"SUBTOTAL\(\d+,[\w.]*\[[^@#\[\]]+]\)", re.IGNORECASE)


class Font(Value):
    struck_out: bool = False
    raised: bool = False
    lowered: bool = False

    def mark(self, text: str) -> str:
        if self.raised:
            text = inline.raised(text)
        elif self.lowered:
            text = inline.lowered(text)
        return inline.struck_out(text) if self.struck_out else text


class Style:
    """How a cell is shown."""

    def __init__(self, code: str, *, struck_out: bool = False, from_1904: bool = False) -> None:
        self.struck_out = struck_out
        self.number = functools.lru_cache(_CACHED_NUMBERS)(self._number)
        sections = format_codes.sections(code or format_codes.GENERAL)
        self._is_general = code in ("", format_codes.GENERAL)
        self._dates = DateFormat(sections[0], from_1904) if is_date_format(sections[0]) else None
        self._numbers = NumberFormat(sections)

    def text(self, text: str) -> Cell:
        """A text with struck-out parts has its own fonts, which replace the cell's."""
        if self.struck_out and not inline.has_struck_out(text):
            return inline.struck_out(text), None
        return text, None

    def _number(self, number: float | str) -> Cell:
        try:
            value = exact(float(number))
        except ValueError:  # some programs do not say that a cell holds text
            return self.text(str(number))
        text, stored = self._shown(value)
        return inline.struck_out(text) if self.struck_out else text, stored

    def _shown(self, value: Decimal) -> tuple[str, Stored]:
        if not value.is_finite():
            return error("#NUM!")
        if self._is_general:
            return general(value), Stored(value)
        if self._dates is None:
            text, unit = self._numbers.show(value)
            return text, Stored(value, unit)
        try:
            text, when = self._dates.show(value)
        except ArithmeticError:
            return general(value), Stored(value)
        return text, Stored(when)


@functools.lru_cache(_CACHED_STYLES)
def style(code: str, struck_out: bool, from_1904: bool) -> Style:
    """A workbook may have thousands of styles that differ only in colours and borders."""
    return Style(code, struck_out=struck_out, from_1904=from_1904)


def from_iso(text: str) -> datetime.datetime | datetime.date | datetime.time | None:
    """None for what is no date, such as one past the year 9999."""
    try:
        if "-" not in text:
            return datetime.time.fromisoformat(text)
        moment = datetime.datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return None
    return moment if moment.time() != datetime.time() else moment.date()


def exact(number: float) -> Decimal:
    """A spreadsheet keeps 15 digits. Those after them are the noise of binary arithmetic."""
    if number.is_integer() and abs(number) <= _LARGEST_EXACT_INTEGER:
        return Decimal(int(number))
    return Decimal(f"{number:.15g}")


def boolean(value: bool) -> Cell:
    return "TRUE" if value else "FALSE", Stored(value)


def error(text: str) -> tuple[str, Stored]:
    return text, Stored(problem="error")


def numbered_error(number: int) -> Cell:
    return error(_ERRORS.get(number, "#N/A"))


def uncomputed(formula: str) -> Cell:
    text = f"[formula with no stored result: ={formula}]" if formula else "[formula with no stored result]"
    return text, Stored(problem="uncomputed")


def as_total(cell: Cell) -> Cell:
    text, stored = cell
    return text, replace(stored, adds_up=True) if stored else None


def adds_up(formula: str, number: int, column: int) -> bool:
    """Whether a formula in this row and column is a SUM or SUBTOTAL of nothing but cells above it."""
    summed = _SUM.fullmatch(formula.replace(" ", ""))
    if summed is None:
        return False
    if _WHOLE_TABLE_COLUMN.fullmatch(summed[0]):
        return True
    addresses = [_ADDRESS.fullmatch(address) for address in re.split("[,;:]", summed["cells"])]
    return all(
        address and column_index(address["letters"]) == column and int(address["number"]) < number
        for address in addresses
    )


def rich_text(runs: Sequence[tuple[str, Font]]) -> str:
    """Neighbouring runs that differ only in what is not shown here, such as their colour, are marked as one."""
    joined: list[tuple[str, Font]] = []
    for text, font in runs:
        if joined and joined[-1][1] == font:
            text = joined.pop()[0] + text
        joined.append((text, font))
    return "".join(font.mark(text) for text, font in joined)


def text_in_fonts(text: str, first: Font, changes: Sequence[tuple[int, Font]]) -> str:
    """`changes` has the offset at which each further font begins."""
    bounds = itertools.pairwise([0, *(offset for offset, _ in changes), len(text)])
    fonts = [first, *(font for _, font in changes)]
    return rich_text([(text[start:end], font) for (start, end), font in zip(bounds, fonts, strict=True)]).strip()


def line(number: int, row: dict[int, Cell], hidden: bool) -> Line:
    texts = {column: text for column, (text, _) in row.items() if text}
    stored = {column: stored for column, (_, stored) in row.items() if stored}
    return Line(number, texts, stored, hidden)


@functools.cache
def column_index(letters: str) -> int:
    """From 0 for A."""
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def column_letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def position(address: str) -> tuple[int, int]:
    """The row's number and the column's index of an address such as "B7"."""
    found = _ADDRESS.fullmatch(address)
    if found is None:
        raise UnreadableError(message("document.bad_address", "damaged: {address} is no cell", address=address[:20]))
    return int(found["number"]), column_index(found["letters"])
