"""PDF text, with table rows rebuilt from positions, and headings from the outline or else from the type."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pymupdf

from deskhand.documents.blocks import Block, Document, UnreadableError, table_row
from deskhand.protocol.base import Value
from deskhand.system.text import CJK

PAGES_PER_PART = 64
_SPARSE_PAGE = 100  # characters; a page with fewer may be a scan under a stamp or page number
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_GARBAGE = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x80-\x9f]")
_WRAPPED = re.compile(f"\n(?<=[{CJK}，、]\n)(?=[{CJK}])|-(?<=[a-z]{{2}}-)\n(?=[a-z]{{2}})")
_TITLE = re.compile(r"(?=.*[^\W\d]{2})[^a-z].{1,100}[^.,;。，]")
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
        blocks, scans, titles = [], [], {_letters(title) for _, title, _ in outline}
        for number in numbers:
            page = document[number - 1]
            lines = [line for line in _lines(page) if not _is_contents_entry(line, titles)]
            found = list(_blocks(lines, number, guess_headings=not outline))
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


class _Line(Value):
    """Text at one height. More than one cell makes it a table row."""

    block: int
    cells: list[str]
    size: float
    bold: bool


def _lines(page: Any) -> list[_Line]:
    lines: list[_Line] = []
    top, bottom, right, spaced = 0.0, 0.0, 0.0, False
    for number, block in enumerate(page.get_textpage(flags=_FLAGS).extractDICT()["blocks"]):
        for line in block.get("lines", ()):
            spans = line["spans"]
            raw = "".join([span["text"] for span in spans])
            if not (text := " ".join(raw.split())):
                continue
            left, y0, x1, y1 = line["bbox"]
            if not (lines and top < (y0 + y1) / 2 < bottom and left >= right - 0.5 * (y1 - y0)):
                bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD or span["text"].isspace() for span in spans)
                lines.append(_Line(number, [text], spans[0]["size"], bold))
                top, bottom = y0, y1
            elif left - right < 0.6 * (y1 - y0) or lines[-1].cells[-1] == "$" or text in ("%", ")", ")%"):
                # A narrow gap is a space at most, and signs belong to their figure.
                lines[-1].cells[-1] += " " * (left - right > 0.1 * (y1 - y0) or spaced or raw[0].isspace()) + text
            else:
                lines[-1].cells.append(text)
            right, spaced = x1, raw[-1].isspace()
    return lines


def _is_contents_entry(line: _Line, titles: set[str]) -> bool:
    """A table of contents matches every question and answers none. A price list's dotted lines are kept."""
    text = " ".join(line.cells)
    return (". . ." in text or "...." in text) and _letters(text) in titles


def _blocks(lines: list[_Line], page: int, guess_headings: bool) -> Iterator[Block]:
    sizes = sorted(line.size for line in lines)
    usual, level, table_seen = sizes[len(sizes) // 2] if sizes else 0, 1, -9

    def kind(at: int) -> tuple[str, int]:
        nonlocal table_seen
        line = lines[at]
        if len(line.cells) > 1:
            table_seen = at
            return "row", at
        text, large = line.cells[0], line.size > 1.15 * usual
        # Bold text between rows is a label in the table.
        in_table = at - table_seen < 3 and any(len(below.cells) > 1 for below in lines[at + 1 : at + 3])
        if guess_headings and (large or (line.bold and not in_table)) and _TITLE.fullmatch(text):
            return "heading", 0
        return "text", line.block

    for (name, _), group in itertools.groupby(range(len(lines)), kind):
        found = [lines[at] for at in group]
        if name == "row":
            yield table_row(found[0].cells, page=page)
        elif name == "heading" and len(found) <= 4:
            yield Block(" ".join(line.cells[0] for line in found), "heading", level, page)
            level = 2  # a page's first heading stands above the others on it
        else:
            yield Block(_WRAPPED.sub("", "\n".join(line.cells[0] for line in found)), page=page)


def _with_headings(blocks: list[Block], entries: list[tuple[int, str, int]]) -> list[Block]:
    """Mark the block that each outline entry names. An entry that is not found stands before the next one."""
    if not (blocks and entries):
        return blocks
    keys, at = [_letters(block.text) for block in blocks], 0
    for level, title, page in entries:
        key = _letters(title)
        matches = [n for n in range(at, len(keys)) if key and key in keys[n] and len(keys[n]) < len(key) + 12]
        if matches:
            found = matches[1] if matches[0] == 0 and len(matches) > 1 else matches[0]  # not the running header
            blocks[found] = Block(" ".join(blocks[found].cells or blocks[found].text.split()), "heading", level, page)
            at = found + 1
        else:
            blocks.insert(at, Block(title, "heading", level, page))
            keys.insert(at, key)
            at += 1
    return blocks


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:300].lower()))
