"""The straight lines on a page: those that strike text out, and those that rule tables."""

import bisect
from collections import defaultdict
from functools import cached_property
from typing import Any

import pymupdf
from msgspec.structs import replace

from deskhand.documents.layout.pieces import Rule
from deskhand.documents.readers.pdf_content.runs import Layer, Line, Run, moved
from deskhand.protocol.library import Box

_UNTURNED = (1, 0, 0, 1, 0, 0)
_MAX_THICKNESS = 3  # points
_WHITE = 0xFFFFFF
_MAX_OVERHANG = 12  # points that a strike may reach beyond the text at its height

# Above the baseline, as shares of the type's size. Underlines and the rules of tables lie outside.
_LOWEST_STRIKE = 0.15
_HIGHEST_STRIKE = 0.5


class Drawings:
    """From the shapes among MuPDF's text blocks, which cost next to nothing.

    Those make a stroke much larger than it is. Its true ends are slow to find, so that is done only when needed.
    """

    def __init__(self, page: Any, blocks: list[dict[str, Any]]) -> None:
        self._page = page
        shapes = [block for block in blocks if block.get("isrect") and block["color"] != _WHITE and block["alpha"]]
        self._filled: list[Box] = [shape["bbox"] for shape in shapes if not shape["stroked"]]
        self._rough_strokes: list[Box] = [shape["bbox"] for shape in shapes if shape["stroked"]]

    def rules(self, matrix: Any) -> list[Rule]:
        return [Rule(*box) for box in _turned(self._filled + self._strokes, matrix) if _is_thin(box)]

    def strikes(self, layer: Layer) -> list[Box]:
        """The lines that go through text, and end where the text does. One that goes on is a border or a chart's."""
        shapes = self._filled
        if _crossings(layer.lines, _turned(self._rough_strokes, layer.matrix)):
            shapes = shapes + self._strokes
        thin = [box for box in _turned(shapes, layer.matrix) if box[3] - box[1] <= _MAX_THICKNESS]
        return [box for box, crossed in _crossings(layer.lines, thin).items() if _ends_with(box, crossed)]

    @cached_property
    def _strokes(self) -> list[Box]:
        """Straight strokes, and the sides of outlined rectangles."""
        if all(map(_is_thin, self._rough_strokes)):
            return self._rough_strokes  # so they were hardly enlarged
        strokes = []
        for path in self._page.get_cdrawings():
            if "s" in path["type"] and path.get("color") != (1, 1, 1):
                for item in path["items"]:
                    strokes += _straight_parts(item)
        return strokes


def with_strikes(layer: Layer, drawn: list[Box], marked: list[Any]) -> Layer:
    """The glyphs that are under a strike, or in one of the rectangles that annotations mark, become struck."""
    level = _Heights(drawn)
    areas = [moved(rectangle, layer.matrix) for rectangle in marked]

    def is_struck(glyph: Run, line_strikes: list[Box]) -> bool:
        x = (glyph.left + glyph.right) / 2
        y = (glyph.top + glyph.bottom) / 2
        if any(left <= x <= right for left, _, right, _ in line_strikes):
            return True
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in areas)

    lines = []
    for line in layer.lines:
        line_strikes = [box for box in level.through(line.main) if any(_cuts(box, run) for run in line.runs)]
        runs = [replace(run, struck=True) if is_struck(run, line_strikes) else run for run in line.runs]
        lines.append(replace(line, runs=runs))
    return replace(layer, lines=lines)


class _Heights:
    """Shapes, to be found by the height of their middle."""

    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = sorted(boxes, key=lambda box: box[1] + box[3])
        self._middles = [(top + bottom) / 2 for _, top, _, bottom in self._boxes]

    def through(self, run: Run) -> list[Box]:
        first = bisect.bisect_left(self._middles, run.baseline - _HIGHEST_STRIKE * run.size)
        last = bisect.bisect_right(self._middles, run.baseline - _LOWEST_STRIKE * run.size, lo=first)
        return self._boxes[first:last]


def _crossings(lines: list[Line], boxes: list[Box]) -> dict[Box, list[Box]]:
    """For each level shape whose middle goes through text, the boxes of that text."""
    level = [box for box in boxes if box[2] - box[0] > box[3] - box[1]]
    if not level:
        return {}
    heights = _Heights(level)
    crossed = defaultdict(list)
    for line in lines:
        for box in heights.through(line.main):
            text_box = line.box
            if text_box[0] < box[2] and box[0] < text_box[2]:
                crossed[box].append(text_box)
    return crossed


def _cuts(shape: Box, glyph: Run) -> bool:
    """Whether it goes right through a letter or a digit. The bar of a fraction goes between them."""
    left, top, right, bottom = shape
    height = (glyph.baseline - (top + bottom) / 2) / glyph.size
    slack = (glyph.right - glyph.left) / 4
    is_across = left <= glyph.left + slack and glyph.right - slack <= right
    return is_across and _LOWEST_STRIKE <= height <= _HIGHEST_STRIKE and glyph.text.isalnum()


def _ends_with(shape: Box, texts: list[Box]) -> bool:
    start = min(left for left, _, _, _ in texts)
    end = max(right for _, _, right, _ in texts)
    return start - _MAX_OVERHANG <= shape[0] and shape[2] <= end + _MAX_OVERHANG


def _straight_parts(item: tuple[Any, ...]) -> list[Box]:
    if item[0] == "l":
        left, top, right, bottom = pymupdf.Rect(*item[1], *item[2]).normalize()
        return [(left, top, right, bottom)]
    if item[0] not in ("re", "qu"):
        return []
    rectangle = pymupdf.Rect(item[1]).normalize() if item[0] == "re" else pymupdf.Quad(item[1]).rect
    left, top, right, bottom = rectangle
    return [(left, y, right, y) for y in (top, bottom)] + [(x, top, x, bottom) for x in (left, right)]


def _turned(boxes: list[Box], matrix: Any) -> list[Box]:
    return boxes if tuple(matrix) == _UNTURNED else [moved(box, matrix) for box in boxes]


def _is_thin(box: Box) -> bool:
    left, top, right, bottom = box
    return bottom - top <= _MAX_THICKNESS or right - left <= _MAX_THICKNESS
