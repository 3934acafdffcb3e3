"""The straight lines on a page: those that strike text out, and those that rule tables."""

import bisect
from collections import defaultdict
from typing import Any

import pymupdf
from msgspec.structs import replace

from deskhand.documents.layout.pieces import Rule
from deskhand.documents.readers.pdf_content.runs import Layer, Line, Run, moved

_MAX_THICKNESS = 4  # points, as MuPDF measures a stroke: twice its width
_WHITE = 0xFFFFFF
_MAX_OVERHANG = 12  # points that a strike may reach beyond the text at its height

# Above the baseline, as shares of the type's size. Underlines and the rules of tables lie outside.
_LOWEST_STRIKE = 0.15
_HIGHEST_STRIKE = 0.5


def rules(blocks: list[dict[str, Any]], matrix: Any) -> list[Rule]:
    """Thin shapes, and the sides of outlined rectangles."""
    is_turned = matrix != pymupdf.Identity
    found = []
    for block in blocks:
        if not block.get("isrect") or block["color"] == _WHITE or not block["alpha"]:
            continue
        left, top, right, bottom = moved(block["bbox"], matrix) if is_turned else block["bbox"]
        if bottom - top <= _MAX_THICKNESS or right - left <= _MAX_THICKNESS:
            found.append(Rule(left, top, right, bottom))
        elif block["stroked"]:
            found += [Rule(left, y, right, y) for y in (top, bottom)]
            found += [Rule(x, top, x, bottom) for x in (left, right)]
    return found


def strikes(lines: list[Line], drawn: list[Rule]) -> list[Rule]:
    """The rules that go through text, and end where the text does. One that goes on is a border or a chart's."""
    level = _Heights([rule for rule in drawn if rule.right - rule.left > rule.bottom - rule.top])
    if not level.rules:
        return []
    crossed: defaultdict[Rule, list[Line]] = defaultdict(list)
    for line in lines:
        for rule in level.through(line.main):
            crossed[rule].append(line)
    return [rule for rule, beside in crossed.items() if _is_strike(rule, beside)]


def with_strikes(layer: Layer, drawn: list[Rule], marked: list[Any]) -> Layer:
    """The glyphs that are under a strike, or in one of the rectangles that annotations mark, become struck."""
    level = _Heights(drawn)
    areas = [moved(rectangle, layer.matrix) for rectangle in marked]

    def is_struck(glyph: Run, line_strikes: list[Rule]) -> bool:
        x = (glyph.left + glyph.right) / 2
        y = (glyph.top + glyph.bottom) / 2
        if any(rule.left <= x <= rule.right for rule in line_strikes):
            return True
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in areas)

    lines = []
    for line in layer.lines:
        line_strikes = level.through(line.main)
        runs = [replace(run, struck=True) if is_struck(run, line_strikes) else run for run in line.runs]
        lines.append(replace(line, runs=runs))
    return replace(layer, lines=lines)


class _Heights:
    """Level rules, to be found by their height."""

    def __init__(self, level: list[Rule]) -> None:
        self.rules = sorted(level, key=lambda rule: rule.top + rule.bottom)
        self._middles = [(rule.top + rule.bottom) / 2 for rule in self.rules]

    def through(self, run: Run) -> list[Rule]:
        first = bisect.bisect_left(self._middles, run.baseline - _HIGHEST_STRIKE * run.size)
        last = bisect.bisect_right(self._middles, run.baseline - _LOWEST_STRIKE * run.size)
        return self.rules[first:last]


def _is_strike(rule: Rule, beside: list[Line]) -> bool:
    spans = [(left, right) for left, _, right, _ in (line.box for line in beside)]
    touched = [(left, right) for left, right in spans if left < rule.right and rule.left < right]
    if not touched:
        return False
    start = min(left for left, _ in touched)
    end = max(right for _, right in touched)
    return start - _MAX_OVERHANG <= rule.left and rule.right <= end + _MAX_OVERHANG
