"""Numbering passages, and checking an answer's citations against what the model was given."""

import re
from collections.abc import Iterable, Mapping, Sequence

from deskhand.protocol import citations
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage, Retrieved

_REMOVED = "\0"  # stands in for an invented citation until the space before it has gone too


def numbered(hits: Iterable[Hit], turns: Sequence[Turn]) -> tuple[Passage, ...]:
    """A passage that came up before keeps its number, so it need not be sent again."""
    earlier = [passage for turn in turns for record in turn.all(Retrieved) for passage in record.passages]
    numbers = {_identity(passage.hit): passage.number for passage in earlier}
    last = max(numbers.values(), default=0)
    passages: dict[int, Passage] = {}
    for hit in hits:
        if _identity(hit) not in numbers:
            numbers[_identity(hit)] = last = last + 1
        passages.setdefault(numbers[_identity(hit)], Passage(numbers[_identity(hit)], hit))
    return tuple(passages.values())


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
