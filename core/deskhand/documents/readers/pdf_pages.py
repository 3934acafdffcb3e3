"""PDF pages as pictures: for OCR, and for the source pane."""

from pathlib import Path
from typing import Any, NamedTuple

import pymupdf

from deskhand.documents.blocks import Picture
from deskhand.documents.locating import locate
from deskhand.documents.readers.images import MAX_HEIGHT_TO_WIDTH
from deskhand.documents.readers.pdf import open_pdf
from deskhand.documents.readers.pdf_text import TEXT_FLAGS
from deskhand.inference.ocr import LONG_SIDE
from deskhand.protocol.library import Box, Hit, PageView


class _Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str
    paragraph: int
    line: int
    number_in_line: int


def pictures(path: Path, number: int) -> list[Picture]:
    with open_pdf(path) as document:
        page = document[number - 1]
        zoom = LONG_SIDE / max(page.rect.width, page.rect.height)
        image = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).pil_image()
    return [Picture(image, page=number, is_page=True)]


def view(hit: Hit, number: int, width: int) -> PageView:
    with open_pdf(Path(hit.path)) as document:
        number = max(1, min(number, document.page_count))
        page = document[number - 1]
        highlights: tuple[Box, ...] = ()
        if number == hit.page:
            highlights = hit.boxes or _line_boxes(page, hit.body)
        zoom = min(width / page.rect.width, MAX_HEIGHT_TO_WIDTH * width / page.rect.height)
        image = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("ppm")
        return PageView(image, page=number, pages=document.page_count, highlights=highlights)


def _line_boxes(page: Any, passage: str) -> tuple[Box, ...]:
    """A box around the passage's words in each line."""
    words = [_Word(*word) for word in page.get_textpage(flags=TEXT_FLAGS).extractWORDS()]
    lines: dict[tuple[int, int], pymupdf.Rect] = {}
    for index in locate(passage, [word.text for word in words]):
        word = words[index]
        line = (word.paragraph, word.line)
        box = pymupdf.Rect(word.left, word.top, word.right, word.bottom)
        lines[line] = box | lines.get(line, box)
    to_fractions = page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
    return tuple(tuple(box * to_fractions) for box in lines.values())
