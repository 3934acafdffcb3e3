"""DrawingML: the text of shapes, tables on slides, SmartArt and charts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from deskhand.documents.blocks import Block
from deskhand.documents.flow import symbols
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.flow.paragraphs import Flow, Look, one_line
from deskhand.documents.flow.tables import Cell, add_table
from deskhand.documents.readers import equations
from deskhand.documents.readers.ooxml import charts
from deskhand.documents.readers.ooxml.parts import Part, chosen_children
from deskhand.documents.readers.safe_xml import attribute, children, integer

_TRUE = ("1", "true")
_NUMERALS = {
    "alphaLc": "aa",
    "alphaUc": "AA",
    "romanLc": "i",
    "romanUc": "I",
    "circleNum": "①",
    "ea1": "一",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def write_text(body: Any, flow: Flow, inherited: Sequence[Any] = ()) -> None:
    """A shape's paragraphs as the lines of one block. `inherited` holds the list styles of its layout and master."""
    if body is None:
        return
    list_styles = [style for style in (body.find("{*}lstStyle"), *inherited) if style is not None]
    counters: dict[int, tuple[tuple[str, int], int]] = {}  # by level: the scheme and its start, and the last number
    for paragraph in body.iterchildren("{*}p"):
        if not any(text.strip() for text in paragraph.itertext("{*}t")):
            continue
        flow.write(f"{_marker(paragraph, list_styles, counters)} ")
        for name, element in chosen_children(paragraph):
            if name in ("r", "fld"):
                _write_run(element, flow)
            elif name == "br":
                flow.write("\n")
            elif name == "m":
                flow.write("".join(map(equations.from_office, element)))
        flow.write("\n")
    flow.end_paragraph()


def text_of(body: Any) -> str:
    flow = Flow()
    write_text(body, flow)
    return one_line(flow.blocks)


def write_graphic(graphic: Any, part: Part, flow: Flow) -> None:
    """`graphic` is a graphicData element in that part."""
    for name, element in children(graphic):
        if name == "tbl":
            _write_table(element, flow)
        elif name == "relIds" and (diagram := part.linked_from(element, "dm")):
            flow.blocks.append(Block(_outline(diagram.root)))
        elif name == "chart" and (chart := part.linked_from(element)):
            charts.write(chart.root, flow)


def _write_run(run: Any, flow: Flow) -> None:
    properties = run.find("{*}rPr")
    height = integer(attribute(properties, "baseline"), 0)
    text = run.findtext("{*}t") or ""
    # A run's symbol font applies only to characters of the private area.
    font = run.find("{*}rPr/{*}sym" if "\uf000" <= text[:1] <= "\uf0ff" else "{*}rPr/{*}latin")
    look = Look(
        raised=height > 0,
        lowered=height < 0,
        struck=attribute(properties, "strike", "noStrike") != "noStrike",
        font=symbols.symbol_font(attribute(font, "typeface")),
    )
    flow.write(text, look)


def _marker(paragraph: Any, list_styles: list[Any], counters: dict[int, tuple[tuple[str, int], int]]) -> str:
    own = paragraph.find("{*}pPr")
    level = integer(attribute(own, "lvl"), 0)
    for deeper in [other for other in counters if other > level]:
        del counters[deeper]
    earlier = counters.pop(level, None)
    for properties in (own, *(style.find(f"{{*}}lvl{abs(level) + 1}pPr") for style in list_styles)):
        for name, bullet in children(properties):
            if name == "buAutoNum":
                scheme = bullet.get("type", "")
                start = integer(bullet.get("startAt"), 1)
                number = earlier[1] + 1 if earlier and earlier[0] == (scheme, start) else start
                counters[level] = ((scheme, start), number)
                return _numbered(number, scheme)
            if name in ("buChar", "buNone"):
                font = symbols.symbol_font(attribute(properties.find("{*}buFont"), "typeface"))
                return symbols.box_bullet(bullet.get("char", ""), font)
    return ""


def _numbered(number: int, scheme: str) -> str:
    """A scheme is named for its numerals and its punctuation, as in "romanLcParenBoth"."""
    style = next((style for start, style in _NUMERALS.items() if scheme.startswith(start)), "1")
    pattern = next((pattern for end, pattern in _PUNCTUATION.items() if scheme.endswith(end)), "{}")
    return pattern.format(numeral(number, style))


def _write_table(table: Any, flow: Flow) -> None:
    rows = []
    for row in table.iterchildren("{*}tr"):
        cells = []
        for cell in row.iterchildren("{*}tc"):
            if cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE:
                continue
            inner = Flow(flow)
            write_text(cell.find("{*}txBody"), inner)
            height = integer(cell.get("rowSpan"), 1)
            cells.append(Cell(inner.blocks, rows=height, columns=integer(cell.get("gridSpan"), 1)))
        rows.append(cells)
    # Its "firstRow" is on in every new table and only colours that row, so the cells decide what the header is.
    add_table(flow, rows)


def _outline(diagram: Any) -> str:
    """SmartArt as the indented list that its author typed."""
    points = {point.get("modelId"): point for point in diagram.iterfind("{*}ptLst/{*}pt")}
    links = [link for link in diagram.iterfind("{*}cxnLst/{*}cxn") if link.get("type", "parOf") == "parOf"]
    below = defaultdict(list)
    for link in sorted(links, key=lambda link: integer(link.get("srcOrd"), 0)):
        below[link.get("srcId")].append(link.get("destId"))
    have_parents = {link.get("destId") for link in links}
    pending = [(key, 0) for key in reversed(points) if key not in have_parents]
    lines = []
    while pending:
        key, depth = pending.pop()
        if (point := points.pop(key, None)) is None:
            continue
        if text := text_of(point.find("{*}t")):
            lines.append(f"{'  ' * depth}- {text}")
            depth += 1
        pending += [(child, depth) for child in reversed(below[key])]
    return "\n".join(lines)
