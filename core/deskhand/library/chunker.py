"""Cuts a document into passages along its structure."""

import bisect
import itertools
import re
import zlib
from collections.abc import Iterator

from deskhand.documents.blocks import Block, Document
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box
from deskhand.system.text import estimate_tokens, shorten

MAX_TOKENS = 370  # with a heading path and a table's header, a passage stays within 500
MIN_SHARE = 0.7  # of the maximum: a cut is looked for between the two
SMALL_SECTION = 120  # a shorter section shares a passage with the next
OVERLAP = 0.1
RUNNING_HEADER = 80  # characters; a shorter text at the top of a page does not continue the last section

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s+(?![a-z])|[。！？；][”’」）]*\s*")
# Where to cut, best first. Each match ends where the next passage may begin.
_BREAKS = (re.compile(r"\n\n+"), _SENTENCE_END, re.compile(r"\n"), re.compile(r"[，、,;]\s*|\s+"))
_LINE_BREAKS = (_BREAKS[0], _BREAKS[2], _BREAKS[1], _BREAKS[3])


class Chunk(Value):
    body: str
    heading: str
    page: int | None
    place: str
    boxes: tuple[Box, ...]
    titles: str  # the section headings above it and inside it


class _Placed(Value):
    block: Block
    path: tuple[str, ...]  # the headings above it
    header: str = ""  # its table's header row
    opens: bool = False  # it comes straight after a heading


def chunk(document: Document) -> Iterator[Chunk]:
    for section in _sections(document):
        texts = [placed.block.text + ("\n" if _is_line(placed.block) else "\n\n") for placed in section]
        starts = [0, *itertools.accumulate(map(len, texts))]
        text = "".join(texts)

        # Headings at the top go into the path, unless there is nothing else.
        start = next((starts[at] for at, placed in enumerate(section) if placed.block.kind != "heading"), 0)
        while start < len(text):
            first = bisect.bisect_right(starts, start) - 1
            reach = _reach(text, start)
            by_line = _is_line(section[bisect.bisect_left(starts, reach) - 1].block)
            end = reach if reach == len(text) else _cut(text, start, reach, _LINE_BREAKS if by_line else _BREAKS)
            spanned = section[first : bisect.bisect_left(starts, end)]
            if body := text[start:end].strip():
                yield _chunk(body, spanned, document.title)
            start = end if _is_line(spanned[-1].block) or end == len(text) else _overlap(text, start, end)


def _is_line(block: Block) -> bool:
    return block.kind in ("row", "header") or block.row is not None or block.box is not None


def _sections(document: Document) -> Iterator[list[_Placed]]:
    """Runs of blocks that a passage may span. A heading loses no text by moving into the path."""
    outline = [(0, document.title)] * bool(document.title) + list(document.outline)
    section: list[_Placed] = []
    size, header = 0.0, ""
    for block in document.blocks:
        if not block.text.strip():
            continue
        if block.kind == "heading" and len(block.text) > 200:
            block = Block(block.text, page=block.page, place=block.place)
        last = section[-1].block if section else block
        moved = (block.page, block.place) != (last.page, last.place)
        heading = block.kind == "heading"
        # A heading directly under one of its own rank would push that one out of the path.
        displaces = heading and section and not size and block.level <= last.level
        if displaces:
            section = [
                _Placed(Block(old.block.text, page=last.page, place=last.place), old.path, "") for old in section
            ]
            size = 1
        if moved or (heading and size >= SMALL_SECTION):
            yield section
            section, size = [], 0.0
        if heading:
            outline = [*(entry for entry in outline if entry[0] < block.level), (block.level, block.text)]
        elif size < SMALL_SECTION:
            size += estimate_tokens(block.text)
        if moved or block.kind != "row":
            header = ""
        section.append(
            _Placed(block, tuple(text for _, text in outline), header, bool(section) and last.kind == "heading")
        )
        if block.kind == "header":
            header = shorten(block.text, 400)
    if section:
        yield section


def _reach(text: str, start: int) -> int:
    """The furthest that a passage from `start` may go."""
    length = min(len(text) - start, MAX_TOKENS * 5)
    while (tokens := estimate_tokens(text[start : start + length])) > MAX_TOKENS:
        length = int(length * 0.99 * MAX_TOKENS / tokens)
    return start + length


def _cut(text: str, start: int, reach: int, breaks: tuple[re.Pattern[str], ...]) -> int:
    # Just over one passage is left: make two halves, not one and a scrap.
    if len(text) - start < 1.3 * (reach - start):
        reach = start + (len(text) - start) * 2 // 3
    earliest = start + int((reach - start) * MIN_SHARE)
    for pattern in breaks:
        if ends := [match.end() for match in pattern.finditer(text, earliest, reach)]:
            # Chosen by content, not position: after an edit the cuts fall back into step and vectors are reused.
            return min(ends, key=lambda end: zlib.crc32(text[end : end + 24].encode(errors="replace")))
    return reach


def _overlap(text: str, start: int, end: int) -> int:
    """Where the next passage begins: a little before `end`, at a sentence if one starts there."""
    size = int((end - start) * OVERLAP)
    for pattern, since in ((_SENTENCE_END, end - size * 3 // 2), (_BREAKS[3], end - size)):
        if (match := pattern.search(text, since, end)) and text[match.end() : end].strip():
            return match.end()
    return end - size


def _chunk(body: str, blocks: list[_Placed], title: str) -> Chunk:
    first = blocks[0]
    # Short sections share a passage; only the headings that stand above all of them go on top.
    shared = itertools.takewhile(
        lambda level: len(set(level)) == 1, zip(*(placed.path for placed in blocks), strict=False)
    )
    inner = [placed.block.text for placed in blocks if placed.block.kind == "heading"]
    path = dict.fromkeys(" ".join(level[0].split()) for level in shared if level[0] not in inner)
    own = [text for text in first.path if " ".join(text.split()) not in path and text not in inner]
    if first.opens or len(first.block.text) > RUNNING_HEADER:
        path |= dict.fromkeys(own)
    place = first.block.place
    if rows := [placed.block.row for placed in blocks if placed.block.row is not None]:
        unit, low, high = "line" if first.block.kind == "code" else "row", rows[0], rows[-1]
        place = f"{place}, {unit} {low}" if low == high else f"{place}, {unit}s {low}-{high}"
    heading = f"{' › '.join(path)}\n{first.header}".strip()
    boxes = tuple(placed.block.box for placed in blocks if placed.block.box)
    titles = "\n".join(text for text in (*path, *inner) if text != title)
    return Chunk(body, heading, first.block.page, place.removeprefix(", "), boxes, titles)
