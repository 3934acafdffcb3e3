"""Cuts a document into passages along its structure."""

import bisect
import itertools
import re
import zlib
from collections.abc import Iterator

from deskhand.common.table_text import join_cells
from deskhand.documents.blocks import Block, Document, Heading, with_captions, with_heading
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box
from deskhand.system.text import estimate_tokens, shorten

MAX_TOKENS = 370  # with a heading path and a table's header, a passage stays within 500
MIN_SHARE = 0.7  # of the maximum: a cut is looked for between the two
HALVED_BELOW = 1.3  # passages; less text than this makes two halves, not one passage and a scrap
SMALL_SECTION = 120  # tokens; a shorter section shares a passage with the next
OVERLAP = 0.1

# In characters.
RUNNING_HEADER = 80  # a shorter text at the top of a page does not continue the last section
MAX_HEADING = 200
MAX_TABLE_HEADER = 600
MIN_TEXT_ABOVE_TABLE = 400  # less is its caption
MAX_PER_TOKEN = 5
HASHED_AFTER_CUT = 24

# Each match ends where the next passage may begin.
_PARAGRAPH_END = re.compile(r"\n\n+")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s+(?![a-z])|[。！？；][”’」）]*\s*")
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"[，、,;]\s*|\s+")
# Where to cut, best first.
_PROSE_BREAKS = (_PARAGRAPH_END, _SENTENCE_END, _LINE_END, _WORD_END)
_LINE_BREAKS = (_PARAGRAPH_END, _LINE_END, _SENTENCE_END, _WORD_END)


class Chunk(Value):
    body: str
    heading: str
    page: int | None
    place: str
    boxes: tuple[Box, ...]
    titles: str  # the section headings above it and inside it


class _Entry(Value):
    """A block, with what it stands under."""

    block: Block
    path: tuple[str, ...]  # the headings above it
    follows_heading: bool = False


def chunk(document: Document) -> Iterator[Chunk]:
    for section in _sections(document):
        yield from _section_chunks(section, document.title)


def _sections(document: Document) -> Iterator[list[_Entry]]:
    """Runs of blocks that a passage may span. A heading loses no text by moving into the path."""
    outline = document.outline
    if document.title:
        outline = (Heading(0, document.title), *outline)
    path = tuple(heading.text for heading in outline)
    section: list[_Entry] = []
    tokens = 0.0  # of the section's text, without its headings; counted only until it is no longer small
    for block in with_captions(document.blocks):
        if not block.text.strip():
            continue
        if block.kind == "heading" and len(block.text) > MAX_HEADING:
            block = _as_text(block)
        previous = section[-1].block if section else block
        moved = (block.page, block.place) != (previous.page, previous.place)
        is_heading = block.kind == "heading"
        # A heading directly under one of its own rank would push that one out of the path, so that becomes text.
        if is_heading and section and not tokens and block.level <= previous.level:
            section = [_Entry(_as_text(entry.block), entry.path) for entry in section]
            tokens = 1
        if moved or (is_heading and tokens >= SMALL_SECTION):
            yield section
            section = []
            tokens = 0.0
        if is_heading:
            outline = with_heading(outline, Heading(block.level, block.text))
            path = tuple(heading.text for heading in outline)
        elif tokens < SMALL_SECTION:
            tokens += estimate_tokens(block.text)
        follows_heading = bool(section) and previous.kind == "heading"
        section.append(_Entry(block, path, follows_heading))
    if section:
        yield section


def _as_text(heading: Block) -> Block:
    return Block(heading.text, page=heading.page, place=heading.place)


def _section_chunks(section: list[_Entry], title: str) -> Iterator[Chunk]:
    texts = [entry.block.text + ("\n" if _is_line(entry.block) else "\n\n") for entry in section]
    starts = [0, *itertools.accumulate(map(len, texts))]
    text = "".join(texts)
    start = starts[_first_body_block(section)]
    while start < len(text):
        end = _furthest_end(text, start)
        if end < len(text):
            last_block = section[bisect.bisect_left(starts, end) - 1].block
            end = _cut(text, start, end, _LINE_BREAKS if _is_line(last_block) else _PROSE_BREAKS)
            end = _before_split_table(section, starts, start, end)
        spanned = section[bisect.bisect_right(starts, start) - 1 : bisect.bisect_left(starts, end)]
        if body := text[start:end].strip():
            yield _chunk(body, spanned, title)
        following = section[bisect.bisect_right(starts, end) - 1].block if end < len(text) else None
        overlaps = following and not (following.table or _is_line(spanned[-1].block))
        start = _overlapping_start(text, start, end) if overlaps else end


def _before_split_table(section: list[_Entry], starts: list[int], start: int, end: int) -> int:
    """Moves a cut from inside a table to its top, so that it begins a passage and stays whole if it can."""
    top = bisect.bisect_right(starts, end) - 1
    table = section[top].block.table
    while table and starts[top] > start and section[top - 1].block.table is table:
        top -= 1
    has_text_above = starts[top] - start > MIN_TEXT_ABOVE_TABLE
    return starts[top] if table and has_text_above else end


def _is_line(block: Block) -> bool:
    return block.kind in ("row", "header") or block.row is not None or block.box is not None


def _first_body_block(section: list[_Entry]) -> int:
    """Headings at the top go into the path, unless there is nothing else."""
    for index, entry in enumerate(section):
        if entry.block.kind != "heading":
            return index
    return 0


def _furthest_end(text: str, start: int) -> int:
    length = min(len(text) - start, MAX_TOKENS * MAX_PER_TOKEN)
    while True:
        tokens = estimate_tokens(text[start : start + length])
        if tokens <= MAX_TOKENS:
            return start + length
        length = int(length * 0.99 * MAX_TOKENS / tokens)  # a little short, so that this soon ends


def _cut(text: str, start: int, furthest: int, breaks: tuple[re.Pattern[str], ...]) -> int:
    remaining = len(text) - start
    if remaining < HALVED_BELOW * (furthest - start):
        furthest = start + remaining * 2 // 3  # which puts the earliest cut near the middle
    earliest = start + int((furthest - start) * MIN_SHARE)
    for pattern in breaks:
        if ends := [match.end() for match in pattern.finditer(text, earliest, furthest)]:
            # Chosen by content, not position: after an edit the cuts fall back into step and vectors are reused.
            return min(ends, key=lambda end: zlib.crc32(text[end : end + HASHED_AFTER_CUT].encode(errors="replace")))
    return furthest


def _overlapping_start(text: str, start: int, end: int) -> int:
    """Where the next passage begins: a little before `end`, at a sentence if one starts there."""
    overlap = int((end - start) * OVERLAP)
    for pattern, reach in ((_SENTENCE_END, overlap * 3 // 2), (_WORD_END, overlap)):
        match = pattern.search(text, end - reach, end)
        if match and text[match.end() : end].strip():
            return match.end()
    return end - overlap


def _chunk(body: str, entries: list[_Entry], title: str) -> Chunk:
    first = entries[0]
    inner_headings = [entry.block.text for entry in entries if entry.block.kind == "heading"]
    path = _heading_path(entries, inner_headings)
    table_titles = [entry.block.table.title for entry in entries if entry.block.table]
    return Chunk(
        body=body,
        heading="\n".join([" › ".join(path), *_table_lines(first.block, path)]).strip(),
        page=first.block.page,
        place=_place([entry.block for entry in entries]),
        boxes=tuple(entry.block.box for entry in entries if entry.block.box),
        titles="\n".join(text for text in dict.fromkeys((*path, *inner_headings, *table_titles)) if text != title),
    )


def _table_lines(first: Block, path: list[str]) -> list[str]:
    """What a passage that begins inside a table must carry: its title, its units and its columns' names."""
    table = first.table
    if table is None:
        return []
    said = " ".join([*path, *table.columns])
    lines = [text for text in (table.title, table.units) if text not in said]
    if first.kind == "row" and table.columns:
        lines.append(join_cells(table.columns))
    return [shorten(line, MAX_TABLE_HEADER) for line in lines]


def _heading_path(entries: list[_Entry], inner_headings: list[str]) -> list[str]:
    """The headings that go on top of a passage, without those that are in its body."""
    # Short sections share a passage. First come the headings that stand above all of them.
    path = []
    for same_level in zip(*(entry.path for entry in entries), strict=False):
        if len(set(same_level)) > 1:
            break
        if same_level[0] not in inner_headings:
            path.append(_one_line(same_level[0]))
    first = entries[0]
    if first.follows_heading or len(first.block.text) > RUNNING_HEADER:
        path += [text for text in first.path if _one_line(text) not in path and text not in inner_headings]
    return list(dict.fromkeys(path))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _place(blocks: list[Block]) -> str:
    """In the form that `common.places` reads."""
    first = blocks[0]
    rows = [block.row for block in blocks if block.row is not None]
    if not rows:
        return first.place
    unit = "line" if first.kind == "code" else "row"
    span = f"{unit} {rows[0]}" if rows[0] == rows[-1] else f"{unit}s {rows[0]}-{rows[-1]}"
    return f"{first.place}, {span}" if first.place else span
