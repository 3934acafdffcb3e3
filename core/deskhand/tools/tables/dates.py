"""Reads the text of one cell as a date, both with the day first and with the month first."""

import datetime
import re
import unicodedata
from typing import NamedTuple

from deskhand.tools.tables.figures import without_asides

_MONTH_NAMES = (
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär märz mrz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+| ?\(?(?:星期|周)[一二三四五六日天]\)?")
_TIME = re.compile(
    r"(?:,? (?:at )?|t|(?<=日))(?P<period>上午|下午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"(?:\.\d+)? ?(?P<half>[ap]m)? ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?$"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_NAME = r"(?P<month>[^\W\d]{3,10})"
_CLEAR_FORMS = (
    re.compile(r"(?P<year>\d{4}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)\.?"),
    re.compile(rf"{_YEAR} ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?"),
    re.compile(rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}"),
    re.compile(rf"{_DAY}(?: of | de |[ ./-]*){_NAME}(?: de |[ .,/'-]*){_YEAR}"),
    re.compile(rf"{_NAME}[ ./-]+{_DAY}[ ,/'-]+{_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})[ /-]{_NAME}[ /-]{_DAY}"),
)
_EITHER_ORDER = re.compile(rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{_YEAR}")
_SERIAL_ZERO = datetime.datetime(1899, 12, 30)
_SERIALS = range(10_000, 73_051)  # 1927 to 2099. A smaller number is more likely a year or a count
_MAX_LENGTH = 60


class Day(NamedTuple):
    """As YYYY-MM-DD, with the time if it has one. None if it cannot be read in that order."""

    day_first: str | None
    month_first: str | None
    has_short_year: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return None not in (self.day_first, self.month_first) and self.day_first != self.month_first


def read_date(text: str, last_year: int) -> Day | None:
    """A year of two digits falls in the hundred years that end with `last_year`."""
    if len(text) > _MAX_LENGTH:
        return None
    text = _WEEKDAY.sub("", unicodedata.normalize("NFKC", without_asides(text)).casefold())
    time = _TIME.search(text)
    if time:
        text = text[: time.start()]
    for form in _CLEAR_FORMS:
        if found := form.fullmatch(text):
            month = int(found["month"]) if found["month"].isdecimal() else _MONTHS.get(found["month"], 0)
            date = _written(_full_year(found["year"], last_year), month, int(found["day"]), time)
            return Day(date, date, has_short_year=len(found["year"]) == 2) if date else None
    if found := _EITHER_ORDER.fullmatch(text):
        year = _full_year(found["year"], last_year)
        day_first = _written(year, month=int(found["second"]), day=int(found["first"]), time=time)
        month_first = _written(year, month=int(found["first"]), day=int(found["second"]), time=time)
        if day_first or month_first:
            return Day(day_first, month_first, has_short_year=len(found["year"]) == 2)
    return None


def date_from_number(number: float) -> str | None:
    """A spreadsheet's count of days, or the digits YYYYMMDD."""
    if int(number) in _SERIALS:
        return iso_text(_SERIAL_ZERO + datetime.timedelta(seconds=round(number * 86_400)))
    year, month_and_day = divmod(int(number), 10_000)
    if 1900 <= year < 2100:
        return _written(year, month=month_and_day // 100, day=month_and_day % 100, time=None)
    return None


def iso_text(moment: datetime.date) -> str:
    return str(moment)[: len("YYYY-MM-DD hh:mm:ss")].removesuffix(" 00:00:00")


def _full_year(year: str, last_year: int) -> int:
    if len(year) == 4:
        return int(year)
    return last_year - (last_year - int(year)) % 100


def _written(year: int, month: int, day: int, time: re.Match[str] | None) -> str | None:
    try:
        if time is None:
            return datetime.date(year, month, day).isoformat()
        hour = int(time["hour"])
        if half := time["half"] or time["period"]:
            hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
        return iso_text(datetime.datetime(year, month, day, hour, int(time["minute"]), int(time["second"] or 0)))
    except ValueError:
        return None
