"""Finds the tables on a sheet, and the text around them."""

import bisect
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.sheets import side_by_side, stacked
from deskhand.documents.sheets.model import Line, Sheet, used_columns
from deskhand.documents.tables import headers, units
from deskhand.documents.tables.grid import Grid, to_table
from deskhand.documents.tables.kinds import SAMPLE_ROWS, compare, kind_of, kinds_of
from deskhand.documents.tables.model import Merge, Row, Table
from deskhand.protocol.base import Message, Text, Value

MAX_CELLS = 20_000_000
_MAX_DEPTH = 4  # of tables beside tables below tables
_MAX_PREAMBLE = 40  # rows
_NARROW = 0.6  # of a table's usual width; a row above it with no more cells filled is not yet its header
_MAX_TITLE_LINES = 3
_SENTENCE_LENGTH = 60  # characters; a longer text is neither a row's label nor a column's name
_MAX_TITLE_LENGTH = 160
_NOTE = re.compile(
    r"[*†‡#※¹²³]|\(?\d\) |(?:notes?|sources?)\b|注|备注|说明|(?:数据|资料)来源|[^\d]+[:：].", re.IGNORECASE
)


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
    if not sheet.lines:
        return []
    merges = sorted(sheet.merges, key=lambda merge: merge.row)
    return [_region(lines, sheet, merges) for lines in _pieces(sheet.lines, sheet, _MAX_DEPTH)]


def _pieces(lines: list[Line], sheet: Sheet, depth: int) -> Iterator[list[Line]]:
    pieces = side_by_side.split(lines, sheet.defined_tables)
    if len(pieces) == 1:
        pieces = stacked.split(lines, sheet.defined_tables)
    if len(pieces) == 1 or depth == 0:
        yield from pieces
        return
    for piece in pieces:
        yield from _pieces(piece, sheet, depth - 1)


def _region(lines: list[Line], sheet: Sheet, merges: list[Merge]) -> Region:
    if _is_only_text(lines):
        return Region(above=lines)
    defined = {(table.area.row, table.area.column): table for table in sheet.defined_tables}
    starts = [index for index, line in enumerate(lines[:_MAX_PREAMBLE]) if (line.number, min(line.texts)) in defined]
    if starts:
        start = starts[0]
        header_rows = int(defined[lines[start].number, min(lines[start].texts)].has_header)
    else:
        start = _count_preamble(lines, merges)
        header_rows = None
    end = len(lines) - _count_footnotes(lines[start:])
    body = lines[start:end]
    columns = used_columns(body)
    if len(body) * len(columns) > MAX_CELLS:
        raise UnreadableError(too_many_cells(sheet.name))
    if len(body) == 1 and "figure" not in kinds_of(body[0].as_row(columns)):
        header_rows = 1
    titles = _titles(lines[:start])
    texts_above = [text for line in lines[:start] for text in line.texts.values()]
    grid = Grid(
        rows=[line.as_row(columns) for line in body],
        merges=_merges_within(body, columns, merges),
        header_rows=header_rows,
        title=" ".join(text for line in titles for text in line.texts.values() if not units.is_only_units(text)),
        units=next(filter(None, map(units.units_in, texts_above)), ""),
        place=sheet.name,
    )
    table = to_table(grid)
    doubts = (*table.doubts, *_footnote_doubts(lines[end:]))
    above = [line for line in lines[:start] if line not in titles]
    return Region(above=above, table=replace(table, hidden=sheet.hidden, doubts=doubts), below=lines[end:])


def _is_only_text(lines: list[Line]) -> bool:
    """Single cells make a table only as a list: in one column, and under a short name."""
    if any(len(line.texts) > 1 for line in lines):
        return False
    if len(lines) < 2:
        return True
    lengths = [len(text) for line in lines[:2] for text in line.texts.values()]
    is_prose = len(lines) < SAMPLE_ROWS and max(lengths) > _SENTENCE_LENGTH
    return is_prose or len(used_columns(lines)) > 1


def _count_preamble(lines: list[Line], merges: list[Merge]) -> int:
    """The lines above the header: titles, and details such as an account's number."""
    top = lines[: _MAX_PREAMBLE + SAMPLE_ROWS]
    widths = sorted(len(line.texts) for line in top)
    if widths[-1] == 1:
        is_set_off = len(top) > 2 and top[1].number > top[0].number + 1 and top[2].number == top[1].number + 1
        return 1 if is_set_off and _is_words(top[0]) and _is_words(top[1]) else 0
    usual_width = widths[len(widths) * 3 // 4]
    columns = used_columns(top)
    rows = [line.as_row(columns) for line in top]
    first_wide = next(index for index, line in enumerate(top) if len(line.texts) > max(usual_width * _NARROW, 1))
    if not _heads_table(rows[first_wide], rows[first_wide + 1 :], top[:first_wide]):
        # Without a header there, a narrow row is the header or is data. Only single cells can be titles.
        return headers.count_captions(rows, _merges_within(top, columns, merges))
    start = first_wide
    while start > 0 and _names_groups(top[start - 1 :], columns, merges):
        start -= 1
    return start


def _heads_table(row: Row, below: list[Row], above: list[Line]) -> bool:
    if compare(row, below).unlike:
        return True
    # Among text, a narrow row directly above may be a header that leaves some columns unnamed.
    follows_row = bool(above) and len(above[-1].texts) > 1 and above[-1].number + 1 == row.number
    return headers.is_header(row, below) and not follows_row


def _names_groups(lines: list[Line], columns: list[int], merges: list[Merge]) -> bool:
    """Whether the first line is an upper row of the header that follows it."""
    line = lines[0]
    if line.number + 1 != lines[1].number or any(map(_NOTE.match, line.texts.values())):
        return False
    if any(text.endswith((":", "：")) or units.is_only_units(text) for text in line.texts.values()):
        return False
    own_merges = _merges_within(lines, columns, merges)
    if any(merge.row == 0 and merge.column > 0 and merge.columns > 1 for merge in own_merges):
        return len(line.texts) > 1 or min(line.texts) > min(used_columns(lines[1:]))
    rows = [other.as_row(columns) for other in lines]
    if len(line.texts) == 1 or "figure" in kinds_of(rows[0]):
        return False
    # A label and its value, such as "Account | Savings", stand in the first columns above a complete header.
    is_detail = list(line.texts) == columns[: len(line.texts)] and line.texts.keys() <= lines[1].texts.keys()
    return not is_detail and headers.continues_header(rows, 1, own_merges)


def _is_words(line: Line) -> bool:
    return all(kind_of(text, line.stored.get(column)) == "text" for column, text in line.texts.items())


def _titles(preamble: list[Line]) -> list[Line]:
    """The last run of short single cells."""
    titles: list[Line] = []
    for line in preamble:
        texts = [text for text in line.texts.values() if not units.is_only_units(text)]
        if len(texts) != 1 or len(texts[0]) > _MAX_TITLE_LENGTH or (titles and _NOTE.match(texts[0])):
            continue
        if titles and line.number > titles[-1].number + 1:
            titles = []
        titles.append(line)
    return titles[:_MAX_TITLE_LINES]


def _count_footnotes(lines: list[Line]) -> int:
    """The lines at the end that are remarks. A last row that only lacks its figures is none."""
    last_row = len(lines) - 1
    while last_row > 0 and _may_be_footnote(lines[last_row]):
        last_row -= 1
    if len(lines[last_row].texts) == 1 and len(lines[0].texts) == 1:
        return 0  # a list
    for index in range(last_row + 1, len(lines)):
        line = lines[index]
        column, text = next(iter(line.texts.items()))
        previous = lines[index - 1]
        is_set_off = line.number > previous.number + 1
        kind_above = kind_of(previous.texts.get(column, ""), previous.stored.get(column))
        is_out_of_place = index > 1 and kind_above in ("figure", "date", "year")
        if is_set_off or is_out_of_place or (index > 1 and _reads_as_note(text)):
            return len(lines) - index
    return 0


def _may_be_footnote(line: Line) -> bool:
    if len(line.texts) == 1:
        return _is_words(line)
    return all(_NOTE.match(text) and not text.startswith("#") for text in line.texts.values()) and _is_words(line)


def _reads_as_note(text: str) -> bool:
    return bool(_NOTE.match(text)) or len(text) > _SENTENCE_LENGTH


def _footnote_doubts(footnotes: list[Line]) -> list[Text]:
    if not footnotes:
        return []
    first = footnotes[0]
    return [
        message(
            "table.footnotes",
            "From row {number} on (“{text}”), the text is taken as notes, not as rows.",
            number=first.number,
            text=next(iter(first.texts.values()))[:_SENTENCE_LENGTH],
        )
    ]


def _merges_within(lines: list[Line], columns: list[int], merges: list[Merge]) -> list[Merge]:
    """The sheet's merges, sorted by row, as those of the grid that has only these lines and columns."""
    first = bisect.bisect_left(merges, lines[0].number, key=lambda merge: merge.row)
    last = bisect.bisect_right(merges, lines[-1].number, key=lambda merge: merge.row)
    if first == last:
        return []
    numbers = [line.number for line in lines]
    within = []
    for merge in merges[first:last]:
        row = bisect.bisect_left(numbers, merge.row)
        if numbers[row] != merge.row or merge.column not in lines[row].texts:
            continue
        column = bisect.bisect_left(columns, merge.column)
        rows = bisect.bisect_left(numbers, merge.row + merge.rows) - row
        width = bisect.bisect_left(columns, merge.column + merge.columns) - column
        within.append(Merge(row=row, column=column, rows=rows, columns=width))
    return within
