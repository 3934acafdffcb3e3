"""Makes one table of the stretches that page breaks cut it into."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from deskhand.documents import inline
from deskhand.documents.blocks import Block, table_blocks, table_row
from deskhand.documents.layout import wording
from deskhand.documents.layout.slots import covered
from deskhand.documents.tables.model import Row, Table

_MAX_MARGIN_TEXT = 250  # characters of a page's footer, or of its header
_SLACK = 0.01  # of the page's width
_GOES_ON = re.compile(
    r"continued|cont['’]?d|\bcont\.|[续續]|承[上前]|\bpage \d|第 ?\d+ ?[页頁]|^\W*\d+\W*$", re.IGNORECASE
)


class _Chain:
    """The stretches of one table, each on a page of its own."""

    def __init__(self, first: Table) -> None:
        self.first = first
        self.stretches = [first.rows]

    @cached_property
    def table(self) -> Table:
        return replace(self.first, rows=list(itertools.chain.from_iterable(self.stretches)))


def join_tables(blocks: list[Block], page_before: Sequence[Block] = ()) -> list[Block]:
    """Each page's stretch begins with the header, so that a passage of that page has it.

    A table that goes on from `page_before` takes its header and title from there, but not its rows.
    """
    joiner = _Joiner()
    joiner.add(page_before)
    joiner.forget_rows()
    joiner.add(blocks)
    return joiner.blocks()


def begins_without_header(blocks: list[Block]) -> bool:
    """Whether a page begins with rows whose header may be on an earlier one."""
    characters = 0
    for block in blocks:
        if block.table and block.table.placement and not block.table.placement.header_stands_out:
            return True
        characters += len(block.text)
        if characters > _MAX_MARGIN_TEXT:
            break
    return False


def has_only_rows(blocks: list[Block]) -> bool:
    """Whether a page holds nothing but rows whose header is on an earlier one, between its margins."""
    outside_tables = sum(len(block.text) for block in blocks if not block.table)
    return outside_tables <= 2 * _MAX_MARGIN_TEXT and begins_without_header(blocks)


class _Joiner:
    def __init__(self) -> None:
        self._items: list[Block | tuple[_Chain, list[Row]]] = []
        self._chain: _Chain | None = None
        self._last_rows: list[Row] = []  # of the chain
        self._between: list[Block] = []  # since then
        self._lines: dict[int | None, set[str]] = defaultdict(set)  # of each page, outside its tables

    def add(self, blocks: Sequence[Block]) -> None:
        for item in _with_stretches(blocks):
            if isinstance(item, Block):
                self._add_text(item)
            else:
                self._add_stretch(item)

    def forget_rows(self) -> None:
        self._items = []
        if self._chain:
            self._chain.stretches = []

    def blocks(self) -> list[Block]:
        blocks = []
        for item in self._items:
            blocks += [item] if isinstance(item, Block) else table_blocks(item[0].table, item[1])
        return blocks

    def _add_text(self, block: Block) -> None:
        self._items.append(block)
        if not inline.is_comment(block.text):  # which takes no room on the page
            self._between.append(block)
        self._lines[block.page].update(block.text.splitlines())

    def _add_stretch(self, table: Table) -> None:
        chain = self._chain
        if chain and self._is_next(chain.first, table) and (rows := _rows_under(chain.first, table, self._last_rows)):
            if chain.stretches and len(rows) > 1 and _is_rest_of(self._last_rows[-1], rows[0]):
                self._last_rows[-1] = _completed(self._last_rows[-1], rows.pop(0))
            chain.stretches.append(rows)
        elif len(table.rows) == 1 and not table.columns:
            row = table.rows[0]
            self._add_text(replace(table_row(row.cells, page=row.page), box=row.box))
            return
        else:
            chain = self._chain = _Chain(table)
        self._last_rows = chain.stretches[-1]
        self._items.append((chain, self._last_rows))
        self._between = []

    def _is_next(self, first: Table, table: Table) -> bool:
        """Whether only a page break lies before the table, with a footer and a running header."""
        last_page = self._last_rows[-1].page
        page = table.rows[0].page
        if last_page is None or page != last_page + 1:
            return False
        for margin in (last_page, page):
            if sum(len(block.text) for block in self._between if block.page == margin) > _MAX_MARGIN_TEXT:
                return False
        headings = [block.text for block in self._between if block.kind == "heading" and block.page == page]
        known = self._lines[last_page] | {"", first.title}
        # Above rows with no header, plain text is no title but a running header, or the rest of a wrapped cell.
        names = [table.title, *headings] if table.columns else headings
        return all(name in known or _GOES_ON.search(name) for name in names)


def _with_stretches(blocks: Sequence[Block]) -> Iterator[Block | Table]:
    """The blocks, with those of a table on one page as a table of just these rows."""
    rows_by_page: dict[int, dict[int | None, list[Row]]] = {}  # by the identity of their table
    for (identity, page), run in itertools.groupby(blocks, lambda block: (id(block.table), block.page)):
        group = list(run)
        table = group[0].table
        if table is None or table.placement is None or not table.rows:
            yield from group
            continue
        if identity not in rows_by_page:
            by_page = itertools.groupby(table.rows, lambda row: row.page)
            rows_by_page[identity] = {number: list(rows) for number, rows in by_page}
        yield replace(table, rows=rows_by_page[identity][page])


def _rows_under(first: Table, table: Table, last_rows: list[Row]) -> list[Row] | None:
    """The table's rows in the columns of the first stretch, if it goes on with that."""
    page = table.rows[0].page
    if table.columns and table.columns == first.columns:
        return table.rows
    assert table.placement
    if table.placement.header_stands_out:
        return None
    rows = [Row(table.columns, page=page), *table.rows] if table.columns else table.rows
    places = _places(table, first)
    if places is None:
        return None
    moved = [_moved(row, places, len(first.rows[0].cells)) for row in rows]
    return moved if _is_alike(last_rows, moved) else None


def _is_rest_of(last: Row, row: Row) -> bool:
    """Whether the page break went through a row of figures, so that some words of its cells come after it."""
    is_under_words = all(
        above and not wording.is_amount(above) for above, text in zip(last.cells, row.cells, strict=True) if text
    )
    return wording.has_data(last.cells) and is_under_words and not (row.cells[0] or wording.has_data(row.cells))


def _completed(last: Row, rest: Row) -> Row:
    return replace(
        last, cells=tuple(f"{above} {text}".strip() for above, text in zip(last.cells, rest.cells, strict=True))
    )


def _places(table: Table, first: Table) -> list[int] | None:
    """Which of the first stretch's columns each column stands under. Some may be empty on this page."""
    assert table.placement
    assert first.placement
    places = []
    for left, right in table.placement.columns:
        middle = (left + right) / 2
        above = covered(middle - _SLACK, middle + _SLACK, list(first.placement.columns))
        above = above or covered(left, right, list(first.placement.columns))
        if len(above) != 1:
            return None
        places += above
    return places if len(set(places)) == len(places) else None


def _moved(row: Row, places: list[int], width: int) -> Row:
    cells = [""] * width
    for place, text in zip(places, row.cells, strict=True):
        cells[place] = text
    return replace(row, cells=tuple(cells))


def _is_alike(before: list[Row], after: list[Row]) -> bool:
    """Whether the columns of figures go on with mostly figures."""
    under_figures = [
        text
        for above, below in zip(_columns(before), _columns(after), strict=True)
        if above and all(map(wording.is_amount, above))
        for text in below
    ]
    return 2 * sum(map(wording.is_amount, under_figures)) >= len(under_figures)


def _columns(rows: list[Row]) -> list[list[str]]:
    return [[text for text in column if text] for column in zip(*(row.cells for row in rows), strict=True)]
