"""The words of one table: the names of its columns, and their values."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import PurePath

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.mentions import TOKEN
from deskhand.agent.queries.query import Source
from deskhand.protocol.tables import Cell
from deskhand.system.terms import fold
from deskhand.tools.tables.columns import Column
from deskhand.tools.tables.dataset import Dataset

MAX_NAME = 24  # words, or Chinese characters. A longer cell is prose, which nobody names whole
FEW_REFUNDS = 0.2  # the share of negative amounts that a list of sales or of expenses may have
_BRACKETED = re.compile(r" ?[(\[].*?[)\]]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL = re.compile(r"(?<=\w\w[^s])s$|(?<=ss|sh|ch)es$|(?<=x)es$|(?<=th|st)ern$")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")
_YEAR_NAME = re.compile(r"(?:fiscal )?year|fy|年[份度]?")
_MONTH_NAME = re.compile(r"month|月份?")


def key(folded: str) -> str:
    """The same for a name in the singular and the plural, however it is punctuated."""
    return " ".join(_PLURAL.sub("", re.sub(r"ies$", "y", word)) for word in TOKEN.findall(folded))


def stem(folded: str) -> str:
    """As `key`, and the same for "hire" and "hired". That is too loose for values: Jan is not Jane."""
    return " ".join(_ENDING.sub("", word) for word in key(folded).split())


@lru_cache(maxsize=64)
def stems(words: str) -> tuple[str, ...]:
    return tuple(map(stem, words.split()))


class Lexicon:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.columns = {column.name: column for column in dataset.columns}
        self.plain_names = {name: _plain(name) for name in self.columns}
        file = PurePath(dataset.path)
        table = dataset.table
        self.file_name = fold(file.name)
        self.titles = [fold(text) for text in (file.stem, table.place, table.title) if text]
        label = f"{file.name} ({table.place or table.title})" if table.place or table.title else file.name
        self.source = Source(dataset.name, dataset.path, label, tuple(self.columns))

    def cells(self, name: str) -> list[Cell]:
        values = self.columns[name].values
        return [value for at, value in enumerate(values) if value is not None and at not in self.dataset.left_out]

    def numbers(self, name: str) -> list[float]:
        return [cell for cell in self.cells(name) if isinstance(cell, int | float)]

    def is_unique(self, name: str) -> bool:
        cells = self.cells(name)
        return len(set(cells)) == len(cells)

    @cached_property
    def measures(self) -> list[str]:
        """The columns of numbers that can be added up, as codes and years cannot."""
        return [name for name, column in self.columns.items() if self._is_measure(column)]

    @cached_property
    def dates(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind == "date"]

    @cached_property
    def days(self) -> set[str]:
        return {str(cell)[:10] for name in self.dates for cell in self.cells(name)}

    @cached_property
    def names(self) -> dict[str, str]:
        """Each column by the stem of its name, and also by that without "ID" or "name" at its end."""
        names = {stem(fold(name)): name for name in self.columns}
        for ending in (None, vocabulary.NAME_ENDING, vocabulary.CODE_ENDING):
            for name, plain in self.plain_names.items():
                names.setdefault(stem(ending.sub("", plain) if ending else plain), name)
        return names

    @cached_property
    def values(self) -> dict[str, dict[str, list[str]]]:
        """By key, and then by column."""
        values: dict[str, dict[str, list[str]]] = {}
        for name, column in self.columns.items():
            if column.kind == "text":
                for value in map(str, dict.fromkeys(self.cells(name))):
                    values.setdefault(key(fold(value)), {}).setdefault(name, []).append(value)
        return values

    def columns_with(self, word: str, among: Iterable[str]) -> list[str]:
        """Those that have this stem in their name."""
        return [name for name in among if f" {word} " in f" {stem(self.plain_names[name])} "]

    def column_for(self, synonyms: str, among: Iterable[str]) -> str:
        """The only one that is named by such a word, or else the only one whose name has one."""
        among = list(among)
        for word in stems(synonyms):
            if self.names.get(word) in among:
                return self.names[word]
        having = {name for word in stems(synonyms) for name in self.columns_with(word, among)}
        return having.pop() if len(having) == 1 else ""

    def columns_for(self, synonyms: str) -> list[str]:
        """The measures whose name has such a word."""
        having = {name for word in stems(synonyms) for name in self.columns_with(word, self.measures)}
        return [name for name in self.measures if name in having]

    @cached_property
    def amount(self) -> str:
        """The column that holds each row's money, if just one does."""
        if self.columns_for(vocabulary.AMOUNT):
            return self.column_for(vocabulary.AMOUNT, self.measures)
        others = self.columns_for(f"{vocabulary.INCOME} {vocabulary.SPENDING}")
        return others[0] if len(others) == 1 and not self.columns_for(vocabulary.WAGES) else ""

    @cached_property
    def has_money_both_ways(self) -> bool:
        """As on a bank statement, whose sum is neither what was spent nor what came in."""
        amounts = self.numbers(self.amount) if self.amount else []
        return FEW_REFUNDS * len(amounts) < sum(amount < 0 for amount in amounts) < len(amounts)

    def _is_measure(self, column: Column) -> bool:
        name = self.plain_names[column.name]
        is_label = vocabulary.CODE_ENDING.search(name) or _YEAR_NAME.fullmatch(name) or _MONTH_NAME.fullmatch(name)
        return column.kind == "number" and not is_label

    @cached_property
    def year_column(self) -> str:
        return next((name for name, plain in self.plain_names.items() if _YEAR_NAME.fullmatch(plain)), "")


def _plain(name: str) -> str:
    """Without its unit, as in "Amount (EUR)"."""
    folded = fold(_CAMEL_HUMP.sub(" ", name)).replace("_", " ")
    return _BRACKETED.sub("", folded) or folded


@lru_cache(maxsize=32)
def lexicon(dataset: Dataset) -> Lexicon:
    return Lexicon(dataset)
