"""The words of a question, and of a row's or column's name, in a form in which they can be compared."""

import re
from typing import Literal

from deskhand.common.notation import MONTHS
from deskhand.protocol.base import Value
from deskhand.system.terms import FUNCTION_WORDS, fold
from deskhand.system.text import CJK

# What a word asks for, unless it turns out to be part of a name, as in "Total sales" or "Average price".
Cue = Literal["change", "difference", "growth", "percent", "ratio", "average", "sum", "total", "largest", "smallest"]

_CUES: dict[Cue, str] = {
    "growth": r"(?:growth rate|rate of (?:growth|change|increase))\b"
    r"|(?:增长|变化|变动|下降)[率幅]度?|[增降涨跌]幅|增速",
    "change": r"(?:increase\W*decrease|(?:chang|increas|decreas|declin)(?:e[sd]?)|grow(?:th|n)?|grew|r[io]se|f[ae]ll"
    r"|drop(?:ped)?|go(?:ne)? (?:up|down))\b|增[长加减]|减少|变[化动]|下[降跌]|上[升涨]|提高|降低|[涨降跌]了",
    "difference": r"(?:differ(?:ence)?|gap|variance|minus|more|less|fewer|higher|lower|cheaper)\b"
    r"|相差|差[额异距值]?|[多少高低贵]出?了?(?=多少|百分之)|便宜",
    "percent": r"(?:per ?cent(?:age)?|proportion|share(?= of))\b|%|百分[比之]几?|占比?|比[例重]",
    "ratio": r"(?:ratio|divided|(?<=many )times)\b|比[率值]|之比|几?倍",
    "average": r"average\b|mean(?= of)|平均[值数]?|均值",
    "sum": r"(?:sum|combined|(?:al)?together|plus)\b|[总之]和|一共|总共|加起来",
    "total": r"totals?\b|[合总共小]计|总[额数]?",
    "largest": r"(?:highest|largest|biggest|greatest|maximum|most(?: expensive)?)\b|最[高大多贵]",
    "smallest": r"(?:lowest|smallest|minimum|least|fewest|cheapest)\b|最(?:[低小少]|便宜)",
}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_SAME_STEM = {spelling: month for month in MONTHS for spelling in (month, month[:3], month[:4])}
_SAME_STEM |= {word: str(number) for number, word in enumerate(_NUMBERS, 1)}
# They say that a figure is wanted, or of which period, but not which figure.
_FILLER = (
    r"(?:(?:amount|value|figure|number|year|period|fy)s?|much|many|calculate|compute|work out|out(?= of)|find|show"
    r"|c[ao]mes?|recorded|reported|generated|listed|stood"
    r"|company|fiscal|financial(?= year)|(?<=average )annual|ended|during|between|versus|vs|compar(?:ed|ing)|relative"
    r"|respectively|both|among|ma[kd]es? up|account(?:s|ed)? for|across|(?:over|under)(?= [a-z]))\b"
    r"|请问|请|计算|多少|什么|哪一?[个项]?|分别|相比|相较|同比|金额|数[额值]|公司|年度|之间|其中|[年从到至比较中]"
)
_CHINESE_JOINERS = frozenset("的了是在我们和与及为有吗呢")

_WORD = re.compile(
    "|".join(f"(?P<{cue}>{pattern})" for cue, pattern in _CUES.items())
    + rf"|fy ?(?P<short_year>\d\d)\b|(?P<filler>{_FILLER})|\d\d?月|[{CJK}]"
    + r"|(?P<letter_a>\ba(?= *$| *[^\w\s]| (?:and|or|to|in|than)\b))"  # as in "Plan A"
    + r"|[a-z]{1,2}\d{1,3}(?!\d)|\d+(?:\.\d+)?"
    + rf"|(?P<letters>[^\W\d_{CJK}]+)(?:(?<=[a-z]{{4}})\d\b)?"  # a digit that clings to a word marks a footnote
)
_ENDING = re.compile(r"(?<=...)(?:ies|ings?|ions?|ed|es|(?<!s)s|e|y)$")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Word(Value):
    stem: str
    start: int  # in the folded text
    end: int
    cue: Cue | None = None
    is_filler: bool = False

    @property
    def is_required(self) -> bool:
        """Whether a question that has it is misread if no name, title or caption has it too."""
        return not (self.cue or self.is_filler)


def words_in(text: str) -> list[Word]:
    """Without words such as "the". Chinese is taken character by character, which needs no dictionary."""
    words = []
    for found in _WORD.finditer(fold(text)):
        written = found["letters"] or found[0]
        is_function_word = written in (FUNCTION_WORDS if written.isascii() else _CHINESE_JOINERS)
        if is_function_word and not found["letter_a"]:
            continue
        cue = next((cue for cue in _CUES if found[cue]), None)
        stem = f"20{found['short_year']}" if found["short_year"] else _stem(written)
        if cue in ("percent", "total"):  # their spellings mean the same, unlike "increase" and "decrease"
            stem = cue
        words.append(Word(stem, found.start(), found.end(), cue=cue, is_filler=bool(found["filler"])))
    return words


def stems_in(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words_in(text))


def _stem(word: str) -> str:
    return _SAME_STEM.get(word) or _ENDING.sub("", word)


def is_year(stem: str) -> bool:
    return bool(_YEAR.fullmatch(stem))


def is_month(stem: str) -> bool:
    return stem in MONTHS or (stem.endswith("月") and stem[0].isdigit())


def is_of_a_date(stem: str) -> bool:
    return stem.isdigit() or is_month(stem) or stem == "日"
