"""Any workbook as a document, or as its tables alone."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from deskhand.common.messages import message
from deskhand.documents import inline, limits
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.documents.readers.office_package import Package
from deskhand.documents.readers.workbooks import cells, ods, xlsb, xlsx
from deskhand.documents.sheets import regions, sheet_blocks
from deskhand.documents.sheets.model import Sheet
from deskhand.documents.tables.model import Table

_ZIP_SIGNATURE = b"PK\x03\x04"
_MAX_QUOTED = 60  # characters of a cell that a note is about


def read(source: Source) -> Document:
    blocks: list[Block] = []
    for sheet in _sheets(source.path):
        blocks += sheet_blocks.blocks(
            regions.find(sheet), name=sheet.name, hidden=sheet.hidden, notes=_note_blocks(sheet)
        )
    return Document(blocks)


def read_tables(source: Source) -> list[Table]:
    return [region.table for sheet in _sheets(source.path) for region in regions.find(sheet) if region.table]


def _sheets(path: Path) -> Iterator[Sheet]:
    """By the file's content: many programs call any workbook .xls."""
    with path.open("rb") as file:
        is_zipped = file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
    if not is_zipped:
        from deskhand.documents.readers.workbooks import xls

        yield from xls.sheets(path)
        return
    if path.suffix.lower() == ".xls":  # the others were checked by their suffix
        limits.check_archive(path)
    with zipfile.ZipFile(path) as archive:
        if ods.CONTENT in archive.namelist():
            yield from ods.sheets(archive)
            return
        package = Package(archive)
        parts = [part for part in package.linked("", "officeDocument") if "workbook" in part]
        if not parts:
            raise UnreadableError(message("document.no_workbook", "damaged: it holds no workbook"))
        workbook = xlsb.Workbook if parts[0].endswith(".bin") else xlsx.Workbook
        yield from workbook(package, parts[0]).sheets()


def _note_blocks(sheet: Sheet) -> list[Block]:
    """Each names its cell and that row's label, since it may be found without the row."""
    numbers = {note.number for note in sheet.notes}
    rows = {line.number: line.texts for line in sheet.lines if line.number in numbers}
    blocks = []
    for note in sorted(sheet.notes, key=lambda note: (note.number, note.column)):
        texts = rows.get(note.number, {})
        label = next(iter(texts.values()), "")
        address = f"{cells.column_letters(note.column)}{note.number}"
        about = [text[:_MAX_QUOTED] for text in dict.fromkeys((address, label, texts.get(note.column))) if text]
        author = note.author.strip()
        text = note.text.removeprefix(f"{author}:")  # Excel begins a note with its author's name
        blocks.append(Block(inline.comment(text, author, ", ".join(about)), place=sheet.name))
    return blocks
