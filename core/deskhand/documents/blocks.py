"""What every reader produces, whatever the format."""

from collections.abc import Iterable

from deskhand.protocol.base import Value
from deskhand.protocol.library import BlockKind, Box

CELL_SEPARATOR = " | "


class UnreadableError(Exception):
    """A file is refused. The message is the reason, and begins with its kind: "encrypted: …"."""


class Block(Value):
    text: str
    kind: BlockKind = "text"
    level: int = 0  # of a heading, from 1
    page: int | None = None
    place: str = ""  # a slide, sheet or attachment; passages never cross from one to the next
    row: int | None = None  # in a sheet, or the line in source code
    cells: tuple[str, ...] = ()
    box: Box | None = None  # from OCR


class Document(Value):
    blocks: list[Block]
    title: str = ""
    scans: tuple[int, ...] = ()  # the pages, slides or pictures that need OCR
    outline: tuple[tuple[int, str], ...] = ()  # the headings in force where this part begins
    parts: int = 1  # a long PDF is read in parts, side by side


def table_row(
    cells: Iterable[str], header: bool = False, page: int | None = None, place: str = "", row: int | None = None
) -> Block:
    values = [" ".join(cell.split()) for cell in cells]
    while values and not values[-1]:
        values.pop()
    kind: BlockKind = "header" if header else "row"
    return Block(CELL_SEPARATOR.join(values), kind, page=page, place=place, row=row, cells=tuple(values))
