"""Passages, prepared for comparison. Only those that a statement comes near are read closely."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from deskhand.checking import names
from deskhand.checking.dates import Date, take_dates
from deskhand.checking.figures import Figure, figures_in, stated_scales
from deskhand.checking.splitting import sentences
from deskhand.checking.words import language, neighbours, words
from deskhand.common.notation import MONTHS, is_figure
from deskhand.common.passage_tables import TextRow, rows_in
from deskhand.documents.inline import without_struck_out
from deskhand.protocol.statements import Quote
from deskhand.system.terms import fold

NEAREST_SOURCES = 8
MAX_POSTINGS = 2000  # looked at for one statement, rarest words first, so that its cost has a bound
MAX_CLAUSE = 200  # characters on each side of a value
_COMMA = re.compile(r";|,(?!\d)")
# As in "2. Rent. The tenant pays…", where the clause itself never says "rent".
_RUN_IN_HEADING = re.compile(r"[\W\d]{0,12}((?:[^\W\d]+ ){0,3}[^\W\d]+)[*_]*[.:][*_]* ")
_DIGITS = re.compile(r"\d[\d,.]*\d")


class Source:
    def __init__(self, number: int, body: str, *, heading: str = "", file: str = "") -> None:
        self.number = number
        self.body = body
        self.heading = heading
        self.file = file
        self.title = f"{file.rpartition('.')[0]}\n{heading}"
        self.text = without_struck_out(f"{self.title}\n{body}")
        self.words = frozenset(words(self.text))

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(words(self.title))

    @cached_property
    def language(self) -> str:
        return language(self.body)

    @cached_property
    def scales(self) -> frozenset[float]:
        return stated_scales(fold(self.text))

    @cached_property
    def name_keys(self) -> frozenset[str]:
        dates = [mention.value for mention in self.mentions if isinstance(mention.value, Date)]
        return names.keys_in(self.text) | {
            names.key_of(MONTHS[month - 1]) for date in dates for month, _ in date.readings
        }

    @cached_property
    def lines(self) -> list["Line"]:
        rows = {row.line: row for row in rows_in(self.body)}
        lines = []
        for text in [*self.body.split("\n"), *self.heading.split("\n")]:
            if text in rows:
                lines.append(Line(self, text, rows[text]))
                continue
            # Blanked first, since what is struck out may be several sentences.
            visible = without_struck_out(text)
            heading = found[1] if (found := _RUN_IN_HEADING.match(visible)) else ""
            for start, end in sentences(visible):
                lines.append(Line(self, text[start:end], visible=visible[start:end], heading=heading))
        return lines

    @cached_property
    def mentions(self) -> list["Mention"]:
        return [mention for line in self.lines for mention in line.mentions]


class Line:
    """A sentence of a passage, or a row of its table."""

    def __init__(
        self, source: Source, text: str, row: TextRow | None = None, *, visible: str = "", heading: str = ""
    ) -> None:
        self.source = source
        self.heading = heading  # that opens its paragraph
        self.text = text
        self.row = row
        self.visible = visible or without_struck_out(text)
        labels = " ".join([row.section, *row.columns]) if row else ""
        self.words = frozenset(words(f"{self.visible} {labels}"))

    @property
    def quote(self) -> Quote:
        return Quote(passage=self.source.number, text=self.text)

    @cached_property
    def words_with_headings(self) -> frozenset[str]:
        return self.words | self.source.title_words | frozenset(words(self.heading))

    @cached_property
    def label(self) -> frozenset[str]:
        """The words that a row is named by."""
        assert self.row
        first, *rest = self.row.cells
        labels = [first, *(cell for cell in rest if not is_figure(cell))]
        return frozenset(words(without_struck_out(" ".join(labels)).strip() or "total"))  # a total may have no label

    @cached_property
    def names(self) -> list[names.Name]:
        return names.names_in(self.visible)

    @cached_property
    def mentions(self) -> list["Mention"]:
        if not self.row:
            return list(self._mentions_in(self.visible, None))
        cells = enumerate(map(without_struck_out, self.row.cells))
        return [mention for index, cell in cells for mention in self._mentions_in(cell, index)]

    def _mentions_in(self, text: str, cell: int | None) -> Iterator["Mention"]:
        folded = fold(text)
        dates, rest = take_dates(folded)
        for date in dates:
            yield Mention(self, date, folded, cell)
            if date.year:
                yield Mention(self, Figure(date.written, date.start, date.end, date.year, is_year=True), folded, cell)
        for figure in figures_in(rest):
            is_bracketed = cell is not None and "(" in folded and is_figure(folded.strip())
            yield Mention(self, replace(figure, negative=True) if is_bracketed else figure, folded, cell)


@dataclass(frozen=True, eq=False)
class Mention:
    """A figure or a date where it stands."""

    line: Line
    value: Figure | Date
    text: str  # that the value's offsets count in
    cell: int | None

    @cached_property
    def neighbours(self) -> frozenset[str]:
        return neighbours(self.text, self.value.start, self.value.end)

    @cached_property
    def clause_words(self) -> frozenset[str]:
        before = _COMMA.split(self.text[max(0, self.value.start - MAX_CLAUSE) : self.value.start])[-1]
        after = _COMMA.split(self.text[self.value.end : self.value.end + MAX_CLAUSE])[0]
        return frozenset(words(f"{before} {after}"))

    @property
    def quote(self) -> Quote:
        row = self.line.row
        if not row or self.cell is None:
            return self.line.quote
        return Quote(
            passage=self.line.source.number,
            text=self.line.text,
            cell=self.cell,
            row=row.name,
            column=row.columns[self.cell],
        )


class Sources:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.all = sources
        self.by_file: dict[str, list[Source]] = defaultdict(list)
        self._holding: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            self.by_file[source.file].append(source)
            for term in source.words | _digit_terms(source.text):
                self._holding[term].append(source)

    def nearest(self, text: str, context: Iterable[str], *, files: Sequence[str] = ()) -> list[Source]:
        """Those that share the most, and the rarest, of the words and digits. With `files`, only theirs."""
        allowed = [source for file in files for source in self.by_file[file]] if files else self.all
        if len(allowed) <= NEAREST_SOURCES:
            return list(allowed)
        weights = dict.fromkeys(context, 0.3) | dict.fromkeys([*words(text), *_digit_terms(text)], 1.0)
        scores: dict[Source, float] = defaultdict(float)
        postings = 0
        for term in sorted(weights.keys() & self._holding.keys(), key=lambda term: (len(self._holding[term]), term)):
            holding = self._holding[term]
            for source in holding:
                if not files or source.file in files:
                    scores[source] += weights[term] * math.log(1 + len(self.all) / len(holding))
            postings += len(holding)
            if postings > MAX_POSTINGS:
                break
        return heapq.nlargest(NEAREST_SOURCES, scores, key=scores.__getitem__) or list(allowed[:NEAREST_SOURCES])


def _digit_terms(text: str) -> set[str]:
    return {digits.replace(",", "") for digits in _DIGITS.findall(text)}
