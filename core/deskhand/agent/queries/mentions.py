"""A question, with the parts of it that have been understood so far."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from deskhand.agent.queries.query import Period, Test
from deskhand.system.terms import fold
from deskhand.system.text import CJK

TAKEN = "\0"
TOKEN = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_RUN = re.compile(r"[^\W_]+(?:[ ./'-][^\W_]+)*")


@dataclass(eq=False, kw_only=True)
class Mention:
    """`role` is "column", "value", "comparison", "number", "period", "interval", "rows", or that of an operator."""

    role: str
    start: int
    end: int
    word: str
    column: str = ""
    is_loose: bool = False  # it does not name the column, as "paid" does not name "Amount", and may only be a verb
    is_partial: bool = False  # it is a part of the values
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by each column that has them
    test: Test = "is"
    numbers: tuple[float, ...] = ()
    periods: tuple[Period, ...] = ()
    interval: str = ""


class Question:
    def __init__(self, text: str) -> None:
        written = " ".join(unicodedata.normalize("NFKC", text).split())
        self.text = fold(written)
        self.written = written if len(written) == len(self.text) else self.text
        self.rest = self.text  # with TAKEN in place of what has been understood
        self.mentions: list[Mention] = []
        self._has_case = not (written.isupper() or written.istitle())

    def skip(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + TAKEN * (end - start) + self.rest[end:]

    def take(self, role: str, start: int, end: int) -> Mention:
        mention = Mention(role=role, start=start, end=end, word=self.text[start:end])
        self.skip(start, end)
        self.mentions = sorted([*self.mentions, mention], key=lambda one: one.start)
        return mention

    def take_all(self, role: str, pattern: re.Pattern[str]) -> list[Mention]:
        return [self.take(role, *match.span()) for match in pattern.finditer(self.rest)]

    def is_capitalised(self, start: int) -> bool:
        """Other than as the start of a sentence."""
        before = self.written[:start].rstrip()
        return self._has_case and self.written[start].isupper() and before[-1:] not in ("", ".", "?", "!", ":")

    def spans(self, longest: int) -> Iterator[tuple[int, int]]:
        """Each run of words that is still free when its turn comes, the longer ones first."""
        tokens = list(TOKEN.finditer(self.rest))
        for length in range(min(longest, len(tokens)), 0, -1):
            for first, last in zip(tokens, tokens[length - 1 :], strict=False):
                if TAKEN not in self.rest[first.start() : last.end()]:
                    yield first.start(), last.end()

    def left_over(self) -> list[tuple[int, int]]:
        return [match.span() for match in _RUN.finditer(self.rest)]

    def having(self, *roles: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.role in roles]

    def before(self, mention: Mention, *, past: tuple[str, ...] = ()) -> Mention | None:
        """The nearest mention, other than of the roles in `past`."""
        earlier = [one for one in self.mentions if one.start < mention.start and one.role not in past]
        return earlier[-1] if earlier else None

    def after(self, mention: Mention, *, past: tuple[str, ...] = ()) -> Mention | None:
        return next((one for one in self.mentions if one.start > mention.start and one.role not in past), None)

    def touch(self, first: Mention, second: Mention) -> bool:
        return not self.text[first.end : second.start].strip()
