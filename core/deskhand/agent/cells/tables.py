"""The tables of a file, put together again from its passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import PurePath

from msgspec.structs import replace

from deskhand.agent.cells.labels import Label, label
from deskhand.common.passage_tables import TextRow, tables_in
from deskhand.documents.tables.kinds import kind_of
from deskhand.documents.tables.units import units_in
from deskhand.protocol.base import Value
from deskhand.protocol.library import Hit
from deskhand.system import resources
from deskhand.tools.tables.figures import read_figure
from deskhand.tools.tables.notation import Verdict, decide_mark

CAPTION_LENGTH = 400  # characters above a table that say what it is about


class Cell(Value):
    """One that holds a figure."""

    hit: Hit
    line: str
    index: int | None  # in its row; None in prose
    row: str
    column: str
    written: str
    value: Decimal | None  # None if it is unclear which mark is the decimal one
    unit: str


class SourceRow(Value):
    hit: Hit
    row: TextRow


@dataclass
class Table:
    header: tuple[str, ...]
    caption: str
    source_rows: list[SourceRow]
    is_prose: bool = False  # it was made from a sentence

    @property
    def hits(self) -> list[Hit]:
        return list(dict.fromkeys(source.hit for source in self.source_rows))

    @property
    def shape(self) -> tuple[tuple[str, ...], int]:
        return self.header, len(self.source_rows)

    @property
    def path(self) -> str:
        return self.source_rows[0].hit.path

    @property
    def subject(self) -> str:
        """The words that hold for all of its cells."""
        path = PurePath(self.path)
        hit = self.source_rows[0].hit
        return "\n".join([path.parent.name, path.stem, hit.heading.partition("\n")[0], self.caption, self.header[0]])

    @property
    def units(self) -> str:
        """In its own words, such as "in millions"."""
        places = [self.header[0], *reversed(self.caption.split("\n"))]
        return next(filter(None, map(units_in, places)), "").rstrip(":：.")

    @cached_property
    def columns(self) -> list[Label]:
        """A table without a header has figures where their names would be."""
        names = ["" if kind_of(name) == "figure" and name == self.header[-1] else name for name in self.header]
        return [label(index, [name], is_column=True) for index, name in enumerate(names) if index > 0]

    @cached_property
    def rows(self) -> list[Label]:
        labels = []
        for index, source in enumerate(self.source_rows):
            first, *rest = source.row.cells
            names = [name for name in (first, *(cell for cell in rest if kind_of(cell) == "text")) if name]
            if not names and self._adds_up(index):
                names = [resources.phrase("cells_total", like=self.source_rows[0].row.line)]
            if names:
                labels.append(label(index, names, section=source.row.section))
        return labels

    def cell(self, row: Label, column: Label) -> Cell | None:
        """None if it holds no figure."""
        source = self.source_rows[row.index]
        written = self._text(row.index, column.index)
        figure = read_figure(written)
        if figure is None or figure.side or kind_of(written) == "date":
            return None
        return Cell(
            hit=source.hit,
            line=source.row.line,
            index=None if self.is_prose else column.index,
            row=row.text,
            column=column.text,
            written=written,
            value=self._value(written),
            unit=figure.unit,
        )

    def _text(self, row: int, column: int) -> str:
        cells = self.source_rows[row].row.cells
        return cells[column] if column < len(cells) else ""

    def _value(self, written: str) -> Decimal | None:
        figure = read_figure(written)
        if figure is None or (figure.is_ambiguous and self._decimal_mark.certainty == "open"):
            return None
        prefers_comma = self._decimal_mark.notation == "decimal_comma" and figure.with_comma is not None
        has_comma = prefers_comma or figure.with_point is None
        value = Decimal(repr(figure.with_comma if has_comma else figure.with_point)).normalize()
        decimals = figure.digits.partition("," if has_comma else ".")[2]
        return value + Decimal(0).scaleb(-len(decimals))  # with the zeros that it is written with, as in 4.50

    @cached_property
    def _decimal_mark(self) -> Verdict:
        figures = [read_figure(cell) for source in self.source_rows for cell in source.row.cells[1:]]
        return decide_mark([figure for figure in figures if figure], elsewhere=set(), separator="")

    def _adds_up(self, index: int) -> bool:
        """Whether a row's last figure is the sum of some rows just above it. Reports often leave a total unnamed."""
        column = len(self.source_rows[index].row.cells) - 1
        total = self._value(self._text(index, column))
        running = Decimal(0)
        for above in reversed(range(index)):
            running += self._value(self._text(above, column)) or 0
            if running == total:
                return True
        return False


def tables_of(hits: Sequence[Hit]) -> list[Table]:
    """`hits` are passages of one file, in order."""
    tables: list[Table] = []
    for hit in hits:
        for position, piece in enumerate(tables_in(hit.text)):
            if not piece.rows:
                continue
            rows = [SourceRow(hit, row) for row in piece.rows]
            # The chunker repeats the header in the heading of a passage that begins inside a table.
            begins_inside = position == 0 and hit.body.startswith((piece.rows[0].line, piece.rows[0].section or "\n"))
            if begins_inside and tables and _names(tables[-1].header) == _names(piece.header):
                tables[-1].source_rows += _in_section(rows, tables[-1].source_rows[-1].row.section)
            else:
                tables.append(Table(piece.header, caption=piece.above.strip()[-CAPTION_LENGTH:], source_rows=rows))
    return tables


def _names(header: Sequence[str]) -> list[str]:
    return [name for name in header if name]


def _in_section(rows: Sequence[SourceRow], section: str) -> list[SourceRow]:
    """The section that the passage before ended in goes on."""
    return [SourceRow(one.hit, replace(one.row, section=one.row.section or section)) for one in rows]
