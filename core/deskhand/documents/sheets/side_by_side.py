"""Parts tables that stand side by side on a sheet. An empty column alone does not: many tables have one inside."""

import bisect
import itertools
from collections import Counter

from deskhand.documents.sheets.model import Line, Sheet, merges_beside, used_columns
from deskhand.documents.tables.kinds import SAMPLE_ROWS, kind_of

_MAX_GROUPS = 200  # of columns; a sheet with more is a drawing or a calendar, and stays whole


def split(lines: list[Line], sheet: Sheet) -> list[list[Line]]:
    """From left to right."""
    areas = [table.area for table in sheet.defined_tables if lines[0].number <= table.area.row <= lines[-1].number]
    left_edges = {area.column for area in areas}
    right_edges = {area.column + area.columns for area in areas}
    # Forms make a wide column by merging several in each row.
    spans = Counter((merge.column, merge.column + merge.columns) for merge in merges_beside(lines, sheet.merges))
    starts = []
    columns = used_columns(lines)
    for previous, column in itertools.pairwise(columns):
        is_inside = any(area.column < column < area.column + area.columns for area in areas)
        is_gap = column > previous + 1 and spans[previous, column] < 2
        if not is_inside and (is_gap or column in left_edges & right_edges):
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
        return is_far and len(right) * 2 < len(left) and "figure" not in right[0].kinds()
    has_labels = _has_labels(right_body, right_columns[0])
    has_header = "figure" not in right_body[0].kinds()
    if _begins_beside_data(right, left) and (has_labels or has_header):
        return True
    if not has_labels:
        return False
    has_two_titles = left[0] is not left_body[0] and right[0] is not right_body[0]
    has_same_first_name = left_body[0].texts.get(left_columns[0]) == right_body[0].texts.get(right_columns[0])
    if is_far or has_two_titles or has_same_first_name or _begins_beside_data(left, right):
        return True
    return _ends_early(left, right_body) or _ends_early(right, left_body)


def _begins_beside_data(one: list[Line], other: list[Line]) -> bool:
    """Whether `one` begins with a text in a row in which `other` is already past its header."""
    passed = bisect.bisect_right(other, one[0].number, key=lambda line: line.number)
    return one[0].kinds()[0] == "text" and passed > 1 and "figure" in other[passed - 1].kinds()


def _has_labels(lines: list[Line], column: int) -> bool:
    """A table of its own begins with a column that says what each row is about."""
    sample = lines[1:SAMPLE_ROWS] or lines
    kinds = [kind_of(line.texts.get(column, ""), line.stored.get(column)) for line in sample]
    return "figure" not in kinds and kinds.count("empty") * 2 < len(kinds)


def _ends_early(one: list[Line], other: list[Line]) -> bool:
    """Columns that are only filled here and there also end early, but they have gaps."""
    beside = [line for line in other if one[0].number <= line.number <= one[-1].number]
    if len(one) < len(beside):
        return False
    extra_rows = len([line for line in other if line.number > one[-1].number])
    # One more row may be a total, which would have a figure on both sides.
    return extra_rows > 1 or (extra_rows == 1 and "figure" in one[-1].kinds())
