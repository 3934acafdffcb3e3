"""The numbers that a model cites passages by."""

from collections.abc import Iterable, Sequence

from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Finished, Passage, Retrieved


class Numbering:
    """One for a whole turn, so that team members who work side by side never share a number."""

    def __init__(self, turns: Sequence[Turn] = ()) -> None:
        self.known: dict[int, Passage] = {}
        for turn in turns:
            for record in turn.records:
                if isinstance(record, Retrieved | Finished):
                    self.known.update(by_number(record.passages))
                elif isinstance(record, Answered):  # the check also cites a query's rows, and what notes were taken on
                    self.known.update(by_number(record.citations))
        self._numbers = {_identity(passage.hit): number for number, passage in self.known.items()}
        self._last = max(self.known, default=0)

    def number(self, hits: Iterable[Hit]) -> tuple[Passage, ...]:
        """A passage that came up before keeps its number, so it need not be sent again."""
        passages: dict[int, Passage] = {}
        for hit in hits:
            identity = _identity(hit)
            if identity not in self._numbers:
                self._last += 1
                self._numbers[identity] = self._last
            number = self._numbers[identity]
            passages.setdefault(number, Passage(number, hit))
        self.known.update(passages)
        return tuple(passages.values())


def by_number(passages: Iterable[Passage]) -> dict[int, Passage]:
    return {passage.number: passage for passage in passages}


def _identity(hit: Hit) -> tuple[object, ...]:
    """Without the score, which differs from search to search."""
    return hit.path, hit.page, hit.place, hit.heading, hit.body
