"""A page's text as lines and blocks, with table rows rebuilt from positions and headings guessed from the type."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal

from deskhand.documents.blocks import Block, table_row
from deskhand.documents.layout.pieces import Page, Piece
from deskhand.protocol.base import Value
from deskhand.system.text import CJK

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


def page_blocks(page: Page, *, guess_headings: bool = True) -> list[Block]:
    return list(_blocks(_lines(page.pieces), page.number, guess_headings))


def _lines(pieces: list[Piece]) -> list[Line]:
    lines: list[Line] = []
    first: Piece | None = None
    previous: Piece | None = None
    for piece in pieces:
        text = " ".join(piece.text.split())
        height = piece.bottom - piece.top
        gap = piece.left - previous.right if previous else 0
        is_level = first is not None and first.top < (piece.top + piece.bottom) / 2 < first.bottom
        if previous and is_level and gap >= -_MAX_OVERLAP * height:
            spaced = gap > _SPACE_GAP * height or previous.text[-1].isspace() or piece.text[0].isspace()
            _extend(lines[-1], text, is_close=gap < _CELL_GAP * height, spaced=spaced)
        else:
            lines.append(Line(piece.paragraph or 0, [text], size=piece.size, bold=piece.bold))
            first = piece
        previous = piece
    return lines


def _extend(line: Line, text: str, is_close: bool, spaced: bool) -> None:
    # Signs belong to their figure, however far from it they stand.
    if is_close or line.cells[-1] == "$" or text in ("%", ")", ")%"):
        line.cells[-1] += f" {text}" if spaced else text
    else:
        line.cells.append(text)


def _blocks(lines: list[Line], page: int | None, guess_headings: bool) -> Iterator[Block]:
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
