"""Puts pieces that stand at one height into lines, and those that stand close together into cells."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from deskhand.documents.layout import wording
from deskhand.documents.layout.pieces import Piece
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box

# As shares of the type's size.
_LEVEL = 0.47  # between the middles of pieces on one line
_SPACE_GAP = 0.12
_FIGURE_GAP = 0.25
_CELL_GAP = 0.72
_STRETCHED_SPACE = 2.5
_FLUSH = 0.3
_MAX_OVERLAP = 0.6
_SPACE_WIDTH = 0.25
_FIXED_WIDTH = 0.5  # type of one width has at least this for each character

_GAP_IN_PIECE = re.compile(r" ?(?:\. ?){4,}\s*|…{3,}|(?<![\s$€£])\s{3,}")
_ONLY_FIGURES = re.compile(r"[-\d\s$£(),.%—]+")
# A space may also group digits, as in 1 234,50, and a sign may follow its figure, as in 12,50 $.
_BETWEEN_FIGURES = re.compile(
    r"(?<=[\d)%—])(?<!,\d\d)\s+(?=[$£])|(?:(?<=[,.]\d{3})|(?<=\.\d\d)|(?<=\.\d)|(?<=[)%—]))\s+(?=\(?\d)"
)

_AT_SIGN = re.compile(r"(?<=\$) | (?=[%)])")
_NEIGHBOURS = 3  # lines
_left = attrgetter("left")


class Line(Value, gc=False):
    cells: list[Piece]  # from the left, with no space at their ends
    text: str  # of all of them
    left: float
    top: float
    right: float
    bottom: float
    middle: float  # between top and bottom
    size: float
    bold: bool  # all through


def to_lines(pieces: Iterable[Piece]) -> list[Line]:
    """From the top."""
    return [_line(cells) for level in _levels(pieces) if (cells := _cells(level))]


def lines_of_cells(cells: Iterable[Piece]) -> list[Line]:
    """As `to_lines`, for cells that were taken from lines."""
    return [_line(sorted(level, key=_left)) for level in _levels(cells)]


def with_justified_lines_whole(lines: list[Line]) -> list[Line]:
    """The stretched spaces of justified prose part no cells. Such a line ends flush with whole ones near it."""
    return [
        _whole(line)
        if len(line.cells) > 1 and _is_justified(line, lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1])
        else line
        for index, line in enumerate(lines)
    ]


def _is_justified(line: Line, near: list[Line]) -> bool:
    cells = line.cells
    if any(right.left - left.right > _STRETCHED_SPACE * line.size for left, right in itertools.pairwise(cells)):
        return False
    if wording.is_amount(cells[-1].text) or (len(cells) == 2 and wording.is_list_mark(cells[0].text)):
        return False
    return any(
        len(other.cells) == 1 and abs(other.right - line.right) < _FLUSH * line.size and other.left < cells[0].right
        for other in near
    )


def _whole(line: Line) -> Line:
    return _line([functools.reduce(functools.partial(_joined, spaced=True), line.cells)])


def box_around(lines: list[Line]) -> Box:
    return min([line.left for line in lines]), lines[0].top, max([line.right for line in lines]), lines[-1].bottom


def part_of(piece: Piece, start: int, end: int) -> Piece:
    """Some of a piece's characters, with an estimate of where they stand."""
    text = piece.text
    width = piece.right - piece.left
    # Spaces and dots are narrow, unless all characters are equally wide.
    narrow = _count_narrow(text)
    narrow_width = width / len(text)
    if narrow_width < _FIXED_WIDTH * piece.size:
        narrow_width = min(narrow_width, _SPACE_WIDTH * piece.size)
    letter_width = (width - narrow * narrow_width) / max(1, wording.length(text) - narrow)

    def position(index: int) -> float:
        before = text[:index]
        narrow_before = _count_narrow(before)
        return piece.left + narrow_before * narrow_width + (wording.length(before) - narrow_before) * letter_width

    return replace(piece, text=text[start:end], left=position(start), right=position(end))


def _count_narrow(text: str) -> int:
    return text.count(" ") + text.count(".") + text.count("\xa0")


def _levels(pieces: Iterable[Piece]) -> list[list[Piece]]:
    levels: list[list[Piece]] = []
    middle = size = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        own_middle = (piece.top + piece.bottom) / 2
        if levels and own_middle - middle < _LEVEL * (max(piece.size, size)):
            levels[-1].append(piece)
            if piece.size <= size:
                continue
        else:
            levels.append([piece])
        middle, size = own_middle, piece.size
    return levels


def _line(cells: list[Piece]) -> Line:
    first, last = cells[0], cells[-1]
    main = first if first.size >= last.size else last
    text, bold = first.text, first.bold
    if first is not last:
        text = " ".join([cell.text for cell in cells])
        bold = bold and all(cell.bold for cell in cells)
    middle = (main.top + main.bottom) / 2
    return Line(cells, text, first.left, main.top, last.right, main.bottom, middle, main.size, bold)


def _cells(level: list[Piece]) -> list[Piece]:
    if len(level) > 1:
        level.sort(key=_left)
    cells: list[Piece] = []
    after_space = False
    for piece in level:
        parts = _split(piece) if " " in piece.text.strip() or ".." in piece.text or "…" in piece.text else (piece,)
        for part in parts:
            cell = _tidied(part)
            if cells and (_is_sign(cells[-1], cell) or (part is parts[0] and _is_close(cells[-1], cell))):
                cells[-1] = _joined(cells[-1], cell, spaced=after_space or part.text[0].isspace())
            else:
                cells.append(cell)
            after_space = part.text[-1].isspace()
    return cells


def _split(piece: Piece) -> Sequence[Piece]:
    """Cells that came as one piece: parted by a row of dots or of spaces, or figures that nearly touch."""
    text = piece.text.strip()
    if "   " in text or "...." in text or ". . . ." in text or "………" in text:
        gaps = _GAP_IN_PIECE
    elif not text[0].isalpha() and _ONLY_FIGURES.fullmatch(text) and _BETWEEN_FIGURES.search(text):
        gaps = _BETWEEN_FIGURES
    else:
        return (piece,)
    parts = []
    start = 0
    for gap in gaps.finditer(piece.text):
        parts.append(part_of(piece, start, gap.start()))
        start = gap.end()
    parts.append(part_of(piece, start, len(piece.text)))
    return [part for part in parts if part.text.strip()]


def _tidied(piece: Piece) -> Piece:
    """With single spaces, none at its ends and none between a figure and its signs."""
    raw = piece.text
    text = raw.strip()
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    if (text[0] == "$" or text[-1] in "%)") and " " in text and wording.is_amount(closed := _AT_SIGN.sub("", text)):
        text = closed
    if text == raw:
        return piece
    end = len(raw.rstrip())
    if raw[:2].isspace():
        return replace(part_of(piece, len(raw) - len(raw.lstrip()), end), text=text)
    right = max(piece.left, piece.right - (len(raw) - end) * _SPACE_WIDTH * piece.size)
    return Piece(text, piece.left, piece.top, right, piece.bottom, piece.size, piece.bold, piece.paragraph)


def _is_sign(before: Piece, cell: Piece) -> bool:
    """Signs belong to their figure, however far from it they stand."""
    if before.text in wording.CURRENCY_SIGNS:
        return wording.is_amount(cell.text)
    return cell.text in wording.CLOSING_SIGNS and wording.is_amount(before.text)


def _is_close(before: Piece, cell: Piece) -> bool:
    gap = cell.left - before.right
    if gap >= _CELL_GAP * cell.size:
        return False
    if gap > _FIGURE_GAP * cell.size and cell.text not in wording.CLOSING_SIGNS and wording.is_amount(before.text):
        return cell.text == "€" or not (cell.text in wording.CURRENCY_SIGNS or wording.is_amount(cell.text))
    return True


def _joined(before: Piece, cell: Piece, spaced: bool) -> Piece:
    gap = (cell.left - before.right) / cell.size if cell.size else 0
    is_apart = spaced or gap > _SPACE_GAP or gap < -_MAX_OVERLAP
    separator = " " if is_apart and not _is_sign(before, cell) else ""
    texts = [before.text, cell.text]
    if wording.is_right_to_left(before.text) and wording.is_right_to_left(cell.text):
        texts.reverse()
    main = before if len(before.text) >= len(cell.text) else cell
    right = max(before.right, cell.right)
    bold = before.bold and cell.bold
    left = before.left
    if before.text in wording.CURRENCY_SIGNS:  # it may stand so far left that it seems to be in the column before
        left = max(left, min(before.right + cell.size, cell.left - cell.size))
    return Piece(separator.join(texts), left, main.top, right, main.bottom, main.size, bold, main.paragraph)
