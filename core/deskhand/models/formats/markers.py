"""Finding a format's markers in a text that may still be arriving."""

import bisect
import re
from collections.abc import Iterable

ZERO_WIDTH_SPACE = "\u200b"


class Markers:
    """A vocabulary can have thousands of special tokens, too many to try one by one or in one pattern."""

    def __init__(self, markers: Iterable[str]) -> None:
        self._all = frozenset(marker for marker in markers if marker)
        self._sorted = sorted(self._all)
        self._lengths = sorted({len(marker) for marker in self._all}, reverse=True)
        first_characters = {re.escape(marker[0]) for marker in self._all}
        self._first_character = re.compile("|".join(first_characters) or "(?!)")

    def split(self, text: str, *, is_last: bool) -> tuple[str, str, str]:
        """The text before the first marker, that marker, and the rest.

        Where there is none, the marker is empty, and the rest is an end that more text could turn into one.
        """
        for found in self._first_character.finditer(text):
            start = found.start()
            if not is_last and self._could_grow(text, start):
                return text[:start], "", text[start:]
            if marker := self._longest_at(text, start):
                return text[:start], marker, text[start + len(marker) :]
        return text, "", ""

    def defused(self, text: str) -> str:
        """With a zero-width space inside each marker, so that a tokenizer and a parser read it as plain text."""

        def broken(first: re.Match[str]) -> str:
            if first[0] in self._all:  # a single character has no inside
                return "\ufffd"
            return first[0] + ZERO_WIDTH_SPACE if self._longest_at(text, first.start()) else first[0]

        return self._first_character.sub(broken, text)

    def _longest_at(self, text: str, start: int) -> str:
        for length in self._lengths:
            candidate = text[start : start + length]
            if candidate in self._all:
                return candidate
        return ""

    def _could_grow(self, text: str, start: int) -> bool:
        if len(text) - start >= self._lengths[0]:
            return False
        end = text[start:]
        following = bisect.bisect_right(self._sorted, end)
        return following < len(self._sorted) and self._sorted[following].startswith(end)
