"""Reads a column's cells as numbers or dates, however they were written, where there is just one way to."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Sequence

from deskhand.protocol.base import Value

Cell = str | int | float | None

_MISSING = {"", "-", "--", "—", "–", "n/a", "na", "#n/a", "null", "none", "nan", "无"}
_UNITS = re.compile(r"^(?:us\$|[$€£¥]|rmb|usd|eur|cny|gbp)\s?|\s?(?:[$€£¥%元]|rmb|usd|eur|cny|gbp)$")
_POINT = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:[, ']\d{3})+)?(?:\.\d+)?(?:e[-+]?\d{1,3})?")
_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?")
_TIME = r"(?:[ t](\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([ap]m)?z?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")
_NAMED = re.compile(rf"(?:(\d\d?)[ .-]+)?([a-z]{{3}})[a-z]*[ .,-]+(?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{{4}}|\d\d){_TIME}")
_MONTHS = {name: number for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}
MOSTLY = 0.7


class Column(Value):
    kind: str
    cells: Sequence[Cell]
    note: str = ""  # the model has to know this to get a right result


def typed(cells: Sequence[str], decimal_comma: bool) -> Column:
    """`decimal_comma` settles a column such as 1.234, which could be read either way."""
    plain = {cell: unicodedata.normalize("NFKC", cell).casefold().replace("−", "-") for cell in dict.fromkeys(cells)}
    filled = {cell: text for cell, text in plain.items() if text not in _MISSING}

    def read(parse: Callable[[str], Cell]) -> dict[str, Cell]:
        parsed: dict[str, Cell] = {}
        for count, (cell, text) in enumerate(filled.items(), 1):
            if (value := parse(text)) is not None:
                parsed[cell] = value
            elif count > 50 and len(parsed) < count / 10:
                break
        return parsed

    numbers = read(lambda text: _number(text, decimal_comma))
    if len(numbers) < len(filled):
        numbers = max(numbers, read(lambda text: _number(text, not decimal_comma)), key=len)
    if filled and len(numbers) == len(filled):
        units = {unit.strip() for text in filled.values() for unit in _UNITS.findall(text.strip("()+- "))}
        if len(units) > 1:
            return _text(cells, f"mixes the units {' '.join(sorted(units))}, so it stays text")
        return Column("NUMERIC", [numbers.get(cell) for cell in cells], f"in {units.pop()}" if units else "")
    day_first, month_first = read(lambda text: _date(text, True)), read(lambda text: _date(text, False))
    if filled and len(dates := max(day_first, month_first, key=len)) == len(filled):
        if len(day_first) == len(month_first) and day_first != month_first:
            return _text(cells, "has dates that may be day/month or month/day, so it stays text; ask the user")
        return Column("TEXT", [dates.get(cell) for cell in cells], "dates as YYYY-MM-DD")
    odd = [cell for cell in filled if cell not in numbers]
    if numbers and len(numbers) >= MOSTLY * len(filled) and not any(cell.isdecimal() for cell in odd):
        note = f"has cells that are not numbers, such as “{odd[0][:40]}”; sums count them as 0"
        return Column("NUMERIC", [numbers.get(cell, f"({cell})" if cell in filled else None) for cell in cells], note)
    return _text(cells)


def _text(cells: Sequence[str], note: str = "") -> Column:
    return Column("TEXT COLLATE NOCASE", [cell or None for cell in cells], note)


def has_decimal_comma(cell: str) -> bool:
    return "," in cell and _number(cell.casefold(), True) is not None and _number(cell.casefold(), False) is None


def _number(text: str, decimal_comma: bool) -> int | float | None:
    negative = text.startswith("(") and text.endswith(")")
    text = _UNITS.sub("", text[1:-1] if negative else text)
    if text[:1] in ("-", "+"):
        negative, text = text[0] == "-", _UNITS.sub("", text[1:])
    if not (text and text.isascii() and text[0] != "e" and (_COMMA if decimal_comma else _POINT).fullmatch(text)):
        return None
    text = re.sub(r"[. ']", "", text).replace(",", ".") if decimal_comma else re.sub(r"[, ']", "", text)
    if text.isdecimal() and (len(text) > 15 or (text[0] == "0" and len(text) > 1)):
        return None  # a code, whose digits all matter
    value = int(text) if text.isdecimal() else float(text)
    return -value if negative else value


def _date(text: str, day_first: bool) -> str | None:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = found[1], found[2], found[3]
    elif (found := _YEAR_LAST.fullmatch(text)) and (found[2] != "." or day_first):
        year, month, day = (found[4], found[3], found[1]) if day_first else (found[4], found[1], found[3])
    elif (found := _NAMED.fullmatch(text)) and found[2] in _MONTHS and (found[1] or found[3]):
        year, month, day = found[4], str(_MONTHS[found[2]]), found[1] or found[3]
    else:
        return None
    hour, minute, second, half = found.groups()[-4:]
    full_year = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
    hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    try:
        moment = datetime.datetime(full_year, int(month), int(day), hours, int(minute or 0), int(second or 0))
    except ValueError:
        return None
    return moment.isoformat(" ").removesuffix(" 00:00:00")
