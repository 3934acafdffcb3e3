"""The dates in a text, however they are written."""

import re
from dataclasses import dataclass

from deskhand.checking import numerals
from deskhand.common.notation import MONTHS

_SHORT_MONTHS = [month[:3] for month in MONTHS]
_MONTH = rf"\b(?P<month>{'|'.join(MONTHS + _SHORT_MONTHS)}|sept)\b\.?"
_DAY = r"(?<![\d.,$])(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,]\d{1,3}\b|%)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_CHINESE_NUMBER = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR}[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>3[01]|[12]\d|0?[1-9])(?!\d)",
        rf"(?<![\d.])(?P<day>[0-3]?\d)[-/.](?P<either>[0-3]?\d)[-/.]{_YEAR}",
        rf"{_MONTH} +{_DAY} ?,? ?(?:of )?{_YEAR}",
        rf"{_DAY}[- ](?:day )?(?:of )?{_MONTH}(?: ?,?[- ]{_YEAR})?",
        rf"{_MONTH} +{_DAY}",
        rf"{_MONTH} ?,? (?:of )?{_YEAR}",
        rf"(?:(?P<year>\d{{3,4}}|[〇零一二三四五六七八九]{{4}}) ?年 ?)?(?<!\d)(?P<month>{_CHINESE_NUMBER}) ?月"
        rf"(?: ?(?P<day>{_CHINESE_NUMBER}) ?[日号])?",
    )
]


@dataclass(frozen=True)
class Date:
    written: str
    start: int
    end: int
    year: int  # 0 if it is not given, and likewise the day
    readings: tuple[tuple[int, int], ...]  # month and day: 04/03/2025 has two

    def is_given_by(self, source: "Date", years_nearby: frozenset[str]) -> bool:
        """A source may say more than the statement does, and may give the year elsewhere."""
        has_year = self.year in (0, source.year) or (not source.year and str(self.year) in years_nearby)
        return has_year and any(
            month == source_month and day in (0, source_day)
            for month, day in self.readings
            for source_month, source_day in source.readings
        )


def take_dates(folded: str) -> tuple[list[Date], str]:
    """The dates, and the text with blanks in their place."""
    dates = []

    def take(match: re.Match[str]) -> str:
        parts = {name: _number(part) for name, part in match.groupdict().items() if part}
        day = parts.get("day", 0)
        if "either" in parts:
            readings: tuple[tuple[int, int], ...] = ((parts["either"], day), (day, parts["either"]))
        else:
            readings = ((parts.get("month", 0), day),)
        readings = tuple(reading for reading in readings if 1 <= reading[0] <= len(MONTHS))
        if not readings:
            return match[0]
        dates.append(Date(match[0], match.start(), match.end(), parts.get("year", 0), readings))
        return " " * len(match[0])

    if re.search(r"[\d月]", folded):
        for form in _FORMS:
            folded = form.sub(take, folded)
    return dates, folded


def _number(part: str) -> int:
    if part.isdecimal():
        return int(part)
    if part.isascii():
        return _SHORT_MONTHS.index(part[:3]) + 1
    return int(numerals.chinese_value(part))
