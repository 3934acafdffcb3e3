"""Parts tables that stand side by side on a sheet. An empty column alone does not: many tables have one inside."""

import bisect
import itertools
from collections.abc import Sequence

from deskhand.documents.sheets.model import DefinedTable, Line, used_columns
from deskhand.documents.tables.kinds import SAMPLE_ROWS, Kind, kind_of

_MAX_GROUPS = 200  # of columns; a sheet with more is a drawing or a calendar, and stays whole


def split(lines: list[Line], defined_tables: Sequence[DefinedTable]) -> list[list[Line]]:
    """From left to right."""
    areas = [table.area for table in defined_tables if lines[0].number <= table.area.row <= lines[-1].number]
    left_edges = {area.column for area in areas}
    right_edges = {area.column + area.columns for area in areas}
    starts = []
    columns = used_columns(lines)
    for previous, column in itertools.pairwise(columns):
        is_inside = any(area.column < column < area.column + area.columns for area in areas)
        if not is_inside and (column > previous + 1 or column in left_edges & right_edges):
            starts.append(column)
    if not starts or len(starts) > _MAX_GROUPS:
        return [lines]
    groups = _cut(lines, starts)
    cuts = []
    left = groups[0]
    for start, group in zip(starts, groups[1:], strict=True):
        if start in left_edges or _stand_apart(left, group):
            cuts.append(start)
            left = group
        elif len(group) > len(left):
            left = group
    return _cut(lines, cuts) if cuts else [lines]


def _cut(lines: list[Line], starts: list[int]) -> list[list[Line]]:
    """`starts` has the first column of each group but the first."""
    groups: list[list[Line]] = [[] for _ in range(len(starts) + 1)]
    for line in lines:
        for group, columns in itertools.groupby(line.texts, key=lambda column: bisect.bisect_right(starts, column)):
            texts = {column: line.texts[column] for column in columns}
            groups[group].append(Line(line.number, texts, line.stored, line.hidden))
    return groups


def _stand_apart(left: list[Line], right: list[Line]) -> bool:
    shared = {line.number for line in left} & {line.number for line in right}
    if len(shared) * 2 < min(len(left), len(right)):
        return True
    left_columns = used_columns(left)
    right_columns = used_columns(right)
    left_body = [line for line in left if len(line.texts) > 1]
    right_body = [line for line in right if len(line.texts) > 1]
    is_far = right_columns[0] - left_columns[-1] > 2
    if not left_body or not right_body:  # a column of labels, of figures or of remarks
        return is_far and len(right) * 2 < len(left) and "figure" not in _kinds(right[0])
    if _begins_beside_data(right_body, left_body) or _begins_beside_data(left_body, right_body):
        return True
    if not _has_labels(right_body, right_columns[0]):
        return False
    has_two_titles = left[0] is not left_body[0] and right[0] is not right_body[0]
    has_same_first_name = left_body[0].texts.get(left_columns[0]) == right_body[0].texts.get(right_columns[0])
    return is_far or has_two_titles or has_same_first_name or _end_apart(left_body, right_body)


def _kinds(line: Line) -> list[Kind]:
    return [kind_of(text, line.stored.get(column)) for column, text in line.texts.items()]


def _begins_beside_data(one: list[Line], other: list[Line]) -> bool:
    """Whether `one` begins with a text in a row in which `other` is already past its header."""
    if _kinds(one[0])[0] != "text":
        return False
    above = [line for line in other[:SAMPLE_ROWS] if line.number <= one[0].number]
    has_own_header = "figure" not in _kinds(one[0])
    if len(above) < 2 and has_own_header:
        return False
    return len(above) > 2 or any("figure" in _kinds(line) for line in above[1:])


def _has_labels(lines: list[Line], column: int) -> bool:
    """A table of its own begins with a column that says what each row is about."""
    sample = lines[1:SAMPLE_ROWS]
    kinds = [kind_of(line.texts.get(column, ""), line.stored.get(column)) for line in sample]
    return "figure" not in kinds and kinds.count("empty") * 2 < len(kinds)


def _end_apart(left: list[Line], right: list[Line]) -> bool:
    """Columns that are only filled here and there also end early, but they have gaps."""
    shorter, longer = sorted((left, right), key=lambda lines: lines[-1].number)
    beside = [line for line in longer if shorter[0].number <= line.number <= shorter[-1].number]
    if len(shorter) < len(beside):
        return False
    extra_rows = len([line for line in longer if line.number > shorter[-1].number])
    has_figures = "figure" in _kinds(shorter[-1])
    return extra_rows > 1 or (extra_rows == 1 and has_figures)
