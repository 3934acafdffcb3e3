"""A statement, read for what has to be found in a source."""

import re
from functools import cached_property

from deskhand.checking import names
from deskhand.checking.dates import Date, take_dates
from deskhand.checking.figures import Figure, figures_in
from deskhand.checking.words import language, neighbours, words
from deskhand.system.terms import fold

BARE = 2  # words, at most, in an answer that says nothing without its question
_CLAUSE_END = re.compile(r"[;。、]|,(?!\d)|\b(?:and|to|while|whereas|but|compared|versus|vs)\b|[而和至到]")
_BEFORE_EARLIER_VALUE = re.compile(r"(?:\bfrom|compared (?:with|to)|\bversus|\bvs\.?|\bagainst|[从由]) ?$")
_PAIRED_IN_ORDER = re.compile(r"\brespectively\b|分别")
_RISE = re.compile(r"\b(?:increas|rose|rise|grew|grow|up\b|gain|profit)|增|上[升涨]|盈利")
_FALL = re.compile(r"\b(?:decreas|declin|fell|fall|drop|down\b|loss|lost|reduc|deficit|negative)|减|下[降跌]|亏")


class Claim:
    def __init__(self, text: str, question: str = "", cited: tuple[int, ...] = ()) -> None:
        """`question` is what it answers, with the lead-in of its list. `cited` are the model's own citations."""
        self.text = text
        self.question = question
        self.cited = cited
        self.folded = fold(text)
        self.dates, rest = take_dates(self.folded)
        self.figures = figures_in(rest)
        self.amounts = [figure for figure in self.figures if not (figure.is_year or figure.is_loose)]
        self.language = language(text)
        dated = " ".join(date.written for date in self.dates)  # a month has a capital, and is checked with its date
        self.names = [name for name in names.names_in(text) if name.written.lower() not in dated]
        self.asked = frozenset(words(question))

        for figure in self.amounts:
            rest = rest[: figure.start] + " " * (figure.end - figure.start) + rest[figure.end :]
        self.words = frozenset(words(rest)) | {str(date.year) for date in self.dates if date.year}
        self.is_bare = len(self.words) <= BARE
        # What the lines are sought by.
        self.topic = self.words | self.asked if self.is_bare else self.words

    @cached_property
    def values(self) -> list[Figure | Date]:
        """Those that a source has to give."""
        is_only_a_count = self.is_bare and len(self.figures) == 1 and len(self.words) <= 1
        return [*self.dates, *(figure for figure in self.figures if is_only_a_count or not figure.is_loose)]

    @cached_property
    def direction(self) -> int:
        """1 if it speaks only of a rise or a gain, -1 if only of a fall or a loss, and otherwise 0."""
        return bool(_RISE.search(self.folded)) - bool(_FALL.search(self.folded))

    def neighbours(self, value: Figure | Date) -> frozenset[str]:
        return neighbours(self.folded, value.start, value.end)

    def is_earlier_value(self, value: Figure | Date) -> bool:
        """As in "in 2024 it rose from 120", where the year is not this figure's."""
        return bool(_BEFORE_EARLIER_VALUE.search(self.folded[max(0, value.start - 15) : value.start]))

    def clause_after(self, value: Figure | Date) -> frozenset[str]:
        end = _CLAUSE_END.search(self.folded, value.end)
        return frozenset(words(self.folded[value.end : end.start() if end else None]))

    def scopes(self, value: Figure | Date) -> list[frozenset[str]]:
        """The words that may name a figure's row and column, from its own clause outwards to the question."""
        wider = [self.words, self.asked]
        if _PAIRED_IN_ORDER.search(self.folded):
            return wider
        previous = max((other.end for other in self.amounts if other.end <= value.start), default=0)
        start = _CLAUSE_END.search(self.folded, previous, value.start) if previous else None
        before = frozenset(words(self.folded[start.end() if start else previous : value.start]))
        return [before | self.clause_after(value), *wider]
