"""The rows that a result came from, as hits that the source pane can open."""

import itertools
from collections.abc import Collection, Iterable, Sequence

from deskhand.common.table_text import join_cells
from deskhand.documents.tables.model import Row
from deskhand.protocol.library import Hit
from deskhand.tools.tables.dataset import Dataset

MAX_RANGES = 500  # that are marked in a sheet
MAX_HITS = 12  # of a table in a document
MAX_QUOTED_ROWS = 60


def hits(dataset: Dataset, positions: Collection[int]) -> list[Hit]:
    """One for a sheet, which marks its rows by number. In a document, one for each run of rows on a page."""
    if not positions:
        return []
    numbers = [number for position in sorted(positions) if (number := dataset.rows[position].number)]
    if numbers:
        return [_in_sheet(dataset, numbers)]
    on_pages = []
    for _, on_page in itertools.groupby(sorted(positions), key=lambda position: dataset.rows[position].page):
        on_pages.append(_ranges(on_page))
    runs = [run for ranges in on_pages for run in ranges]
    if len(runs) > MAX_HITS:
        runs = [(ranges[0][0], ranges[-1][1]) for ranges in on_pages]
    return [_in_document(dataset, dataset.rows[first : last + 1]) for first, last in runs[:MAX_HITS]]


def _ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1] = (ranges[-1][0], number)
        else:
            ranges.append((number, number))
    return ranges


def _in_sheet(dataset: Dataset, numbers: Sequence[int]) -> Hit:
    span = f"row {numbers[0]}" if len(numbers) == 1 else f"rows {numbers[0]}-{numbers[-1]}"
    place = ", ".join(filter(None, [dataset.table.place, span]))
    header = join_cells(dataset.table.columns)  # which tells it from a table beside it
    return Hit(dataset.path, None, header, score=0, place=place, rows=tuple(_ranges(numbers)[:MAX_RANGES]))


def _in_document(dataset: Dataset, rows: Sequence[Row]) -> Hit:
    body = "\n".join(join_cells(row.cells) for row in rows[:MAX_QUOTED_ROWS])
    boxes = tuple(row.box for row in rows if row.box)
    table = dataset.table
    return Hit(dataset.path, rows[0].page, body, score=0, heading=table.title, place=table.place, boxes=boxes)
