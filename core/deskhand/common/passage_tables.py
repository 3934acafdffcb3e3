"""The tables in a passage's text, with a name for each cell's row and column."""

import re

from deskhand.common.notation import is_figure
from deskhand.common.table_text import is_row, split_cells
from deskhand.protocol.base import Value

MAX_SECTION_LABEL = 200  # characters; a longer line between rows is prose, and ends the table

_PERIOD = re.compile(r"[A-Za-z] ?(?:19|20)\d\d\b|, (?:19|20)\d\d\b|(?:19|20)\d\d ?年")  # a bare 2000 may be an amount


class TextRow(Value):
    line: str  # as the passage has it
    cells: tuple[str, ...]
    columns: tuple[str, ...]  # the names of its cells, as many as there are cells; "" where a column has none
    section: str = ""  # the last label that stood alone above it in the table, such as "Current assets"

    @property
    def name(self) -> str:
        """Its first cell with words, or else its first cell."""
        with_words = (cell for cell in self.cells if cell and not is_figure(cell))
        return next(with_words, self.cells[0]) if self.cells[0] else ""


class TextTable(Value):
    above: str  # the text between it and the table before, or the passage's beginning
    header: tuple[str, ...]
    rows: list[TextRow]


def tables_in(text: str) -> list[TextTable]:
    """A table's first line is taken for its header, as the chunker writes it."""
    tables = []
    table: TextTable | None = None
    above: list[str] = []
    section = ""
    for line in text.split("\n"):
        if not is_row(line):
            above.append(line)
            section = line.strip()
            if not section or len(section) > MAX_SECTION_LABEL:
                table = None
            continue
        cells = tuple(split_cells(line))
        if table is None or _is_new_header(cells, table):
            table = TextTable(above="\n".join(above), header=cells, rows=[])
            tables.append(table)
            section = ""
        else:
            columns = (table.header + ("",) * len(cells))[: len(cells)]
            table.rows.append(TextRow(line, cells, columns, section))
        above = []
    return tables


def _is_new_header(cells: tuple[str, ...], table: TextTable) -> bool:
    """Whether a row names periods below figures, as where two tables follow each other with no text between."""
    if not table.rows:
        return False
    pairs = [(cell, upper) for cell, upper in zip(cells[1:], table.rows[-1].cells[1:], strict=False) if cell]
    return len(pairs) > 1 and all(_PERIOD.search(cell) and is_figure(upper) for cell, upper in pairs)


def rows_in(text: str) -> list[TextRow]:
    """The rows below each header."""
    return [row for table in tables_in(text) for row in table.rows]


def spelled_out(row: TextRow) -> str:
    """The row with its columns' names, so that it can be read without counting separators."""
    first, *rest = row.cells
    named = zip(row.columns[1:], rest, strict=True)
    values = [f"{column}: {cell}" if column else cell for column, cell in named if cell]
    return f"{first}, {'; '.join(values)}" if first else "; ".join(values)


def with_named_cells(text: str) -> str:
    """A passage whose tables are spelled out."""
    rows = {row.line: spelled_out(row) for row in rows_in(text)}
    return "\n".join(rows.get(line, line) for line in text.split("\n"))
