"""The header of a table that has no frame: which lines it takes, and which columns each of its cells stands over."""

import itertools

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line, part_of
from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.rules import Ruling
from deskhand.documents.layout.slots import Slotted, Span, covered

MAX_HEADER_LINES = 8
_ALIGNED = 0.3  # sizes of the type
_MAX_SHARE = 12  # columns under one name


def has_data(line: Line) -> bool:
    return len(line.cells) > 1 and wording.has_data([cell.text for cell in line.cells])


def count_header_lines(lines: list[Line], tied: set[int]) -> int:
    """`tied` are the lines that are in one row with the line before them, so that the header cannot end there."""
    count = _count_lines_of_names(lines)
    end = next(index for index in itertools.count(count) if index not in tied)
    if end < len(lines) and not any(map(has_data, lines[count:end])):
        count = end
    while count in tied:
        count -= 1
    # A lone cell above words names no column. It is the rest of a row from the page before.
    figures = [(cell.left - cell.size, cell.right) for cell in lines[count].cells if wording.is_amount(cell.text)]
    names_columns = any(
        len(line.cells) > 1 or line.bold or covered(line.left, line.right, figures) for line in lines[:count]
    )
    return count if names_columns else 0


def _count_lines_of_names(lines: list[Line]) -> int:
    if not wording.are_names([cell.text for cell in lines[0].cells]):
        return int(_is_bold_over_plain(lines))
    first_data = next((index for index, line in enumerate(lines[: MAX_HEADER_LINES + 1]) if has_data(line)), None)
    limit = min(len(lines) - 1, MAX_HEADER_LINES) if first_data is None else first_data
    rows = [line for line in lines[limit:] if len(line.cells) > 1] or lines
    first_column_end = min(line.cells[0].right for line in rows)
    # A line of years is in the header, and so is all above it.
    count = max((index + 1 for index in range(first_data or 0) if _has_years(lines[index])), default=1)
    if first_data == count and _is_bold_over_plain(lines[count:]) and lines[count].left >= first_column_end:
        return count + 1  # the names are numbers
    for index in range(count, limit):
        line = lines[index]
        if len(line.cells) == 1 and line.left < first_column_end and not wording.is_units(line.text):
            continue  # the label of the first section, unless the header goes on below it
        if not _goes_on(lines[:index], line, first_column_end, over_figures=first_data is not None):
            break
        count = index + 1
    return count


def _is_bold_over_plain(lines: list[Line]) -> bool:
    return len(lines) > 1 and lines[0].bold and not any(line.bold for line in lines[1:3])


def _has_years(line: Line) -> bool:
    return len({cell.text for cell in line.cells[1:] if wording.is_year(cell.text)}) > 1


def _goes_on(header: list[Line], line: Line, first_column_end: float, over_figures: bool) -> bool:
    is_remark = wording.is_units(line.text) or line.text.startswith("(")
    if len(line.cells) == 1 and header[-1].bold and not (line.bold or is_remark):
        return False
    if line.left >= first_column_end or all(above.left >= first_column_end for above in header):
        return over_figures or line.bold == header[-1].bold
    if wording.is_units(line.cells[0].text):
        return True
    if line.bold and header[-1].bold:
        return True
    is_finer = len(line.cells) > max(len(above.cells) for above in header)
    return over_figures and (is_finer or all(wording.is_year(cell.text) for cell in line.cells[1:]))


def header_cells(header: list[Slotted], columns: list[Span], ruling: Ruling) -> list[list[str]]:
    """Each line's texts, with a name that stands over several columns in each of them."""
    rows: list[list[str]] = []
    names = [""] * len(columns)  # from the lines below
    below: list[Piece] = []
    for slotted in reversed(header):
        row = [""] * len(columns)
        groups = [cell for column, cell in slotted.cells.items() if column]
        shares = _shares(groups, below, names, columns)
        for column, cell in slotted.cells.items():
            row[column] = cell.text
        for cell, share in zip(groups, shares, strict=True):
            underlined = _underlined(cell, slotted.line, columns, ruling) if rows else []
            reach = covered(cell.left, cell.right, columns)
            for column in underlined if len(underlined) > 1 else share or reach:
                if column and (row[column] == "" or column in share):
                    row[column] = cell.text
            if not rows and (parts := _names_run_together(cell, [columns[column] for column in reach])):
                row[reach[0] : reach[-1] + 1] = parts
        rows.insert(0, row)
        below += slotted.cells.values()
        names = [f"{text} {name}".strip() for text, name in zip(row, names, strict=True)]
    return rows


def _names_run_together(cell: Piece, columns: list[Span]) -> list[str]:
    """Names of equally many words that nearly touch, each of which ends where its column does."""
    words = cell.text.split()
    size, rest = divmod(len(words), len(columns) or 1)
    if len(columns) < 2 or rest or size < 2:
        return []
    for number, (_, right) in enumerate(columns, 1):
        end = len(" ".join(words[: number * size]))
        if abs(part_of(cell, 0, end).right - right) > cell.size:
            return []
    return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]


def _underlined(cell: Piece, line: Line, columns: list[Span], ruling: Ruling) -> list[int]:
    """The columns that a line under this cell alone reaches over."""
    for stroke in ruling.level.between(line.middle, line.bottom + line.size / 2):
        above = [other for other in line.cells if stroke.start < other.right and other.left < stroke.end]
        if above == [cell]:
            under = [index for index, span in enumerate(columns) if stroke.start < sum(span) / 2 < stroke.end]
            return [] if 0 in under else under
    return []


def _shares(groups: list[Piece], below: list[Piece], names: list[str], columns: list[Span]) -> list[list[int]]:
    """Names that repeat, and bare years, need the cells above them: these then share out the columns."""
    named = [column for column, name in enumerate(names) if column and name]
    texts = [names[column] for column in named]
    are_incomplete = len(set(texts)) < len(texts) or all(wording.is_year(text) for text in texts)
    nothing: list[list[int]] = [[] for _ in groups]
    if not (groups and are_incomplete and len(groups) < len(named)):
        return nothing
    size, rest = divmod(len(named), len(groups))
    shares = [named[index * size : (index + 1) * size] for index in range(len(groups))]
    is_even = not rest and len(set(texts[:size])) == size and texts == texts[:size] * len(groups)
    if is_even and all(_is_centred(cell, share, columns) for cell, share in zip(groups, shares, strict=True)):
        return shares
    return [[] if _is_wrapped(cell, below) else _widest_share(cell, groups, named, names, columns) for cell in groups]


def _is_wrapped(cell: Piece, below: list[Piece]) -> bool:
    """Whether it is the first line of a name, with which it is aligned."""
    reach = _ALIGNED * cell.size
    for other in below:
        left, right = cell.left - other.left, cell.right - other.right
        is_aligned = min(abs(left), abs(right), abs(left + right) / 2) < reach
        if is_aligned and not (wording.is_year(cell.text) or wording.is_year(other.text)):
            return True
    return False


def _widest_share(
    cell: Piece, groups: list[Piece], named: list[int], names: list[str], columns: list[Span]
) -> list[int]:
    """The most columns of different names that it is centred over, of those that are nearest to it."""

    def distance(group: Piece, column: int) -> float:
        return abs(group.left + group.right - sum(columns[column]))

    near = [column for column in named if min(groups, key=lambda group: distance(group, column)) is cell]
    for size in range(min(len(near), _MAX_SHARE), 1, -1):
        for start in range(len(near) - size + 1):
            share = near[start : start + size]
            if len({names[column] for column in share}) == size and _is_centred(cell, share, columns):
                return share
    return []


def _is_centred(cell: Piece, share: list[int], columns: list[Span]) -> bool:
    """Or begins where they do."""
    left, right = columns[share[0]][0], columns[share[-1]][1]
    off_centre = abs((cell.left + cell.right) - (left + right)) / 2
    return off_centre < (right - left) / len(share) / 2 or abs(cell.left - left) < 1
