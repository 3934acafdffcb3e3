"""Excel's workbooks from before 2007."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xlrd

from deskhand.documents.blocks import PASSWORD_PROTECTED, UnreadableError
from deskhand.documents.readers.workbooks import cells, format_codes
from deskhand.documents.readers.workbooks.cells import Cell, Font, Style
from deskhand.documents.sheets.model import Note, Sheet
from deskhand.documents.tables.model import Merge

_RAISED = 1
_LOWERED = 2


def sheets(path: Path) -> Iterator[Sheet]:
    try:
        # Its warnings would otherwise go to the standard output.
        book = xlrd.open_workbook(
            file_contents=path.read_bytes(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # a flaw in the container, which many exports have and Excel accepts
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(PASSWORD_PROTECTED) from None
        raise
    with book:
        styles = [_style(book, style) for style in book.xf_list]
        for index in range(book.nsheets):
            yield _sheet(book.sheet_by_index(index), styles)
            book.unload_sheet(index)


def _style(book: Any, style: Any) -> Style:
    own = book.format_map.get(style.format_key)
    code = format_codes.BUILT_IN.get(style.format_key, "")
    if own and own.format_str and (not code or style.format_key in format_codes.WITH_LOCAL_CURRENCY):
        code = own.format_str
    return cells.style(code, _font(book, style.font_index).struck_out, bool(book.datemode))


def _font(book: Any, index: int) -> Font:
    if index >= len(book.font_list):
        return Font()
    font = book.font_list[index]
    return Font(
        struck_out=bool(font.struck_out), raised=font.escapement == _RAISED, lowered=font.escapement == _LOWERED
    )


def _sheet(sheet: Any, styles: list[Style]) -> Sheet:
    lines = []
    for row in range(sheet.nrows):
        row_cells = {column: _cell(sheet, row, column, styles) for column in range(sheet.row_len(row))}
        hidden = row in sheet.rowinfo_map and bool(sheet.rowinfo_map[row].hidden)
        lines.append(cells.line(row + 1, row_cells, hidden))
    merges = [
        Merge(row=top + 1, column=left, rows=below - top, columns=beyond - left)
        for top, below, left, beyond in sheet.merged_cells
    ]
    notes = [Note(note.rowx + 1, note.colx, note.text, note.author) for note in sheet.cell_note_map.values()]
    filled = [line for line in lines if line.texts]
    hidden_columns = [range(column, column + 1) for column, info in sheet.colinfo_map.items() if info.hidden]
    return Sheet(
        sheet.name, filled, merges=merges, notes=notes, hidden=bool(sheet.visibility), hidden_columns=hidden_columns
    )


def _cell(sheet: Any, row: int, column: int, styles: list[Style]) -> Cell:
    kind = sheet.cell_type(row, column)
    if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
        return cells.EMPTY
    value = sheet.cell_value(row, column)
    if kind == xlrd.XL_CELL_BOOLEAN:
        return cells.boolean(bool(value))
    if kind == xlrd.XL_CELL_ERROR:
        return cells.numbered_error(value)
    style: Style = styles[sheet.cell_xf_index(row, column)]
    if kind != xlrd.XL_CELL_TEXT:
        return style.number(value)
    changes = sheet.rich_text_runlist_map.get((row, column))
    if not changes:
        return style.text(value.strip())
    fonts = [(offset, _font(sheet.book, index)) for offset, index in changes]
    return cells.text_in_fonts(value, Font(struck_out=style.struck_out), fonts), None
