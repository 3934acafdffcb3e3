"""A PDF page's text as a reader sees it: upright, with its marks and its form fields, as positioned pieces."""

from typing import Any, NamedTuple

import pymupdf
from msgspec.structs import replace

from deskhand.documents.layout.pieces import Page, Piece
from deskhand.documents.readers.pdf_content import annotations, drawings, forms, marks, right_to_left, runs
from deskhand.documents.readers.pdf_content.runs import Layer, Line

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
# Drawings come nearly free with the text. MuPDF's own search for strikes takes seven times as long.
_WITH_DRAWINGS = TEXT_FLAGS | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_LAZY_VECTORS
_MAX_COLUMN_NAME = 40  # characters


class PlacedLine(NamedTuple):
    text: str
    box: Any  # a Rect on the unrotated page


def read_page(page: Any) -> Page:
    """Text that runs another way than most follows below the page, unless it names the columns of a table."""
    (main, *others), drawn = _read(page)
    pieces = [_piece(line) for line in main.lines]
    height = main.height
    for layer in others:
        if names := _column_names(layer, main):
            first_row = next(index for index, piece in enumerate(pieces) if piece.top > names[0].top)
            pieces[first_row:first_row] = names
        else:
            pieces += [_piece(line, down=height) for line in layer.lines]
            height += layer.height
    return Page(pieces, main.width, height, number=page.number + 1, find_rules=lambda: drawn.rules(main.matrix))


def placed_lines(page: Any) -> list[PlacedLine]:
    """The lines as they are written in passages, each with its place."""
    layers, _ = _read(page)
    return [
        PlacedLine(marks.written(line), pymupdf.Rect(line.box) * ~layer.matrix)
        for layer in layers
        for line in layer.lines
    ]


def _read(page: Any) -> tuple[list[Layer], drawings.Drawings]:
    """Only a page that needs it is read glyph by glyph, which is slow."""
    is_annotated = annotations.has_any(page)
    text_page = _without_annotations(page) if is_annotated else page.get_textpage(flags=_WITH_DRAWINGS)
    page_box = page.rect * page.derotation_matrix if page.rotation else page.rect
    blocks = text_page.extractDICT()["blocks"]
    layers = runs.layers(blocks, page_box)
    main = layers[0]
    drawn = drawings.Drawings(page, blocks)
    strikes = drawn.strikes(main)
    is_right_to_left = bool(right_to_left.LETTER.search("".join([line.text for line in main.lines])))
    strays = marks.strays(main.lines)
    if not (is_annotated or strikes or is_right_to_left or any(marks.is_inside_a_run(*pair) for pair in strays)):
        return [replace(main, lines=marks.with_strays_in_place(main.lines, strays)), *layers[1:]], drawn

    main = runs.layers(text_page.extractRAWDICT()["blocks"], page_box)[0]
    main = drawings.with_strikes(main, strikes, annotations.struck_areas(page))
    main = replace(main, lines=marks.with_strays_in_place(main.lines, marks.strays(main.lines)))
    if is_right_to_left:
        main = right_to_left.in_reading_order(main)
    if entries := annotations.entries(page):
        main = forms.filled_in(main, entries)
    return [main, *layers[1:]], drawn


def _without_annotations(page: Any) -> Any:
    """Their text would come after all of the page's own, and a password field's with it."""
    rotation = page.rotation
    page.set_rotation(0)  # only in memory
    text_page = page.get_displaylist(annots=False).get_textpage(flags=_WITH_DRAWINGS)
    page.set_rotation(rotation)
    return pymupdf.TextPage(text_page)


def _piece(line: Line, down: float = 0) -> Piece:
    left, top, right, bottom = line.box
    main = line.main
    bold = main.bold and all(run.bold or run.text.isspace() for run in line.runs)
    return Piece(marks.written(line), left, top + down, right, bottom + down, main.size, bold, line.paragraph)


def _column_names(layer: Layer, main: Layer) -> list[Piece]:
    """Short texts that stand on end side by side, above other text, as if they lay level at their feet."""
    if len(layer.lines) < 2 or any(len(line.text) > _MAX_COLUMN_NAME for line in layer.lines):
        return []
    boxes = [runs.moved(line.box, ~layer.matrix * main.matrix) for line in layer.lines]
    foot = max(bottom for _, _, _, bottom in boxes)
    are_side_by_side = max(top for _, top, _, _ in boxes) < min(bottom for _, _, _, bottom in boxes)
    if not (are_side_by_side and any(line.box[1] > foot for line in main.lines)):
        return []
    names = [
        replace(_piece(line), left=left, top=foot - line.main.size, right=right, bottom=foot)
        for line, (left, _, right, _) in zip(layer.lines, boxes, strict=True)
    ]
    return sorted(names, key=lambda name: name.left)
