"""Runs in a worker: a whole document as plain text, for a model."""

from pathlib import Path

from deskhand.common.messages import message
from deskhand.documents import parsing
from deskhand.documents.blocks import Block, UnreadableError, with_captions
from deskhand.protocol.base import DeskhandError


def text(path: str, charset: str | None) -> str:
    """With headings as in Markdown, and a line in brackets where each page, slide or sheet begins."""
    try:
        document = parsing.read_whole(Path(path), charset)
    except UnreadableError as error:
        cause = message("document.not_read", "It was not read ({reason}).", reason=error.reason)
        raise DeskhandError("input", cause) from error
    lines = [document.title] if document.title else []
    place = ""
    for block in with_captions(document.blocks):
        if _place(block) != place:
            place = _place(block)
            lines.append(f"({place})")
        lines.append(f"{'#' * block.level} {block.text}" if block.kind == "heading" else block.text)
    return "\n".join(lines)


def _place(block: Block) -> str:
    if block.page and not block.place:
        return f"page {block.page}"
    return block.place
