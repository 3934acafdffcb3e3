"""Runs in the OCR worker: the text in a file's pictures, as blocks."""

from pathlib import Path

from deskhand.documents import formats
from deskhand.documents.blocks import Block, Document, Picture
from deskhand.inference.model import SmallModel
from deskhand.inference.ocr.engine import recognise


def read(ocr: SmallModel, path: Path, number: int) -> Document:
    """One of the pages, slides or pictures that a document's `scans` named."""
    picture_source = formats.format_of(path).pictures
    assert picture_source, "a format whose reader names scans must declare its pictures"
    blocks = []
    for picture in formats.function(picture_source)(path, number):
        blocks += _blocks(ocr, picture)
    return Document(blocks)


def _blocks(ocr: SmallModel, picture: Picture) -> list[Block]:
    lines = recognise(ocr, picture.image)
    if picture.is_page:
        return [Block(line.text, page=picture.page, box=line.box) for line in lines]
    return [Block("\n".join(line.text for line in lines), page=picture.page, place=picture.place)]
