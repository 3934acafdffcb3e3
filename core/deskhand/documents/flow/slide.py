"""What a slide's blocks have in common, whatever program made it."""

from msgspec.structs import replace

from deskhand.documents import inline
from deskhand.documents.blocks import Block, placed


def slide_blocks(number: int, title: str, content: list[Block], *, hidden: bool) -> list[Block]:
    """A hidden slide says so in its heading, which every passage of it carries."""
    heading = inline.hidden_slide(title) if hidden else title
    if not heading and content and number > 1:  # or it would stand under the last slide's heading
        heading = f"Slide {number}"
    if heading:
        content = [Block(heading, "heading", level=1), *content]
    blocks = placed(content, lambda *_: f"slide {number}", page=number)
    if not hidden:
        return blocks
    tables = {id(block.table): replace(block.table, hidden=True) for block in blocks if block.table}
    return [replace(block, table=tables.get(id(block.table))) for block in blocks]
