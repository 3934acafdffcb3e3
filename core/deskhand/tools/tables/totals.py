"""Finds the rows that add up other rows.

Adding up is not enough, since 1 + 2 is 3, and neither is a label, since a company may be named Total. The less a row
looks like a total, the less its figures must look like chance.
"""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from deskhand.documents.tables.model import Row
from deskhand.tools.tables import outline

_TOTAL_WORD = re.compile(
    r"\b(?:(?:sub-?)?totals?|totale|totaal|sum|summe|zwischensumme|gesamt\w*|overall)\b"
    r"|[合总總小共] ?[计計]|[总總][和额額数]|汇总",
    re.IGNORECASE,
)
_SURE_LABEL = re.compile(r"(?:grand total|sub-? ?total|totals|total(?=:)|[合总總小] ?[计計]) ?[:：]?", re.IGNORECASE)
_AVERAGE_LABEL = re.compile(r"(?:average|mean|avg\.?|平均[值数]?) ?[:：]?", re.IGNORECASE)
_CARRIED_LABEL = re.compile(
    r"\b(?:carried|brought) (?:forward|over)\b|übertrag|[承接][前上]页|[过转][次下]页", re.IGNORECASE
)
_NEAR_STARTS = 40  # rows back, at any of which the parts of a labelled total may begin
_SECTION_STARTS = 8  # sections back
_SHORT_TABLE = 2000  # rows. In a longer one, a row that looks like any other is tried only at either end
_TELLING_DIGITS = 3  # a sum with fewer significant digits may well be chance
_MANY = 4  # rows with one label, from which on it may be a name
_MOST = 0.7  # of many rows that look alike, that have to add up
_MAX_ROUNDING = 0.01  # of a total
_NEAR_MISS = 0.1

# "bare" has no label at all, and "gapped" lacks a cell that most rows have.
Look = Literal["labelled", "labelled like data", "bare", "gapped", "plain"]
Finding = Literal["total", "weak", "doubtful"]


class Totals(NamedTuple):
    """Positions of rows."""

    found: list[int]  # they add up
    unproven: list[int]  # clearly meant as totals, but they do not add up
    doubtful: list[int]  # the user has to say
    kept: list[int]  # data, in spite of their labels


class _Kind(NamedTuple):
    """Rows that look alike."""

    look: Look
    label: str  # if many rows have it
    gaps: tuple[int, ...]


_PLAIN = _Kind("plain", "", ())


class _Match(NamedTuple):
    parts: int
    digits: list[int]  # the significant digits of each figure that adds up
    share: float  # of the row's figures, that add up


def has_total_word(text: str) -> bool:
    return bool(_TOTAL_WORD.search(text))


def find_totals(rows: Sequence[Row], numbers: dict[int, Sequence[float | None]]) -> Totals:
    """`numbers` has the values of each column of numbers, by its position."""
    numbers = {index: values for index, values in numbers.items() if not _counts_rows(values)}
    if not numbers or len(rows) < 2:
        return Totals([], [], [], [])
    beginning = _Finder(rows[:_SHORT_TABLE], numbers)
    totals = beginning.find()
    kinds_of_data = beginning.kinds_of_data()
    if len(rows) <= _SHORT_TABLE and not kinds_of_data:
        return totals
    return _Finder(rows, numbers, kinds_of_data).find()  # without the rows that added up by chance


class _Finder:
    def __init__(
        self, rows: Sequence[Row], numbers: dict[int, Sequence[float | None]], kinds_of_data: Collection[_Kind] = ()
    ) -> None:
        self._rows = rows
        self._numbers = list(numbers.values())
        columns = list(zip(*(row.cells for row in rows), strict=True))
        self._usual = [index for index, cells in enumerate(columns) if cells.count("") < len(rows) / 2]
        self._descriptive = [index for index in self._usual if index not in numbers]
        self._labels = _total_labels(columns)
        self._label_counts = Counter(self._labels.values())
        self._with_sums = _rows_with_sums(rows)
        self._headings: set[int] = set()
        self._kinds: dict[int, _Kind] = {}  # of the rows that may be totals
        self._findings: dict[int, Finding] = {}
        for position, row in enumerate(rows):
            is_tried = len(rows) <= _SHORT_TABLE or self._is_at_end(position)
            if not (is_tried or position in self._labels or position in self._with_sums or "" in row.cells):
                continue
            if all(values[position] is None for values in self._numbers):
                if position in self._with_sums:  # whose results were not stored
                    self._kinds[position] = _Kind("labelled", "", ())
                elif sum(map(bool, row.cells)) == 1:
                    self._headings.add(position)
            elif (kind := self._kind(position)) and kind not in kinds_of_data:
                if is_tried or kind.look != "plain":
                    self._kinds[position] = kind
            elif kind and self._is_at_end(position):
                self._kinds[position] = _PLAIN

    def kinds_of_data(self) -> set[_Kind]:
        """Once `find` has run: the kinds that stand out but have many rows, too few of which add up."""
        alike = Counter(self._kinds.values())
        adding_up = Counter(self._kinds[position] for position in self._findings)
        frequent = {kind for kind, count in alike.items() if count >= _MANY and adding_up[kind] < count * _MOST}
        unmarked = {kind for kind in frequent if kind.look in ("bare", "gapped")}
        return unmarked | {kind for kind in frequent if kind.label and not _SURE_LABEL.fullmatch(kind.label)}

    def find(self) -> Totals:
        downwards = range(len(self._rows))
        self._search(downwards)
        self._search(downwards[::-1])
        if self._findings:  # a grand total may add up only now
            self._search(downwards)
        self._settle_weak()
        self._find_outline()
        self._find_differences()

        totals = Totals([], [], [], [])
        for position, finding in sorted(self._findings.items()):
            (totals.found if finding == "total" else totals.doubtful).append(position)
        for position, kind in self._kinds.items():
            if position not in self._findings and kind.look in ("labelled", "labelled like data"):
                self._place_unproven(position, kind.look, totals)
        return totals

    def _is_at_end(self, position: int) -> bool:
        return position in (0, len(self._rows) - 1)

    def _gaps(self, position: int) -> tuple[int, ...]:
        cells = self._rows[position].cells
        return tuple(index for index in self._descriptive or self._usual if not cells[index])

    def _is_described(self, position: int) -> bool:
        """Whether it has more than a label, as a row of data with its date and its customer has."""
        return len(self._descriptive) - len(self._gaps(position)) > 1

    def _kind(self, position: int) -> _Kind | None:
        """None for a row that is surely data."""
        gaps = self._gaps(position)
        is_described = self._is_described(position)
        if label := self._labels.get(position):
            frequent_label = label if self._label_counts[label] >= _MANY else ""
            return _Kind("labelled like data" if is_described else "labelled", frequent_label, ())
        if gaps:
            return _Kind("bare" if len(gaps) >= len(self._descriptive) else "gapped", "", gaps)
        if position in self._with_sums:
            return _Kind("labelled like data", "", ())
        return None if is_described and not self._is_at_end(position) else _PLAIN

    def _search(self, order: range) -> None:
        """Looks for the totals that come after their parts in this order."""
        if self._kinds.keys() <= self._findings.keys():
            return
        sums = [[0.0] for _ in self._numbers]  # running, over the rows of data so far
        section_starts = [0]
        done = 0
        for position in sorted({*self._kinds, *self._headings}, key=order.index):
            step = order.index(position)
            self._add(sums, order[done:step])
            if position in self._kinds and position not in self._findings:
                self._try(position, sums, section_starts)
            if position in self._headings or self._findings.get(position) in ("total", "weak"):
                section_starts.append(len(sums[0]) - 1)
                done = step + 1
            else:
                done = step
                if self._kinds[position].look != "plain":  # it may yet turn out to be a total
                    section_starts.append(len(sums[0]))

    def _add(self, sums: list[list[float]], positions: range) -> None:
        for running, values in zip(sums, self._numbers, strict=True):
            figures = (values[position] or 0.0 for position in positions)
            running += itertools.accumulate(figures, initial=running.pop())

    def _try(self, position: int, sums: list[list[float]], section_starts: list[int]) -> None:
        kind = self._kinds[position]
        count = len(sums[0]) - 1
        sections = [*reversed(section_starts[-_SECTION_STARTS:]), 0]
        starts = list(sections)
        if kind.look == "labelled" and not kind.label:
            starts += range(max(0, count - _NEAR_STARTS), count)
        for start in dict.fromkeys(starts):
            match = self._match(position, sums, start) if start < count else None
            if match and (finding := self._judge(position, match, is_section=start in sections)):
                self._findings[position] = finding
                return

    def _match(self, position: int, sums: list[list[float]], start: int) -> _Match | None:
        parts = len(sums[0]) - 1 - start
        may_be_rounded = parts > 1 and self._kinds[position].look in ("labelled", "bare")
        is_average = bool(_AVERAGE_LABEL.fullmatch(self._labels.get(position, "")))
        digits = []
        figures = 0
        for index, (running, values) in enumerate(zip(sums, self._numbers, strict=True)):
            value = values[position]
            if not value:
                continue
            figures += 1
            tolerance = 1e-12 * max(abs(running[-1]), abs(value))  # for adding in binary
            if may_be_rounded:
                tolerance += min(self._last_places[index] * math.sqrt(parts), abs(value) * _MAX_ROUNDING)
            expected = (running[-1] - running[start]) / (parts if is_average else 1)
            if abs(expected - value) <= tolerance:
                digits.append(len(f"{abs(value):.15g}".replace(".", "").strip("0")))
        return _Match(parts, digits, share=len(digits) / figures) if digits else None

    @cached_property
    def _last_places(self) -> list[float]:
        """What each column's figures seem to be rounded to: 0.01 for cents."""
        places = []
        for values in self._numbers:
            decimals = (len(f"{value:.15g}".partition(".")[2]) for value in values[:_SHORT_TABLE] if value)
            places.append(10.0 ** -max(decimals, default=0))
        return places

    def _judge(self, position: int, match: _Match, is_section: bool) -> Finding | None:
        """`is_section` says whether the parts begin at a heading, a total or the table's edge."""
        kind = self._kinds[position]
        telling = sum(digits >= _TELLING_DIGITS for digits in match.digits)
        is_strong = telling > 0 and match.parts > 2
        if kind.look == "plain":
            return self._judge_plain(position, match, telling)
        may_be_partial = is_section and (telling > 0 or position in self._labels)  # beside an average or a rate
        if match.share < (0.5 if may_be_partial else 1) and not (telling and kind.look == "labelled"):
            return None
        is_whole_table = len(self._rows) == 2 and position == 1 and position in self._labels
        if match.parts == 1 and not (is_whole_table or self._has_total_like(kind)):
            return None
        if kind.look == "labelled" and not kind.label:
            return "total"
        return "total" if is_strong and self._is_at_end(position) else "weak"

    def _judge_plain(self, position: int, match: _Match, telling: int) -> Finding | None:
        """Nothing but its figures speaks for this row. `telling` counts those that are unlikely to be chance."""
        fewest_parts = 2 if telling > 1 else 3
        if not telling or match.parts < fewest_parts or match.share < 0.5:
            return None
        if position in self._labels:
            return "total"
        if sum(match.digits) > _TELLING_DIGITS and not self._is_described(position):
            return "total"
        return "doubtful" if self._is_at_end(position) else None

    def _has_total_like(self, kind: _Kind) -> bool:
        """Among groups that have their totals, a group of one row has one too."""
        recent = itertools.islice(reversed(self._findings), _SECTION_STARTS)
        return any(self._kinds[position] == kind for position in recent)

    def _settle_weak(self) -> None:
        """Rows that look alike are totals if most of them add up. Among many, a few do so by chance."""
        alike = Counter(self._kinds.values())
        adding_up = Counter(self._kinds[position] for position in self._findings)
        for position in [position for position, finding in self._findings.items() if finding == "weak"]:
            kind = self._kinds[position]
            is_marked = kind.look == "bare" or (kind.look != "gapped" and self._is_at_end(position))
            if adding_up[kind] < alike[kind] * (_MOST if alike[kind] >= _MANY else 0.5):
                del self._findings[position]
            else:
                self._findings[position] = "total" if adding_up[kind] > 1 or is_marked else "doubtful"

    def _find_outline(self) -> None:
        """As in a pivot table, subtotals may look like any row. Then the rows add up to a multiple of their total."""
        last = len(self._rows) - 1
        if last not in self._labels or last in self._findings:
            return
        for values in self._numbers:
            parts = {at: value for at, value in enumerate(values[:last]) if value is not None}
            if subtotals := outline.subtotals(parts, total=values[last] or 0):
                self._findings |= dict.fromkeys([*subtotals, last], "total")
                return

    def _find_differences(self) -> None:
        """A profit directly follows the second of the two totals between which it is the difference."""
        totals: list[int] = []
        for position in sorted({*self._kinds, *self._findings}):
            if position not in self._findings and self._is_difference(position, totals[-2:]):
                self._findings[position] = "total"
            if self._findings.get(position) == "total":
                totals.append(position)

    def _is_difference(self, position: int, totals: list[int]) -> bool:
        if len(totals) < 2 or totals[1] != position - 1 or self._is_described(position):
            return False
        is_set_off = position == len(self._rows) - 1 or position + 1 in self._headings
        figures = [[values[at] or 0.0 for at in (*totals, position)] for values in self._numbers if values[position]]
        # Costs may be written as negative figures.
        is_equal = all(math.isclose(first - abs(second), own) for first, second, own in figures)
        return is_set_off and bool(figures) and is_equal

    def _place_unproven(self, position: int, look: Look, totals: Totals) -> None:
        """Decides on a row that is marked as a total but does not add up."""
        label = self._labels.get(position, "")
        is_last = position == len(self._rows) - 1
        is_suspect = is_last or bool(_TOTAL_WORD.fullmatch(label))
        has_only_label = look == "labelled" and bool(self._gaps(position))
        if _SURE_LABEL.fullmatch(label) or position in self._with_sums or (is_suspect and has_only_label):
            totals.unproven.append(position)
        elif is_last and any(self._near_misses(position)):
            totals.doubtful.append(position)
        elif look == "labelled" or is_suspect:
            totals.kept.append(position)

    def _near_misses(self, position: int) -> Iterator[bool]:
        """For each figure, whether it could be the total of the rows above before one of them changed or was lost."""
        for values in self._numbers:
            if value := values[position]:
                parts = [part for at, part in enumerate(values[:position]) if at not in self._findings]
                total = sum(part or 0 for part in parts)
                yield abs(value - total) <= abs(value) * _NEAR_MISS or (None in parts and value > total)


def _counts_rows(values: Sequence[float | None]) -> bool:
    """Whether a column only numbers the rows, so that its 3 is no total of its 1 and 2."""
    filled = [value for value in values if value is not None]
    return filled[:4] == [1, 2, 3, 4] and filled[-1] == len(filled)


def _rows_with_sums(rows: Sequence[Row]) -> set[int]:
    """Those with a SUM formula, except in a column that has one in most rows, as a running total does."""
    by_column = defaultdict(list)
    for position, row in enumerate(rows):
        for index, stored in enumerate(row.stored):
            if stored and stored.adds_up:
                by_column[index].append(position)
    return {position for positions in by_column.values() if len(positions) <= len(rows) / 2 for position in positions}


def _is_total_label(text: str) -> bool:
    return has_total_word(text) or bool(_AVERAGE_LABEL.fullmatch(text) or _CARRIED_LABEL.search(text))


def _total_labels(columns: Sequence[Sequence[str]]) -> dict[int, str]:
    """By row, the cell that calls it a total or an average."""
    labels: dict[int, str] = {}
    for cells in columns:
        found = set(filter(_is_total_label, set(cells)))
        if found:
            labels |= {position: text for position, text in enumerate(cells) if text in found}
    return labels
