"""Numbering passages, and checking an answer's citations against what the model was given."""

import re
from collections.abc import Iterable, Mapping, Sequence

from deskhand.common import citations
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Finished, Passage, Retrieved

_REMOVED = "\0"  # stands in for an invented citation until the space before it has gone too


class Numbering:
    """One for a whole turn, so that team members who work side by side never share a number."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        records = (record for turn in turns for record in turn.records if isinstance(record, Retrieved | Finished))
        self.known = {passage.number: passage for record in records for passage in record.passages}
        self._numbers = {_identity(passage.hit): number for number, passage in self.known.items()}
        self._last = max(self.known, default=0)

    def number(self, hits: Iterable[Hit]) -> tuple[Passage, ...]:
        """A passage that came up before keeps its number, so it need not be sent again."""
        passages: dict[int, Passage] = {}
        for hit in hits:
            if _identity(hit) not in self._numbers:
                self._numbers[_identity(hit)] = self._last = self._last + 1
            passages.setdefault(number := self._numbers[_identity(hit)], Passage(number, hit))
        self.known |= passages
        return tuple(passages.values())

    def cited(self, text: str) -> tuple[Passage, ...]:
        return checked(text, self.known)[1]


def _identity(hit: Hit) -> tuple[object, ...]:
    return hit.path, hit.page, hit.place, hit.heading, hit.body


def checked(answer: str, given: Mapping[int, Passage]) -> tuple[str, tuple[Passage, ...]]:
    """The answer without invented citations, and the passages that it cites."""
    cited: dict[int, Passage] = {}

    def check(marker: re.Match[str]) -> str:
        numbers = citations.numbers(marker)
        real = [number for number in numbers if number in given]
        if max(numbers) > max(given) + 99 or (len(numbers) > 1 and not real):  # a year or a range, not a citation
            return marker[0]
        cited.update((number, given[number]) for number in real)
        return "".join(f"[{number}]" for number in real) or _REMOVED

    if given:
        answer = re.sub(f" ?{_REMOVED}+(?!\\[)|{_REMOVED}", "", citations.rewrite(answer, check))
    return answer, tuple(cited.values())
