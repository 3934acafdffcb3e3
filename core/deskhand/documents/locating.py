"""Finds a passage in its file by its text, so that a highlight survives edits."""

import bisect
import itertools
import re
from typing import NamedTuple

_IGNORED = re.compile(r"[\s|\\.…\xad-]+")  # what readers add and remove between words
_ANCHOR_LENGTH = 30
_MIN_LINE_LENGTH = 11  # for a line to serve as an anchor


class Span(NamedTuple):
    start: int
    end: int


def locate(passage: str, pieces: list[str], near: int = 0) -> dict[int, Span]:
    """The span of the passage within each piece that it touches, looking first from the piece `near`."""
    squashed = [_squash(piece) for piece in pieces]
    starts = [0, *itertools.accumulate(map(len, squashed))]
    text = "".join(squashed)
    match = _find_exactly(passage, text, starts[near]) or _find_by_anchors(passage, text)
    if match is None:
        return {}
    spans = {}
    for index in range(bisect.bisect_right(starts, match.start) - 1, bisect.bisect_left(starts, match.end)):
        kept_offsets = [offset for offset, character in enumerate(pieces[index]) if not _is_ignored(character)]
        matched = kept_offsets[max(0, match.start - starts[index]) : match.end - starts[index]]
        if matched:
            end = matched[-1] + 1
            if pieces[index].startswith(".", end):  # a sentence is marked with its full stop
                end += 1
            spans[index] = Span(matched[0], end)
    return spans


def _squash(text: str) -> str:
    return _IGNORED.sub("", text)


def _is_ignored(character: str) -> bool:
    return character.isspace() or character in "|\\.…\xad-"


def _find_exactly(passage: str, text: str, first_from: int) -> Span | None:
    wanted = _squash(passage)
    for offset in (first_from, 0):
        start = text.find(wanted, offset)
        if start >= 0:
            return Span(start, start + len(wanted))
    return None


def _find_by_anchors(passage: str, text: str) -> Span | None:
    """Where most of its snippets are: for a passage that was edited, or to which the reader added a heading."""
    wanted = _squash(passage)
    offsets = range(0, len(wanted) - _ANCHOR_LENGTH + 1, _ANCHOR_LENGTH // 2)
    anchors = [wanted[offset : offset + _ANCHOR_LENGTH] for offset in offsets]
    anchors += [line for line in map(_squash, passage.split("\n")) if len(line) >= _MIN_LINE_LENGTH]
    matches = []
    for anchor in anchors:
        start = text.find(anchor)
        if start >= 0:
            matches.append(Span(start, start + len(anchor)))
    if not matches:
        return None
    matches.sort()
    median = matches[len(matches) // 2]
    close = [match for match in matches if abs(match.start - median.start) <= len(wanted)]
    return Span(close[0].start, max(match.end for match in close))
