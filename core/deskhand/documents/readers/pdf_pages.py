"""PDF pages as pictures: for OCR, and for the source pane."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pymupdf

from deskhand.common.table_text import split_cells
from deskhand.documents.blocks import Picture
from deskhand.documents.locating import Span, locate, locate_quotes, scanned_boxes
from deskhand.documents.readers.images import MAX_HEIGHT_TO_WIDTH
from deskhand.documents.readers.pdf import open_pdf
from deskhand.documents.readers.pdf_text import TEXT_FLAGS, PlacedLine, placed_lines
from deskhand.inference.ocr import LONG_SIDE
from deskhand.protocol.library import Box, Hit, PageView
from deskhand.protocol.statements import Quote

_NOT_A_LETTER = re.compile(r"[\W_]+")
_TELLING_LENGTH = 12  # letters and digits; a shorter text may be in a passage by chance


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


def view(hit: Hit, number: int, width: int, quotes: Sequence[Quote] = ()) -> PageView:
    with open_pdf(Path(hit.path)) as document:
        number = max(1, min(number, document.page_count))
        page = document[number - 1]
        highlights: tuple[Box, ...] = ()
        if number == hit.page:
            highlights = scanned_boxes(hit, quotes) or _highlights(page, hit.body, quotes)
        zoom = min(width / page.rect.width, MAX_HEIGHT_TO_WIDTH * width / page.rect.height)
        image = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("ppm")
        return PageView(image, page=number, pages=document.page_count, highlights=highlights)


def _highlights(page: Any, passage: str, quotes: Sequence[Quote]) -> tuple[Box, ...]:
    words = [_Word(*word) for word in page.get_textpage(flags=TEXT_FLAGS).extractWORDS()]
    of_quotes = [_quote_boxes(page, words, passage, quote) for quote in quotes]
    if of_quotes and all(of_quotes):
        boxes = [box for of_quote in of_quotes for box in of_quote]
    else:
        boxes = _passage_boxes(page, words, passage)
    to_fractions = page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
    return tuple(tuple(box * to_fractions) for box in boxes)


def _passage_boxes(page: Any, words: list[_Word], passage: str) -> list[Any]:
    is_as_drawn = _letters(passage) in _letters("".join(word.text for word in words))
    boxes = [] if is_as_drawn else _quoted_lines(placed_lines(page), _letters(passage))
    return boxes or _word_boxes(words, locate(passage, [word.text for word in words]).items())


def _quote_boxes(page: Any, words: list[_Word], passage: str, quote: Quote) -> list[Any]:
    if spans := locate_quotes([quote], passage, [word.text for word in words]):
        return _word_boxes(words, spans)
    # The page draws it in another order, as it may a row whose cells wrap.
    lines = placed_lines(page)
    boxes = _quoted_lines(lines, _letters(quote.text))
    cells = split_cells(quote.text)
    if quote.cell is None or quote.cell >= len(cells):
        return boxes
    wanted = _letters(cells[quote.cell])
    of_cell = [line.box for line in lines if line.box in boxes and _letters(line.text) == wanted]
    return of_cell if len(of_cell) == 1 else boxes


def _word_boxes(words: list[_Word], spans: Iterable[tuple[int, Span]]) -> list[Any]:
    """A box around the located words in each line."""
    lines: dict[tuple[int, int], pymupdf.Rect] = {}
    for index, span in spans:
        word = words[index]
        line = (word.paragraph, word.line)
        box = _part_of(word, span)
        lines[line] = box | lines.get(line, box)
    return list(lines.values())


def _part_of(word: _Word, span: Span) -> Any:
    """Chinese has no spaces, so a word can be a whole line, of characters that are about equally wide."""
    width = word.right - word.left
    if word.text.isascii() or width < word.bottom - word.top:
        return pymupdf.Rect(word.left, word.top, word.right, word.bottom)
    step = width / len(word.text)
    return pymupdf.Rect(word.left + span.start * step, word.top, word.left + span.end * step, word.bottom)


def _quoted_lines(lines: list[PlacedLine], passage: str) -> list[Any]:
    """The boxes of a passage's lines, in whatever order the page draws them: for columns, cells and fields."""
    texts = [_letters(line.text) for line in lines]
    quoted = []
    for index, text in enumerate(texts):
        # A short cell counts together with a neighbour.
        stretches = [text, "".join(texts[max(0, index - 1) : index + 1]), "".join(texts[index : index + 2])]
        telling = [stretch for stretch in stretches if len(stretch) >= _TELLING_LENGTH]
        if text and (any(stretch in passage for stretch in telling) or _holds_an_end(text, passage)):
            quoted.append(lines[index].box)
    for line, text in zip(lines, texts, strict=True):
        is_short = 0 < len(text) < _TELLING_LENGTH
        if is_short and text in passage and line.box not in quoted and _is_beside(line.box, quoted):
            quoted.append(line.box)
    return quoted


def _holds_an_end(line: str, passage: str) -> bool:
    """Whether the passage begins or ends inside this line."""
    start = line.find(passage[:_TELLING_LENGTH])
    end = line.rfind(passage[-_TELLING_LENGTH:])
    begins = start >= 0 and (passage.startswith(line[start:]) or passage in line)
    return begins or (end >= 0 and passage.endswith(line[: end + _TELLING_LENGTH]))


def _is_beside(box: Any, others: list[Any]) -> bool:
    if box.height > 2 * box.width:  # on a page that lies on its side
        return any(other.x0 < (box.x0 + box.x1) / 2 < other.x1 and other.height > other.width for other in others)
    return any(other.y0 < (box.y0 + box.y1) / 2 < other.y1 and other.width > other.height for other in others)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
