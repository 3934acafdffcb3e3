"""What every reader takes and produces, whatever the format."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.common.table_text import join_cells
from deskhand.documents import inline
from deskhand.documents.tables.model import Row, Table
from deskhand.protocol.base import Message, Value
from deskhand.protocol.library import BlockKind, Box

PASSWORD_PROTECTED = message("document.password", "encrypted: save a copy without the password")


class UnreadableError(Exception):
    """A file is refused."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class Source(Value):
    path: Path
    part: int = 0  # of a document that is read in parts
    charset: str | None = None  # as declared by the mail or the server that the file came from
    depth: int = 0  # the number of archives and mails that it is inside
    allowance: int | None = None  # the bytes that it may unpack, where it shares the limit with files around it


class Block(Value):
    text: str
    kind: BlockKind = "text"
    level: int = 0  # of a heading, from 1
    page: int | None = None
    place: str = ""  # a slide, sheet or attachment, as `common.places` reads it; no passage spans two
    row: int | None = None  # in a sheet, or the line in source code
    cells: tuple[str, ...] = ()
    box: Box | None = None  # from OCR
    table: Table | None = None  # on each row of a table, and on its header


class Heading(Value):
    level: int
    text: str


class Document(Value):
    blocks: list[Block]
    title: str = ""
    scans: tuple[int, ...] = ()  # the pages, slides or pictures that need OCR
    outline: tuple[Heading, ...] = ()  # the headings in force where this part begins
    parts: int = 1  # a long PDF is read in parts, side by side

    @property
    def tables(self) -> list[Table]:
        by_identity = {id(block.table): block.table for block in self.blocks if block.table}
        return list(by_identity.values())


class Picture(Value):
    """An image that may hold text."""

    image: Any  # a Pillow image
    page: int | None = None
    place: str = ""
    is_page: bool = False  # it is what the source pane shows, so its lines can be highlighted there


def table_row(
    cells: Iterable[str], *, header: bool = False, page: int | None = None, place: str = "", row: int | None = None
) -> Block:
    values = [" ".join(cell.split()) for cell in cells]
    while values and not values[-1]:
        values.pop()
    kind: BlockKind = "header" if header else "row"
    return Block(join_cells(values), kind, page=page, place=place, row=row, cells=tuple(values))


def table_blocks(table: Table, rows: list[Row] | None = None) -> list[Block]:
    """The header, and all rows or those given. The title is no block: the chunker puts it on each passage."""
    rows = table.rows if rows is None else rows
    blocks = []
    if table.columns:
        first = rows[0] if rows else Row(())
        header = Row(table.columns, number=table.header_number, page=first.page)
        blocks.append(_row_block(table, header, "header"))
    blocks += [_row_block(table, row, "row") for row in rows]
    return blocks


def _row_block(table: Table, row: Row, kind: BlockKind) -> Block:
    cells = list(row.cells)
    while cells and not cells[-1]:
        cells.pop()
    text = inline.hidden_row(join_cells(cells)) if row.hidden else join_cells(cells)
    return Block(
        text, kind, page=row.page, place=table.place, row=row.number, cells=row.cells, box=row.box, table=table
    )


def with_captions(blocks: Iterable[Block]) -> list[Block]:
    """For showing a file whole: a table's title and units stand before it, unless the text above says them."""
    shown: list[Block] = []
    captioned = set()
    for block in blocks:
        if block.table and id(block.table) not in captioned:
            captioned.add(id(block.table))
            above = " ".join(earlier.text for earlier in shown[-3:] if not earlier.table)
            for caption in (block.table.title, block.table.units):
                if caption not in above:
                    shown.append(Block(caption, page=block.page, place=block.place))
                    above += caption
        shown.append(block)
    return shown


def with_heading(outline: Iterable[Heading], heading: Heading) -> tuple[Heading, ...]:
    """The headings in force after a new one, which ends those of its own level and below."""
    above = [earlier for earlier in outline if earlier.level < heading.level]
    return (*above, heading)


def placed(blocks: Iterable[Block], place: Callable[[str, int | None], str], page: int | None = None) -> list[Block]:
    """Blocks and their tables, moved to a slide or into a container. `place` gets each old place and page."""
    moved_tables: dict[int, Table] = {}
    moved = []
    for block in blocks:
        new_place = place(block.place, block.page)
        if block.table and id(block.table) not in moved_tables:
            rows = [replace(row, page=page, box=None) for row in block.table.rows]
            moved_tables[id(block.table)] = replace(block.table, rows=rows, place=new_place)
        moved.append(replace(block, place=new_place, page=page, box=None, table=moved_tables.get(id(block.table))))
    return moved
