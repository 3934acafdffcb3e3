"""PDF text, with table rows rebuilt from the positions of words and headings taken from the outline."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pymupdf

from deskhand.library.blocks import Block, Document, UnreadableError, table_row
from deskhand.system.text import CJK

PAGES_PER_PART = 64
_SPARSE_PAGE = 100  # characters; a page with fewer may be a scan under a stamp or page number
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_GARBAGE = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x80-\x9f]")
_WRAPPED = re.compile(f"\n(?<=[{CJK}，、]\n)(?=[{CJK}])|-(?<=[a-z]{{2}}-)\n(?=[a-z]{{2}})")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^\S+$|^untitled", re.IGNORECASE)

pymupdf.TOOLS.mupdf_display_errors(False)


def open_pdf(path: Path) -> Any:
    document = pymupdf.open(path, filetype="pdf")
    if document.needs_pass:
        raise UnreadableError("encrypted: save a copy without the password")
    if not document.page_count:
        raise UnreadableError("damaged: it has no pages")
    return document


def words(page: Any) -> list[Any]:
    """Each as (left, top, right, bottom, text, block, line, number in line)."""
    found: list[Any] = page.get_textpage(flags=_FLAGS).extractWORDS()
    return found


@lru_cache(maxsize=2)
def _outline(path: Path, _changed: int) -> list[tuple[int, str, int]]:
    with open_pdf(path) as document:
        return [(level, title.strip(), page) for level, title, page in document.get_toc() if page > 0 and title.strip()]


def read(path: Path, part: int = 0) -> Document:
    outline = _outline(path, path.stat().st_mtime_ns)
    with open_pdf(path) as document:
        numbers = range(part * PAGES_PER_PART + 1, min((part + 1) * PAGES_PER_PART, document.page_count) + 1)
        blocks, scans = [], []
        for number in numbers:
            page = document[number - 1]
            found = list(_blocks(words(page), number))
            text = "".join(block.text for block in found)
            if len(_GARBAGE.findall(text)) > 0.2 * len(text):
                scans.append(number)
                continue
            if len(text) < _SPARSE_PAGE and _looks_scanned(page, text):
                scans.append(number)
            blocks += _with_headings(found, [entry for entry in outline if entry[2] == number])
        title = (document.metadata.get("title") or "").strip()
        parts = -(-document.page_count // PAGES_PER_PART)
    above: list[tuple[int, str]] = []
    for level, heading, _ in (entry for entry in outline if entry[2] < numbers.start):
        above = [*(entry for entry in above if entry[0] < level), (level, heading)]
    return Document(blocks, "" if _FILE_NAME.search(title) else title, tuple(scans), tuple(above), parts)


def _looks_scanned(page: Any, text: str) -> bool:
    covered = sum(pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
    # With no text and no picture, long drawing instructions are letters that were turned into outlines.
    return bool(
        covered > (0.1 * page.rect.get_area() if text else 0) or (not text and len(page.read_contents()) > 9999)
    )


def _rows(page_words: list[Any]) -> Iterator[tuple[int, list[str]]]:
    """(block number, cells). Lines that follow each other at one height are the cells of a row."""
    cells: list[list[str]] = []
    line: list[str] = []
    block, top, bottom, right = -1, 0.0, 0.0, 0.0
    for left, y0, x1, y1, text, number, _, position in page_words:
        if position:
            line.append(text)
        elif cells and top < (y0 + y1) / 2 < bottom and left >= right - 1:
            # A narrow gap is a space, and a currency sign belongs to its figure.
            if left - right < 0.6 * (y1 - y0) or line == ["$"]:
                line.append(text)
            else:
                cells.append(line := [text])
        else:
            if cells:
                yield block, [" ".join(cell) for cell in cells]
            cells, block, top, bottom = [line := [text]], number, y0, y1
        right = x1
    if cells:
        yield block, [" ".join(cell) for cell in cells]


def _blocks(page_words: list[Any], page: int) -> Iterator[Block]:
    lines: list[str] = []
    current = -1
    for number, cells in [*_rows(page_words), (-2, [])]:
        if lines and (number != current or len(cells) != 1):
            yield Block(_WRAPPED.sub("", "\n".join(lines)), page=page)
            lines = []
        current = number
        if len(cells) == 1:
            lines += cells
        elif cells:
            yield table_row(cells, page=page)


def _with_headings(blocks: list[Block], entries: list[tuple[int, str, int]]) -> list[Block]:
    """Mark the block that each outline entry names. An entry that is not found stands before the next one."""
    if not (blocks and entries):
        return blocks
    keys, at = [_letters(block.text) for block in blocks], 0
    for level, title, page in entries:
        key = _letters(title)
        matches = (n for n in range(at, len(keys)) if key and key in keys[n] and len(keys[n]) < len(key) + 12)
        if (found := next(matches, None)) is not None:
            blocks[found] = Block(" ".join(blocks[found].cells or blocks[found].text.split()), "heading", level, page)
            at = found + 1
        else:
            blocks.insert(at, Block(title, "heading", level, page))
            keys.insert(at, key)
            at += 1
    return blocks


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:300].lower()))
