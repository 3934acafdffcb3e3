"""The order in which people read the shapes on a slide."""

from typing import Any, Literal

from deskhand.protocol.base import Value

_SLACK = 0.1  # of a shape's size: boxes often overlap a little where their text does not


class Shape(Value):
    content: Any
    left: float
    top: float
    width: float
    height: float


def in_reading_order(shapes: list[Shape]) -> list[Shape]:
    """From the top down, but a column is read to its end before the next."""
    if len(shapes) < 2:
        return shapes
    groups = _split(shapes, "across")
    if len(groups) == 1:
        groups = _bands(shapes)
    if len(groups) == 1:
        return sorted(shapes, key=lambda shape: (shape.top, shape.left))
    return [shape for group in groups for shape in in_reading_order(group)]


def _bands(shapes: list[Shape]) -> list[list[Shape]]:
    """Rows of shapes. Those that share their columns, such as headings and the lists below them, stay together."""
    bands: list[list[Shape]] = []
    for band in _split(shapes, "down"):
        if bands and len(_split(bands[-1], "across")) > 1 and len(_split(bands[-1] + band, "across")) > 1:
            bands[-1] += band
        else:
            bands.append(band)
    return bands


def _split(shapes: list[Shape], direction: Literal["across", "down"]) -> list[list[Shape]]:
    """The groups that gaps part in one direction."""

    def extent(shape: Shape) -> tuple[float, float]:
        start, size = (shape.left, shape.width) if direction == "across" else (shape.top, shape.height)
        return start + size * _SLACK, start + size * (1 - _SLACK)

    groups: list[list[Shape]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=extent):
        start, end = extent(shape)
        if start > reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, end)
    if direction == "across" and _are_labels_and_values(groups):
        return [shapes]
    return groups


def _are_labels_and_values(columns: list[list[Shape]]) -> bool:
    """Whether the shapes stand in three or more rows that line up, which are read row by row."""
    first = columns[0]
    if len(columns) < 2 or len(first) < 3 or any(len(column) != len(first) for column in columns):
        return False
    rows = _split([shape for column in columns for shape in column], "down")
    return len(rows) == len(first) and len(rows) > len(columns)
