"""OpenDocument text and presentations."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from deskhand.documents import inline
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.flow.paragraphs import BULLET, PLAIN, Flow, Look, one_line
from deskhand.documents.flow.reading_order import Shape, in_reading_order
from deskhand.documents.flow.slide import slide_blocks
from deskhand.documents.flow.tables import MAX_COLUMN_SPAN, Cell, add_table, check_cell_count
from deskhand.documents.readers import embedded, equations, safe_xml
from deskhand.documents.readers.opendocument_styles import OUTLINE, Styles
from deskhand.documents.readers.safe_xml import attribute, children, integer, name_of

_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_UNREAD = frozenset("tracked-changes forms binary-data number hidden-text placeholder ruby-text".split())
_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "g")
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z]*)")
_POINTS_PER_UNIT = {"cm": 28.35, "mm": 2.835, "in": 72.0, "pc": 12.0, "px": 0.75}


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        content = safe_xml.parse(archive.read("content.xml"))
        shared = [safe_xml.parse(archive.read("styles.xml"))] if "styles.xml" in archive.namelist() else []
        body = content.find("{*}body")
        reader = _Reader(archive, body, Styles(*shared, content))
        blocks: list[Block] = []
        if slides := body.findall("{*}presentation/{*}page"):
            for number, slide in enumerate(slides, 1):
                blocks += reader.slide(slide, number)
        else:
            blocks = reader.blocks(body)
            margins = [one_line(reader.blocks(margin)) for root in shared for margin in _margins(root)]
            blocks += [Block(text) for text in dict.fromkeys(margins) if text]
    return Document(blocks, scans=embedded.worth_reading(source.path, blocks))


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, body: Any, styles: Styles) -> None:
        self._archive = archive
        self._styles = styles
        self._deletions = {attribute(change.getparent(), "id"): change for change in body.iter("{*}deletion")}
        self._controls = {attribute(control, "id"): control for form in body.iter("{*}form") for control in form}
        self._counters: dict[str, dict[int, int]] = {OUTLINE: {}}  # of lists, by their id, and the latest by style
        self._lists: list[tuple[str, dict[int, int]]] = []  # the style and the counters of those that are open

    def blocks(self, parent: Any) -> list[Block]:
        """Of the body, or of a note or a text box, which is no part of the list that it stands in."""
        flow = Flow()
        open_lists = self._lists
        self._lists = []
        self._content(parent, flow, PLAIN)
        self._lists = open_lists
        return flow.finish()

    def slide(self, page: Any, number: int) -> list[Block]:
        titles = [shape for _, shape in children(page) if attribute(shape, "class") == "title"][:1]
        shapes = []
        for name, shape in children(page):
            is_shown = name not in ("notes", "annotation", "forms") and attribute(shape, "display") != "none"
            if is_shown and shape not in titles:
                shapes.append(_positioned(shape, self.blocks(shape)))
        content = [shape.content for shape in in_reading_order([shape for shape in shapes if shape.content])]
        content += [self.blocks(notes) for notes in page.iterchildren("{*}notes")]
        content += [[self._comment(comment)] for comment in page.iterchildren("{*}annotation")]
        title = one_line(block for shape in titles for block in self.blocks(shape))
        hidden = self._styles.settings("drawing-page", page).get("visibility") == "hidden"
        return slide_blocks(number, title, [block for blocks in content for block in blocks], hidden=hidden)

    def _content(self, parent: Any, flow: Flow, look: Look) -> None:
        flow.write((parent.text or "").replace("\n", " "), look)
        for name, element in children(parent):
            if name not in _UNREAD and attribute(element, "display") != "none":
                self._element(name, element, flow, look)
            flow.write((element.tail or "").replace("\n", " "), look)

    def _element(self, name: str, element: Any, flow: Flow, look: Look) -> None:
        match name:
            case "p" | "h":
                self._paragraph(element, flow)
            case "span":
                self._content(element, flow, self._styles.look("text", element, look))
            case "list":
                self._list(element, flow)
            case "table":
                self._table(element, flow)
            case "note" if not look.hidden:
                self._note(element, flow)
            case "annotation":
                flow.annotate([self._comment(element)])
            case "change" if (deletion := self._deletions.get(attribute(element, "change-id"))) is not None:
                flow.write(_deleted_text(deletion), Look(deleted=True))
            case "control":
                _write_control(self._controls.get(attribute(element, "control")), flow)
            case "fieldmark" | "fieldmark-start":
                _write_form_field(element, flow)
            case "content-control" if attribute(element, "showing-place-holder") == "true":
                pass
            case "content-control" if attribute(element, "checkbox") == "true":
                flow.write_box(attribute(element, "checked") == "true")
            case "object":
                self._embedded(element, flow)
            case "title" | "desc" if "svg" in element.tag:
                flow.annotate([Block(element.text)] if element.text else [])
            case _ if name in _CHARACTERS:
                flow.write(_CHARACTERS[name], replace(look, font=""))
            case _ if name in _SHAPES and element.find("{*}object") is None:
                flow.annotate(self.blocks(element))
            case _:
                self._content(element, flow, look)

    def _paragraph(self, element: Any, flow: Flow) -> None:
        styles = (
            attribute(element, "style-name"),
            self._styles.settings("paragraph", element).get("parent-style-name"),
        )
        level = 1 if "Title" in styles else 0
        if name_of(element) == "h":
            level = max(1, integer(attribute(element, "outline-level"), 1))
            if not self._lists:
                flow.marker = self._heading_number(element, level)
        if number := element.findtext("{*}number"):  # as the program that saved it counted
            flow.marker = number
        self._content(element, flow, self._styles.look("paragraph", element, PLAIN))
        flow.end_paragraph(level)
        flow.marker = ""

    def _heading_number(self, heading: Any, level: int) -> str:
        is_unnumbered = self._styles.settings("paragraph", heading).get("list-style-name") == ""
        if is_unnumbered or attribute(heading, "is-list-header") == "true":
            return ""
        marker = self._styles.next_marker(OUTLINE, self._counters[OUTLINE], level, _restart(heading))
        return "" if marker == BULLET else marker

    def _list(self, element: Any, flow: Flow) -> None:
        style = attribute(element, "style-name")
        if self._lists:
            outer_style, counters = self._lists[-1]
            style = style or outer_style
        else:
            paragraph = next(element.iter("{*}p", "{*}h"), None)
            style = style or self._styles.settings("paragraph", paragraph).get("list-style-name", "")
            continued = attribute(element, "continue-list")
            if not continued and attribute(element, "continue-numbering") == "true":
                continued = f"style {style}"
            counters = self._counters.get(continued, {}) if continued else {}
            self._counters[attribute(element, "id")] = self._counters[f"style {style}"] = counters
        self._lists.append((style, counters))
        for name, item in children(element):
            # An item that begins with a list only holds that list's place.
            if name == "list-item" and len(item) and name_of(item[0]) != "list":
                item_style = attribute(item, "style-override", style)
                flow.marker = self._styles.next_marker(item_style, counters, len(self._lists), _restart(item))
            self._content(item, flow, PLAIN)
        self._lists.pop()

    def _note(self, note: Any, flow: Flow) -> None:
        mark = note.findtext("{*}note-citation") or ""
        flow.write(mark, Look(raised=True))
        text = one_line(block for body in note.iterchildren("{*}note-body") for block in self.blocks(body))
        flow.annotate([Block(inline.footnote(mark, text))])

    def _comment(self, annotation: Any) -> Block:
        flow = Flow()
        for element in annotation.iterchildren("{*}p", "{*}list"):
            self._element(name_of(element), element, flow, PLAIN)
        return Block(inline.comment(one_line(flow.finish()), author=annotation.findtext("{*}creator") or ""))

    def _embedded(self, element: Any, flow: Flow) -> None:
        """An equation, or a chart with its figures."""
        name = posixpath.normpath(f"{attribute(element, 'href')}/content.xml")
        root = safe_xml.parse(self._archive.read(name)) if name in self._archive.NameToInfo else element
        if (equation := next(root.iter("{*}math"), None)) is not None:
            flow.write(f" {equations.from_mathml(equation)} ")
        elif (chart := root.find("{*}body/{*}chart/{*}chart")) is not None:
            inner = Flow()
            for title in chart.iter("{*}title"):
                inner.write(f"{''.join(title.itertext())} ")
            for table in chart.iterchildren("{*}table"):
                self._table(table, inner)
            flow.annotate(inner.finish())

    def _table(self, table: Any, flow: Flow) -> None:
        flow.end_paragraph()
        rows: list[list[Cell]] = []
        header_rows = 0
        cell_count = 0
        for row in _rows(table):
            cells = self._cells(row, flow)
            # An empty row may be repeated to the end of a sheet.
            repeats = max(1, integer(attribute(row, "number-rows-repeated"), 1)) if cells else 1
            cell_count += repeats * len(cells)
            check_cell_count(cell_count)
            if name_of(row.getparent()) == "table-header-rows" and header_rows == len(rows):
                header_rows += repeats
            rows += [cells] * repeats
        add_table(flow, rows, header_rows=header_rows or None)

    def _cells(self, row: Any, flow: Flow) -> list[Cell]:
        cells = []
        for element in row.iterchildren("{*}table-cell"):
            inner = Flow(flow)
            for paragraph in element.iterchildren("{*}*"):
                if name_of(paragraph) != "g":  # in a chart, it names the range that the figure came from
                    self._element(name_of(paragraph), paragraph, inner, PLAIN)
            rows = integer(attribute(element, "number-rows-spanned"), 1)
            cell = Cell(inner.finish(), rows=rows, columns=integer(attribute(element, "number-columns-spanned"), 1))
            cells += [cell] * min(integer(attribute(element, "number-columns-repeated"), 1), MAX_COLUMN_SPAN)
        while cells and not cells[-1].blocks and cells[-1].rows == 1:
            cells.pop()
        return cells


def _margins(styles: Any) -> list[Any]:
    return [margin for page in styles.iter("{*}master-page") for margin in page.iterchildren("{*}header", "{*}footer")]


def _rows(parent: Any) -> Iterator[Any]:
    for name, element in children(parent):
        if name == "table-row":
            yield element
        elif name in ("table-header-rows", "table-rows", "table-row-group"):
            yield from _rows(element)


def _deleted_text(deletion: Any) -> str:
    parts = [part for name, part in children(deletion) if name != "change-info"]
    return " ".join("".join(paragraph.itertext()) for part in parts for paragraph in part.iter("{*}p", "{*}h"))


def _restart(element: Any) -> int | None:
    start = attribute(element, "start-value")
    return integer(start, 1) if start else None


def _write_control(control: Any, flow: Flow) -> None:
    if control is None or name_of(control) in ("password", "hidden", "button"):
        return
    if name_of(control) in ("checkbox", "radio"):
        state = attribute(control, "current-state") or attribute(control, "current-selected")
        flow.write_box(state in ("checked", "true"))
        flow.write(f"{attribute(control, 'label')} ")
        return
    chosen = [option for option in control.iter("{*}option") if attribute(option, "current-selected") == "true"]
    shown = ", ".join(attribute(option, "label") for option in chosen)
    flow.write(f" {shown or attribute(control, 'current-value') or attribute(control, 'label')} ")


def _write_form_field(field: Any, flow: Flow) -> None:
    """One that came from Word."""
    settings = [(attribute(setting, "name"), attribute(setting, "value")) for _, setting in children(field)]
    if attribute(field, "type").endswith("FORMCHECKBOX"):
        flow.write_box(("Checkbox_Checked", "true") in settings)
    elif attribute(field, "type").endswith("FORMDROPDOWN"):
        entries = dict(enumerate(value for name, value in settings if name == "Dropdown_ListEntry"))
        flow.write(entries.get(integer(dict(settings).get("Dropdown_Selected"), 0)))


def _positioned(shape: Any, blocks: list[Block]) -> Shape:
    """A group stands where its first shape does."""
    first = next((inner for inner in shape.iter("{*}*") if attribute(inner, "x")), None)
    left, top, width, height = (_points(attribute(first, name)) for name in ("x", "y", "width", "height"))
    return Shape(blocks, left=left, top=top, width=width, height=height)


def _points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS_PER_UNIT.get(match[2], 1.0) if match else 0.0
