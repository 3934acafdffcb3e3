"""The tables in a passage's text, with a name for each cell's row and column."""

from deskhand.common.notation import is_figure
from deskhand.common.table_text import is_row, split_cells
from deskhand.protocol.base import Value

MAX_SECTION_LABEL = 80  # characters; a longer line between rows is prose, and ends the table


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


def rows_in(text: str) -> list[TextRow]:
    """The rows below each header. A table's first line is taken for its header, as the chunker writes it."""
    rows = []
    header: list[str] | None = None
    section = ""
    for line in text.split("\n"):
        if not is_row(line):
            section = line.strip()
            if not section or len(section) > MAX_SECTION_LABEL:
                header = None
        elif header is None:
            header = split_cells(line)
            section = ""
        else:
            cells = split_cells(line)
            columns = (header + [""] * len(cells))[: len(cells)]
            rows.append(TextRow(line, tuple(cells), tuple(columns), section))
    return rows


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
