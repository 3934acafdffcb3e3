"""Decides whether the sources support one statement, and with which lines."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.checking import arithmetic, cells, findings, names, negation, placing
from deskhand.checking.claims import Claim
from deskhand.checking.dates import Date
from deskhand.checking.figures import Figure
from deskhand.checking.sources import Line, Mention, Source
from deskhand.checking.tool_results import ToolResults
from deskhand.checking.words import stem
from deskhand.common.messages import sentences
from deskhand.protocol.base import Text
from deskhand.protocol.statements import Calculation, Quote, Support

MAX_LINES = 5
ENOUGH_WORDS = 0.3  # of a statement's words, in the passages that it is matched to
ENOUGH_BESIDE_VALUES = 0.2
SHORT_REPLY = 4  # words that an answer adds to those of its question


@dataclass(frozen=True)
class Verdict:
    support: Support
    finding: Text
    quotes: tuple[Quote, ...] = ()
    calculation: Calculation | None = None
    is_unmatched: bool = False  # no line comes near it, so it may not be about these sources at all
    is_unchecked: bool = False


def judge(claim: Claim, sources: Sequence[Source], results: ToolResults) -> Verdict:
    readable = [source for source in sources if source.language == claim.language or not claim.words]
    foreign = [source for source in sources if source not in readable]
    verdict = _Comparison(claim, sources, results).by_words()
    if verdict.support != "missing" or not foreign or (readable and not verdict.is_unmatched):
        return verdict
    by_values = _Comparison(claim, foreign, results).by_values()
    return verdict if readable and by_values.support == "missing" else by_values


class _Comparison:
    def __init__(self, claim: Claim, sources: Sequence[Source], results: ToolResults) -> None:
        self._claim = claim
        self._sources = sources
        self._results = results
        self._lines = _covering_lines(claim, sources)
        self._mentions: list[Mention] = []  # where the statement's values stand
        self._notes: list[Text] = []
        self._computed: Verdict | None = None

    def by_words(self) -> Verdict:
        claim = self._claim
        if queried := self._results.from_query(claim):
            return Verdict("computed", findings.from_query(), *queried)
        problem = self._place_values(by_words=True)
        if not claim.amounts:  # a figure has to come from where its names do
            self._add_lines_with_names()
        lines = list(dict.fromkeys([*self._lines, *(mention.line for mention in self._mentions)]))
        used = list(dict.fromkeys(line.source for line in lines))
        known = frozenset[str]().union(*(source.words for source in used))

        has_values = bool(self._mentions or self._computed)
        needed = ENOUGH_BESIDE_VALUES if has_values else ENOUGH_WORDS
        is_near = cells.share(claim.topic, known) >= needed or (has_values and not claim.topic)
        if not (is_near or self._computed):
            return self._missing(findings.no_lines(), is_unmatched=True)
        if problem := problem or self._name_problem(used, known) or self._count_problem():
            return problem
        added = claim.words - claim.asked
        longest = 2 * SHORT_REPLY if claim.language == "chinese" else SHORT_REPLY  # a word makes about two pairs
        if not has_values and 0 < len(added) <= longest and not added & known:
            return self._missing(findings.no_lines())  # it repeats the question, and its own part is from nowhere
        is_only_names = claim.words <= {stem(name.written.lower()) for name in claim.names}
        if not is_only_names and negation.differs(claim.text, [line.visible for line in lines if not line.row]):
            return self._missing(findings.negation())

        has_names = any(name.is_sure for name in claim.names)
        matched = findings.matched(len(claim.words & known), len(claim.words), has_values=has_values or has_names)
        return self._supported(matched, self._lines)

    def by_values(self) -> Verdict:
        """For sources in another language."""
        if problem := self._place_values(by_words=False):
            return Verdict("missing", sentences(problem.finding, findings.other_language()), problem.quotes)
        named = []
        for name in self._claim.names:
            holding = self._first_line_with(name)
            named += holding
            # A Chinese source may write in characters what an English answer spells in letters.
            is_comparable = self._claim.language == "chinese" or self._sources[0].language != "chinese"
            if not holding and is_comparable and (name.is_sure or self._claim.language == "chinese"):
                return self._missing(sentences(findings.absent(name.written), findings.other_language()))
        if not (self._mentions or self._computed or named):
            cited = [
                line.quote
                for source in self._sources
                if source.number in self._claim.cited
                for line in source.lines[:1]
            ]
            return Verdict("missing", findings.nothing_to_compare(), tuple(cited), is_unchecked=True)
        return self._supported(findings.other_language(), [] if self._mentions else named)

    def _place_values(self, *, by_words: bool) -> Verdict | None:
        """The verdict, if a figure or a date is neither given nor computed."""
        claim = self._claim
        unplaced = []
        for value in claim.values:
            placed = placing.place(claim, value, self._sources, by_words=by_words)
            if placed.problem or not placed.mention:
                unplaced.append((value, placed))
                continue
            self._mentions.append(placed.mention)
            if by_words and placed.mention.cell:
                self._notes.append(findings.in_named_cell())
            if placing.adds_scale(value, placed.mention):
                self._notes.append(findings.without_scale(value.written))

        for value, placed in unplaced:
            if self._is_in_title(value):
                continue
            if calculation := self._calculation(value):
                quotes = tuple(operand.quote for operand in calculation.operands)
                earlier = self._computed.quotes if self._computed else ()
                self._computed = Verdict("computed", findings.computed(), (*earlier, *quotes), calculation)
            elif placed.mention:
                return Verdict("missing", placed.problem, (placed.mention.quote,))
            else:
                return self._missing(placed.problem)
        return None

    def _add_lines_with_names(self) -> None:
        """A list of names can draw on more lines than its other words do."""
        for name in self._claim.names:
            if name.is_sure and not any(name.key in line.source.name_keys for line in self._lines):
                self._lines += self._first_line_with(name)

    def _first_line_with(self, name: names.Name) -> list[Line]:
        holding = (line for source in self._sources for line in source.lines if _has_name(line, name))
        return list(itertools.islice(holding, 1))

    def _is_in_title(self, value: Figure | Date) -> bool:
        is_year = isinstance(value, Figure) and value.is_year
        return is_year and any(value.written[:4] in line.source.title_words for line in self._lines)

    def _calculation(self, value: Figure | Date) -> Calculation | None:
        if not isinstance(value, Figure) or value.is_year:
            return None
        own = arithmetic.derive(self._claim, value, self._lines, self._mentions)
        return own or self._results.from_calculator(self._claim, value, self._sources)

    def _name_problem(self, used: Sequence[Source], known: frozenset[str]) -> Verdict | None:
        claim = self._claim
        files = {source.file for source in used}
        keys = self._name_keys_in(files)
        acronyms = frozenset[str]().union(*(names.acronyms_in(source.text) for source in used))
        asked = {name.key for name in names.names_in(claim.question) if name.is_sure}
        # The name that answers must come from a file about whom it was asked, and not from some other.
        subjects = asked & {name.key for name in claim.names}
        about_them = {source.file for source in self._sources if subjects & source.name_keys} & files
        answering_keys = self._name_keys_in(about_them or files)
        for name in claim.names:
            is_known = name.key in (keys if name.key in asked else answering_keys) or name.acronym in acronyms
            is_sure = name.is_sure or name.key in asked
            if is_sure and not is_known:
                return self._missing(findings.absent(name.written))
            if (is_sure or not is_known) and (rival := placing.rival_name(claim, name, self._lines)):
                return self._missing(findings.elsewhere(name.written, rival))
        if mixed := placing.mixed_name(claim, used):
            return self._missing(findings.absent(mixed))
        if unknown := names.unknown_chinese_names(claim.text, known.__contains__):
            return self._missing(findings.absent(unknown[0]))
        return None

    def _name_keys_in(self, files: set[str]) -> frozenset[str]:
        return frozenset[str]().union(*(source.name_keys for source in self._sources if source.file in files))

    def _count_problem(self) -> Verdict | None:
        """A small count need not be in the source, but the source must not have another in its place."""
        claim = self._claim
        mentions = [mention for line in self._lines[:1] for mention in line.mentions]
        for count in claim.figures:
            if not count.is_loose or count.value < 2 or any(placing.gives(claim, count, one) for one in mentions):
                continue
            for other in mentions:
                if len(claim.neighbours(count) & other.neighbours) >= 2 and _is_count(other):
                    return self._missing(findings.elsewhere(count.written, other.value.written))
        return None

    def _supported(self, finding: Text, lines: Sequence[Line]) -> Verdict:
        amounts = [mention for mention in self._mentions if not _is_year(mention)]
        quotes = [mention.quote for mention in amounts or self._mentions]
        if self._computed:
            quotes += self._computed.quotes
        # With a figure, a line that only shares some more words would send the reader to the wrong place.
        quoted = {(quote.passage, quote.text) for quote in quotes}
        covered = frozenset[str]().union(*(mention.line.words for mention in amounts))
        is_located = self._computed or (amounts and cells.share(self._claim.words, covered) >= cells.NAMED)
        if not (is_located or (amounts and self._claim.is_bare)):
            quotes += [line.quote for line in lines if (line.source.number, line.text) not in quoted]
        unique = tuple(dict.fromkeys(quotes))
        if self._computed:
            return Verdict("computed", self._computed.finding, unique, self._computed.calculation)
        return Verdict("quoted", sentences(finding, *dict.fromkeys(self._notes)), unique)

    def _missing(self, finding: Text, *, is_unmatched: bool = False) -> Verdict:
        nearest = tuple(line.quote for line in self._lines[:1])
        return Verdict("missing", finding, nearest, is_unmatched=is_unmatched)


def _covering_lines(claim: Claim, sources: Sequence[Source]) -> list[Line]:
    """The line that shares most with the statement, then each that adds most of what is still unaccounted for."""
    lines = [line for source in sources for line in source.lines if line.words & claim.topic]
    own_part = claim.words - claim.asked
    left = claim.topic
    chosen: list[Line] = []

    def gain(line: Line) -> tuple[float, int, int, bool]:
        shared = line.words & left
        is_near_chosen = any(line.source is other.source for other in chosen)
        weight = len(shared) + len(shared & own_part) / 2 + is_near_chosen / 2
        in_title = len(line.source.title_words & left)
        return weight, len(line.words & claim.asked), in_title, line.source.number in claim.cited

    name_words = {stem(name.written.lower()) for name in claim.names}
    while lines and len(chosen) < MAX_LINES:
        best = max(lines, key=gain)
        added = best.words & left
        if (
            chosen
            and len(added) < 2
            and not added & (name_words | (own_part if len(own_part) <= SHORT_REPLY else set()))
        ):
            break
        chosen.append(best)
        left -= added
    return chosen


def _has_name(line: Line, name: names.Name) -> bool:
    return name.key in line.source.name_keys and name.key in names.keys_in(f"{line.visible} {line.source.title}")


def _is_count(mention: Mention) -> bool:
    return isinstance(mention.value, Figure) and mention.value.value > 1 and not mention.value.is_year


def _is_year(mention: Mention) -> bool:
    return isinstance(mention.value, Figure) and mention.value.is_year
