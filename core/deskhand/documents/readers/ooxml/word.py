"""Word documents, as Word shows them with tracked changes marked."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from deskhand.documents import inline, limits
from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.flow.paragraphs import MAX_SUBJECT, Flow, Look, one_line, subject
from deskhand.documents.flow.symbols import BOXES, symbol_font
from deskhand.documents.flow.tables import Cell, add_table, is_caption
from deskhand.documents.readers import contained, embedded, equations
from deskhand.documents.readers.office_package import Package
from deskhand.documents.readers.ooxml import drawing
from deskhand.documents.readers.ooxml.parts import Part, chosen_children, main_part
from deskhand.documents.readers.ooxml.word_numbering import NUMERALS, Numbering
from deskhand.documents.readers.ooxml.word_styles import Styles, heading_level, is_on, properties
from deskhand.documents.readers.safe_xml import attribute, by_id, children, integer, name_of

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FIELD_CONTROLS = {"text", "date", "dropDownList", "comboBox"}
_USUAL_NOTE_NUMERALS = {"footnote": "decimal", "endnote": "lowerRoman"}


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        package = Package(archive)
        document = main_part(package, "word/document.xml")
        reader = _Reader(source, document)
        blocks = reader.blocks(document.root.find("{*}body"), document)
        margins = []
        for name in package.parts:
            if name.startswith(("word/header", "word/footer")) and name.endswith(".xml"):
                part = Part(package, name)
                margins += [block.text for block in reader.blocks(part.root, part)]
        blocks += [Block(text) for text in dict.fromkeys(margins)]
    return Document(blocks, scans=embedded.worth_reading(source.path, blocks))


class _Reader:
    """What the body, the notes and the margins of one document share."""

    def __init__(self, source: Source, document: Part) -> None:
        self._source = source
        self._document = document
        self.styles = Styles(self._root("styles"))
        self.numbering = Numbering(self._root("numbering"), self.styles)
        self._notes = {kind: by_id(self._root(f"{kind}s"), kind, "id") for kind in ("footnote", "endnote", "comment")}
        self._note_counts: Counter[str] = Counter()
        self._note_settings = {kind: self._settings_of(kind) for kind in _USUAL_NOTE_NUMERALS}

    def blocks(self, parent: Any, part: Part) -> list[Block]:
        flow = Flow()
        _Story(self, part).read(parent, flow)
        return flow.finish()

    def inserted(self, part: Part) -> list[Block]:
        """A whole file, often HTML, that the program which made the document left for Word to merge in."""
        data = io.BytesIO(part.package.read(part.name))
        return contained.read(self._source, part.name, data, allowance=limits.allowance(self._source)).blocks

    def take_note(self, kind: str, note_id: str) -> tuple[str, str]:
        """The text and the author of a footnote, endnote or comment. Each is given once."""
        note = self._notes[kind].pop(note_id, None)
        return one_line(self.blocks(note, self._part(f"{kind}s") or self._document)), attribute(note, "author")

    def next_note_mark(self, kind: str) -> str:
        settings = self._note_settings[kind]
        number = integer(settings.get("numStart"), 1) + self._note_counts[kind]
        self._note_counts[kind] += 1
        return numeral(number, NUMERALS.get(settings.get("numFmt", _USUAL_NOTE_NUMERALS[kind]), "1"))

    def _settings_of(self, kind: str) -> dict[str, str]:
        return properties(self._document.root.find(f"{{*}}body/{{*}}sectPr/{{*}}{kind}Pr"))

    def _part(self, kind: str) -> Part | None:
        usual = Part(self._document.package, f"word/{kind}.xml")
        return self._document.related(kind) or (usual if usual.name in usual.package.parts else None)

    def _root(self, kind: str) -> Any:
        part = self._part(kind)
        return part.root if part else None


class _Story:
    """One run of paragraphs and tables: the body, a note, a header or a text box."""

    def __init__(self, reader: _Reader, part: Part) -> None:
        self._reader = reader
        self._part = part
        self._style = reader.styles.style("")  # of the current paragraph
        self._fields: list[bool] = []  # those that are open: whether each has come to its result
        self._commented: dict[str, list[str]] = {}  # the text that each open comment has covered so far
        self._subjects: dict[str, str] = {}  # what each comment is about

    def read(self, parent: Any, flow: Flow, deleted: bool = False) -> None:
        for name, element in chosen_children(parent):
            match name:
                case "r":
                    self._run(element, flow, deleted)
                case "p":
                    self._paragraph(element, flow)
                case "tbl":
                    self._table(element, flow)
                case "sdt":
                    self._content_control(element, flow, deleted)
                case "del":
                    self.read(element, flow, deleted=True)
                case "altChunk" if inserted := self._part.linked_from(element):
                    flow.blocks += self._reader.inserted(inserted)
                case "oMath":
                    flow.write(f" {equations.from_office(element)} ", Look(deleted=deleted))
                case "commentRangeStart":
                    self._commented[attribute(element, "id")] = []
                case "commentRangeEnd":
                    comment_id = attribute(element, "id")
                    self._subjects[comment_id] = subject("".join(self._commented.pop(comment_id, ())))
                case _ if name != "moveFrom" and not name.endswith("Pr"):
                    self.read(element, flow, deleted)

    def _paragraph(self, paragraph: Any, flow: Flow) -> None:
        element = paragraph.find("{*}pPr")
        own = properties(element)
        style = self._style = self._reader.styles.style(own.get("pStyle", ""))
        settings = style.paragraph | own
        # A paragraph whose end is deleted or hidden has no number, and the following ones move up.
        end = properties(element.find("{*}rPr")) if "rPr" in own else {}
        is_gone = "del" in end or "moveFrom" in end
        self.read(paragraph, flow)
        self._fields = [True] * len(self._fields)  # a field that is never closed must not hide all that follows
        is_hidden = is_on(style.run | end, "vanish") and not flow.has_text
        if "numId" in settings and not is_gone and not is_hidden:
            flow.marker = self._reader.numbering.next_marker(settings, style)
        flow.end_paragraph(0 if is_gone else heading_level(style, settings))
        flow.marker = ""

    def _run(self, run: Any, flow: Flow, deleted: bool) -> None:
        look = self._reader.styles.look(run.find("{*}rPr"), self._style, deleted)
        for name, element in chosen_children(run):
            if name == "fldChar":
                self._field_mark(element, flow, look)
            elif name == "commentReference":
                self._comment(attribute(element, "id"), flow)
            elif look.hidden or not all(self._fields):
                continue
            elif name in ("t", "delText"):
                self._write((element.text or "").replace("\n", " "), flow, look)
            elif name in _CHARACTERS:
                self._write(_CHARACTERS[name], flow, replace(look, font=""))
            elif name == "sym":
                symbol = chr(int(attribute(element, "char", "20"), 16))
                flow.write(symbol, replace(look, font=symbol_font(attribute(element, "font"))))
            elif name in ("footnoteReference", "endnoteReference") and not deleted:
                self._note(element, flow)
            elif name == "ruby":
                self.read(element.find("{*}rubyBase"), flow, deleted)
            elif name in ("drawing", "pict", "object") and not deleted:
                flow.annotate(self._drawn(element))

    def _write(self, text: str, flow: Flow, look: Look) -> None:
        flow.write(text, look)
        if not look.deleted:
            for covered in self._commented.values():
                if len(covered) < MAX_SUBJECT:
                    covered.append(text)

    def _field_mark(self, mark: Any, flow: Flow, look: Look) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(False)
            self._form_field(mark, flow, look)
        elif self._fields and kind == "separate":
            self._fields[-1] = True
        elif self._fields:
            self._fields.pop()

    def _form_field(self, mark: Any, flow: Flow, look: Look) -> None:
        """An older form's tick box or list. What was typed into one of its text fields is ordinary text."""
        if (box := mark.find("{*}ffData/{*}checkBox")) is not None:
            settings = properties(box)
            flow.write_box(is_on(settings, "checked" if "checked" in settings else "default"), look)
        elif (choices := mark.find("{*}ffData/{*}ddList")) is not None:
            settings = properties(choices)
            entries = dict(enumerate(choices.iterchildren("{*}listEntry")))
            chosen = entries.get(integer(settings.get("result", settings.get("default")), 0))
            flow.write(attribute(chosen, "val"), look)

    def _content_control(self, control: Any, flow: Flow, deleted: bool) -> None:
        settings = properties(control.find("{*}sdtPr"))
        content = control.find("{*}sdtContent")
        if is_on(settings, "showingPlcHdr"):  # "Click here to enter text"
            return
        if "checkbox" in settings:
            ticked = is_on(properties(control.find("{*}sdtPr/{*}checkbox")), "checked")
            # Its sign may be any character of any font, so the state is written in its place.
            shown = "".join(sign.text or BOXES[0] for sign in control.iter("{*}t", "{*}sym"))
            flow.write_box(ticked, Look(deleted=deleted))
            flow.write(shown.strip()[1:])
            if control.find("{*}sdtContent/{*}p") is not None:
                flow.end_paragraph()
            return
        is_field = not _FIELD_CONTROLS.isdisjoint(settings) and "dataBinding" not in settings
        if is_field and settings.get("alias") and not flow.has_text and not flow.is_cell:
            flow.write(f"{settings['alias']}: ")  # its title is the only label that it has
        self.read(content, flow, deleted)

    def _comment(self, comment_id: str, flow: Flow) -> None:
        text, author = self._reader.take_note("comment", comment_id)
        if text:
            flow.annotate([Block(inline.comment(text, author, about=self._subjects.pop(comment_id, "")))])

    def _note(self, reference: Any, flow: Flow) -> None:
        kind = name_of(reference).removesuffix("Reference")
        has_own_mark = attribute(reference, "customMarkFollows") in ("1", "true")
        mark = "" if has_own_mark else self._reader.next_note_mark(kind)
        flow.write(mark, Look(raised=True))
        text, _ = self._reader.take_note(kind, attribute(reference, "id"))
        if text:
            flow.annotate([Block(inline.footnote(mark, text))])

    def _drawn(self, parent: Any) -> Iterator[Block]:
        """Text boxes, SmartArt and charts."""
        for name, element in chosen_children(parent):
            if name == "txbxContent":
                yield from self._reader.blocks(element, self._part)
                continue
            if name == "graphicData":
                flow = Flow()
                drawing.write_graphic(element, self._part, flow)
                yield from flow.finish()
            yield from self._drawn(element)

    def _table(self, table: Any, flow: Flow) -> None:
        flow.end_paragraph()
        rows: list[list[Cell]] = []
        header_rows = 0
        for row in _within(table, "tr"):
            settings = properties(row.find("{*}trPr"))
            if "del" in settings:
                continue
            if is_on(settings, "tblHeader") and header_rows == len(rows):
                header_rows += 1
            rows.append(self._cells(row, flow, skipped_columns=integer(settings.get("gridBefore"), 0)))
        add_table(flow, rows, header_rows=header_rows or None, caption=_caption(table, flow))

    def _cells(self, row: Any, flow: Flow, skipped_columns: int) -> list[Cell]:
        cells = [Cell([], columns=skipped_columns)] if skipped_columns else []
        for cell in _within(row, "tc"):
            settings = properties(cell.find("{*}tcPr"))
            inner = Flow(flow)
            if cell.getparent().getparent().find("{*}sdtPr/{*}showingPlcHdr") is None:
                self.read(cell, inner)
            columns = integer(settings.get("gridSpan"), 1)
            if cells and settings.get("hMerge", "restart") != "restart":
                cells[-1].columns += columns
                cells[-1].blocks += inner.finish()
            else:
                continues = settings.get("vMerge", "restart") != "restart"
                cells.append(Cell(inner.finish(), columns=columns, continues=continues))
        return cells


def _within(parent: Any, wanted: str) -> Iterator[Any]:
    """Rows or cells, also those that a content control wraps."""
    for name, element in children(parent):
        if name == wanted:
            yield element
        elif name in ("sdt", "sdtContent", "customXml"):
            yield from _within(element, wanted)


def _caption(table: Any, flow: Flow) -> str:
    """One that stands below the table, if none stands above it and no other table follows it."""
    below = table.getnext()
    if below is None or name_of(below) != "p" or (flow.blocks and is_caption(flow.blocks[-1].text)):
        return ""
    following = below.getnext()
    if following is not None and name_of(following) == "tbl":
        return ""
    text = "".join(below.itertext("{*}t"))
    has_style = attribute(below.find("{*}pPr/{*}pStyle"), "val").lower() == "caption"
    is_numbered = "SEQ " in "".join(below.itertext("{*}instrText")) or below.find("{*}fldSimple") is not None
    return text if is_caption(text) and (has_style or is_numbered) else ""
