"""Excel's binary workbooks, whose parts are lists of numbered records (Microsoft's specification MS-XLSB)."""

import enum
import itertools
import struct
from collections.abc import Iterator

from deskhand.documents.readers.office_package import Package
from deskhand.documents.readers.workbooks import cells, format_codes
from deskhand.documents.readers.workbooks.cells import Cell, Font, Style
from deskhand.documents.sheets.model import DefinedTable, Note, Sheet
from deskhand.documents.tables.model import Merge


class _Record(enum.IntEnum):
    ROW = 0
    BLANK = 1
    PACKED_NUMBER = 2
    ERROR = 3
    BOOLEAN = 4
    NUMBER = 5
    TEXT = 6
    SHARED_TEXT = 7
    FORMULA_TEXT = 8
    FORMULA_NUMBER = 9
    FORMULA_BOOLEAN = 10
    FORMULA_ERROR = 11
    SHORT_BLANK = 12
    SHORT_SHARED_TEXT = 18
    STRING = 19
    FONT = 43
    FORMAT = 44
    STYLE = 47
    COLUMNS = 60
    RICH_TEXT = 62
    PROPERTIES = 153
    SHEET = 156
    MERGE = 176
    TABLE = 343
    BEGIN_CELL_STYLES = 617
    AUTHOR = 632
    COMMENT = 635
    COMMENT_TEXT = 637


_HIDDEN_ROW = 0x10
_HIDDEN_COLUMNS = 0x01
_STRUCK_OUT = 0x08
_RAISED = 1
_LOWERED = 2
_NO_STRING = 0xFFFFFFFF
_PLAIN = Style(format_codes.GENERAL)


class Workbook:
    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._part = part
        self._fonts: list[Font] = []
        self._styles: list[Style] = []
        self._read_styles()
        strings = self._linked_records(part, "sharedStrings")
        self._strings = [self._rich_text(data) for kind, data in strings if kind == _Record.STRING]

    def sheets(self) -> Iterator[Sheet]:
        links = {link.id: link for link in self._package.links(self._part)}
        for kind, data in _records(self._package.read(self._part)):
            if kind == _Record.SHEET:
                link_id, end = _string(data, 8)
                if link_id in links and links[link_id].kind == "worksheet":
                    yield self._sheet(links[link_id].part, name=_string(data, end)[0], hidden=_integer(data) != 0)

    def _linked_records(self, part: str, kind: str) -> Iterator[tuple[int, bytes]]:
        for linked in self._package.linked(part, kind):
            yield from _records(self._package.read(linked))

    def _read_styles(self) -> None:
        records = _records(self._package.read(self._part))
        from_1904 = any(kind == _Record.PROPERTIES and data[0] & 1 for kind, data in records)
        codes = dict(format_codes.BUILT_IN)
        in_cell_styles = False
        for kind, data in self._linked_records(self._part, "styles"):
            if kind == _Record.FORMAT:
                codes[_integer(data, size=2)] = _string(data, 2)[0]
            elif kind == _Record.FONT:
                height = _integer(data, 6, size=2)
                struck_out = bool(data[2] & _STRUCK_OUT)
                self._fonts.append(Font(struck_out=struck_out, raised=height == _RAISED, lowered=height == _LOWERED))
            elif kind == _Record.BEGIN_CELL_STYLES:
                in_cell_styles = True
            elif kind == _Record.STYLE and in_cell_styles:
                code = codes.get(_integer(data, 2, size=2), "")
                self._styles.append(cells.style(code, self._font(_integer(data, 4, size=2)).struck_out, from_1904))

    def _font(self, index: int) -> Font:
        return self._fonts[index] if index < len(self._fonts) else Font()

    def _sheet(self, part: str, name: str, hidden: bool) -> Sheet:
        lines = []
        merges = []
        hidden_columns = []
        number = 0
        is_hidden_row = False
        row_cells: dict[int, Cell] = {}
        column = -1
        for kind, data in _records(self._package.read(part)):
            if kind == _Record.ROW:
                lines.append(cells.line(number, row_cells, is_hidden_row))
                number = _integer(data) + 1
                is_hidden_row = bool(data[11] & _HIDDEN_ROW)
                row_cells = {}
                column = -1
            elif kind <= _Record.FORMULA_ERROR or kind == _Record.RICH_TEXT:
                column = _integer(data)
                row_cells[column] = self._cell(kind, data[4:])
            elif kind <= _Record.SHORT_SHARED_TEXT:  # the same records without a column, which is the next one
                column += 1
                row_cells[column] = self._cell(kind - _Record.SHORT_BLANK + _Record.BLANK, data)
            elif kind == _Record.MERGE:
                merges.append(_area(data))
            elif kind == _Record.COLUMNS and data[16] & _HIDDEN_COLUMNS:
                hidden_columns.append(range(_integer(data), _integer(data, 4) + 1))
        lines.append(cells.line(number, row_cells, is_hidden_row))
        tables = [data for kind, data in self._linked_records(part, "table") if kind == _Record.TABLE]
        return Sheet(
            name,
            [line for line in lines if line.texts],
            merges=merges,
            defined_tables=[DefinedTable(_area(data), has_header=_integer(data, 24) != 0) for data in tables],
            notes=list(self._notes(part)),
            hidden=hidden,
            hidden_columns=hidden_columns,
        )

    def _cell(self, kind: int, data: bytes) -> Cell:
        """`data` has the style's index, and then the value."""
        index = _integer(data, size=3)
        style = self._styles[index] if index < len(self._styles) else _PLAIN
        if kind == _Record.SHARED_TEXT:
            return style.text(self._strings[_integer(data, 4)])
        if kind == _Record.PACKED_NUMBER:
            return style.number(_unpacked_number(data[4:8]))
        if kind in (_Record.NUMBER, _Record.FORMULA_NUMBER):
            return style.number(struct.unpack_from("<d", data, 4)[0])
        if kind in (_Record.TEXT, _Record.FORMULA_TEXT):
            return style.text(_string(data, 4)[0].strip())
        if kind == _Record.RICH_TEXT:
            return style.text(self._rich_text(data[4:]))
        if kind in (_Record.BOOLEAN, _Record.FORMULA_BOOLEAN):
            return cells.boolean(bool(data[4]))
        if kind in (_Record.ERROR, _Record.FORMULA_ERROR):
            return cells.numbered_error(data[4])
        return cells.EMPTY

    def _rich_text(self, data: bytes) -> str:
        text, end = _string(data, 1)
        has_runs = data[0] & 1
        if not has_runs:
            return text.strip()
        changes = struct.iter_unpack("<HH", data[end + 4 : end + 4 + 4 * _integer(data, end)])
        return cells.text_in_fonts(text, Font(), [(offset, self._font(index)) for offset, index in changes])

    def _notes(self, sheet: str) -> Iterator[Note]:
        authors = []
        records = self._linked_records(sheet, "comments")
        wanted = (record for record in records if record[0] in (_Record.AUTHOR, _Record.COMMENT, _Record.COMMENT_TEXT))
        for (kind, data), (next_kind, next_data) in itertools.pairwise(wanted):
            if kind == _Record.AUTHOR:
                authors.append(_string(data, 0)[0])
            elif kind == _Record.COMMENT and next_kind == _Record.COMMENT_TEXT:
                area = _area(data[4:])
                yield Note(area.row, area.column, self._rich_text(next_data), authors[_integer(data)])


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    offset = 0
    while offset < len(part):
        kind, offset = _variable_integer(part, offset)
        size, offset = _variable_integer(part, offset)
        yield kind, part[offset : offset + size]
        offset += size


def _variable_integer(part: bytes, offset: int) -> tuple[int, int]:
    """Seven bits in each of up to four bytes. Returns the offset after it too."""
    value = 0
    for shift in (0, 7, 14, 21):
        byte = part[offset]
        offset += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value, offset


def _integer(data: bytes, offset: int = 0, size: int = 4) -> int:
    return int.from_bytes(data[offset : offset + size], "little")


def _string(data: bytes, offset: int) -> tuple[str, int]:
    """Returns the offset after it too."""
    length = _integer(data, offset)
    start = offset + 4
    end = start if length == _NO_STRING else start + 2 * length
    return data[start:end].decode("utf-16-le", "replace"), end


def _unpacked_number(data: bytes) -> float:
    """Thirty bits of an integer or of a float. The other two say which, and whether it counts hundredths."""
    bits = int.from_bytes(data, "little", signed=True)
    number: float = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<ii", 0, bits & ~3))[0]
    return number / 100 if bits & 1 else number


def _area(data: bytes) -> Merge:
    top, bottom, left, right = struct.unpack_from("<4I", data)
    return Merge(row=top + 1, column=left, rows=bottom - top + 1, columns=right - left + 1)
