"""OCR for English and Chinese, with the models that ship inside RapidOCR."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from deskhand.documents.blocks import Block, Document
from deskhand.documents.readers import READERS, images
from deskhand.protocol.library import Box
from deskhand.system.worker import usable_cores

LONG_SIDE = 1700  # pixels: about 150 dots an inch on A4
MIN_CONFIDENCE, UPRIGHT_CONFIDENCE = 0.5, 0.85


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "Global.text_score": 0,  # doubtful lines are the evidence that a page is turned
        "Global.use_cls": False,
        "Det.box_thresh": 0.4,  # the default drops whole lines of small print
        "Det.limit_side_len": 320,  # by default small images are blown up, which is slow and finds nothing more
        "EngineConfig.onnxruntime.intra_op_num_threads": usable_cores(),
    }
    return RapidOCR(params=settings)


def read(path: Path, number: int) -> Document:
    """One of the pages, slides or pictures that a document's `scans` named."""
    reader = READERS[path.suffix.lower()]
    if reader == "pdf.read":
        from deskhand.documents.readers import pdf

        with pdf.open_pdf(path) as document:
            page = document[number - 1]
            zoom = LONG_SIDE / max(page.rect.width, page.rect.height)
            image = page.get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0)).pil_image()
        return Document([Block(text, page=number, box=box) for text, box in _lines(image)])
    if reader == "images.read":
        page = number if len(images.read(path).scans) > 1 else None
        return Document([Block(text, page=page, box=box) for text, box in _lines(images.upright(path, number))])
    if reader == "slides.read":
        from deskhand.documents.readers import slides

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
    best: tuple[float, list[tuple[str, Box]]] = (0, [])
    for turn in (0, 1, 3, 2):  # a page may lie on its side or upside down
        result = _engine()(image.rotate(90 * turn, expand=True))
        if not result.txts:
            break
        corners = np.asarray(result.boxes)
        low, high = corners.min(axis=1), corners.max(axis=1)
        boxes = (np.hstack([low, high]) / np.tile(image.size[:: -1 if turn % 2 else 1], 2)).tolist()
        lines = zip(result.txts, boxes, result.scores, strict=True)
        found = [(text, _turned_back(box, turn)) for text, box, score in lines if score >= MIN_CONFIDENCE]
        across = np.subtract(*(high - low).sum(axis=0)) > 0  # lines that run down are legible, but out of order
        confidence = np.average(result.scores, weights=(high - low).max(axis=1)) * (1 if across else 0.8)
        best = max(best, (float(confidence), found))
        if confidence >= UPRIGHT_CONFIDENCE:
            break
    return best[1]


def _turned_back(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = (1 - box[3], box[0], 1 - box[1], box[2])
    return round(box[0], 4), round(box[1], 4), round(box[2], 4), round(box[3], 4)
