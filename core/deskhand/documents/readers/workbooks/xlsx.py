"""Excel's XML workbooks."""

import re
import string
from collections.abc import Iterator
from typing import Any

from deskhand.documents.readers.office_package import Package
from deskhand.documents.readers.workbooks import cells, format_codes
from deskhand.documents.readers.workbooks.cells import Cell, Font, Style
from deskhand.documents.sheets.model import DefinedTable, Line, Note, Sheet
from deskhand.documents.tables.model import Merge, Stored

_TRUE = ("1", "true")
_ESCAPED_CHARACTER = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_PLAIN = Style(format_codes.GENERAL)


class Workbook:
    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._part = part
        self._root = package.xml(part)
        self._formula_tag = self._root.tag.replace("}workbook", "}f")
        self._value_tag = self._root.tag.replace("}workbook", "}v")
        self._from_1904 = _is_set(self._root.find("{*}workbookPr"), "date1904")
        # Programs that cannot calculate store 0 for each formula, and ask Excel to calculate on opening.
        self._has_stand_in_zeros = _is_set(self._root.find("{*}calcPr"), "fullCalcOnLoad")
        self._styles = self._read_styles()
        self._strings: list[str] = []
        for strings in package.linked(part, "sharedStrings"):
            self._strings += map(_text, package.elements(strings, "si"))
        self._shared_totals: set[str] = set()  # the ids of the present sheet's shared formulas that add up

    def sheets(self) -> Iterator[Sheet]:
        links = {link.id: link for link in self._package.links(self._part)}
        for element in self._root.iterfind("{*}sheets/{*}sheet"):
            link = links.get(next((value for name, value in element.items() if name.endswith("}id")), ""))
            if link and link.kind == "worksheet":
                hidden = element.get("state", "visible") != "visible"
                yield self._sheet(link.part, element.get("name", ""), hidden)

    def _read_styles(self) -> dict[str, Style]:
        styles = {}
        for part in self._package.linked(self._part, "styles"):
            root = self._package.xml(part)
            codes = dict(format_codes.BUILT_IN)
            for element in root.iterfind("{*}numFmts/{*}numFmt"):
                codes[int(element.get("numFmtId"))] = element.get("formatCode", "")
            fonts = root.iterfind("{*}fonts/{*}font")
            struck_fonts = {str(index) for index, font in enumerate(fonts) if _font(font).struck_out}
            for index, element in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
                code = codes.get(int(element.get("numFmtId", 0)), "")
                struck_out = element.get("fontId") in struck_fonts
                styles[str(index)] = cells.style(code, struck_out, self._from_1904)
        return styles

    def _sheet(self, part: str, name: str, hidden: bool) -> Sheet:
        self._shared_totals.clear()
        lines = []
        merges = []
        number = 0
        hidden_columns = []
        for element in self._package.elements(part, "row", "mergeCell", "col"):
            if element.tag.endswith("col"):
                if element.get("hidden") in _TRUE:
                    hidden_columns.append(range(int(element.get("min")) - 1, int(element.get("max"))))
                continue
            if not element.tag.endswith("row"):
                merges.append(_area(element.get("ref")))
                continue
            number = int(element.get("r") or number + 1)
            line = self._line(element, number)
            if line.texts:
                lines.append(line)
        tables = [self._package.xml(table) for table in self._package.linked(part, "table")]
        defined = [DefinedTable(_area(table.get("ref")), table.get("headerRowCount") != "0") for table in tables]
        return Sheet(
            name,
            lines,
            merges=merges,
            defined_tables=defined,
            notes=self._notes(part),
            hidden=hidden,
            hidden_columns=hidden_columns,
        )

    def _line(self, row: Any, number: int) -> Line:
        texts = {}
        stored_values = {}
        column = -1
        for element in row:
            address = element.get(b"r")  # lxml is quicker with bytes
            column = cells.column_index(address.rstrip(string.digits)) if address else column + 1
            if not len(element):
                continue
            first = element[0]
            if first.tag == self._formula_tag:
                text, stored = self._result(element, first, number, column)
            else:
                text, stored = self._value(element, first.text)
            if text:
                texts[column] = text
            if stored:
                stored_values[column] = stored
        return Line(number, texts, stored_values, hidden=row.get("hidden") in _TRUE)

    def _value(self, element: Any, value: str | None) -> Cell:
        kind = element.get(b"t", "n")
        style = self._styles.get(element.get(b"s", "0"), _PLAIN)
        if kind == "inlineStr" and (inline := element.find("{*}is")) is not None:
            return style.text(_text(inline))
        if not value or value.isspace():
            return cells.EMPTY
        if kind == "s":
            return style.text(self._strings[int(value)])
        if kind == "n":
            return style.number(value)
        if kind == "b":
            return cells.boolean(value in _TRUE)
        if kind == "e":
            return cells.error(value)
        if kind == "d" and (when := cells.from_iso(value)) is not None:
            return str(when), Stored(when)
        return style.text(_unescaped(value).strip())

    def _result(self, element: Any, formula: Any, number: int, column: int) -> Cell:
        code = formula.text or ""
        value = element.findtext(self._value_tag)
        is_empty_text = value == "" and element.get("t") == "str"
        is_stand_in = value == "0" and self._has_stand_in_zeros
        is_missing = not value and not is_empty_text and element.find("{*}is") is None
        cell = cells.uncomputed(code) if is_missing or is_stand_in else self._value(element, value)
        shared = formula.get("si")
        is_total = cells.adds_up(code, number, column) if code else shared in self._shared_totals
        if is_total and shared:
            self._shared_totals.add(shared)
        return cells.as_total(cell) if is_total else cell

    def _notes(self, sheet: str) -> list[Note]:
        people: dict[str, str] = {}
        for part in self._package.linked(self._part, "person"):
            people |= {person.get("id"): person.get("displayName", "") for person in self._package.xml(part)}
        notes = []
        for part in self._package.linked(sheet, "threadedComment"):
            for comment in self._package.xml(part).iterfind("{*}threadedComment"):
                author = people.get(comment.get("personId"), "")
                notes.append(Note(*cells.position(comment.get("ref")), comment.findtext("{*}text", ""), author))
        # Each thread is stored once more as a plain note, for older programs.
        threads = {(note.number, note.column) for note in notes}
        for part in self._package.linked(sheet, "comments"):
            root = self._package.xml(part)
            authors = {str(index): author.text for index, author in enumerate(root.iterfind("{*}authors/{*}author"))}
            for comment in root.iterfind("{*}commentList/{*}comment"):
                position = cells.position(comment.get("ref").partition(":")[0])
                if position not in threads:
                    text = "".join(map(_text, comment.iterfind("{*}text")))
                    notes.append(Note(*position, text, authors.get(comment.get("authorId")) or ""))
        return notes


def _is_set(element: Any, attribute: str) -> bool:
    return element is not None and element.get(attribute) in _TRUE


def _area(reference: str) -> Merge:
    first, _, last = reference.partition(":")
    top, left = cells.position(first)
    bottom, right = cells.position(last or first)
    return Merge(row=top, column=left, rows=bottom - top + 1, columns=right - left + 1)


def _font(properties: Any) -> Font:
    if properties is None:
        return Font()
    strike = properties.find("{*}strike")
    alignment = properties.find("{*}vertAlign")
    height = "" if alignment is None else alignment.get("val")
    return Font(
        struck_out=strike is not None and strike.get("val", "1") in _TRUE,
        raised=height == "superscript",
        lowered=height == "subscript",
    )


def _text(element: Any) -> str:
    """Of a string, which is plain or made of runs. Its phonetic guides are left out."""
    if len(element) == 1 and element[0].tag.endswith("}t"):
        return _unescaped(element[0].text or "").strip()
    runs = [(run.findtext("{*}t", ""), _font(run.find("{*}rPr"))) for run in element.iterfind("{*}r")]
    return _unescaped(element.findtext("{*}t", "") + cells.rich_text(runs)).strip()


def _unescaped(text: str) -> str:
    return _ESCAPED_CHARACTER.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
