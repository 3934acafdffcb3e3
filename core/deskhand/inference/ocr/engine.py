"""Runs in a worker: finds the lines of text in a picture."""

from typing import Any

import numpy as np
from PIL import Image

from deskhand.inference.loading import load
from deskhand.inference.model import Manifest, SmallModel
from deskhand.inference.ocr import LONG_SIDE
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box
from deskhand.system.worker import usable_cores

MIN_CONFIDENCE = 0.5  # of a line
UPRIGHT_CONFIDENCE = 0.85  # of a page; with less, it is tried turned
DOWNWARD_DISCOUNT = 0.8  # lines that run down the page are legible, but out of order
QUARTER_TURNS = (0, 1, 3, 2)  # a page may lie on its side or upside down


class Line(Value):
    text: str
    box: Box


def load_engine(manifest: Manifest) -> Any:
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


def recognise(model: SmallModel, image: Image.Image) -> list[Line]:
    """The lines in reading order, whichever way up the picture is. The picture is shrunk in place."""
    is_strip = image.height > 2 * image.width  # such as a receipt, which would become too narrow to read
    image.thumbnail((LONG_SIDE, 4 * LONG_SIDE if is_strip else LONG_SIDE))
    engine = load(model)
    best_lines: list[Line] = []
    best_confidence = 0.0
    for turns in QUARTER_TURNS:
        turned = image.rotate(90 * turns, expand=True)
        result = engine(turned)
        if not result.txts:
            break
        confidence = _confidence(result)
        if confidence > best_confidence:
            best_confidence = confidence
            best_lines = _lines(result, turned.size, turns)
        if confidence >= UPRIGHT_CONFIDENCE:
            break
    return best_lines


def _confidence(result: Any) -> float:
    """The mean score of the lines, in which long ones count for more."""
    sizes = np.ptp(np.asarray(result.boxes), axis=1)
    confidence = float(np.average(result.scores, weights=sizes.max(axis=1)))
    total_width, total_height = sizes.sum(axis=0)
    return confidence if total_width > total_height else confidence * DOWNWARD_DISCOUNT


def _lines(result: Any, size: tuple[int, int], turns: int) -> list[Line]:
    corners = np.asarray(result.boxes)
    pixel_boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    boxes = (pixel_boxes / np.tile(size, 2)).tolist()
    return [
        Line(text, _turned_back(box, turns))
        for text, box, score in zip(result.txts, boxes, result.scores, strict=True)
        if score >= MIN_CONFIDENCE
    ]


def _turned_back(box: Box, turns: int) -> Box:
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    return round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)
