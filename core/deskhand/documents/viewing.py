"""Runs in a worker: shows a passage in its file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand.common import placeholders
from deskhand.common.messages import message
from deskhand.common.table_text import join_cells
from deskhand.documents import formats, parsing
from deskhand.documents.blocks import Block, UnreadableError, with_captions
from deskhand.documents.locating import Span, locate, locate_quotes
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.library import Hit, PageView, TextView, ViewBlock
from deskhand.protocol.statements import Quote
from deskhand.system.text import storable

BLOCKS_AROUND = 150
MAX_MARKED_BLOCKS = 500  # a query may have drawn on every row of a long sheet
CHARACTERS_AROUND = 20_000

_Highlight = tuple[int, int, int]  # a column, and the start and end in its text
_Highlights = dict[int, list[_Highlight]]  # by block


class _Cell(NamedTuple):
    """A table's cell, or the whole text of any other block."""

    block: int
    column: int
    text: str


def view(hit: Hit, page: int | None, width: int, quotes: Sequence[Quote] = ()) -> PageView | TextView:
    path = Path(hit.path)
    if reason := placeholders.why_not_here(path):
        raise _not_shown(hit, reason)
    if not path.is_file():
        raise DeskhandError(
            "input",
            message("document.gone", "{name} is no longer at {folder}.", name=hit.name, folder=path.parent),
            message("document.moved_or_deleted", "It may have been moved or deleted."),
        )
    try:
        if page_view := formats.format_of(path).page_view:
            shown: PageView = formats.function(page_view)(hit, page or hit.page or 1, width, quotes)
            return shown
        return _text_view(hit, quotes)
    except UnreadableError as error:
        raise _not_shown(hit, error.reason) from error


def _not_shown(hit: Hit, reason: Text) -> DeskhandError:
    cause = message("document.not_shown", "{name} cannot be shown ({reason}).", name=hit.name, reason=reason)
    return DeskhandError("input", cause)


def _text_view(hit: Hit, quotes: Sequence[Quote]) -> TextView:
    all_blocks = with_captions(parsing.read_at(Path(hit.path), hit.place).blocks)
    blocks = [block for block in all_blocks if block.text.strip() or block.kind == "code"]
    highlights = _marked_rows(hit, blocks) if hit.rows else _highlights(hit, blocks, quotes)
    if not highlights:  # text from a picture, or text that has since been removed
        spans = [span for _, span in locate_quotes(quotes, hit.body, [hit.body])] or [Span(0, len(hit.body))]
        passage = _view_block(Block(hit.body), [(0, span.start, span.end) for span in spans])
        return TextView((passage,), partial=True)
    last = min(max(highlights), min(highlights) + MAX_MARKED_BLOCKS)
    shown = range(max(0, min(highlights) - BLOCKS_AROUND), min(len(blocks), last + BLOCKS_AROUND))
    view_blocks = [_view_block(blocks[index], highlights.get(index, [])) for index in shown]
    if header := _header_above(blocks, shown.start):
        view_blocks.insert(0, _view_block(header, []))
    return TextView(tuple(view_blocks), partial=len(shown) < len(blocks))


def _marked_rows(hit: Hit, blocks: list[Block]) -> _Highlights:
    """The rows that a query drew on, whole. The hit's body is the header of their table."""
    numbers = {number for first, last in hit.rows for number in range(first, last + 1)}
    sheet, _, _ = hit.place.rpartition(", ")
    marked = {}
    for index, block in enumerate(blocks):
        if (
            block.row in numbers
            and block.place == sheet
            and block.table
            and join_cells(block.table.columns) == hit.body
        ):
            marked[index] = [(column, 0, len(text)) for column, text in enumerate(block.cells) if text]
        if len(marked) > MAX_MARKED_BLOCKS + BLOCKS_AROUND:
            break
    return marked


def _highlights(hit: Hit, blocks: list[Block], quotes: Sequence[Quote]) -> _Highlights:
    """Of the quotes, or else of the whole passage."""
    cells = []
    for index, block in enumerate(blocks):
        for column, text in enumerate(block.cells or (block.text,)):
            cells.append(_Cell(index, column, text))
    texts = [cell.text for cell in cells]
    near = _first_cell_at(hit.place, cells, blocks)
    spans: Iterable[tuple[int, Span]] = locate_quotes(quotes, hit.body, texts, near) if quotes else []
    highlights: _Highlights = defaultdict(list)
    for index, span in spans or locate(hit.body, texts, near).items():
        cell = cells[index]
        start = span.start if cell.text[: span.start].strip("-.") else 0  # a figure is marked with its sign
        highlights[cell.block].append((cell.column, start, span.end))
    return highlights


def _first_cell_at(place: str, cells: list[_Cell], blocks: list[Block]) -> int:
    for index, cell in enumerate(cells):
        block = blocks[cell.block]
        if block.place and f"{place}, ".startswith(f"{block.place}, "):
            return index
    return 0


def _header_above(blocks: list[Block], index: int) -> Block | None:
    """The header of the table that has a row at `index`."""
    if blocks[index].kind != "row":
        return None
    for block in reversed(blocks[:index]):
        if block.kind != "row":
            return block if block.kind == "header" else None
    return None


def _view_block(block: Block, highlights: list[_Highlight]) -> ViewBlock:
    if block.cells:
        return ViewBlock(block.kind, tuple(map(storable, block.cells)), tuple(highlights))
    if not highlights:
        return ViewBlock(block.kind, (storable(block.text[:CHARACTERS_AROUND]),))
    skipped = max(0, min(start for _, start, _ in highlights) - CHARACTERS_AROUND)
    text = storable(block.text[skipped : max(end for _, _, end in highlights) + CHARACTERS_AROUND])
    return ViewBlock(block.kind, (text,), tuple((0, start - skipped, end - skipped) for _, start, end in highlights))
