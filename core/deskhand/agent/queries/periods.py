"""Finds the days, months, quarters and years in a question, and the ranges made of them."""

import calendar
import datetime
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from deskhand.agent.queries.mentions import Question
from deskhand.agent.queries.query import Period
from deskhand.agent.queries.vocabulary import MONTH_NAME, SMALL_NUMBER, phrases, small_number

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{MONTH_NAME})"
_YEAR = r"(?P<year>(?:19|20)\d\d|(?:this|last) year|[今去本]年)"
_OF_YEAR = rf"(?:,? (?:of |in )?{_YEAR})?"
_YEAR_FIRST = rf"(?:{_YEAR} ?年?的? ?)?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4, "上": 1, "下": 2}
_ORDINAL = "|".join(_ORDINALS)
_DATES = [
    phrases(pattern)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>[01]?\d)(?:[-/.]{_DAY})?",
        rf"{_YEAR_FIRST}(?P<month>{SMALL_NUMBER})(?=[-到至~](?:{SMALL_NUMBER})月)",
        rf"{_YEAR_FIRST}(?P<month>{SMALL_NUMBER}) ?月份?(?: ?{_DAY} ?[日号])?",
        rf"{_DAY} (?:of )?{_MONTH}{_OF_YEAR}",
        rf"(?:month of )?{_MONTH}(?: {_DAY})?{_OF_YEAR}",
        rf"(?P<quarter>{_ORDINAL}) quarter{_OF_YEAR}",
        rf"(?:last|final) (?P<quarter>quarter) of {_YEAR}",
        rf"{_YEAR}[ 年-]?q(?P<quarter>[1-4])",
        rf"(?:q|quarter )(?P<quarter>[1-4]){_OF_YEAR}",
        rf"{_YEAR_FIRST}第?(?P<quarter>[1-4一二三四])季度",
        rf"(?P<half>first|second) half{_OF_YEAR}",
        rf"{_YEAR_FIRST}(?P<half>[上下])半年",
    )
]
_WHOLE_YEAR = phrases(rf"(?:year )?{_YEAR}(?: ?年度?)?(?:全年)?")
_RECENT = phrases(
    r"(?P<now>this |本|这个?)(?P<unit>month|quarter|week|月|季度|周)"
    r"|(?:last |上个?)(?P<last_unit>month|quarter|week|月|季度|周)|(?P<today>today|今天)|yesterday|昨天"
    rf"|(?:last |past |最?近|过去)(?P<days>{SMALL_NUMBER}) ?(?:days|天)"
)
_UP_TO = re.compile(r" ?(?:to|through|until|till|[-–—~到至]) ?(?:the )?")
_OPEN_BEFORE = re.compile(
    r"(?:(?P<since>since|on or after|自从?)|(?P<until>until|through|up to|on or before|截[至止]到?)"
    r"|(?P<after>after|later than)|(?P<before>before|prior to|earlier than)) ?(?:the )?$"
)
_OPEN_AFTER = re.compile(r" ?(?:(?P<since>onwards?|or later|以来|起)|(?P<after>[以之]?后)|(?P<before>[以之]前))")
_ONE_DAY = datetime.timedelta(days=1)

_Days = tuple[datetime.date, datetime.date]


class _Found(NamedTuple):
    start: int
    end: int
    year: int | None
    days_in: Callable[[int], _Days]  # a year


def take_periods(question: Question, days: Collection[str], today: datetime.date) -> None:
    """`days` are those in the table, which tell what year is meant where the question does not."""
    found = sorted(_find(question, today), key=lambda one: one.start)
    named_years = [one.year for one in found if one.year]
    table_years = sorted({int(day[:4]) for day in days}) or [today.year]
    while found:
        first = last = found.pop(0)
        if found and _is_range(question, first, found[0]):
            last = found.pop(0)
        year = first.year or last.year
        years = [year] if year else named_years[:1] or table_years
        try:
            periods = [_period(first, last, year) for year in years]
        except ValueError:  # there is no such day
            question.take("impossible", first.start, last.end)
            continue
        with_rows = [period for period in periods if any(period[0] <= day <= period[1] for day in days)]
        mention = question.take("period", first.start, last.end)
        mention.periods = tuple(with_rows or periods[-1:])
        if side := _open_side(question, first.start, last.end):
            mention.periods = (_opened(mention.periods[-1], side),)


def _find(question: Question, today: datetime.date) -> Iterator[_Found]:
    for pattern in (*_DATES, _RECENT, _WHOLE_YEAR):
        for match in pattern.finditer(question.rest):
            question.skip(*match.span())
            yield _recent(match, today) if pattern is _RECENT else _dated(match, today)


def _dated(match: re.Match[str], today: datetime.date) -> _Found:
    parts = {name: text for name, text in match.groupdict().items() if text}

    def days_in(year: int) -> _Days:
        if "quarter" in parts:
            quarter = 4 if parts["quarter"] == "quarter" else _position(parts["quarter"])
            return _months(year, first=3 * quarter - 2, count=3)
        if "half" in parts:
            return _months(year, first=6 * _position(parts["half"]) - 5, count=6)
        if "month" not in parts:
            return _months(year, first=1, count=12)
        name = parts["month"]
        month = _MONTHS.index(name[:3]) + 1 if name[:3] in _MONTHS else small_number(name)
        if "day" not in parts:
            return _months(year, first=month, count=1)
        day = datetime.date(year, month, int(parts["day"]))
        return day, day

    return _Found(*match.span(), _year(parts.get("year"), today), days_in)


def _position(text: str) -> int:
    return _ORDINALS.get(text) or small_number(text)


def _year(text: str | None, today: datetime.date) -> int | None:
    if text is None:
        return None
    if text.isdecimal():
        return int(text)
    return today.year - 1 if text in ("last year", "去年") else today.year


def _months(year: int, *, first: int, count: int) -> _Days:
    last = first + count - 1
    return datetime.date(year, first, 1), datetime.date(year, last, calendar.monthrange(year, last)[1])


def _recent(match: re.Match[str], today: datetime.date) -> _Found:
    if match["days"]:
        days = (today - _ONE_DAY * (small_number(match["days"]) - 1), today)
    elif match["now"]:
        days = _around(today, match["unit"])
    elif match["last_unit"]:
        start, _ = _around(today, match["last_unit"])
        days = _around(start - _ONE_DAY, match["last_unit"])
    else:
        day = today if match["today"] else today - _ONE_DAY
        days = (day, day)
    return _Found(*match.span(), days[0].year, lambda _: days)


def _around(day: datetime.date, unit: str) -> _Days:
    if unit in ("week", "周"):
        monday = day - _ONE_DAY * day.weekday()
        return monday, monday + _ONE_DAY * 6
    if unit in ("month", "月"):
        return _months(day.year, first=day.month, count=1)
    return _months(day.year, first=day.month - (day.month - 1) % 3, count=3)


def _is_range(question: Question, first: _Found, second: _Found) -> bool:
    joint = question.text[first.end : second.start]
    is_between = question.text[: first.start].endswith("between ") or question.text[second.end :].startswith("之间")
    return bool(_UP_TO.fullmatch(joint)) or (is_between and joint.strip() in ("and", "和", "与"))


def _period(first: _Found, last: _Found, year: int) -> Period:
    start, _ = first.days_in(year)
    _, end = last.days_in(last.year or year)
    if start > end and first.year is None and last.year:  # as from November to February 2031
        start, _ = first.days_in(year - 1)
    elif start > end and last.year is None:
        _, end = last.days_in(year + 1)
    return start.isoformat(), end.isoformat()


def _open_side(question: Question, start: int, end: int) -> str | None:
    if question.rest.startswith("之间", end):
        question.skip(end, end + len("之间"))
    side = None
    for match in (_OPEN_BEFORE.search(question.rest, 0, start), _OPEN_AFTER.match(question.rest, end)):
        if match:
            question.skip(*match.span())
            side = match.lastgroup
    return side


def _opened(period: Period, side: str) -> Period:
    start, end = map(datetime.date.fromisoformat, period)
    return {
        "since": (str(start), ""),
        "until": ("", str(end)),
        "after": (str(end + _ONE_DAY), ""),
        "before": ("", str(start - _ONE_DAY)),
    }[side]
