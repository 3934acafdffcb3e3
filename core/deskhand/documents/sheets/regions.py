"""Finds the tables on a sheet, and the text around them."""

import itertools
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deskhand.common.messages import listing, message
from deskhand.documents import inline
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.sheets import margins, side_by_side, stacked
from deskhand.documents.sheets.model import Line, Sheet, merges_within, used_columns
from deskhand.documents.tables import units
from deskhand.documents.tables.grid import Grid, to_table
from deskhand.documents.tables.kinds import SAMPLE_ROWS
from deskhand.documents.tables.model import Table
from deskhand.protocol.base import Message, Text, Value

MAX_CELLS = 20_000_000
_MAX_DEPTH = 4  # of tables beside tables below tables


class Region(Value):
    """A table with the text above and below it, or text alone."""

    above: Sequence[Line] = ()  # without the table's title
    table: Table | None = None
    below: Sequence[Line] = ()


def too_many_cells(name: str) -> Message:
    return message(
        "document.sheet_too_large", "too large: the sheet {name} has over {count:,} cells", name=name, count=MAX_CELLS
    )


def find(sheet: Sheet) -> list[Region]:
    content = [line for line in sheet.lines if not margins.is_rule(line)]
    if not content:
        return []
    sheet = replace(sheet, merges=sorted(sheet.merges, key=lambda merge: merge.row))
    pieces = list(_pieces(content, sheet, _MAX_DEPTH))
    found: list[Region] = []
    lead_in: list[Line] = []
    for lines, following in itertools.zip_longest(pieces, pieces[1:]):
        is_above_next = following is not None and lines[-1].number < following[0].number
        if is_above_next and not found and margins.are_details(lines) and _defined_header(lines, sheet) is None:
            lead_in += lines
        elif _is_only_text(lines):
            found.append(Region(above=[*lead_in, *lines]))
            lead_in = []
        else:
            found.append(_table_region(lead_in, lines, sheet))
            lead_in = []
    return found


def _pieces(lines: list[Line], sheet: Sheet, depth: int) -> Iterator[list[Line]]:
    pieces = side_by_side.split(lines, sheet)
    if len(pieces) == 1:
        pieces = stacked.split(lines, sheet.defined_tables)
    if len(pieces) == 1 or depth == 0:
        yield from pieces
        return
    for piece in pieces:
        yield from _pieces(piece, sheet, depth - 1)


def _is_only_text(lines: list[Line]) -> bool:
    """Single cells make a table only as a list: in one column, and under a short name."""
    if any(len(line.texts) > 1 for line in lines):
        return False
    if len(lines) < 2:
        return True
    is_prose = len(lines) < SAMPLE_ROWS and any(len(line.first_text) > margins.SENTENCE_LENGTH for line in lines[:2])
    return is_prose or len(used_columns(lines)) > 1


def _defined_header(lines: list[Line], sheet: Sheet) -> tuple[int, int] | None:
    """Where one of the workbook's own tables begins among the lines, and how many header rows it has."""
    for index, line in enumerate(lines[: margins.MAX_PREAMBLE]):
        for table in sheet.defined_tables:
            if (table.area.row, table.area.column) == (line.number, min(line.texts)):
                return index, int(table.has_header)
    return None


def _table_region(lead_in: list[Line], lines: list[Line], sheet: Sheet) -> Region:
    start, header_rows = _defined_header(lines, sheet) or (margins.count_preamble(lines, sheet.merges), None)
    end = len(lines) - margins.count_footnotes(lines[start:])
    preamble = [*lead_in, *lines[:start]]
    body = _without_page_tops(lines[start:end], preamble)
    columns = used_columns(body)
    if len(body) * len(columns) > MAX_CELLS:
        raise UnreadableError(too_many_cells(sheet.name))
    if len(body) == 1 and "figure" not in body[0].kinds():
        header_rows = 1
    titles = margins.titles(preamble)
    stated_units = [units.units_in(text) for line in preamble for text in line.texts.values()]
    grid = Grid(
        rows=[line.as_row(columns) for line in body],
        merges=merges_within(body, columns, sheet.merges),
        header_rows=header_rows,
        title=" ".join(text for line in titles for text in line.texts.values() if not units.is_only_units(text)),
        units=next(filter(None, stated_units), ""),
        place=sheet.name,
    )
    table = _with_hidden_marked(to_table(grid), columns, sheet)
    doubts = (*table.doubts, *_struck_out_doubts(table), *_footnote_doubts(lines[end:]))
    return Region(
        above=[line for line in preamble if line not in titles],
        table=replace(table, hidden=sheet.hidden, doubts=doubts),
        below=lines[end:],
    )


def _with_hidden_marked(table: Table, columns: list[int], sheet: Sheet) -> Table:
    """`columns` are the sheet's columns that the table has."""
    hidden = [at for at, column in enumerate(columns) if any(column in span for span in sheet.hidden_columns)]
    if not hidden:
        return table
    names = listing([table.columns[at] if table.columns else str(at + 1) for at in hidden])
    doubt = message("table.hidden_columns", "Hidden columns are included: {names}.", names=names)
    marked = tuple(inline.hidden_column(name) if at in hidden else name for at, name in enumerate(table.columns))
    return replace(table, columns=marked, doubts=(*table.doubts, doubt))


def _without_page_tops(body: list[Line], preamble: list[Line]) -> list[Line]:
    """A report that was made for printing repeats its title on each page, with the page's number."""
    if len(body[0].texts) == 1:
        return body
    repeated = [line.texts for line in preamble]
    return [
        line for line in body if len(line.texts) > 1 or not (line.texts in repeated or margins.is_page_number(line))
    ]


def _struck_out_doubts(table: Table) -> list[Text]:
    for row in table.rows:
        if row.stored and inline.has_struck_out("".join(row.cells)):
            return [
                message(
                    "table.struck_out",
                    "Struck-out cells, the first in row {number}, are counted like the others.",
                    number=row.number,
                )
            ]
    return []


def _footnote_doubts(footnotes: list[Line]) -> list[Text]:
    if not footnotes:
        return []
    return [
        message(
            "table.footnotes",
            "From row {number} on (“{text}”), the text is taken as notes, not as rows.",
            number=footnotes[0].number,
            text=footnotes[0].first_text[: margins.SENTENCE_LENGTH],
        )
    ]
