"""PDF text, in parts of some pages, with headings from the outline if there is one."""

import math
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import pymupdf
from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents.blocks import (
    PASSWORD_PROTECTED,
    Block,
    Document,
    Heading,
    Source,
    UnreadableError,
    with_heading,
)
from deskhand.documents.layout.page import unjoined_blocks
from deskhand.documents.layout.page_breaks import has_only_rows, join_tables
from deskhand.documents.layout.pieces import Page
from deskhand.documents.readers.pdf_content.annotations import comments
from deskhand.documents.readers.pdf_text import read_page
from deskhand.protocol.base import Value

PAGES_PER_PART = 64
_SPARSE_PAGE = 100  # characters; a page with fewer may be a scan under a stamp or page number
_SCAN_SHARE = 0.1  # of such a page, that pictures must cover
_LONG_DRAWING = 10_000  # bytes of instructions
_MAX_GARBAGE_SHARE = 0.2  # with more, the fonts do not say which characters they draw
_MAX_HEADING_EXTRA = 11  # letters that a heading may have beyond its outline entry, such as "Chapter"
_COMPARED_LENGTH = 300  # characters
_GARBAGE = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x80-\x9f]")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^\S+$|^untitled", re.IGNORECASE)

pymupdf.TOOLS.mupdf_display_errors(False)


class _OutlineEntry(Value):
    level: int
    title: str
    page: int


def open_pdf(path: Path) -> Any:
    document = pymupdf.open(path, filetype="pdf")
    if document.needs_pass:
        raise UnreadableError(PASSWORD_PROTECTED)
    if not document.page_count:
        raise UnreadableError(message("document.no_pages", "damaged: it has no pages"))
    return document


def read(source: Source) -> Document:
    changed = source.path.stat().st_mtime_ns
    outline = _outline(source.path, changed)
    outline_titles = {_letters(entry.title) for entry in outline}
    first_page = source.part * PAGES_PER_PART + 1
    blocks = []
    scans = []
    with open_pdf(source.path) as document:
        for number in range(first_page, min(first_page + PAGES_PER_PART, document.page_count + 1)):
            page = document[number - 1]
            content = _without_contents(read_page(page), outline_titles)
            on_page = unjoined_blocks(content, guess_headings=not outline)
            text = "".join(block.text for block in on_page)
            if len(_GARBAGE.findall(text)) > _MAX_GARBAGE_SHARE * len(text):
                scans.append(number)
                continue
            if _looks_scanned(page, text):
                scans.append(number)
            _mark_headings(on_page, [entry for entry in outline if entry.page == number])
            blocks += on_page + comments(page)
        may_go_on = source.part > 0 and any(block.table for block in blocks if block.page == first_page)
        return Document(
            join_tables(blocks, _page_before(source.path, changed, source.part) if may_go_on else ()),
            title=_title(document),
            scans=tuple(scans),
            outline=_headings_before(first_page, outline),
            parts=math.ceil(document.page_count / PAGES_PER_PART),
        )


@lru_cache(maxsize=64)
def _page_before(path: Path, changed: int, part: int) -> list[Block]:
    """The last page before a part, with the header of a table that goes on there, however early that began."""
    last = part * PAGES_PER_PART
    blocks: list[Block] = []
    with open_pdf(path) as document:
        for number in range(last, last - PAGES_PER_PART, -1):
            on_page = unjoined_blocks(read_page(document[number - 1]))
            blocks[:0] = on_page
            if not has_only_rows(on_page):
                break
    goes_back_further = part > 1 and has_only_rows(on_page)
    joined = join_tables(blocks, _page_before(path, changed, part - 1) if goes_back_further else ())
    return join_tables([block for block in joined if block.page == last])  # which lets go of the other pages' rows


@lru_cache(maxsize=2)
def _outline(path: Path, changed: int) -> list[_OutlineEntry]:
    """Kept for the file's other parts. `changed` is only there to tell its versions apart."""
    with open_pdf(path) as document:
        entries = [_OutlineEntry(level, title.strip(), page) for level, title, page in document.get_toc()]
    return [entry for entry in entries if entry.page > 0 and entry.title]


def _title(document: Any) -> str:
    title: str = (document.metadata.get("title") or "").strip()
    return "" if _FILE_NAME.search(title) else title


def _headings_before(page: int, outline: list[_OutlineEntry]) -> tuple[Heading, ...]:
    headings: tuple[Heading, ...] = ()
    for entry in outline:
        if entry.page < page:
            headings = with_heading(headings, Heading(entry.level, entry.title))
    return headings


def _looks_scanned(page: Any, text: str) -> bool:
    if len(text) >= _SPARSE_PAGE:
        return False
    covered = sum(pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
    if text:
        return bool(covered > _SCAN_SHARE * page.rect.get_area())
    # With no text and no picture, long drawing instructions are letters that were turned into outlines.
    return bool(covered > 0 or len(page.read_contents()) >= _LONG_DRAWING)


def _without_contents(page: Page, outline_titles: set[str]) -> Page:
    """A table of contents matches every question and answers none. A price list's dotted lines are kept."""
    pieces = page.pieces
    for leader in [piece for piece in pieces if ". . ." in piece.text or "...." in piece.text]:
        line = [piece for piece in pieces if leader.top < (piece.top + piece.bottom) / 2 < leader.bottom]
        if _letters("".join(piece.text for piece in line)) in outline_titles:
            pieces = [piece for piece in pieces if piece not in line]
    return replace(page, pieces=pieces)


def _mark_headings(blocks: list[Block], entries: list[_OutlineEntry]) -> None:
    """Make a heading of the block that each entry names. An entry that is not found is put before the next one."""
    if not (blocks and entries):
        return
    titles = {_letters(entry.title) for entry in entries}
    letters = [_heading_letters(block, titles) for block in blocks]
    start = 0
    for entry in entries:
        wanted = _letters(entry.title)
        index = _find_heading(wanted, letters, start)
        if index is None:
            index = start
            blocks.insert(index, Block(entry.title, "heading", level=entry.level, page=entry.page))
            letters.insert(index, wanted)
        else:
            text = " ".join(blocks[index].cells or blocks[index].text.split())
            blocks[index] = Block(text, "heading", level=entry.level, page=entry.page)
        start = index + 1


def _heading_letters(block: Block, titles: set[str]) -> str:
    """A row among others is no heading. A lone one may be a title with its description beside it."""
    if block.table and (len(block.table.rows) > 1 or block.table.columns):
        return ""
    if block.cells and _letters(block.cells[0]) in titles:
        return _letters(block.cells[0])
    return _letters(block.text)


def _find_heading(wanted: str, texts: list[str], start: int) -> int | None:
    longest = len(wanted) + _MAX_HEADING_EXTRA
    matches = [index for index in range(start, len(texts)) if wanted in texts[index] and len(texts[index]) <= longest]
    if not (wanted and matches):
        return None
    is_running_header = matches[0] == 0 and len(matches) > 1
    return matches[1] if is_running_header else matches[0]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:_COMPARED_LENGTH].lower()))
