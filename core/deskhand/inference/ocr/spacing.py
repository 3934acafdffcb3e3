"""Mends a recognised line by the gaps in its ink. The recogniser drops spaces, and joins cells that stand close."""

import itertools
import re
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

# As shares of the height of the ink.
_SPACE_GAP = 0.3
_SPACE_GAP_AT_A_ONE = 0.45  # a 1 stands in much white of its own
_SPACE_GAP_IN_A_WORD = 0.35
_CELL_GAP = 1.4

_WIDER_THAN_USUAL = 2  # times the gap between letters, which is wide in typewritten text
_MUCH_WIDER_THAN_USUAL = 3
_RULE = 0.9  # of a row or a column of pixels; with that much ink it is a table's line
_CHANGE_OF_KIND = re.compile(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]|[,;:][A-Za-z]|[A-Za-z][$£€(]")


class Character(NamedTuple):
    text: str  # with the space before it, if one was recognised
    middle: float  # roughly


class Stretch(NamedTuple):
    text: str
    left: float
    right: float


class _Gap(NamedTuple):
    left: int
    right: int

    @property
    def width(self) -> int:
        return self.right - self.left


def stretches(characters: list[Character], grey: NDArray[np.uint8]) -> list[Stretch]:
    """The parts of a line between its wide gaps. Positions are pixels in `grey`, the picture of just that line."""
    ink = _ink(grey)
    columns = np.flatnonzero(ink.any(axis=0)).tolist()
    if not columns:
        return [Stretch("".join(character.text for character in characters), 0, grey.shape[1])]
    height = int(ink.any(axis=1).sum())
    gaps = [_Gap(left + 1, right) for left, right in itertools.pairwise(columns) if right > left + 1]
    usual_gap = float(np.median([gap.width for gap in gaps])) if len(gaps) > 2 else 0

    found = []
    text = characters[0].text
    left = columns[0]
    for before, after in itertools.pairwise(characters):
        between = [gap for gap in gaps if before.middle <= (gap.left + gap.right) / 2 < after.middle]
        gap = max(between, key=lambda gap: gap.width, default=_Gap(0, 0))
        if gap.width > _CELL_GAP * height:
            found.append(Stretch(text.strip(), left, gap.left))
            text = ""
            left = gap.right
        elif _is_lost_space(before.text[-1] + after.text, gap.width / height, usual_gap / height):
            text += " "
        text += after.text
    return [*found, Stretch(text.strip(), left, columns[-1] + 1)]


def _is_lost_space(joint: str, gap: float, usual_gap: float) -> bool:
    """Never between digits, where a wrong one would change a figure."""
    if _CHANGE_OF_KIND.fullmatch(joint):
        least = _SPACE_GAP_AT_A_ONE if "1" in joint else _SPACE_GAP
        return gap >= max(least, _WIDER_THAN_USUAL * usual_gap)
    is_in_word = joint.isascii() and joint.isalpha()
    return is_in_word and usual_gap > 0 and gap >= max(_SPACE_GAP_IN_A_WORD, _MUCH_WIDER_THAN_USUAL * usual_gap)


def _ink(grey: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The letters, dark or light, without the lines of a table."""
    threshold, _ = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)
    dark = grey <= threshold
    ink = dark if dark.mean() < 0.5 else ~dark
    is_rule = (ink.mean(axis=0) >= _RULE) | (ink.mean(axis=1, keepdims=True) >= _RULE)
    return np.where(is_rule, False, ink)
