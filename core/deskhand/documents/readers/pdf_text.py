"""A PDF page's text, as positioned pieces."""

from typing import Any

import pymupdf

from deskhand.documents.layout.pieces import Page, Piece

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP


def read_page(page: Any) -> Page:
    pieces = []
    for paragraph, block in enumerate(page.get_textpage(flags=TEXT_FLAGS).extractDICT()["blocks"]):
        for line in block.get("lines", ()):
            spans = line["spans"]
            text = "".join([span["text"] for span in spans])
            if not text.strip():
                continue
            bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD or span["text"].isspace() for span in spans)
            left, top, right, bottom = line["bbox"]
            pieces.append(Piece(text, left, top, right, bottom, spans[0]["size"], bold, paragraph))
    return Page(pieces, page.rect.width, page.rect.height, number=page.number + 1)
