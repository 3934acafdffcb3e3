"""How crooked a page lies. Across a table, one degree is enough to put a cell into the next row."""

import numpy as np
from numpy.typing import NDArray

_SEARCHED = 3  # degrees on either side of the lines' own slope, which is rough for short ones
_STEP = 0.05
_TOLERANCE = 0.25  # of a line's height
_BINS = 8  # in that tolerance


def skew(corners: NDArray[np.float64]) -> float:
    """The angle, in degrees clockwise, at which most of the text lines up. Each line's corners begin top left."""
    starts = (corners[:, 0] + corners[:, 3]) / 2
    ends = (corners[:, 1] + corners[:, 2]) / 2
    widths, rises = (ends - starts).T
    own_slope = float(np.degrees(np.arctan2(rises.sum(), widths.sum())))
    height = float(np.median(np.linalg.norm(corners[:, 3] - corners[:, 0], axis=1)))
    counts = np.maximum(2, np.round(np.abs(widths) / height / 2)).astype(int)
    points = np.vstack([np.linspace(*line) for line in zip(starts, ends, counts, strict=True)])
    offsets = sorted(np.arange(-_SEARCHED, _SEARCHED, _STEP).tolist(), key=abs)  # a tie goes to the nearest
    return float(max((own_slope + offset for offset in offsets), key=lambda angle: _order(points, angle, height)))


def _order(points: NDArray[np.float64], angle: float, height: float) -> float:
    """The more points are at one height, the higher."""
    radians = np.radians(angle)
    levels = points[:, 1] * np.cos(radians) - points[:, 0] * np.sin(radians)
    bins = np.round((levels - levels.min()) * _BINS / (_TOLERANCE * height)).astype(int)
    smoothed = np.convolve(np.bincount(bins), np.bartlett(2 * _BINS + 1))
    return float(np.square(smoothed).sum())
