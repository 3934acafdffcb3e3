"""Finds the numbers in a question, and how they are compared."""

import re
from decimal import Decimal

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.mentions import Question
from deskhand.agent.queries.query import Test
from deskhand.agent.queries.vocabulary import MONTH_NAME, SCALES, SMALL_NUMBERS, phrases

_DIGITS = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_WORD = "|".join(sorted(SMALL_NUMBERS, key=len, reverse=True))
_UNIT = r"(?: ?(?:%|dollars?|euros?|pounds?|yuan|years old|元|块|岁))?"
# What follows a part of a date, as in "over 2026-03" and "between 3 and 9 May".
_DATE_GOES_ON = rf"[年月/一二]|[-.,]\d| {MONTH_NAME}\b"
_FIGURE = rf"[$€£¥]? ?((?:{_DIGITS}|{_WORD})(?: ?(?:{_SCALE}))?)(?!{_DATE_GOES_ON}){_UNIT}"
_PARTS = re.compile(rf"({_DIGITS}|{_WORD}) ?({_SCALE})?")
_YEAR = re.compile(r"(?:19|20)\d\d")

_COMPARISONS: list[tuple[Test, re.Pattern[str]]] = [
    ("between", phrases(rf"between {_FIGURE} and {_FIGURE}")),
    ("between", phrases(rf"(?:from )?{_FIGURE} ?(?:to|[到至~]) ?{_FIGURE}(?:之间)?")),
    *((test, phrases(rf"(?:{words}) ?{_FIGURE}")) for test, words in vocabulary.COMPARISONS.items()),
    *((test, phrases(rf"{_FIGURE} ?(?:{words})")) for test, words in vocabulary.COMPARISONS_AFTER.items()),
]
_NUMBER = phrases(rf"(?!one\b|一)(?!\s){_FIGURE}")


def take_comparisons(question: Question) -> None:
    for test, pattern in _COMPARISONS:
        for match in pattern.finditer(question.rest):
            is_about_time = test == "between" or match[0].startswith("up to")
            if is_about_time and all(map(_YEAR.fullmatch, match.groups())):
                continue
            mention = question.take("comparison", *match.span())
            mention.test = test
            mention.numbers = tuple(sorted(map(_value, match.groups())))


def take_numbers(question: Question) -> None:
    for match in _NUMBER.finditer(question.rest):
        question.take("number", *match.span()).numbers = (_value(match[1]),)


def _value(figure: str) -> float:
    parts = _PARTS.fullmatch(figure)
    assert parts
    number = Decimal(SMALL_NUMBERS.get(parts[1], parts[1].replace(",", "")))
    return float(number.scaleb(SCALES.get(parts[2], 0)))
