"""The ruling lines of a PDF page."""

from collections.abc import Iterator
from typing import Any

from deskhand.documents.layout.pieces import Rule

# In points.
_MAX_THICKNESS = 3
_MIN_LENGTH = 4

_WHITE = (1.0, 1.0, 1.0)


def page_rules(page: Any) -> list[Rule]:
    """As on the page before it is rotated. Programs draw them as lines, as frames and as thin filled boxes."""
    rules = []
    for path in page.get_cdrawings():
        is_stroked = "s" in path["type"] and path.get("color") != _WHITE
        if not is_stroked and path.get("fill", _WHITE) == _WHITE:
            continue
        for left, top, right, bottom in _stroked(path) if is_stroked else _filled(path):
            width = abs(right - left)
            height = abs(bottom - top)
            if (height <= _MAX_THICKNESS and width >= _MIN_LENGTH) or (width <= _MAX_THICKNESS and height >= _MIN_LENGTH):
                rules.append(Rule(min(left, right), min(top, bottom), max(left, right), max(top, bottom)))
    return rules


def _filled(path: dict[str, Any]) -> list[Any]:
    return [item[1] for item in path["items"] if item[0] == "re"] or [path["rect"]]


def _stroked(path: dict[str, Any]) -> Iterator[Any]:
    for kind, *shape in path["items"]:
        if kind == "l":
            yield *shape[0], *shape[1]
        elif kind in ("re", "qu"):
            left, top, right, bottom = shape[0] if kind == "re" else (*shape[0][0], *shape[0][3])
            yield left, top, right, top
            yield left, bottom, right, bottom
            yield left, top, left, bottom
            yield right, top, right, bottom
