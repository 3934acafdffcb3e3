"""A PDF page's text as lines and blocks, with table rows rebuilt from positions and headings guessed from the type."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, Literal

import pymupdf

from deskhand.documents.blocks import Block, table_row
from deskhand.protocol.base import Value
from deskhand.system.text import CJK

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP

# Gaps between two pieces of text at one height, as shares of that height.
_MAX_OVERLAP = 0.5
_SPACE_GAP = 0.1
_CELL_GAP = 0.6

_LARGE_TYPE = 1.15  # times the page's usual size
_TABLE_REACH = 2  # lines; text that is this close to rows above and below is inside their table
_MAX_HEADING_LINES = 4
_WRAPPED = re.compile(f"\n(?<=[{CJK}，、]\n)(?=[{CJK}])|-(?<=[a-z]{{2}}-)\n(?=[a-z]{{2}})")
_TITLE = re.compile(r"(?=.*[^\W\d]{2})[^a-z].{1,100}[^.,;。，]")


class Line(Value):
    """Text at one height."""

    paragraph: int
    cells: list[str]
    size: float
    bold: bool

    @property
    def is_row(self) -> bool:
        return len(self.cells) > 1


def page_lines(page: Any) -> list[Line]:
    """MuPDF gives each cell of a table as a line of its own. Here those at one height are joined."""
    lines: list[Line] = []
    line_top = 0.0
    line_bottom = 0.0
    previous_right = 0.0
    after_space = False
    for paragraph, block in enumerate(page.get_textpage(flags=TEXT_FLAGS).extractDICT()["blocks"]):
        for piece in block.get("lines", ()):
            spans = piece["spans"]
            raw = "".join([span["text"] for span in spans])
            text = " ".join(raw.split())
            if not text:
                continue
            left, top, right, bottom = piece["bbox"]
            height = bottom - top
            gap = left - previous_right
            if lines and line_top < (top + bottom) / 2 < line_bottom and gap >= -_MAX_OVERLAP * height:
                spaced = gap > _SPACE_GAP * height or after_space or raw[0].isspace()
                _extend(lines[-1], text, is_close=gap < _CELL_GAP * height, spaced=spaced)
            else:
                bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD or span["text"].isspace() for span in spans)
                lines.append(Line(paragraph, [text], size=spans[0]["size"], bold=bold))
                line_top = top
                line_bottom = bottom
            previous_right = right
            after_space = raw[-1].isspace()
    return lines


def _extend(line: Line, text: str, is_close: bool, spaced: bool) -> None:
    # Signs belong to their figure, however far from it they stand.
    if is_close or line.cells[-1] == "$" or text in ("%", ")", ")%"):
        line.cells[-1] += f" {text}" if spaced else text
    else:
        line.cells.append(text)


def page_blocks(lines: list[Line], page: int, guess_headings: bool) -> Iterator[Block]:
    headings = _heading_lines(lines) if guess_headings else set()

    def group_of(index: int) -> tuple[Literal["row", "heading", "text"], int]:
        """Neighbouring lines with the same answer make one block."""
        if lines[index].is_row:
            return "row", index
        if index in headings:
            return "heading", 0
        return "text", lines[index].paragraph

    level = 1
    for (kind, _), indexes in itertools.groupby(range(len(lines)), group_of):
        group = [lines[index] for index in indexes]
        if kind == "row":
            yield table_row(group[0].cells, page=page)
        elif kind == "heading" and len(group) <= _MAX_HEADING_LINES:
            yield Block(" ".join(line.cells[0] for line in group), "heading", level=level, page=page)
            level = 2  # a page's first heading stands above the others on it
        else:
            yield Block(_WRAPPED.sub("", "\n".join(line.cells[0] for line in group)), page=page)


def _heading_lines(lines: list[Line]) -> set[int]:
    """The lines that are large or bold, and worded like a title."""
    if not lines:
        return set()
    usual_size = sorted(line.size for line in lines)[len(lines) // 2]
    headings = set()
    for index, line in enumerate(lines):
        if line.is_row:
            continue
        # Bold text between rows is a label in the table.
        stands_out = line.size > _LARGE_TYPE * usual_size or (line.bold and not _is_between_rows(lines, index))
        if stands_out and _TITLE.fullmatch(line.cells[0]):
            headings.add(index)
    return headings


def _is_between_rows(lines: list[Line], index: int) -> bool:
    above = lines[max(0, index - _TABLE_REACH) : index]
    below = lines[index + 1 : index + 1 + _TABLE_REACH]
    return any(line.is_row for line in above) and any(line.is_row for line in below)
