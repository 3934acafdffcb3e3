"""The citations in a text that is not checked statement by statement, such as a note or a team member's task."""

import re
from collections.abc import Mapping

from deskhand.checking import markers
from deskhand.common import citations
from deskhand.protocol.records import Passage


def checked(text: str, given: Mapping[int, Passage]) -> tuple[str, tuple[Passage, ...]]:
    """The text without invented citations, and the passages that it cites."""
    cited: dict[int, Passage] = {}

    def check(marker: re.Match[str]) -> str:
        if not markers.is_citation(marker, given, question=""):
            return marker[0]
        real = [number for number in citations.numbers(marker) if number in given]
        cited.update({number: given[number] for number in real})
        return citations.markers(real) or markers.REMOVED

    return markers.closed_up(citations.rewrite(text, check)), tuple(cited.values())
