"""Finds a passage, or lines quoted from it, in its file by their text, so that a highlight survives edits."""

import bisect
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.common.table_text import split_cells
from deskhand.protocol.library import Box, Hit
from deskhand.protocol.statements import Quote

_IGNORED = re.compile(r"[\s|\\.…\xad-]+")  # what readers add and remove between words
_ANCHOR_LENGTH = 30
_MIN_LINE_LENGTH = 11  # for a line to serve as an anchor


class Span(NamedTuple):
    start: int
    end: int


def locate(passage: str, pieces: list[str], near: int = 0) -> dict[int, Span]:
    """The span of the passage within each piece that it touches, looking first from the piece `near`."""
    text = _SquashedText(pieces)
    match = text.find_passage(passage, near)
    return text.spans(match) if match else {}


def locate_quotes(quotes: Sequence[Quote], passage: str, pieces: list[str], near: int = 0) -> list[tuple[int, Span]]:
    """Likewise for the lines or cells that are quoted from the passage. Empty unless all of them are found."""
    text = _SquashedText(pieces)
    whole = text.find_passage(passage, near) or Span(0, 0)
    spans: list[tuple[int, Span]] = []
    for quote in quotes:
        for line in filter(_squash, quote.text.split("\n")):
            # The file may repeat the line, so the one nearest to its place in the passage is taken.
            expected = whole.start + len(_squash(passage[: max(0, _offset_of(line, passage))]))
            match = text.find_nearest(_squash(line), expected)
            if match is None:
                return []
            spans += text.spans(_cell_within(match, line, quote.cell)).items()
    return spans


def scanned_boxes(hit: Hit, quotes: Sequence[Quote]) -> tuple[Box, ...]:
    """The boxes of the paragraphs and rows that are quoted, or else all. OCR keeps nothing finer."""
    lines = [line for line in hit.body.split("\n") if line]
    if len(lines) != len(hit.boxes):
        return hit.boxes
    quoted = dict.fromkeys(index for index, _ in locate_quotes(quotes, hit.body, lines))
    return tuple(hit.boxes[index] for index in quoted) or hit.boxes


class _SquashedText:
    """The pieces as one text, without what readers add and remove between words."""

    def __init__(self, pieces: list[str]) -> None:
        squashed = [_squash(piece) for piece in pieces]
        self._pieces = pieces
        self._starts = [0, *itertools.accumulate(map(len, squashed))]
        self._text = "".join(squashed)

    def find_passage(self, passage: str, near: int) -> Span | None:
        return _find_exactly(passage, self._text, self._starts[near]) or _find_by_anchors(passage, self._text)

    def find_nearest(self, wanted: str, offset: int) -> Span | None:
        before = self._text.rfind(wanted, 0, offset + len(wanted))
        after = self._text.find(wanted, offset)
        starts = [start for start in (before, after) if start >= 0]
        if not starts:
            return None
        nearest = min(starts, key=lambda start: abs(start - offset))
        return Span(nearest, nearest + len(wanted))

    def spans(self, match: Span) -> dict[int, Span]:
        """A match in the squashed text, as a span in each piece that it touches."""
        starts = self._starts
        spans = {}
        for index in range(bisect.bisect_right(starts, match.start) - 1, bisect.bisect_left(starts, match.end)):
            piece = self._pieces[index]
            kept_offsets = [offset for offset, character in enumerate(piece) if not _is_ignored(character)]
            matched = kept_offsets[max(0, match.start - starts[index]) : match.end - starts[index]]
            if matched:
                end = matched[-1] + 1
                if piece.startswith(".", end):  # a sentence is marked with its full stop
                    end += 1
                spans[index] = Span(matched[0], end)
        return spans


def _offset_of(line: str, passage: str) -> int:
    """As a line of its own if it is one, since a short row can be part of a longer one."""
    offset = f"\n{passage}\n".find(f"\n{line}\n")
    return offset if offset >= 0 else passage.find(line)


def _cell_within(row: Span, line: str, cell: int | None) -> Span:
    """The whole row, if no cell is meant or the cell has only a dash."""
    lengths = [len(_squash(text)) for text in split_cells(line)]
    if cell is None or cell >= len(lengths) or not lengths[cell]:
        return row
    start = row.start + sum(lengths[:cell])
    return Span(start, start + lengths[cell])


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
