"""A sheet's tables and text as blocks."""

from collections.abc import Sequence

from deskhand.documents import inline
from deskhand.documents.blocks import Block, table_blocks
from deskhand.documents.sheets.model import Line
from deskhand.documents.sheets.regions import Region


def blocks(regions: list[Region], name: str = "", hidden: bool = False, notes: Sequence[Block] = ()) -> list[Block]:
    """The sheet's name is the top heading, so every passage says whether the sheet is hidden."""
    sheet_heading = Block(inline.hidden_sheet(name) if hidden else name, "heading", level=1, place=name)
    found = [sheet_heading] if name and (regions or notes) else []
    is_under_title = False
    for region in regions:
        title = region.table.title if region.table else ""
        if title:
            found.append(Block(title, "heading", level=2, place=name))
        elif is_under_title and name:  # ends the title of the table before
            found.append(sheet_heading)
        is_under_title = bool(title)
        found += [_text_block(line, name) for line in region.above]
        if region.table:
            found += table_blocks(region.table)
        found += [_text_block(line, name) for line in region.below]
    return [*found, *notes]


def _text_block(line: Line, place: str) -> Block:
    text = " ".join(line.texts.values())
    return Block(inline.hidden_row(text) if line.hidden else text, place=place, row=line.number)
