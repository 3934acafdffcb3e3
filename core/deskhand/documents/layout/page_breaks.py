"""Makes one table of the stretches that page breaks cut it into."""

import itertools
import re

from msgspec.structs import replace

from deskhand.documents.blocks import Block, table_blocks, table_row
from deskhand.documents.layout import wording
from deskhand.documents.layout.slots import covered
from deskhand.documents.tables.model import Row, Table

_MAX_MARGIN_TEXT = 250  # characters of a page's footer, or of its header
_SLACK = 0.01  # of the page's width
_GOES_ON = re.compile(r"continued|cont['’]?d|\bcont\.|[续續]|承[上前]|\bpage \d|第 ?\d+ ?[页頁]|^\W*\d+\W*$", re.IGNORECASE)


class _Chain:
    """The stretches of one table."""

    def __init__(self, first: Table) -> None:
        self.first = first
        self.last = first
        self.stretches = [first.rows]

    def table(self) -> Table:
        return replace(self.first, rows=list(itertools.chain.from_iterable(self.stretches)))


def join_tables(blocks: list[Block]) -> list[Block]:
    """Each page's stretch begins with the header, so that a passage of that page has it."""
    items: list[Block | tuple[_Chain, list[Row]]] = []
    texts: dict[int | None, set[str]] = {}  # of each page
    chain: _Chain | None = None
    between: list[Block] = []  # since the chain's last stretch
    for _, run in itertools.groupby(blocks, lambda block: id(block.table)):
        group = list(run)
        table = group[0].table
        if table is None or table.placement is None or not table.rows:
            items += group
            between += group
            for block in group:
                texts.setdefault(block.page, set()).update(block.text.splitlines())
            continue
        rows = _continuation(chain, table, between, texts) if chain else None
        if chain and rows:
            chain.stretches.append(rows)
            chain.last = table
        elif len(table.rows) == 1 and not table.columns:
            row = table.rows[0]
            lone = replace(table_row(row.cells, page=row.page), box=row.box)
            items.append(lone)
            between.append(lone)
            continue
        else:
            chain = _Chain(table)
        items.append((chain, chain.stretches[-1]))
        between = []
    return _to_blocks(items)


def _to_blocks(items: list[Block | tuple[_Chain, list[Row]]]) -> list[Block]:
    blocks = []
    tables: dict[_Chain, Table] = {}
    for item in items:
        if isinstance(item, Block):
            blocks.append(item)
            continue
        chain, rows = item
        if chain not in tables:
            tables[chain] = chain.table()
        for _, on_page in itertools.groupby(rows, lambda row: row.page):
            blocks += table_blocks(tables[chain], list(on_page))
    return blocks


def _continuation(
    chain: _Chain, table: Table, between: list[Block], texts: dict[int | None, set[str]]
) -> list[Row] | None:
    """The table's rows in the chain's columns, if it goes on with it."""
    first = chain.first
    last_page = chain.last.rows[-1].page
    page = table.rows[0].page
    if last_page is None or page != last_page + 1:
        return None
    for margin in (last_page, page):
        if sum(len(block.text) for block in between if block.page == margin) > _MAX_MARGIN_TEXT:
            return None
    headings = [block.text for block in between if block.kind == "heading" and block.page == page]
    known = texts.get(last_page, set()) | {first.title, chain.last.title}
    if any(name and name not in known and not _GOES_ON.search(name) for name in [table.title, *headings]):
        return None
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
    return moved if _is_alike(chain.stretches[-1], moved) else None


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
    """No column of figures goes on with mostly words."""
    for above, below in zip(_columns(before), _columns(after), strict=True):
        if above and below and all(map(wording.is_amount, above)) and 2 * sum(map(wording.is_amount, below)) < len(below):
            return False
    return True


def _columns(rows: list[Row]) -> list[list[str]]:
    return [[text for text in column if text] for column in zip(*(row.cells for row in rows), strict=True)]
