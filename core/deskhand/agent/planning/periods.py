"""The time in which a message says that the files it means were changed, such as "edited last week"."""

import re
from datetime import date, timedelta

from deskhand.common.notation import MONTHS
from deskhand.protocol.base import Value
from deskhand.system.terms import fold

DAY = timedelta(days=1)
MAX_LENGTH = 500  # characters that are looked at

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CHINESE_WEEKDAYS = "一二三四五六日"
_NUMBERS = {
    word: number
    for series in ("one two three four five six seven eight nine ten".split(), "一二三四五六七八九十", "一两")
    for number, word in enumerate(series, 1)
}
_UNIT_DAYS = {"day": 1, "天": 1, "week": 7, "周": 7, "星期": 7, "month": 30, "月": 30}

_COUNT = rf"\d{{1,3}}|{'|'.join(_NUMBERS)}"
_MONTH = "|".join(MONTHS)
_WHEN = (
    r"(?P<today>today|this morning|今天|今日)|(?P<yesterday>yesterday|昨天|昨日)|(?P<day_before>前天)"
    r"|(?P<iso>\d{4}[-/年]\d\d?[-/月]\d\d?日?)"
    rf"|(?:the (?:last|past) |(?:last|past) (?=\w+ \w+s\b)|最近|过去|近)(?P<count>{_COUNT})? ?个?"
    rf"(?P<unit>{'|'.join(_UNIT_DAYS)})s?"
    rf"|(?:last )?(?P<weekday>{'|'.join(_WEEKDAYS)})|(?<!上)(?:周|星期)(?P<chinese_weekday>[{_CHINESE_WEEKDAYS}])"
    r"|(?P<this_week>this week|本周|这周|这个?星期)|(?P<last_week>last week|上周|上个?星期)"
    r"|(?P<this_month>this month|本月|这个月)|(?P<last_month>last month|上个?月)"
    r"|(?P<this_year>this year|今年)|(?P<last_year>last year|去年)"
    rf"|(?P<named_month>(?:\d\d? )?(?:{_MONTH})(?: \d\d?\b)?(?:,? \d{{4}})?)"
)
# Only files count: "Has the price changed since May?" asks about what they say.
_FILES = r"files?|documents?|docs|notes|pdfs?|\w*sheets?|reports|contracts"
_WHAT = r"^what(?:'s)?(?!.*\d{4}(?![-/]))|anything|everything"  # with a bare year, it asks about events
_ENGLISH = re.compile(
    rf"(?:{_FILES}|{_WHAT})(?: in the \w+ folder)?(?: (?:that|which|i|we|i've|was|were|has|have|been|did|got|last))* "
    rf"(?:changed?|modif(?:y|ied)|edit(?:ed)?|updated?|saved?) (?P<relation>since |after |before |on |in |within )?"
    rf"(?:{_WHEN})"
)
_POSSESSIVE = re.compile(rf"(?P<relation>)(?:{_WHEN})['’]s (?:files|documents|changes|edits)")
_CHINESE = re.compile(
    rf"(?:{_WHEN})(?P<relation>以来|以后|之后|后|到现在|之前|以前)?[内我们被有新]*(?:修改|更改|改动|更新|编辑|保存|改)[过了]?"
    r"(?:的?(?:哪些|那些|所有)?(?:文件|文档|笔记|表格|报告|合同|资料|内容)|的\W*$)"
)


class Period(Value):
    first: date
    last: date


def period_of_change(message: str, today: date) -> Period | None:
    text = fold(message[:MAX_LENGTH])
    match = _ENGLISH.search(text) or _POSSESSIVE.search(text) or _CHINESE.search(text)
    if not match:
        return None
    try:
        period = _period(match, today)
    except ValueError:  # no such date
        return None
    relation = (match["relation"] or "").strip()
    if relation in ("since", "以来", "到现在"):
        return Period(period.first, today)
    if relation in ("after", "以后", "之后", "后"):
        return Period(period.last + DAY, today)
    if relation in ("before", "之前", "以前"):
        return Period(date.min, period.first - DAY)
    return period


def _period(match: re.Match[str], today: date) -> Period:
    monday = today - today.weekday() * DAY
    end_of_last_month = today.replace(day=1) - DAY
    fixed = {
        "today": Period(today, today),
        "yesterday": _day(today - DAY),
        "day_before": _day(today - 2 * DAY),
        "this_week": Period(monday, today),
        "last_week": Period(monday - 7 * DAY, monday - DAY),
        "this_month": Period(today.replace(day=1), today),
        "last_month": Period(end_of_last_month.replace(day=1), end_of_last_month),
        "this_year": Period(date(today.year, 1, 1), today),
        "last_year": Period(date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
    }
    for name, period in fixed.items():
        if match[name]:
            return period
    if match["iso"]:
        year, month, day = map(int, re.findall(r"\d+", match["iso"]))
        return _day(date(year, month, day))
    if match["unit"]:
        count = match["count"] or "1"
        days = (_NUMBERS.get(count) or int(count)) * _UNIT_DAYS[match["unit"]]
        return Period(today - days * DAY, today)
    if match["named_month"]:
        return _in_named_month(match["named_month"], today)
    if match["weekday"]:
        weekday = _WEEKDAYS.index(match["weekday"])
    else:
        weekday = _CHINESE_WEEKDAYS.index(match["chinese_weekday"])
    return _day(today - (today.weekday() - weekday) % 7 * DAY)


def _in_named_month(text: str, today: date) -> Period:
    """Such as "3 march" or "march 2024". Without a year it is the latest one."""
    month = next(number for number, name in enumerate(MONTHS, 1) if name in text)
    day = re.search(r"\b\d\d?\b", text)
    year = re.search(r"\d{4}", text)
    first = date(int(year[0]) if year else today.year, month, int(day[0]) if day else 1)
    if not year and first > today:
        first = first.replace(year=today.year - 1)
    if day:
        return _day(first)
    return Period(first, (first + 31 * DAY).replace(day=1) - DAY)


def _day(day: date) -> Period:
    return Period(day, day)
