"""Checking a text's citations against the passages that its writer was given."""

import re
from collections.abc import Mapping

from deskhand.common import citations
from deskhand.protocol.records import Passage

FARTHEST_INVENTION = 99  # a number further beyond the last passage is a year or an amount
_REMOVED = "\0"  # stands in for an invented citation until the space before it has gone too
_REMOVED_WITH_SPACE = re.compile(rf" ?{_REMOVED}+(?!\[)|{_REMOVED}")


def checked(answer: str, given: Mapping[int, Passage]) -> tuple[str, tuple[Passage, ...]]:
    """The answer without invented citations, and the passages that it cites."""
    if not given:
        return answer, ()
    cited: dict[int, Passage] = {}

    def check(marker: re.Match[str]) -> str:
        numbers = citations.numbers(marker)
        real = [number for number in numbers if number in given]
        is_interval = len(numbers) > 1 and not real
        if is_interval or max(numbers) > max(given) + FARTHEST_INVENTION:
            return marker[0]
        for number in real:
            cited[number] = given[number]
        return "".join(f"[{number}]" for number in real) or _REMOVED

    answer = _REMOVED_WITH_SPACE.sub("", citations.rewrite(answer, check))
    return answer, tuple(cited.values())
