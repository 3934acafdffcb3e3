"""CSV and TSV files."""

from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.common.messages import listing, message
from deskhand.documents.blocks import Document, Source
from deskhand.documents.readers import csv_records, plain
from deskhand.documents.readers.csv_records import Records
from deskhand.documents.sheets import regions, sheet_blocks
from deskhand.documents.sheets.model import Line, Sheet
from deskhand.documents.sheets.regions import Region
from deskhand.documents.tables.model import Stored, Table
from deskhand.protocol.base import Text

_MAX_LISTED = 5  # rows in a doubt


def read(source: Source) -> Document:
    return Document(sheet_blocks.blocks(_regions(source)))


def read_tables(source: Source) -> list[Table]:
    return [region.table for region in _regions(source) if region.table]


def _regions(source: Source) -> list[Region]:
    records = csv_records.records(plain.load(source))
    found = regions.find(Sheet("", list(_lines(records))))
    for index, region in enumerate(found):
        if region.table and region.table.rows:
            doubts = (*region.table.doubts, *_doubts(region.table, records))
            table = replace(region.table, separator=records.delimiter, doubts=doubts)
            found[index] = replace(region, table=table)
    return found


def _lines(records: Records) -> Iterator[Line]:
    nothing_stored: dict[int, Stored] = {}  # one for all lines, to save memory
    for number, fields in enumerate(records, 1):
        if texts := {column: field for column, field in enumerate(map(str.strip, fields)) if field}:
            yield Line(number, texts, nothing_stored)


def _doubts(table: Table, records: Records) -> Iterator[Text]:
    rows = dict.fromkeys(row.number for row in table.rows if row.number)
    first = table.header_number or min(rows)
    if unclosed := [number for number in records.unclosed if number == first or number in rows]:
        yield message(
            "table.unclosed_quote",
            "A quote is not closed in row {rows}. It is taken to end with its cell.",
            rows=_listed(unclosed),
        )
    if swallowing := [number for number in records.swallowing if number in rows]:
        yield message(
            "table.quoted_rows",
            "In row {rows}, quotes enclose lines that look like rows. They are taken as one cell.",
            rows=_listed(swallowing),
        )
    counts = records.field_counts
    longer = [number for number in rows if counts[number] > counts[first]]
    # A separator at the end of a line adds no cell, so the last column would then have its name.
    if longer and not (table.columns and table.columns[-1]):
        yield message(
            "table.long_rows",
            "Row {rows} has more cells than the first, so values may stand in the wrong columns. "
            "A cell that holds “{separator}” needs quotes.",
            rows=_listed(longer),
            separator=records.delimiter,
        )
    width = min(counts[first], len(table.rows[0].cells))
    if shorter := [number for number in rows if counts[number] < width]:
        yield message(
            "table.short_rows",
            "Row {rows} has fewer cells than the first. It is counted, with its last cells empty.",
            rows=_listed(shorter),
        )


def _listed(numbers: list[int]) -> Text:
    shown = [str(number) for number in numbers[:_MAX_LISTED]]
    return listing([*shown, "…"] if len(numbers) > _MAX_LISTED else shown)
