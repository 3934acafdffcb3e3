"""The text around a passage as HTML, with the passage marked."""

import html
import itertools
from collections.abc import Iterable

from deskhand.protocol.library import TextView, ViewBlock

PASSAGE_ANCHOR = "passage"
_MARK = '<span class="mark">'


def source_html(view: TextView) -> str:
    parts = []
    for kind, blocks in itertools.groupby(view.blocks, _group_kind):
        if kind == "table":
            parts.append(_table(blocks))
        elif kind == "code":
            lines = [_text(block) for block in blocks]
            parts.append("<pre>" + "\n".join(lines) + "</pre>")
        else:
            tag = "h3" if kind == "heading" else "p"
            parts += [f'<{tag} class="plain">{_text(block)}</{tag}>' for block in blocks]
    anchor = f'<a name="{PASSAGE_ANCHOR}"></a>'
    return "".join(parts).replace(_MARK, anchor + _MARK, 1)


def _group_kind(block: ViewBlock) -> str:
    return "table" if block.kind in ("header", "row") else block.kind


def _table(blocks: Iterable[ViewBlock]) -> str:
    rows = []
    for block in blocks:
        tag = "th" if block.kind == "header" else "td"
        cells = "".join(f"<{tag}>{cell}</{tag}>" for cell in _cells(block))
        rows.append(f"<tr>{cells}</tr>")
    return "<table>" + "".join(rows) + "</table>"


def _text(block: ViewBlock) -> str:
    """The HTML of a block that is not a table row, and so has one cell."""
    return _cells(block)[0]


def _cells(block: ViewBlock) -> list[str]:
    return [_cell(text, index, block) for index, text in enumerate(block.cells)]


def _cell(text: str, index: int, block: ViewBlock) -> str:
    parts = []
    copied = 0
    for cell, start, end in sorted(block.highlights):
        if cell == index and end > copied:
            start = max(start, copied)
            parts += [html.escape(text[copied:start]), _MARK, html.escape(text[start:end]), "</span>"]
            copied = end
    return "".join(parts) + html.escape(text[copied:])
