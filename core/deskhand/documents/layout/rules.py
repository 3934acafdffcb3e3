"""A page's ruling lines, with those that continue each other joined."""

import bisect
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.documents.layout.pieces import Rule


class Stroke(NamedTuple):
    at: float  # the height of a level one, and the distance from the left of an upright one
    start: float
    end: float


class Strokes:
    """Of one direction."""

    def __init__(self, strokes: Iterable[Stroke], reach: float) -> None:
        self.all = _joined(strokes, reach)
        self._positions = [stroke.at for stroke in self.all]

    def between(self, low: float, high: float) -> list[Stroke]:
        return self.all[bisect.bisect_left(self._positions, low) : bisect.bisect_right(self._positions, high)]

    def part(self, low: float, high: float, along: float) -> bool:
        """Whether one of them passes between two points."""
        return any(stroke.start <= along <= stroke.end for stroke in self.between(low, high))


class Ruling:
    def __init__(self, rules: Iterable[Rule], reach: float) -> None:
        """Lines that come within `reach` of each other touch."""
        level = []
        upright = []
        for rule in rules:
            if rule.right - rule.left >= rule.bottom - rule.top:
                level.append(Stroke((rule.top + rule.bottom) / 2, rule.left, rule.right))
            else:
                upright.append(Stroke((rule.left + rule.right) / 2, rule.top, rule.bottom))
        self.reach = reach
        self.level = Strokes(level, reach)
        self.upright = Strokes(upright, reach)


def _joined(strokes: Iterable[Stroke], reach: float) -> list[Stroke]:
    in_line: list[list[Stroke]] = []
    for stroke in sorted(strokes):
        if in_line and stroke.at - in_line[-1][0].at <= reach:
            in_line[-1].append(stroke)
        else:
            in_line.append([stroke])
    joined = []
    for group in in_line:
        at = group[0].at
        spans = sorted([stroke[1:] for stroke in group])
        start, end = spans[0]
        for next_start, next_end in spans:
            if next_start > end + reach:
                joined.append(Stroke(at, start, end))
                start = next_start
            end = max(end, next_end)
        joined.append(Stroke(at, start, end))
    return joined
