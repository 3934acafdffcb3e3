"""HTML, which e-books, Markdown and mail are also turned into."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder

import lxml.etree

from deskhand.common.decoding import decode
from deskhand.documents import limits
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.flow.paragraphs import BULLET, PLAIN, Flow, Look, one_line
from deskhand.documents.flow.tables import Cell, add_table
from deskhand.documents.readers import equations
from deskhand.documents.readers.markup_styles import Styles
from deskhand.documents.readers.safe_xml import integer

_UNREAD_TAGS = frozenset("title script style noscript template nav svg button datalist rp".split())
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = frozenset(
    """p div dt dd blockquote section article header footer main caption figure figcaption dl hr aside address
    form fieldset legend details summary center tr td th li""".split()
)
_UNREAD_INPUTS = frozenset("hidden password submit button reset image file".split())
_LINE_ENDS = re.compile(r"[\n\r]")


def read(source: Source) -> Document:
    return parse(decode(limits.text_bytes(source.path), source.charset))


def parse(html: str, style_sheets: str = "") -> Document:
    """`style_sheets` is the CSS that the page links to."""
    parser = lxml.etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Tree())
    root: Element = lxml.etree.fromstring(html.encode(errors="replace") or b" ", parser)
    css = "\n".join([style_sheets, *(style.text or "" for style in root.iter("style"))])
    title = " ".join(root.findtext("html/head/title", "").split())
    return Document(_Page(Styles(css)).blocks(root), title)


class _Tree:
    """Builds a tree of any depth. lxml's own ends at 2,048 levels, which a page of unclosed tags soon reaches."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._root = self._builder.start("page", {})
        self.data = self._builder.data
        self.end = self._builder.end

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._builder.start(tag, dict(attributes))

    def close(self) -> Element:
        return self._root


@dataclass
class _List:
    style: str | None  # None for bullets
    next_number: int
    step: int


@dataclass
class _Table:
    rows: list[list[Cell]]
    header_marks: list[list[bool]]  # beside `rows`: whether each cell that has text is a header
    around: Flow
    caption: str = ""
    in_head: bool = False
    holds_tables: bool = False


# Reading an element yields each child that must be read before it goes on. So no depth exhausts Python's stack.
_Steps = Iterator[tuple[Element, Flow, Look]]


class _Page:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._lists: list[_List] = []
        self._tables: list[_Table] = []

    def blocks(self, root: Element) -> list[Block]:
        flow = Flow()
        unfinished = [self._content(root, flow, PLAIN)]
        while unfinished:
            if step := next(unfinished[-1], None):
                unfinished.append(self._element(*step))
            else:
                unfinished.pop()
        return flow.finish()

    def _content(self, element: Element, flow: Flow, look: Look) -> _Steps:
        flow.write(_unbroken(element.text), look)
        for child in element:
            yield child, flow, look
            flow.write(_unbroken(child.tail), look)

    def _element(self, element: Element, flow: Flow, outer: Look) -> _Steps:
        tag = element.tag
        look = self._styles.look(element, outer)
        if tag in _UNREAD_TAGS or look.hidden:
            return
        if tag in _HEADING_LEVELS:
            yield from self._heading(element, flow, look)
        elif tag in ("ul", "ol"):
            yield from self._list(element, flow, look)
        elif tag == "table":
            yield from self._table(element, flow, look)
        elif tag in ("caption", "thead", "tr", "td", "th") and self._tables:
            yield from self._table_part(element, flow, look)
        elif tag == "pre":
            flow.end_paragraph()
            flow.blocks.append(Block(_preformatted(element), "code"))
        elif tag in _BLOCK_TAGS:
            flow.end_paragraph()
            if tag == "li":
                flow.marker = self._marker(element)
            yield from self._content(element, flow, look)
            flow.end_paragraph()
            if tag == "li":
                flow.marker = ""
        elif (shown := _replacement(element)) is not None:
            flow.write(shown, outer)
        elif tag == "input" and element.get("type", "").lower() in ("checkbox", "radio"):
            flow.write_box("checked" in element.attrib)
        else:
            yield from self._content(element, flow, look)

    def _heading(self, element: Element, flow: Flow, look: Look) -> _Steps:
        flow.end_paragraph()
        inner = Flow()
        inner.marker = "" if flow.marker == BULLET else flow.marker
        flow.marker = ""
        yield from self._content(element, inner, look)
        blocks = inner.finish()
        if any(block.kind != "text" for block in blocks):  # it was never closed, and holds what follows
            flow.blocks += blocks
        elif blocks:
            flow.blocks.append(Block(one_line(blocks).rstrip("¶ "), "heading", level=_HEADING_LEVELS[element.tag]))

    def _list(self, element: Element, flow: Flow, look: Look) -> _Steps:
        flow.end_paragraph()
        is_reversed = "reversed" in element.attrib
        first = integer(element.get("start"), len(element.findall("li")) if is_reversed else 1)
        self._lists.append(_List(self._styles.numbering(element), first, step=-1 if is_reversed else 1))
        yield from self._content(element, flow, look)
        self._lists.pop()
        flow.end_paragraph()

    def _marker(self, item: Element) -> str:
        current = self._lists[-1] if self._lists else None
        if not current or current.style is None:
            return BULLET
        number = integer(item.get("value"), current.next_number)
        current.next_number = number + current.step
        style = self._styles.numbering(item) or current.style
        return numeral(number, style) + ("、" if style in ("一", "壹", "甲") else ".")

    def _table(self, element: Element, flow: Flow, look: Look) -> _Steps:
        flow.end_paragraph()
        if self._tables:
            self._tables[-1].holds_tables = True
        table = _Table(rows=[], header_marks=[], around=flow)
        self._tables.append(table)
        yield from self._content(element, flow, look)
        self._tables.pop()
        flow.end_paragraph()
        header_rows = _header_rows(table.header_marks)
        is_layout = element.get("role") in ("presentation", "none") or (table.holds_tables and header_rows is None)
        add_table(flow, table.rows, header_rows=header_rows, caption=table.caption, is_layout=is_layout)

    def _table_part(self, element: Element, flow: Flow, look: Look) -> _Steps:
        table = self._tables[-1]
        if element.tag == "caption":
            start = len(flow.blocks)
            yield from self._content(element, flow, look)
            table.caption = one_line(flow.finish()[start:])
            return
        if element.tag == "thead":
            table.in_head = True
            yield from self._content(element, flow, look)
            table.in_head = False
            return
        if element.tag == "tr" or not table.rows:
            table.rows.append([])
            table.header_marks.append([])
        if element.tag == "tr":
            yield from self._content(element, flow, look)
            return
        inner = Flow(table.around)
        to_the_end = 1 << 30  # what a span of 0 rows means
        rows = integer(element.get("rowspan"), 1) or to_the_end
        table.rows[-1].append(Cell(inner.blocks, rows=rows, columns=integer(element.get("colspan"), 1)))
        marks = table.header_marks[-1]
        yield from self._content(element, inner, look)
        if inner.finish():
            marks.append(element.tag == "th" or table.in_head)


def _header_rows(marks: list[list[bool]]) -> int | None:
    """The rows at the top that are all headers. There are none where each row begins with its own label."""
    count = 0
    for row in marks:
        # Under a whole header, a lone header cell begins a section of the body.
        if not all(row) or (len(row) == 1 and any(len(above) > 1 for above in marks[:count])):
            break
        count += 1
    if any(marks[:count]):
        return count
    return 0 if marks and all(row[0] for row in marks if row) and any(marks) else None


def _replacement(element: Element) -> str | None:
    """The text of an element that shows something other than its content."""
    match element.tag:
        case "br":
            return "\n"
        case "img":
            return f" {_unbroken(element.get('alt'))} "
        case "math":
            return f" {equations.from_mathml(element)} "
        case "textarea":
            return f" {element.text or ''} "
        case "select":
            return f" {_chosen(element)} "
        case "input" if (kind := element.get("type", "").lower()) not in ("checkbox", "radio"):
            return "" if kind in _UNREAD_INPUTS else f" {element.get('value', '')} "
    return None


def _chosen(select: Element) -> str:
    options = list(select.iter("option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if not chosen and "multiple" not in select.attrib:
        chosen = options[:1]
    return ", ".join(_unbroken(option.text).strip() for option in chosen)


def _preformatted(element: Element) -> str:
    for line_break in element.iter("br"):
        line_break.text = "\n"
    return "".join(element.itertext()).strip("\n")


def _unbroken(text: str | None) -> str:
    return _LINE_ENDS.sub(" ", text) if text else ""
