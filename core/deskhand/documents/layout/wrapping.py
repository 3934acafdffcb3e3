"""Joins the lines that a paragraph or a cell was wrapped into."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from spellchecker import SpellChecker

from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.wording import is_wide

SOFT_HYPHEN = "\u00ad"

_HYPHENS = "-\u2010"
_LETTERS = re.compile(r"[^\W\d_]*")
_PUNCTUATION = re.compile(r"[^\w\s-]")
_LONGEST_SYLLABLE = 4
_LONGEST_WORD = 40
_GROUPED_FIGURE = re.compile(r"[-(]?\d{1,3}(,\d{3})+(\.\d{1,2})?\)?")


class LineJoiner:
    """Knows the words of one page, which tell a hyphen that belongs to its word from one that only divides it."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts:
                parts[-1] = self._leading_to(parts[-1], line)
            parts.append(line)
        return "".join(parts).replace(SOFT_HYPHEN, "")

    def _leading_to(self, line: str, following: str) -> str:
        """The line with the ending that it needs before the following one."""
        last = line[-1]
        if last in _HYPHENS and line[-2:-1].isalnum():
            if following.startswith(("and ", "or ")):  # as in "short- and long-term"
                return f"{line} "
            return line[:-1] if self._only_divides(line[:-1], following) else line
        if last == SOFT_HYPHEN or (is_wide(last) and is_wide(following[0])):
            return line
        if is_divided_figure(line, following):
            return line
        return f"{line} "

    def _only_divides(self, before: str, after: str) -> bool:
        head = _first_word(before[: -_LONGEST_WORD - 1 : -1])[::-1]
        tail = _first_word(after)
        is_one_case = tail.islower() or (head + tail).isupper()
        if len(head) < 2 or len(tail) < 2 or not is_one_case:
            return False
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._page_words:
            return False
        if head + tail in self._page_words or head + tail in _english():
            return True
        # A word of a trade or of another language is in no list, but then its halves are no words either.
        return not (tail in _english() and (len(tail) > _LONGEST_SYLLABLE or head in _english()))

    @cached_property
    def _page_words(self) -> set[str]:
        text = " ".join([piece.text for piece in self._pieces]).lower()
        return set(_PUNCTUATION.sub(" ", text).split())


def is_divided_figure(line: str, following: str) -> bool:
    """As in a cell that is too narrow for it."""
    return following[0].isdigit() and bool(_GROUPED_FIGURE.fullmatch(line + following))


def fills(line: Piece, following: Piece, right: float) -> bool:
    """Whether the following line's first word had no room on this one, which may reach as far as `right`."""
    text = following.text
    letters = 1 if is_wide(text[0]) else len(text.partition(" ")[0])
    word_width = (following.right - following.left) * letters / len(text)
    return line.right + word_width + line.size > right


def _first_word(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""


@cache
def _english() -> SpellChecker:
    return SpellChecker(language="en")
