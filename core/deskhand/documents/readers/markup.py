"""HTML, which Word files, e-books, Markdown and mail are also turned into."""

from typing import Any

import lxml.etree
import lxml.html

from deskhand.common.decoding import decode
from deskhand.documents import limits
from deskhand.documents.blocks import Block, Document, Source, table_row

_HIDDEN_TAGS = ("head", "script", "style", "noscript", "template", "nav", "svg", "select", "button")
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = frozenset(
    """h1 h2 h3 h4 h5 h6 p div li dt dd blockquote section article header footer main
    pre table tr td th caption figcaption ul ol dl hr aside address""".split()
)
_MAX_COLUMN_SPAN = 50
_LINE_BREAK = "\0"  # stands for <br> while other white space is collapsed
_BULLET = "-"
_is_layout_table = lxml.etree.XPath("boolean(.//table | .//h1 | .//h2 | .//h3)")
_PARSER = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)


def read(source: Source) -> Document:
    return parse(decode(limits.text_bytes(source.path), source.charset))


def parse(html: str) -> Document:
    root = lxml.etree.fromstring(html.encode(errors="replace") or b" ", _PARSER)
    if root is None:
        return Document([])
    title = " ".join((root.findtext("head/title") or "").split())
    lxml.etree.strip_elements(root, *_HIDDEN_TAGS, with_tail=False)
    return Document(_blocks(root), title)


def _blocks(root: Any) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []  # of the current paragraph

    def end_paragraph() -> None:
        lines = (" ".join(line.split()) for line in "".join(pieces).split(_LINE_BREAK))
        text = "\n".join(line for line in lines if line)
        if text == _BULLET:  # it waits for its paragraph
            return
        if text:
            blocks.append(Block(text))
        pieces.clear()

    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag in _BLOCK_TAGS:
            end_paragraph()
        if event == "end":
            pieces.append(element.tail or "")
        elif tag in _HEADING_LEVELS:
            blocks.append(Block(_flat_text(element).rstrip("¶ "), "heading", level=_HEADING_LEVELS[tag]))
            walker.skip_subtree()
        elif tag == "pre":
            blocks.append(Block(element.text_content().strip("\n"), "code"))
            walker.skip_subtree()
        elif tag == "table" and not _is_layout_table(element):
            blocks += _table(element)
            walker.skip_subtree()
        else:
            pieces.append(_opening_text(element))
    end_paragraph()
    return blocks


def _opening_text(element: Any) -> str:
    """What an element shows before its first child."""
    text: str = element.text or ""
    match element.tag:
        case "img":
            return f" {element.get('alt') or ''} "
        case "br":
            return _LINE_BREAK + text
        case "li":
            return f"{_BULLET} {text}"
    return text


def _table(table: Any) -> list[Block]:
    rows = [cells for cells in map(_cells, table.iter("tr")) if any(cells)]
    captions = [Block(_flat_text(caption)) for caption in table.iter("caption")]
    return captions + [table_row(cells, header=number == 0 and len(rows) > 1) for number, cells in enumerate(rows)]


def _cells(row: Any) -> list[str]:
    cells = []
    for cell in row.iter("td", "th"):
        cells.append(_flat_text(cell))
        span = cell.get("colspan", "")
        if span.isdecimal():
            cells += [""] * (min(int(span), _MAX_COLUMN_SPAN) - 1)
    return cells


def _flat_text(element: Any) -> str:
    """On one line, with a space where the element had a break."""
    for inner in element.iterdescendants("br", *_BLOCK_TAGS):
        inner.text = f" {inner.text or ''}"
        inner.tail = f" {inner.tail or ''}"
    return " ".join(element.text_content().split())
