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
from deskhand.documents.layout.slots import Span, covered
from deskhand.documents.tables.model import Row, Table

_MAX_MARGIN_TEXT = 250  # characters of a page's footer, or of its header
_MAX_MARGIN_ROWS = 8
_AMOUNT_MARK = re.compile(r"[$€£¥%]|\d[.,]\d+\)?$")  # which the number of an account or a page lacks
_REFERENCE = re.compile(r"\d{4,}")
_SLACK = 0.01  # of the page's width
_GOES_ON = re.compile(
    r"continued|cont['’]?d|\bcont\.|[续續]|承[上前]|\bpage \d|第 ?\d+ ?[页頁]|^\W*\d+\W*$", re.IGNORECASE
)


class _Chain:
    """The stretches of one table, each on a page of its own."""

    def __init__(self, first: Table) -> None:
        self.first = first
        self.stretches = [first.rows]
        self.last_rows = first.rows
        self.after: list[Block] = []  # what has come since those rows

    def extend(self, rows: list[Row]) -> None:
        if self.stretches and len(rows) > 1 and _is_rest_of(self.last_rows[-1], rows[0]):
            self.last_rows[-1] = _completed(self.last_rows[-1], rows.pop(0))
        self.stretches.append(rows)
        self.last_rows = rows
        self.after = []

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
        self._open: list[_Chain] = []  # that may go on: the last table, and the last before a letterhead or a footer
        self._lines: dict[int | None, set[str]] = defaultdict(set)  # of each page

    def add(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            self._lines[block.page].update(block.text.splitlines())
        for item in _with_stretches(blocks):
            if isinstance(item, Block):
                self._add_text(item)
            else:
                self._add_stretch(item)

    def forget_rows(self) -> None:
        self._items = []
        for chain in self._open:
            chain.stretches = []

    def blocks(self) -> list[Block]:
        blocks = []
        for item in self._items:
            blocks += [item] if isinstance(item, Block) else table_blocks(item[0].table, item[1])
        return blocks

    def _add_text(self, block: Block) -> None:
        self._items.append(block)
        if not inline.is_comment(block.text):  # which takes no room on the page
            for chain in self._open:
                chain.after.append(block)

    def _add_stretch(self, table: Table) -> None:
        for chain in self._open:
            if self._is_next(chain, table) and (rows := _rows_under(chain.first, table, chain.last_rows)):
                chain.extend(rows)
                break
        else:
            if len(table.rows) == 1 and not table.columns:
                row = table.rows[0]
                self._add_text(replace(table_row(row.cells, page=row.page), box=row.box))
                return
            chain = _Chain(table)
        self._items.append((chain, chain.last_rows))
        if self._open and _may_be_margin(table, self._open[0].first):
            self._open[0].after += table_blocks(table)
            self._open = [self._open[0], chain]
        else:
            self._open = [chain]

    def _is_next(self, chain: _Chain, table: Table) -> bool:
        """Whether only a page break lies before the table, with a footer and a running header."""
        last_page = chain.last_rows[-1].page
        page = table.rows[0].page
        if last_page is None or page != last_page + 1:
            return False
        on_both_pages = self._lines[last_page] & self._lines[page]  # small print, which may be of any length
        for margin in (last_page, page):
            lines = [line for block in chain.after if block.page == margin for line in block.text.splitlines()]
            if sum(len(line) for line in lines if line not in on_both_pages) > _MAX_MARGIN_TEXT:
                return False
        top_lines = {line for block in chain.after if block.page == page for line in block.text.splitlines()}
        if _has_other_reference(top_lines, self._lines[last_page]):
            return False
        headings = [block.text for block in chain.after if block.kind == "heading" and block.page == page]
        known = self._lines[last_page] | {"", chain.first.title}
        # Above rows with no header, plain text is no title but a running header, or the rest of a wrapped cell.
        names = [table.title, *headings] if table.columns else headings
        return all(name in known or _GOES_ON.search(name) for name in names)


def _has_other_reference(lines: set[str], page_before: set[str]) -> bool:
    """Whether a line comes again with another long number, as on the statement of another account."""
    shapes = {_REFERENCE.sub("0", line) for line in lines - page_before if _REFERENCE.search(line)}
    return bool(shapes) and any(_REFERENCE.sub("0", line) in shapes for line in page_before)


def _may_be_margin(table: Table, before: Table) -> bool:
    """A letterhead or a footer in columns is read as a table too, but it is narrower and has no amounts."""
    if len(table.rows) > _MAX_MARGIN_ROWS or len(table.rows[0].cells) >= len(before.rows[0].cells):
        return False
    return not any(wording.is_amount(text) and _AMOUNT_MARK.search(text) for row in table.rows for text in row.cells)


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
    assert first.placement
    rows, spans = _parted(rows, table.placement.columns, above=list(first.placement.columns))
    places = _places(spans, first)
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


def _parted(rows: list[Row], spans: Sequence[Span], above: list[Span]) -> tuple[list[Row], list[Span]]:
    """With no header to part them, figures and the words that nearly touch them were read as one column."""
    parted = list(spans)
    for index in reversed(range(len(spans))):
        under = covered(*spans[index], above)
        figures = [wording.leading_figure(row.cells[index]) for row in rows]
        with_words = sum(figure not in ("", row.cells[index]) for figure, row in zip(figures, rows, strict=True))
        if len(under) == 2 and 2 * with_words >= len(rows):
            parted[index : index + 1] = [above[column] for column in under]
            rows = [_with_figure_apart(row, index, figure) for figure, row in zip(figures, rows, strict=True)]
    return rows, parted


def _with_figure_apart(row: Row, index: int, figure: str) -> Row:
    words = row.cells[index].removeprefix(figure).strip()
    return replace(row, cells=(*row.cells[:index], figure, words, *row.cells[index + 1 :]))


def _places(spans: list[Span], first: Table) -> list[int] | None:
    """Which of the first stretch's columns each column stands under. Some may be empty on this page."""
    assert first.placement
    places = []
    for left, right in spans:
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
