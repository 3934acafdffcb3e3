"""Reads the text of one cell as a figure, both with a decimal point and with a decimal comma."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

EXACT_DIGITS = 15  # that a float keeps. A longer run of digits is a code

_CODES = """USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD KRW INR RUB BRL MXN ZAR SEK NOK DKK PLN CZK HUF RON TRY ILS
    AED SAR THB VND IDR MYR PHP NGN UAH""".split()
_SPELLINGS = {
    **{code: code for code in _CODES},
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "NT$": "TWD",
    "R$": "BRL",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "฿": "THB",
    "₫": "VND",
    "₱": "PHP",
    "ZŁ": "PLN",
    "KČ": "CZK",
    "RMB": "CNY",
    "円": "JPY",
    "元": "CNY",
    "人民币": "CNY",
    "美元": "USD",
    "欧元": "EUR",
    "英镑": "GBP",
    "日元": "JPY",
    "港元": "HKD",
    "港币": "HKD",
    "$": "$",
    "¥": "¥",
    "KR": "kr",
}
_SHARED_SIGNS = {
    "$": {"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"},
    "¥": {"CNY", "JPY"},
    "kr": {"SEK", "NOK", "DKK"},
}
_POWERS = {"千": 3, "万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万亿": 12}
_POWERS |= {"THOUSAND": 3, "MILLION": 6, "BILLION": 9, "BN": 9}
_POWERS_OF_MONEY = {"K": 3, "M": 6, "B": 9}  # without a currency, "5 m" is a length
_MEASURES = "% ‰ kg g mg t lb lbs oz km m cm mm mi ft l ml h hrs min kwh pcs 个 件 人 台 次 天 吨 公斤 千克 米".split()
_UNITS = _SPELLINGS | {measure.upper(): measure for measure in _MEASURES}


def _any_of(words: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,12})(?:\.[0-9]{1,2})?")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER_OF_TEN = re.compile(rf"(?:^|(?<=\d) ?[×x] ?)10([⁻{_RAISED}]+)$")
_FOOTNOTE = re.compile(rf"(?:[{_RAISED}⁽⁾*†‡]+|\^\(.{{1,6}}\)|\[\w{{1,2}}\]|(?<=[\d%)]) ?\([a-z1-9]\))$")
_ASIDE = re.compile(r"\[(?:struck out:|Comment\b|hidden column)[^\]]*\]")  # as documents.inline writes them
_SAME_MARKS = str.maketrans("−–—‒’٫٬", "----'.,")
_FIGURE = re.compile(
    rf"(?P<before>[-+( ]*)(?P<currency>{_any_of(_SPELLINGS)})?(?P<between>[-+( ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]-(?:-|(?= ))|\.)?(?P<exponent>E[-+]?\d\d?)? ?"
    rf"(?P<power>{_any_of(_POWERS | _POWERS_OF_MONEY)})??(?P<closed>[ )]*)(?P<unit>{_any_of(_UNITS)})?(?P<after>[-) ]*)"
    r"(?:(?P<side>CR|DR|OD)\.?)?"
)
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[, ']\d{3})+)(?:\.\d+)?")
_WITH_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?")
_FROM_POINT = str.maketrans("", "", ", '")
_FROM_COMMA = str.maketrans(",", ".", ". '")
_MAX_LENGTH = 60


class Figure(NamedTuple):
    with_point: float | None  # its value if a point is the decimal mark, or None if it cannot be read so
    with_comma: float | None
    digits: str = ""  # as written, with their marks
    unit: str = ""
    side: str = ""  # "CR", "DR" or "OD" after it, as accounts have in place of a sign

    def negated(self) -> "Figure":
        return self._replace(
            with_point=self.with_point and -self.with_point, with_comma=self.with_comma and -self.with_comma
        )

    @property
    def is_ambiguous(self) -> bool:
        return None not in (self.with_point, self.with_comma) and self.with_point != self.with_comma


def without_asides(text: str) -> str:
    """Without what was struck out, comments, and the mark of a footnote."""
    return _FOOTNOTE.sub("", _ASIDE.sub("", text).strip()).strip()


def read_figure(text: str, *, abbreviates: bool = False) -> Figure | None:
    """`abbreviates` says that K, M and B stand for powers of ten even without a currency."""
    if _PLAIN.fullmatch(text):  # most cells, so it pays to be quick
        value = float(text)
        return Figure(value, None if "." in text else value, text.lstrip("-"))
    text = _POWER_OF_TEN.sub(_as_exponent, text)
    text = unicodedata.normalize("NFKC", without_asides(text)).translate(_SAME_MARKS).upper().lstrip("'")
    found = _FIGURE.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if found is None:
        return None
    signs = (found["before"] + found["between"] + found["closed"] + found["after"]).replace(" ", "")
    digits = found["digits"]
    if signs not in ("", "+", "-", "()", "(-)") or (digits.isdecimal() and len(digits) > EXACT_DIGITS):
        return None

    if signs and found["side"]:
        return None

    power = found["power"]
    unit = unit_name(found["currency"] or found["unit"] or "")
    if found["currency"] and found["unit"]:
        if found["unit"] in _POWERS_OF_MONEY:
            power = found["unit"]
        elif is_currency(found["unit"]):
            unit = unit_name(found["unit"])  # in "$5 CAD" the code says more
        else:
            return None
    if abbreviates and unit == "m" and not power:
        power = "M"
        unit = ""
    if power in _POWERS_OF_MONEY and not (is_currency(unit) or abbreviates):
        return None

    sign = "" if signs in ("", "+") else "-"
    scale = (_POWERS | _POWERS_OF_MONEY)[power] if power else 0
    exponent = scale + int((found["exponent"] or "E0")[1:])
    with_point = float(f"{sign}{digits.translate(_FROM_POINT)}e{exponent}") if _WITH_POINT.fullmatch(digits) else None
    with_comma = float(f"{sign}{digits.translate(_FROM_COMMA)}e{exponent}") if _WITH_COMMA.fullmatch(digits) else None
    if with_point is None and with_comma is None:
        return None
    return Figure(with_point, with_comma, digits, unit, side=found["side"] or "")


def stored_figure(value: Decimal, unit: str) -> Figure:
    """A workbook's number. A percentage is as it is shown, so that 4.5% is 4.5 in every format."""
    shown = value * 100 if unit == "%" else value
    number = float(f"{shown:.{EXACT_DIGITS}g}")
    return Figure(number, number, unit=unit_name(unit))


def unit_name(unit: str) -> str:
    return _UNITS.get(unicodedata.normalize("NFKC", unit).upper(), unit)


def is_currency(text: str) -> bool:
    return text.upper() in _SPELLINGS


def merged_units(units: Collection[str]) -> dict[str, str]:
    """What each unit of one column stands for: "$" beside "USD" is USD, and so is an amount with no sign."""
    merged = {unit: unit for unit in units}
    for sign, codes in _SHARED_SIGNS.items():
        meant = codes.intersection(units)
        if sign in merged and len(meant) == 1 and (sign != "$" or meant == {"USD"}):
            merged[sign] = meant.pop()
    named = set(merged.values()) - {"", "%"}
    if "" in merged and len(named) == 1:
        merged[""] = named.pop()
    return merged


def _as_exponent(power: re.Match[str]) -> str:
    mantissa = "1" if power.start() == 0 else ""
    return unicodedata.normalize("NFKC", f"{mantissa}e{power[1]}")
