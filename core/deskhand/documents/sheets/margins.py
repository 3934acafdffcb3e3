"""Finds the lines above and below a sheet's table that are not its rows: titles, details and footnotes."""

import re
from collections.abc import Sequence

from deskhand.documents.sheets.model import Line, merges_within, used_columns
from deskhand.documents.tables import headers, units
from deskhand.documents.tables.kinds import SAMPLE_ROWS, compare, kind_of
from deskhand.documents.tables.model import Merge, Row

MAX_PREAMBLE = 40  # lines
SENTENCE_LENGTH = 60  # characters; a longer text is neither a row's label nor a column's name

_NARROW = 0.6  # of a table's usual width; a row above it with no more cells filled is not yet its header
_MAX_DETAILS = 12  # lines
_MAX_TITLE_LINES = 3
_MAX_TITLE_LENGTH = 160
_NOTE = re.compile(
    r"[*†‡※¹²³]|# |\(?\d\) |(?:notes?|sources?)(?: \d|$)|注[\d:： ]|(?:数据|资料)来源|[^\d:：]+[:：].", re.IGNORECASE
)
_PAGE_NUMBER = re.compile(r"page \d+(?: ?(?:of|/) ?\d+)?|第 ?\d+ ?页.{0,8}", re.IGNORECASE)
_EXPORT_REMARK = re.compile(
    r"(?:report )?(?:generated|exported|printed|prepared|created|downloaded)(?::|$| (?:on|by|at|from|with|\d))"
    r"|end of (?:report|file|data|export|statement|list)|\(?\d+ (?:rows?|records?)\b"
    r"|(?:row|record) count|制表|(?:导出|打印)(?:时间|日期)|共 ?\d+ ?[条行笔]",
    re.IGNORECASE,
)


def is_export_remark(line: Line) -> bool:
    """What a program adds to a table that it exports, such as "Page 2" or "Printed on …"."""
    return bool(_EXPORT_REMARK.match(line.first_text)) or is_page_number(line)


def is_page_number(line: Line) -> bool:
    return len(line.texts) == 1 and bool(_PAGE_NUMBER.fullmatch(line.first_text))


def is_rule(line: Line) -> bool:
    """A line drawn with characters, as in a report that was made for a terminal."""
    return line.first_text.startswith(("---", "===", "___")) and not "".join(line.texts.values()).strip("-=_+")


def are_details(lines: list[Line]) -> bool:
    """Whether lines are labels with their values, such as an account's number and period, and no table."""
    pairs = [line for line in lines if len(line.texts) > 1]
    if len(lines) > _MAX_DETAILS or any(len(line.texts) > 2 for line in pairs):
        return False
    if len(pairs) < 2 or any(line.first_text.endswith((":", "：")) or is_export_remark(line) for line in pairs):
        return True
    # A table's column has one kind of value under its name.
    kinds = [line.kinds()[1].replace("year", "figure") for line in pairs]
    values = set(kinds[1:]) - {"empty"}
    return len(values) > 1 or (len(pairs) == 2 and kinds != ["text", "figure"])


def count_preamble(lines: list[Line], merges: Sequence[Merge]) -> int:
    """The lines above the header."""
    top = lines[: MAX_PREAMBLE + SAMPLE_ROWS]
    widths = sorted(len(line.texts) for line in top)
    if widths[-1] == 1:
        is_set_off = len(top) > 2 and top[1].number > top[0].number + 1 and top[2].number == top[1].number + 1
        return 1 if is_set_off and _is_words(top[0]) and _is_words(top[1]) else 0
    usual_width = widths[len(widths) * 3 // 4]
    columns = used_columns(top)
    rows = [line.as_row(columns) for line in top]
    first_wide = next(index for index, line in enumerate(top) if len(line.texts) > max(usual_width * _NARROW, 1))
    while _is_detail(top[first_wide:], columns) and compare(rows[first_wide + 1], rows[first_wide + 2 :]).is_names:
        first_wide += 1
    if not _heads_table(rows[first_wide], rows[first_wide + 1 :], top[:first_wide]):
        for index, line in enumerate(top[:first_wide]):
            if _names_only_figures(line, top[first_wide]) and all(len(title.texts) == 1 for title in top[:index]):
                return index
        # Without a header there, a narrow row is the header or is data. Only single cells can be titles.
        return headers.count_captions(rows, merges_within(top, columns, merges))
    start = first_wide
    while start > 0 and _names_groups(top[start - 1 :], columns, merges):
        start -= 1
    return start


def _names_only_figures(line: Line, row: Line) -> bool:
    """An account's header names each column but the labels', and the first section's label may come between."""
    is_name = _is_words(line) and not any(map(units.is_only_units, line.texts.values()))
    return is_name and list(line.texts) == list(row.texts)[1:] and set(row.kinds()[1:]) == {"figure"}


def _heads_table(row: Row, below: list[Row], above: list[Line]) -> bool:
    if not above or compare(row, below).is_names:
        return True
    # A narrow row directly above may be a header that leaves some columns unnamed.
    follows_row = len(above[-1].texts) > 1 and above[-1].number + 1 == row.number
    return headers.is_header_below_captions(row, below) and not follows_row


def _names_groups(lines: list[Line], columns: list[int], merges: Sequence[Merge]) -> bool:
    """Whether the first line is an upper row of the header that follows it."""
    line = lines[0]
    if line.number + 1 != lines[1].number or "figure" in line.kinds():
        return False
    if any(_NOTE.match(text) or text.endswith((":", "：")) for text in line.texts.values()):
        return False
    rows = [other.as_row(columns) for other in lines]
    if headers.is_units_row(rows[1], rows[2:]):
        return len(line.texts) > 1
    if any(map(units.is_only_units, line.texts.values())):
        return False
    own_merges = merges_within(lines, columns, merges)
    if any(merge.row == 0 and merge.column > 0 and merge.columns > 1 for merge in own_merges):
        return len(line.texts) > 1 or min(line.texts) > min(used_columns(lines[1:]))
    return len(line.texts) > 1 and not _is_detail(lines, columns) and headers.continues_header(rows, 1, own_merges)


def _is_detail(lines: list[Line], columns: list[int]) -> bool:
    """Whether the first line, like "Account | Savings", fills only the first of the next line's columns."""
    filled = list(lines[0].texts)
    return len(lines) > 1 and filled == columns[: len(filled)] and set(filled) < lines[1].texts.keys()


def _is_words(line: Line) -> bool:
    return set(line.kinds()) == {"text"}


def titles(preamble: list[Line]) -> list[Line]:
    """The last run of short single cells."""
    found: list[Line] = []
    for line in preamble:
        texts = [text for text in line.texts.values() if not units.is_only_units(text)]
        if len(texts) != 1 or len(texts[0]) > _MAX_TITLE_LENGTH or is_export_remark(line):
            continue
        if found and _NOTE.match(texts[0]):
            continue
        if found and line.number > found[-1].number + 1:
            found = []
        found.append(line)
    return found[:_MAX_TITLE_LINES]


def count_footnotes(lines: list[Line]) -> int:
    """The lines at the end that are remarks. A last row that only lacks its figures is none."""
    last_row = len(lines) - 1
    while last_row > 0 and _may_be_footnote(lines[last_row], width=len(lines[0].texts)):
        last_row -= 1
    if len(lines[last_row].texts) == 1 and len(lines[0].texts) == 1:
        return 0  # a list
    for index in range(last_row + 1, len(lines)):
        if _begins_footnotes(lines[index], lines[index - 1], follows_header=index == 1):
            return len(lines) - index
    return 0


def _may_be_footnote(line: Line, width: int) -> bool:
    if is_export_remark(line) or (len(line.texts) * 2 <= width and _NOTE.match(line.first_text)):
        return True
    return _is_words(line) and (len(line.texts) == 1 or all(map(_NOTE.match, line.texts.values())))


def _begins_footnotes(line: Line, previous: Line, follows_header: bool) -> bool:
    if line.number > previous.number + 1:
        return True
    if follows_header or len(line.texts) >= max(len(previous.texts), 2):
        return False
    column = min(line.texts)
    is_out_of_place = kind_of(previous.texts.get(column, ""), previous.stored.get(column)) in ("figure", "date", "year")
    is_note = bool(_NOTE.match(line.first_text)) or len(line.first_text) > SENTENCE_LENGTH
    return is_out_of_place or is_note or is_export_remark(line)
