"""CSV and TSV files."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.common.messages import listing, message
from deskhand.documents import limits
from deskhand.documents.blocks import Document, Source
from deskhand.documents.readers import plain
from deskhand.documents.sheets import regions, sheet_blocks
from deskhand.documents.sheets.model import Line, Sheet
from deskhand.documents.sheets.regions import Region
from deskhand.documents.tables.model import Table
from deskhand.protocol.base import Text

_DELIMITERS = "\t;,|，；"  # of two that fit equally well, the earlier is less likely to be part of a cell
_SAMPLE = 50_000  # characters
_DECLARED_DELIMITER = re.compile(r'\A"?sep=(.)"?[,;\t]*\n')  # Excel's own hint
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports make Excel keep the zeros of ="00731"
_MAX_LISTED = 5  # rows in a doubt


def read(source: Source) -> Document:
    file = _File(source)
    return Document(sheet_blocks.blocks(file.sheet, file.regions()))


def read_tables(source: Source) -> list[Table]:
    return [region.table for region in _File(source).regions() if region.table]


class _File:
    def __init__(self, source: Source) -> None:
        csv.field_size_limit(limits.MAX_TEXT_BYTES)
        text = plain.load(source).removesuffix("\x1a")  # the mark with which DOS programs end a file
        if declared := _DECLARED_DELIMITER.match(text):
            self._delimiter = declared[1]
            text = text[declared.end() :]
        else:
            self._delimiter = _delimiter(text[:_SAMPLE])
        self._field_counts = [0]  # by row number
        self._unclosed: list[int] = []  # the numbers of the rows with a quote that does not close
        self.sheet = Sheet("", list(self._lines(text)))

    def regions(self) -> list[Region]:
        found = regions.find(self.sheet)
        return [replace(region, table=self._with_doubts(region.table)) if region.table else region for region in found]

    def _lines(self, text: str) -> Iterator[Line]:
        for number, fields in enumerate(self._records(text), 1):
            self._field_counts.append(len(fields))
            texts = {column: field for column, field in enumerate(map(str.strip, fields)) if field}
            if texts:
                yield Line(number, texts)

    def _records(self, text: str) -> Iterator[list[str]]:
        """A quote that does not close would swallow the rows after it, so its line is read on its own."""
        has_formulas = '="' in text
        lines = text.split("\n")
        start = 0
        while start < len(lines):
            first = start
            rest = (lines[index] + "\n" for index in range(first, len(lines)))
            reader = csv.reader(rest, delimiter=self._delimiter, skipinitialspace=True, strict=True)
            try:
                for fields in reader:
                    start = first + reader.line_num
                    yield list(map(_without_formula, fields)) if has_formulas else fields
            except csv.Error:
                end = first + reader.line_num
                mended = self._with_stray_text(lines[start:end])
                if mended is None:
                    self._unclosed.append(len(self._field_counts))
                    mended = self._without_last_quote(lines[start])
                    end = start + 1
                yield mended
                start = end

    def _with_stray_text(self, lines: list[str]) -> list[str] | None:
        """A record whose only fault is text after a closing quote, as in `"12" pipe`. None if a quote stays open."""
        record = "\n".join(lines)
        is_padded = re.search(rf'" +(?:{re.escape(self._delimiter)}|$)', lines[-1])
        if record.count('"') % 2 or (len(lines) > 1 and not is_padded):
            return None
        return next(_split(record, self._delimiter))

    def _without_last_quote(self, line: str) -> list[str]:
        before, _, after = line.rpartition('"')
        return next(_split(before + after, self._delimiter), [])

    def _with_doubts(self, table: Table) -> Table:
        table = replace(table, separator=self._delimiter)
        numbers = [row.number for row in table.rows if row.number]
        if not numbers:
            return table
        doubts: list[Text] = []
        first = table.header_number or numbers[0]
        if unclosed := [number for number in self._unclosed if first <= number <= numbers[-1]]:
            doubts.append(
                message(
                    "table.unclosed_quote",
                    "A quote is not closed in row {rows}. It is taken to end with its cell.",
                    rows=_listed(unclosed),
                )
            )
        width = self._field_counts[first]
        has_unnamed_column = "" in table.columns or not table.columns
        # A separator at the end of a line adds no cell.
        longer = [
            row.number
            for row in table.rows
            if row.number and has_unnamed_column and self._field_counts[row.number] > width and row.cells[-1]
        ]
        if longer:
            doubts.append(
                message(
                    "table.long_rows",
                    "Row {rows} has more cells than the first, so values may stand in the wrong columns. "
                    "A cell that holds “{separator}” needs quotes.",
                    rows=_listed(longer),
                    separator=self._delimiter,
                )
            )
        needed = min(width, len(table.rows[0].cells))
        if shorter := [number for number in numbers if self._field_counts[number] < needed]:
            doubts.append(
                message(
                    "table.short_rows",
                    "Row {rows} has fewer cells than the first. It is counted, with its last cells empty.",
                    rows=_listed(shorter),
                )
            )
        return replace(table, doubts=(*table.doubts, *doubts))


def _listed(numbers: list[int]) -> Text:
    shown = [str(number) for number in numbers[:_MAX_LISTED]]
    return listing([*shown, "…"] if len(numbers) > _MAX_LISTED else shown)


def _without_formula(field: str) -> str:
    found = _KEPT_AS_TEXT.fullmatch(field)
    return found[1] if found else field


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _delimiter(sample: str) -> str:
    """csv.Sniffer is misled by titles and decimal commas."""
    return max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width."""
    widths: Counter[int] = Counter()
    with contextlib.suppress(csv.Error):
        widths.update(len(row) for row in _split(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)
