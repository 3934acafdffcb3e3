"""A table made ready for queries: typed columns, its totals set apart, and notes on both."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

from deskhand.common.messages import listing, message
from deskhand.common.table_text import join_cells
from deskhand.documents.tables.model import Row, Table
from deskhand.protocol.base import Text
from deskhand.protocol.tables import Cell, Option, Question
from deskhand.tools.tables.columns import MONEY_HEADER, Choice, Column, is_placeholder, read_columns
from deskhand.tools.tables.figures import is_currency, merged_units, unit_name, without_asides
from deskhand.tools.tables.names import SEPARATOR, distinct
from deskhand.tools.tables.totals import Totals, find_totals

MAX_COLUMNS = 500
MAX_NAMED = 5  # cells or rows in a note
MAX_QUOTED = 60  # characters of one of them


@dataclass(eq=False, kw_only=True)
class Dataset:
    """Its columns are read only once they are needed, since a report may have hundreds of tables."""

    name: str
    path: str
    table: Table
    on_sheet: Sequence[str] = ()  # the names of all the tables on its sheet
    alike: Sequence[str] = ()  # those of all the tables with its header in a document, which may be parts of one

    @property
    def totals_name(self) -> str:
        """Under which the rows that were left out as totals can be queried."""
        return f"{self.name}{SEPARATOR}totals"

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.table.rows if row.cells != self.table.columns]  # an export may repeat its header

    @cached_property
    def _own_columns(self) -> list[Column]:
        width = len(self.rows[0].cells) if self.rows else len(self.table.columns)
        headers = self.table.columns or [""] * width
        names = [without_asides(header).replace('"', "'") or f"column{at}" for at, header in enumerate(headers, 1)]
        return read_columns(self.name, distinct(names[:MAX_COLUMNS]), self.rows, self.table.separator)

    @cached_property
    def totals(self) -> Totals:
        """A total may add up only under the other reading of figures that are ambiguous."""
        columns = {at: column for at, column in enumerate(self._own_columns) if column.kind == "number"}
        readings: list[dict[int, Any]] = [{at: column.values for at, column in columns.items()}]
        if any(column.choice for column in columns.values()):
            readings.append({at: column.other_values or column.values for at, column in columns.items()})
        return max((find_totals(self.rows, numbers) for numbers in readings), key=lambda totals: len(totals.found))

    @cached_property
    def left_out(self) -> set[int]:
        return {*self.totals.found, *self.totals.unproven}

    @cached_property
    def columns(self) -> list[Column]:
        """The table's own, and then those that keep what a typed column cannot: its units, or its odd cells."""
        own = []
        added = []
        taken = [column.name for column in self._own_columns]

        def add(name: str, values: Sequence[str]) -> str:
            taken.append(distinct([*taken, name])[-1])
            added.append(Column(name=taken[-1], kind="text", values=[value or None for value in values]))
            return taken[-1]

        for index, column in enumerate(self._own_columns):
            notes = list(column.notes)
            unit_column = add(f"{column.name}_unit", column.units) if column.units else self._currency_column(column)
            if unit_column:
                notes.append(_mixed_note(column.name, unit_column))
            if column.unit:
                notes.append(_unit_note(column))
            if odd := self._odd_cells(index, column):
                notes.append(_odd_note(column, odd))
            if not all(map(is_placeholder, odd)):
                add(f"{column.name}_text", [row.cells[index] for row in self.rows])
            if uncomputed := sum(_is_uncomputed(row, index) for row in self.rows if row.stored):
                notes.append(_uncomputed_note(column.name, uncomputed))
            if index == 0 and (gaps := self._gaps_under_labels(column)):
                taken.append(distinct([*taken, f"{column.name}_filled"])[-1])
                added.append(self._filled_down(column, name=taken[-1]))
                notes.append(_gaps_note(column.name, gaps, filled=taken[-1]))
            own.append(replace(column, notes=notes, unit_column=unit_column))
        return [*own, *added]

    @cached_property
    def row_choice(self) -> Choice | None:
        """Whether the doubtful rows are data, which is the first option, or totals."""
        if not self.totals.doubtful:
            return None
        options = (
            Option(f"{self.name}:rows_are_data", message("tables.as_data", "data, to be counted")),
            Option(f"{self.name}:rows_are_totals", message("tables.as_total", "a total, to be left out")),
        )
        rows = self._quoted_rows(self.totals.doubtful)
        text = message("tables.total_or_data", "Is this data, or a total of other rows: {rows}?", rows=rows)
        return Choice(Question(text, options))

    @cached_property
    def notes(self) -> list[Text]:
        """Those that bear on any query of it."""
        return [*self._table_notes(), *self._total_notes(), *self.table.doubts]

    def _table_notes(self) -> Iterator[Text]:
        table = self.table
        if table.units:
            yield message("tables.units", "The table gives its units as “{units}”.", units=table.units)
        if table.hidden:
            yield message("tables.hidden_sheet", "The sheet “{sheet}” is hidden in its file.", sheet=table.place)
        if hidden := sum(row.hidden for row in self.rows):
            yield message("tables.hidden_rows", "Hidden rows are included: {count}.", count=hidden)
        if repeated := len(table.rows) - len(self.rows):
            yield message("tables.repeated", "Rows that repeat the header are left out: {count}.", count=repeated)
        if len(table.columns) > MAX_COLUMNS:
            yield message("tables.too_wide", "Only the first {count} columns are read.", count=MAX_COLUMNS)
        if others := [name for name in self.on_sheet if name != self.name]:
            names = _first_few(others, len(others))
            yield message("tables.neighbours", "Other tables on its sheet are not included: {names}.", names=names)
        if others := [name for name in self.alike if name != self.name]:
            names = _first_few(others, len(others))
            yield message(
                "tables.alike", "Tables that may be other parts of it are not included: {names}.", names=names
            )
        if self.path.lower().endswith(".pdf"):
            yield message(
                "tables.from_layout",
                "Its rows and columns were worked out from the layout of {file}.",
                file=PurePath(self.path).name,
            )

    def _total_notes(self) -> Iterator[Text]:
        if self.totals.found:
            rows = self._quoted_rows(self.totals.found)
            yield message(
                "tables.totals",
                "Left out as totals, since they add up other rows: {rows}. The table {name} holds them.",
                rows=rows,
                name=self.totals_name,
            )
        if self.totals.unproven:
            rows = self._quoted_rows(self.totals.unproven)
            yield message(
                "tables.unproven_totals",
                "Left out as totals, though the other rows do not add up to them: {rows}.",
                rows=rows,
            )
        if self.totals.kept:
            rows = self._quoted_rows(self.totals.kept)
            yield message(
                "tables.kept_totals", "Counted as data, since the other rows do not add up to them: {rows}.", rows=rows
            )

    def _quoted_rows(self, positions: Sequence[int]) -> Text:
        texts = [join_cells(filter(None, self.rows[position].cells)) for position in positions[:MAX_NAMED]]
        return _first_few([_quoted(text) for text in texts], len(positions))

    def _odd_cells(self, index: int, column: Column) -> Counter[str]:
        """The cells of data that are not of the column's kind."""
        if column.kind == "text":
            return Counter()
        unread = (at for at, value in enumerate(column.values) if value is None and at not in self.left_out)
        rows = (self.rows[at] for at in unread)
        return Counter(row.cells[index] for row in rows if row.cells[index] and not _is_uncomputed(row, index))

    def _gaps_under_labels(self, column: Column) -> int:
        """How many rows of data leave the first column empty, as when a date is written once for a day's rows."""
        if column.kind == "number":
            return 0
        labels = (row.cells[0] for at, row in enumerate(self.rows) if at not in self.left_out)
        from_first = list(itertools.dropwhile(operator.not_, labels))
        has_groups = any(label and not above for above, label in itertools.pairwise(from_first))
        return from_first.count("") if has_groups else 0

    def _filled_down(self, column: Column, name: str) -> Column:
        def filled(values: Sequence[Cell]) -> list[Cell]:
            result = list(values)
            for at in range(1, len(result)):
                if not self.rows[at].cells[0]:
                    result[at] = result[at - 1]
            return result

        return replace(column, name=name, values=filled(column.values), other_values=filled(column.other_values))

    def _currency_column(self, amounts: Column) -> str:
        """The name of a column that gives these amounts several currencies, if there is one."""
        if amounts.kind != "number" or amounts.unit or not MONEY_HEADER.search(amounts.name):
            return ""
        if any(map(is_currency, re.findall(r"[^\W_]+|[$€£¥]", amounts.name))):
            return ""
        for column in self._own_columns:
            texts = {str(value) for value in set(column.values) if value} if column.kind == "text" else set()
            currencies = [unit_name(text) for text in texts if is_currency(text)]
            if len(currencies) > len(texts) / 2 and len(set(merged_units(currencies).values())) > 1:
                return column.name
        return ""


def _is_uncomputed(row: Row, index: int) -> bool:
    stored = row.stored[index] if index < len(row.stored) else None
    return stored is not None and stored.problem == "uncomputed"


def _quoted(text: str) -> str:
    return f"“{text[:MAX_QUOTED]}…”" if len(text) > MAX_QUOTED else f"“{text}”"


def _first_few(texts: Sequence[str], count: int) -> Text:
    named = listing(texts[:MAX_NAMED])
    if count <= MAX_NAMED:
        return named
    return message("tables.and_more", "{named} and {count} more", named=named, count=count - MAX_NAMED)


def _unit_note(column: Column) -> Text:
    if column.unit == "%":
        return message("tables.in_percent", "“{column}” is in percent: 4.5 stands for 4.5%.", column=column.name)
    return message("tables.in_unit", "“{column}” is in {unit}.", column=column.name, unit=column.unit)


def _mixed_note(column: str, unit_column: str) -> Text:
    return message(
        "tables.mixed_units",
        "“{column}” mixes currencies or units. The column “{units}” has that of each row.",
        column=column,
        units=unit_column,
    )


def _gaps_note(column: str, count: int, filled: str) -> Text:
    return message(
        "tables.gaps",
        "“{column}” is empty in {count} row(s). If the value above holds for them, use the column “{filled}”.",
        column=column,
        count=count,
        filled=filled,
    )


def _odd_note(column: Column, odd: Counter[str]) -> Text:
    texts = [_quoted(text) if count == 1 else f"{_quoted(text)} ×{count}" for text, count in odd.most_common(MAX_NAMED)]
    cells = _first_few(texts, len(odd))
    if column.kind == "date":
        return message(
            "tables.not_dates", "Left out of “{column}”, as not dates: {cells}.", column=column.name, cells=cells
        )
    return message(
        "tables.not_numbers", "Left out of “{column}”, as not numbers: {cells}.", column=column.name, cells=cells
    )


def _uncomputed_note(column: str, count: int) -> Text:
    return message(
        "tables.uncomputed",
        "Left out of “{column}”: {count} formula(s) with no stored result. Saving the file in a spreadsheet program "
        "computes them.",
        column=column,
        count=count,
    )
