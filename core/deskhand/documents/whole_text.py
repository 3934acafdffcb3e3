"""Runs in a worker: a whole document as plain text."""

from pathlib import Path

from deskhand.documents import readers
from deskhand.documents.blocks import UnreadableError
from deskhand.protocol.base import DeskhandError


def text(path: str) -> str:
    """A whole document as plain text, for a file that is not in the library."""
    try:
        first = readers.read(Path(path))
        parts = (first, *(readers.read(Path(path), part) for part in range(1, first.parts)))
    except UnreadableError as reason:
        raise DeskhandError("input", f"It was not read ({reason}).") from reason
    lines, where = [first.title] * bool(first.title), ""
    for block in (block for part in parts for block in part.blocks):
        if where != (where := block.place or f"page {block.page}" * bool(block.page)):
            lines.append(f"({where})")
        lines.append("#" * block.level + " " + block.text if block.kind == "heading" else block.text)
    return "\n".join(lines)
