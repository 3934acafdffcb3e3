"""OCR for English and Chinese, with the models that ship inside RapidOCR."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from deskhand.library.blocks import Block, Document
from deskhand.library.readers import READERS, images
from deskhand.protocol.library import Box
from deskhand.system.worker import usable_cores

LONG_SIDE = 1700  # pixels: about 150 dots an inch on A4


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    # By default small images are blown up, which is slow and finds nothing more.
    return RapidOCR(params={"Global.log_level": "error", threads: usable_cores(), "Det.limit_side_len": 320})


def read(path: Path, number: int) -> Document:
    """One of the pages, slides or pictures that a document's `scans` named."""
    reader = READERS[path.suffix.lower()]
    if reader == "pdf.read":
        from deskhand.library.readers import pdf

        with pdf.open_pdf(path) as document:
            page = document[number - 1]
            zoom = LONG_SIDE / max(page.rect.width, page.rect.height)
            image = page.get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0)).pil_image()
        return Document([Block(text, page=number, box=box) for text, box in _lines(image)])
    if reader == "images.read":
        page = number if len(images.read(path).scans) > 1 else None
        return Document([Block(text, page=page, box=box) for text, box in _lines(images.upright(path, number))])
    if reader == "slides.read":
        from deskhand.library.readers import slides

        texts = map(_picture_text, slides.pictures(path, number))
        return Document([Block(text, page=number, place=f"slide {number}") for text in texts])
    return Document([Block(_picture_text(images.embedded(path, number)), place=f"picture {number}")])


def _picture_text(data: bytes) -> str:
    try:
        return "\n".join(text for text, _ in _lines(images.upright(data)))
    except (UnidentifiedImageError, OSError):  # drawings such as EMF
        return ""


def _lines(image: Image.Image) -> list[tuple[str, Box]]:
    image.thumbnail((LONG_SIDE, LONG_SIDE * 4) if image.height > 2 * image.width else (LONG_SIDE, LONG_SIDE))
    lines = _recognise(image)
    sizes = [((box[2] - box[0]) * image.width, (box[3] - box[1]) * image.height) for _, box in lines]
    if sum(height - width for width, height in sizes) > 0:  # the lines run down: the page lies on its side
        # Either way up is legible, since lines are flipped one by one; only the right way reads in order.
        for turn in (1, 3):
            if turned := _recognise(image.rotate(90 * turn, expand=True), flip=False, confidence=0.85):
                return [(text, _turned_back(box, turn)) for text, box in turned]
    return lines


def _recognise(image: Image.Image, flip: bool = True, confidence: float = 0) -> list[tuple[str, Box]]:
    result = _engine()(image, use_cls=flip)
    if not result.txts or np.mean(result.scores) < confidence:
        return []
    corners = np.asarray(result.boxes) / image.size
    boxes = np.round(np.hstack([corners.min(axis=1), corners.max(axis=1)]), 4).tolist()
    return [(text, tuple(box)) for text, box in zip(result.txts, boxes, strict=True)]


def _turned_back(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = (1 - box[3], box[0], 1 - box[1], box[2])
    return box
