"""HTML, which Word files, e-books, Markdown and mail are also turned into."""

from pathlib import Path
from typing import Any

import lxml.etree
import lxml.html

from deskhand.common.decoding import decode
from deskhand.documents.blocks import Block, Document, table_row
from deskhand.documents.readers import text_bytes

_HIDDEN = ("head", "script", "style", "noscript", "template", "nav", "svg", "select", "button")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "div", "li", "dt", "dd", "blockquote", "section", "article", "header", "footer", "main"}
_BLOCKS |= {"pre", "table", "tr", "td", "th", "caption", "figcaption", "ul", "ol", "dl", "hr", "aside", "address"}
_LAYOUT = lxml.etree.XPath("boolean(.//table | .//h1 | .//h2 | .//h3)")
_PARSER = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)


def read(path: Path) -> Document:
    return parse(decode(text_bytes(path)))


def parse(html: str) -> Document:
    root = lxml.etree.fromstring(html.encode(errors="replace") or b" ", _PARSER)
    if root is None:
        return Document([])
    title = " ".join((root.findtext("head/title") or "").split())
    lxml.etree.strip_elements(root, *_HIDDEN, with_tail=False)
    return Document(_blocks(root), title)


def _blocks(root: Any) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []

    def flush() -> None:
        lines = (" ".join(line.split()) for line in "".join(pieces).split("\0"))
        if (text := "\n".join(filter(None, lines))) not in ("", "-"):
            blocks.append(Block(text))
        if text != "-":  # a bullet waits for its paragraph
            pieces.clear()

    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag in _BLOCKS:
            flush()
        if event == "end":
            pieces.append(element.tail or "")
        elif tag in _HEADINGS or tag == "pre" or (tag == "table" and not _LAYOUT(element)):
            blocks += _whole(element)
            walker.skip_subtree()
        elif tag == "img":
            pieces.append(f" {element.get('alt') or ''} ")
        else:
            pieces.append({"br": "\0", "li": "- "}.get(tag, "") + (element.text or ""))
    flush()
    return blocks


def _whole(element: Any) -> list[Block]:
    if element.tag == "pre":
        return [Block(element.text_content().strip("\n"), "code")]
    if element.tag in _HEADINGS:
        return [Block(_spaced(element).rstrip("¶ "), "heading", _HEADINGS[element.tag])]
    rows = [cells for row in element.iter("tr") if any(cells := _cells(row))]
    captions = [Block(_spaced(caption)) for caption in element.iter("caption")]
    return captions + [table_row(cells, header=number == 0 and len(rows) > 1) for number, cells in enumerate(rows)]


def _cells(row: Any) -> list[str]:
    cells = []
    for cell in row.iter("td", "th"):
        span = cell.get("colspan", "")
        cells += [_spaced(cell)] + [""] * (min(int(span), 50) - 1 if span.isdecimal() else 0)
    return cells


def _spaced(element: Any) -> str:
    for inner in element.iterdescendants("br", *_BLOCKS):
        inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return " ".join(element.text_content().split())
