"""Runs in a worker: finds the lines of text in a picture."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from PIL import Image

from deskhand.inference.loading import load
from deskhand.inference.model import Manifest, SmallModel
from deskhand.inference.ocr import LONG_SIDE, spacing
from deskhand.inference.ocr.skew import skew
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box
from deskhand.system.worker import usable_cores

MIN_CONFIDENCE = 0.5  # of a line
UPRIGHT_CONFIDENCE = 0.85  # of a page; with less, it is tried turned
DOWNWARD_DISCOUNT = 0.8  # lines that run down the page are legible, but out of order
QUARTER_TURNS = (0, 1, 3, 2)  # a page may lie on its side or upside down


class Line(Value):
    """Text with no wide gap in it, in pixels of the straightened picture."""

    text: str
    left: float
    right: float
    middle: float
    height: float  # with some margin


class Scan(Value):
    lines: list[Line]
    grey: Any  # the picture as an array, upright and straightened
    turns: int = 0  # quarter turns, anticlockwise, that made it upright
    skew: float = 0  # degrees, anticlockwise, that then made it straight

    def in_original(self, box: Box) -> Box:
        """From fractions of the straightened picture to fractions of the picture as it was."""
        height, width = self.grey.shape
        left, top, right, bottom = box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) * (width, height)
        crooked = np.clip(_rotated(corners, -self.skew, (width, height)) / (width, height), 0, 1)
        left, top = crooked.min(axis=0).tolist()
        right, bottom = crooked.max(axis=0).tolist()
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)


def load_engine(manifest: Manifest) -> Any:
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "Global.text_score": 0,  # doubtful lines are the evidence that a page is turned
        "Global.use_cls": False,
        "Global.return_word_box": True,
        "Global.return_single_char_box": True,
        "Det.box_thresh": 0.4,  # the default drops whole lines of small print
        "Det.limit_side_len": 320,  # by default small images are blown up, which is slow and finds nothing more
        "EngineConfig.onnxruntime.intra_op_num_threads": usable_cores(),
    }
    return RapidOCR(params=settings)


def recognise(model: SmallModel, image: Image.Image) -> Scan:
    """The lines from the top, whichever way up the picture is. The picture is shrunk in place."""
    is_strip = image.height > 2 * image.width  # such as a receipt, which would become too narrow to read
    image.thumbnail((LONG_SIDE, 4 * LONG_SIDE if is_strip else LONG_SIDE))
    engine = load(model)
    best: tuple[Any, Image.Image, int] | None = None
    best_confidence = 0.0
    for turns in QUARTER_TURNS:
        turned = image.rotate(90 * turns, expand=True)
        result = engine(turned)
        if not result.txts:
            break
        confidence = _confidence(result)
        if confidence > best_confidence:
            best_confidence = confidence
            best = (result, turned, turns)
        if confidence >= UPRIGHT_CONFIDENCE:
            break
    return _scan(*best) if best else Scan([], np.asarray(image.convert("L")))


def _confidence(result: Any) -> float:
    """The mean score of the lines, in which long ones count for more."""
    sizes = np.ptp(np.asarray(result.boxes), axis=1)
    confidence = float(np.average(result.scores, weights=sizes.max(axis=1)))
    total_width, total_height = sizes.sum(axis=0)
    return confidence if total_width > total_height else confidence * DOWNWARD_DISCOUNT


def _scan(result: Any, image: Image.Image, turns: int) -> Scan:
    grey = image.convert("L")
    all_corners = np.asarray(result.boxes, dtype=float)
    angle = skew(all_corners)
    # RapidOCR leaves out the characters of a line that it cannot place, so they are found by their text.
    placed: defaultdict[str, list[Any]] = defaultdict(list)
    for characters in result.word_results:
        if isinstance(characters, tuple):
            placed["".join(character[0] for character in characters)].append(characters)
    lines = []
    for text, corners, score in zip(result.txts, all_corners, result.scores, strict=True):
        same_text = placed["".join(text.split())]
        characters = same_text.pop(0) if same_text else ()
        if score >= MIN_CONFIDENCE:
            lines += _lines(text, corners, [box for _, _, box in characters], grey, angle)
    straight = grey.rotate(angle, Image.Resampling.BILINEAR, fillcolor="white")
    return Scan(lines, np.asarray(straight), turns=turns, skew=angle)


def _lines(text: str, corners: Any, character_boxes: list[Any], grey: Image.Image, angle: float) -> list[Line]:
    top_left, top_right, bottom_right, bottom_left = corners
    start = (top_left + bottom_left) / 2
    along = (top_right + bottom_right) / 2 - start
    width = max(1, round(float(np.linalg.norm(along))))
    height = max(1, round(float(np.linalg.norm(bottom_left - top_left))))
    outline = np.concatenate([top_left, bottom_left, bottom_right, top_right]).tolist()
    cut_out = grey.transform((width, height), Image.Transform.QUAD, outline, Image.Resampling.BILINEAR)

    letters = re.findall(r"\s*\S", text)
    if len(letters) == len(character_boxes):
        middles = (np.mean(character_boxes, axis=1) - start) @ along / width
        characters = [spacing.Character(*pair) for pair in zip(letters, middles.tolist(), strict=True)]
    else:
        characters = [spacing.Character(text, width / 2)]
    lines = []
    for stretch in spacing.stretches(characters, np.asarray(cut_out)):
        ends = start + np.outer((stretch.left, stretch.right), along / width)
        (left, left_y), (right, right_y) = _rotated(ends, angle, grey.size).tolist()
        lines.append(Line(stretch.text, left, right, middle=(left_y + right_y) / 2, height=height))
    return lines


def _rotated(points: Any, degrees: float, size: tuple[int, int]) -> Any:
    """Anticlockwise about the middle of a picture, as Pillow turns it."""
    middle = np.divide(size, 2)
    cosine = np.cos(np.radians(degrees))
    sine = np.sin(np.radians(degrees))
    return (points - middle) @ np.array([(cosine, -sine), (sine, cosine)]) + middle
