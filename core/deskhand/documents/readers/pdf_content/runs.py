"""MuPDF's text as lines of runs, turned so that they read from left to right."""

import math
from collections import defaultdict
from typing import Any

import pymupdf

from deskhand.documents.readers.pdf_content import symbols
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box

_LEVEL = (1.0, 0.0)  # the direction of ordinary text
_MAX_SKEW = 10  # degrees, as in the text layer of a crooked scan


class Run(Value, gc=False):
    """Text in one type: a span, or a single glyph where the page has to be read that closely."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    size: float
    bold: bool = False
    struck: bool = False


class Line(Value):
    runs: list[Run]  # in reading order
    paragraph: int | None = None

    @property
    def text(self) -> str:
        if len(self.runs) == 1:
            return self.runs[0].text
        return "".join([run.text for run in self.runs])

    @property
    def box(self) -> Box:
        """Without the spaces at its ends, and as high as its main text."""
        main = self.main
        if len(self.runs) == 1:
            return main.left, main.top, main.right, main.bottom
        inked = [run for run in self.runs if not run.text.isspace()] or self.runs
        return min([run.left for run in inked]), main.top, max([run.right for run in inked]), main.bottom

    @property
    def main(self) -> Run:
        """The first run of the largest type."""
        if len(self.runs) == 1:
            return self.runs[0]
        return max(self.runs, key=lambda run: 0 if run.text.isspace() else run.size)


class Layer(Value):
    """A page's text of one direction, as a reader who turns the page sees it."""

    lines: list[Line]
    matrix: Any  # from the unrotated page to the lines' coordinates
    width: float
    height: float


def layers(blocks: list[dict[str, Any]], page_box: Any) -> list[Layer]:
    """From the blocks of MuPDF's DICT or RAWDICT. The layer with the most text comes first."""
    by_angle: defaultdict[int, list[Line]] = defaultdict(list)
    paragraph = 0
    previous = None
    for block in blocks:
        if "lines" not in block:
            continue
        if previous is None or not _goes_on(previous, block):
            paragraph += 1
        previous = block
        for line in block["lines"]:
            angle = _angle(line["dir"])
            runs = _runs(line["spans"], _turn(page_box, angle) if angle else None)
            read = Line(runs, paragraph)
            if read.text.strip():
                by_angle[angle].append(read)
    found = []
    for angle, lines in (by_angle or {0: []}).items():
        matrix = _turn(page_box, angle) if angle else pymupdf.Matrix(1, 1)
        turned = page_box * matrix if angle else page_box
        found.append(Layer(lines, matrix, width=turned.width, height=turned.height))
    if len(found) > 1:
        found.sort(key=lambda layer: sum(len(line.text) for line in layer.lines), reverse=True)
    return found


def moved(box: Any, matrix: Any) -> Box:
    left, top, right, bottom = pymupdf.Rect(box) * matrix
    return left, top, right, bottom


def _goes_on(previous: dict[str, Any], block: dict[str, Any]) -> bool:
    """MuPDF ends a block at any drawing, even at an underline in the middle of a paragraph."""
    if block["number"] == previous["number"] + 1 or not (previous["lines"] and block["lines"]):
        return False
    _, top, _, bottom = previous["lines"][-1]["bbox"]
    next_top = block["lines"][0]["bbox"][1]
    return bool(top < next_top < bottom + (bottom - top) / 4)


def _angle(direction: tuple[float, float]) -> int:
    if direction == _LEVEL:
        return 0
    angle = math.degrees(math.atan2(direction[1], direction[0]))
    square = 90 * round(angle / 90)
    return round(square if abs(angle - square) <= _MAX_SKEW else angle) % 360


def _turn(page_box: Any, angle: int) -> Any:
    matrix = pymupdf.Matrix(1, 1).prerotate(-angle)
    corner = (page_box * matrix).top_left
    return matrix * pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)


def _runs(spans: list[dict[str, Any]], matrix: Any) -> list[Run]:
    runs = []
    for span in spans:
        bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)
        signs = symbols.signs_of(span["font"])
        for part in span.get("chars", (span,)):
            text = part["c"] if "c" in part else part["text"]
            left, top, right, bottom = part["bbox"]
            baseline = part["origin"][1]
            if matrix is not None:
                left, top, right, bottom = moved(part["bbox"], matrix)
                baseline = (pymupdf.Point(part["origin"]) * matrix).y
            if signs:
                text = text.translate(signs)
            runs.append(Run(text, left, top, right, bottom, baseline, span["size"], bold))
    return runs
