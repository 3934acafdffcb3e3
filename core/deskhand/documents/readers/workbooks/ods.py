"""OpenDocument spreadsheets, which store each cell's shown text beside its value."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers.office_package import stream_elements
from deskhand.documents.readers.workbooks import cells
from deskhand.documents.readers.workbooks.cells import Cell, Font
from deskhand.documents.readers.workbooks.date_formats import with_iso_date
from deskhand.documents.readers.workbooks.number_formats import MINUS_SIGNS, general, with_hidden_digits
from deskhand.documents.sheets import regions
from deskhand.documents.sheets.model import Line, Note, Sheet
from deskhand.documents.tables.model import Merge, Stored

CONTENT = "content.xml"

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_DURATION = re.compile(
    r"(?P<sign>-?)P(?:(?P<days>\d+)D)?T?(?:(?P<hours>\d+)H)?"
    r"(?:(?P<minutes>\d+)M)?(?:(?P<seconds>[\d.]+)S)?"
)
_AROUND_DIGITS = re.compile(r"[-−( ]*(?P<before>[^\d()−-]*)[-−(]*(?:\d[\d.,'\s]*|-\s*)(?P<after>[^\d()]*)\)?")
_SCALES = ("k", "K", "M", "bn", "千", "万", "亿")
_FORMULA_MARKUP = re.compile(r"^\w*:?=|[\[\]]|(?<=[\[:])\.")


def sheets(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    fonts: dict[str, Font] = {}
    hiding_styles = set()
    content = _SheetContent(fonts)
    for element in stream_elements(archive, CONTENT, "style", "table-column", "table-row", "table"):
        if element.tag == f"{_TABLE}table-row":
            content.add_row(element)
        elif element.tag == f"{_TABLE}table-column":
            content.add_columns(element)
        elif element.tag == f"{_STYLE}style":
            name = element.get(f"{_STYLE}name")
            fonts[name] = _font(element.find(f"{_STYLE}text-properties"))
            if element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
                hiding_styles.add(name)
        elif element.tag == f"{_TABLE}table":
            hidden = element.get(f"{_TABLE}style-name") in hiding_styles
            name = element.get(f"{_TABLE}name", "")
            yield Sheet(
                name,
                content.lines,
                merges=content.merges,
                notes=content.notes,
                hidden=hidden,
                hidden_columns=content.hidden_columns,
            )
            content = _SheetContent(fonts)


def _is_hidden(element: Any) -> bool:
    return bool(element.get(f"{_TABLE}visibility", "visible") != "visible")


def _font(properties: Any) -> Font:
    if properties is None:
        return Font()
    height = properties.get(f"{_STYLE}text-position", "0%").split()[0]
    is_lowered = height == "sub" or height.startswith("-")
    return Font(
        struck_out=properties.get(f"{_STYLE}text-line-through-style", "none") != "none",
        raised=not is_lowered and height not in ("0%", "0"),
        lowered=is_lowered,
    )


class _SheetContent:
    def __init__(self, fonts: dict[str, Font]) -> None:
        self.lines: list[Line] = []
        self.merges: list[Merge] = []
        self.notes: list[Note] = []
        self.hidden_columns: list[range] = []
        self._column_count = 0
        self._fonts = fonts
        self._number = 1  # of the next row
        self._cell_count = 0

    def add_columns(self, element: Any) -> None:
        first = self._column_count
        self._column_count += int(element.get(f"{_TABLE}number-columns-repeated", 1))
        if _is_hidden(element):
            self.hidden_columns.append(range(first, self._column_count))

    def add_row(self, row: Any) -> None:
        repeats = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        row_cells: dict[int, Cell] = {}
        column = 0
        for element in row:
            width = int(element.get(f"{_TABLE}number-columns-repeated", 1))
            if element.tag == f"{_TABLE}table-cell":
                cell = self._cell(element, column)
                if cell[0]:
                    self._count(width * repeats, row)
                    row_cells |= dict.fromkeys(range(column, column + width), cell)
                    self._add_merge(element, column)
                self._add_note(element, column)
            column += width
        if row_cells:
            hidden = _is_hidden(row)
            self.lines += [cells.line(self._number + repeat, row_cells, hidden) for repeat in range(repeats)]
        self._number += repeats

    def _count(self, count: int, row: Any) -> None:
        """A few bytes can repeat a cell a billion times."""
        self._cell_count += count
        if self._cell_count > regions.MAX_CELLS:
            name = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name", "")
            raise UnreadableError(regions.too_many_cells(name))

    def _add_merge(self, element: Any, column: int) -> None:
        rows = int(element.get(f"{_TABLE}number-rows-spanned", 1))
        columns = int(element.get(f"{_TABLE}number-columns-spanned", 1))
        if rows > 1 or columns > 1:
            self.merges.append(Merge(row=self._number, column=column, rows=rows, columns=columns))

    def _add_note(self, element: Any, column: int) -> None:
        for note in element.iterchildren(f"{_OFFICE}annotation"):
            self.notes.append(Note(self._number, column, self._text(note, Font()), note.findtext("{*}creator", "")))

    def _cell(self, element: Any, column: int) -> Cell:
        kind = element.get(f"{_OFFICE}value-type")
        formula = _FORMULA_MARKUP.sub("", element.get(f"{_TABLE}formula", ""))
        font = self._fonts.get(element.get(f"{_TABLE}style-name"), Font())
        text = self._text(element, Font() if kind not in (None, "string") else font)
        if element.get(f"{_CALC}value-type") == "error" or (formula and text.startswith(("#", "Err:"))):
            return cells.error(text)
        if formula and not kind and not len(element):
            cell = cells.uncomputed(formula)
        elif kind in (None, "string"):
            return text or element.get(f"{_OFFICE}string-value", "").strip(), None
        else:
            text, stored = _typed(element, kind, text)
            cell = Font(struck_out=font.struck_out).mark(text), stored
        return cells.as_total(cell) if formula and cells.adds_up(formula, self._number, column) else cell

    def _text(self, element: Any, font: Font) -> str:
        paragraphs = element.iterchildren(f"{_TEXT}p")
        return "\n".join(cells.rich_text(list(self._runs(paragraph, font))) for paragraph in paragraphs).strip()

    def _runs(self, element: Any, font: Font) -> Iterator[tuple[str, Font]]:
        yield " " if element.tag in _SPACES else element.text or "", font
        for child in element:
            yield from self._runs(child, self._fonts.get(child.get(f"{_TEXT}style-name"), font))
            yield child.tail or "", font


def _typed(element: Any, kind: str, text: str) -> Cell:
    if kind == "boolean":
        return cells.boolean(element.get(f"{_OFFICE}boolean-value") == "true")
    if kind == "date":
        when = cells.from_iso(element.get(f"{_OFFICE}date-value", ""))
        if not isinstance(when, datetime.date):
            return text, None
        date = datetime.date(when.year, when.month, when.day)
        is_year_first = text.startswith(str(date.year)) and len(re.findall(r"\d+", text)) > 2
        return text if is_year_first else with_iso_date(text or str(when), date), Stored(when)
    if kind == "time":
        duration = _DURATION.fullmatch(element.get(f"{_OFFICE}time-value", ""))
        return text, Stored(_time(duration)) if duration else None
    if element.get(f"{_OFFICE}value") is None:
        return text, None
    value = cells.exact(float(element.get(f"{_OFFICE}value")))
    if value < 0 and text and not any(sign in text for sign in MINUS_SIGNS):  # it was shown only by a colour
        text = f"-{text}"
    around = _AROUND_DIGITS.fullmatch(text)
    unit = "%" if kind == "percentage" else element.get(f"{_OFFICE}currency", "")
    if around and kind != "percentage":
        unit = around["before"].strip() or _without_scale(around["after"].strip()) or unit
    return with_hidden_digits(text or general(value), value, unit), Stored(value, unit)


def _without_scale(suffix: str) -> str:
    """The value behind "1.2 M" is the whole number, so such a suffix is not its unit."""
    return "" if suffix in _SCALES else suffix


def _time(found: re.Match[str]) -> datetime.time | datetime.timedelta:
    elapsed = datetime.timedelta(**{name: float(found[name] or 0) for name in ("days", "hours", "minutes", "seconds")})
    if found["sign"]:
        return -elapsed
    return elapsed if elapsed.days else (datetime.datetime.min + elapsed).time()
