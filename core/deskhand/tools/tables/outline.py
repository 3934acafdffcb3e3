"""Finds subtotals that nothing marks, from the grand total of a table that has them at every level."""

import math
from collections.abc import Iterator, Mapping

_MAX_LEVELS = 5

_Figures = Iterator[tuple[int, float]]  # with the positions of their rows


def subtotals(figures: Mapping[int, float], total: float) -> list[int]:
    """`figures` are by the positions of their rows. Each level of an outline adds up to the total once."""
    if not total:
        return []
    levels = round(sum(figures.values()) / total)
    if not (2 <= levels <= _MAX_LEVELS and _is_same(sum(figures.values()), levels * total)):
        return []
    rows = [(position, figure) for position, figure in figures.items() if figure]
    for order in (rows, rows[::-1]):  # subtotals stand above their parts, or below them
        rest = iter(order)
        found = _take_parts(rest, total, levels)
        if found and next(rest, None) is None:
            return found
    return []


def _take_parts(rest: _Figures, total: float, levels: int) -> list[int] | None:
    """Takes rows until they add up to the total, and returns the subtotals among them. None if they never do."""
    found: list[int] = []
    so_far = 0.0
    for position, figure in rest:
        if levels > 1:
            within = _take_parts(rest, figure, levels - 1)
            if within is None:
                return None
            found += [position, *within]
        so_far += figure
        if _is_same(so_far, total):
            return found
    return None


def _is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-11)
