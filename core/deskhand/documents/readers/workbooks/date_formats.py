"""A serial number as the date, time or duration that its format shows."""

import datetime
from decimal import Decimal

from deskhand.documents.readers.workbooks.format_codes import Section

When = datetime.datetime | datetime.date | datetime.time | datetime.timedelta

# Not from `calendar`, whose names follow the computer's language.
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_CHINESE_DAYS = "一二三四五六日"
_HALF_DAYS = {"am/pm": ("AM", "PM"), "a/p": ("A", "P"), "上午/下午": ("上午", "下午")}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_SECONDS_A_DAY = 86_400
_EPOCH_1900 = datetime.datetime(1899, 12, 30)
_EPOCH_1904 = datetime.datetime(1904, 1, 1)
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900
_MINUTE = "n"  # stands for an "m" that means minutes


def is_date_format(section: Section) -> bool:
    """Not `0.00 USD`, whose letters some programs leave unquoted."""
    has_number = any(token.kind == "digits" and token.text[0] in "0#?" for token in section.tokens)
    return not has_number and any(token.kind == "date" for token in section.tokens)


class DateFormat:
    def __init__(self, section: Section, from_1904: bool) -> None:
        self._tokens = section.tokens
        self._from_1904 = from_1904
        self._fields = _fields(section)
        fields = list(self._fields.values())
        self._is_duration = any(field.startswith("[") for field in fields)
        self._has_date = any(field[0] in "ymd" or field.startswith("aaa") for field in fields)
        self._has_half_days = any(field in _HALF_DAYS for field in fields)
        self._decimals = 3 if any(token.text.startswith(".0") for token in section.tokens) else 0  # of a second
        self._has_day = "d" in fields or "dd" in fields
        names_month = any(field.startswith("mmm") for field in fields)
        self._is_unambiguous = "yyyy" in fields and (fields[0] == "yyyy" or names_month)

    def show(self, serial: Decimal) -> tuple[str, When]:
        """Raises ArithmeticError for a number that is no date."""
        elapsed = datetime.timedelta(seconds=float(round(serial * _SECONDS_A_DAY, self._decimals)))
        if self._is_duration or (not self._has_date and not 0 <= serial < 1 and serial < _FALSE_LEAP_DAY):
            sign = "-" if serial < 0 else ""
            return sign + self._text(_EPOCH_1900 + abs(elapsed), abs(elapsed)), elapsed
        if serial < 0:
            raise OverflowError
        moment = self._epoch(serial) + elapsed
        text = self._text(moment, elapsed)
        if serial < 1 and not (self._has_date and self._from_1904):
            return (moment.time().isoformat() if self._has_date else text), moment.time()
        # 04/03/25 is read differently from country to country, and "Mar" hides the day and the year.
        if not self._is_unambiguous or not (self._has_day or moment.day == 1):
            text = with_iso_date(text, moment.date())
        return text, moment if moment.time() != datetime.time() else moment.date()

    def _epoch(self, serial: Decimal) -> datetime.datetime:
        if self._from_1904:
            return _EPOCH_1904
        return _EPOCH_1900 + datetime.timedelta(days=1) if serial < _FALSE_LEAP_DAY else _EPOCH_1900

    def _text(self, moment: datetime.datetime, elapsed: datetime.timedelta) -> str:
        pieces = []
        for index, token in enumerate(self._tokens):
            if index in self._fields:
                pieces.append(self._field(self._fields[index], moment, elapsed))
            elif token.kind == "digits" and token.text.startswith(".0"):
                pieces.append(f".{moment.microsecond:06}"[: len(token.text)])
            else:
                pieces.append(token.text)
        return "".join(pieces).strip()

    def _field(self, field: str, moment: datetime.datetime, elapsed: datetime.timedelta) -> str:
        if field in _HALF_DAYS:
            morning, afternoon = _HALF_DAYS[field]
            return morning if moment.hour < 12 else afternoon
        if field.startswith("["):
            return str(int(elapsed.total_seconds()) // _SECONDS_IN[field[1]])
        letter = field[0]
        if letter == "y":
            return str(moment.year) if len(field) > 2 else f"{moment.year % 100:02}"
        if letter == "a":
            day = _CHINESE_DAYS[moment.weekday()]
            return f"星期{day}" if field == "aaaa" else day
        if letter in "md" and len(field) > 2:
            name = _MONTHS[moment.month - 1] if letter == "m" else _DAYS[moment.weekday()]
            return name if len(field) == 4 else name[:3]
        hour = (moment.hour % 12 or 12) if self._has_half_days else moment.hour
        numbers = {"m": moment.month, "d": moment.day, "h": hour, _MINUTE: moment.minute, "s": moment.second}
        return str(numbers[letter]).zfill(min(len(field), 2))


def with_iso_date(text: str, date: datetime.date) -> str:
    iso = date.isoformat()
    return text if iso in text else f"{text} ({iso})"


def _fields(section: Section) -> dict[int, str]:
    """By their tokens' indexes. An "m" after hours or before seconds means minutes."""
    indexes = [index for index, token in enumerate(section.tokens) if token.kind == "date"]
    fields = [section.tokens[index].text.lower() for index in indexes]
    for position, field in enumerate(fields):
        follows_hours = position > 0 and fields[position - 1].lstrip("[").startswith("h")
        precedes_seconds = position + 1 < len(fields) and fields[position + 1].startswith("s")
        if field in ("m", "mm") and (follows_hours or precedes_seconds):
            fields[position] = field.replace("m", _MINUTE)
    return dict(zip(indexes, fields, strict=True))
