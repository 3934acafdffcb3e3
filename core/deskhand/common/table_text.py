"""A table's row as one line of text, as passages hold it."""

import re
from collections.abc import Iterable
from decimal import Decimal

_SEPARATOR = re.compile(r"(?<!\\)\|")


def join_cells(cells: Iterable[str]) -> str:
    """An empty cell keeps its place, as in `a | | c`, so that each figure stays under its column's name."""
    escaped = [cell.replace("|", "\\|") for cell in cells]
    return " ".join(" | ".join(escaped).split())


def is_row(line: str) -> bool:
    return " | " in line or line.startswith("| ")


def split_cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _SEPARATOR.split(line)]


def cell_text(cell: str | int | float | None) -> str:
    """A cell of a query's result. A number has no exponent, and no more than the 15 digits that are exact."""
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}"
    return "" if cell is None else str(cell)
