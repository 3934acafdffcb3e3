"""The names of rows and columns, and where a question mentions them."""

import re
from collections.abc import Collection, Sequence

from deskhand.agent.cells.words import Word, is_of_a_date, is_year, stems_in, words_in
from deskhand.protocol.base import Value

_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\[\d+\]")
_SHORT_NAME = re.compile(r"[(（](?:the )?[“\"]([^”\"]+)[”\"][)）]")


class Label(Value):
    """A row or a column."""

    index: int
    text: str
    section: str
    spellings: tuple[tuple[str, ...], ...]  # the stems that matter, of each name that it goes by
    own: frozenset[str]  # all the stems of those names
    around: frozenset[str]  # those of its section, and of what it has in brackets
    section_stems: frozenset[str]
    years: tuple[int, ...]
    is_column: bool
    is_total: bool
    is_derived: bool  # it holds a change, worked out from its neighbours

    @property
    def is_in_sequence(self) -> bool:
        """Whether it is one of a run, as a year, a month or "Q1" is."""
        return any(is_of_a_date(stem) or stem[-1].isdigit() for stem in self.own)


class Mention(Value):
    label: Label
    words: frozenset[Word]  # of the question
    missing: frozenset[str]  # the label's stems that the question lacks
    fits: bool  # enough of the name is said to be sure of it

    @property
    def weight(self) -> int:
        return sum(word.is_required for word in self.words)


def label(index: int, names: Sequence[str], *, section: str = "", is_column: bool = False) -> Label:
    """A row has several names if several of its cells hold words."""
    short_names = [short for name in names for short in _SHORT_NAME.findall(name)]
    spelled = [words_in(_ASIDE.sub(" ", name)) or words_in(name) for name in (*names, *short_names)]
    words = [word for spelling in spelled for word in spelling]
    own = frozenset(word.stem for word in words)
    in_brackets = {word.stem for word in words_in(" ".join(names)) if not word.cue and not is_year(word.stem)}
    cues = {word.cue for word in words}
    return Label(
        index=index,
        text=names[0],
        section=section,
        spellings=tuple(map(_stems_that_matter, spelled)),
        own=own,
        around=(stems_in(section) | in_brackets) - own,
        section_stems=frozenset(_stems_that_matter(words_in(_ASIDE.sub(" ", section)))),
        years=tuple(sorted(int(stem) for stem in own if is_year(stem))),
        is_column=is_column,
        is_total="total" in cues,
        is_derived=bool(cues & {"change", "difference", "growth"}),
    )


def _stems_that_matter(words: Sequence[Word]) -> tuple[str, ...]:
    """People call "Year ended June 30, 2024" just 2024."""
    stems = [word.stem for word in words if not word.is_filler] or [word.stem for word in words]
    if any(map(is_year, stems)):
        stems = [stem for stem in stems if is_year(stem) or not is_of_a_date(stem)]
    return tuple(dict.fromkeys(stems))


def mention(label: Label, words: Collection[Word], said: Collection[str] = ()) -> Mention | None:
    """None unless `words` have a part of its name. The stems in `said` count too, as several names may share them."""
    if not any(word.stem in label.own for word in words):
        return None
    matching = _closest_together([word for word in words if word.stem in label.own | label.around], label)
    stems = {word.stem for word in matching}.union(said)
    spelling = max(label.spellings, key=lambda spelling: (_fits(spelling, stems), len(stems.intersection(spelling))))
    missing = frozenset(spelling) - stems
    if missing and not any(word.is_required and word.stem in label.own for word in matching):
        return None
    if stems.intersection(label.section_stems - label.own):  # the question tells it apart by its section
        missing |= label.section_stems - stems
    is_named_by_year = label.is_column and bool(label.years) and all(str(year) in stems for year in label.years)
    return Mention(label, matching, missing=missing, fits=is_named_by_year or _fits(spelling, stems))


def _closest_together(words: Sequence[Word], label: Label) -> frozenset[Word]:
    """One word for each stem, so that a word that is said twice can belong to two names."""
    choices = []
    for anchor in sorted((word for word in words if word.stem in label.own), key=lambda word: word.start):
        farthest_first = sorted(words, key=lambda word: (-abs(word.start - anchor.start), word.start))
        choices.append(frozenset({word.stem: word for word in farthest_first}.values()))
    return min(choices, key=lambda chosen: max(word.end for word in chosen) - min(word.start for word in chosen))


def _fits(spelling: Sequence[str], stems: Collection[str]) -> bool:
    """Most of a name must be said, or how it begins: "revenue" does not name "Cost of revenue"."""
    needed = [stem for stem in spelling if stem != "total"] or spelling
    said = [stem for stem in needed if stem in stems]
    return len(said) * 2 > len(needed) or (len(said) > 1 and said[:2] == needed[:2])


def mentions(labels: Sequence[Label], words: Collection[Word], said: Collection[str]) -> list[Mention] | None:
    """All the labels that the words name, in the question's order. None if some words name two equally well."""
    found: list[Mention] = []
    left = set(words)
    stems = set(said)
    while True:
        taken = {one.label.index for one in found}
        possible = [mention(label, left, stems) for label in labels if label.index not in taken]
        # After two names, a spare "total" asks for their sum.
        fitting = [one for one in possible if one and one.fits and (one.weight or len(found) < 2)]
        if not fitting:
            return sorted(found, key=lambda one: own_words(one, found)[0].start)
        best = max(fitting, key=lambda one: _rank(one, stems))
        if any(_rivals(one, best, stems) for one in fitting if one is not best):
            return None
        found.append(best)
        left -= best.words
        stems |= {word.stem for word in best.words}


def _rank(one: Mention, said: set[str]) -> tuple[int, int, int, int]:
    shared = len(said & (one.label.own | one.label.around) - {word.stem for word in one.words})
    has_year = any(is_year(word.stem) for word in one.words)
    return has_year, one.weight + shared, -len(one.missing), len(one.words)


def _rivals(one: Mention, best: Mention, said: set[str]) -> bool:
    """The name "Rent" beats "Rent deposit", but "2024 budget" does not beat "2024 actual spending"."""
    if one.words != best.words or _rank(one, said)[:2] < _rank(best, said)[:2]:
        return False
    return not best.missing < one.missing


def own_words(one: Mention, all_found: Sequence[Mention]) -> list[Word]:
    """The words that tell it from the others, in the question's order."""
    shared = {stem for other in all_found if other is not one for stem in other.label.own | other.label.around}
    distinct = [word for word in one.words if word.stem not in shared and not word.is_filler]
    return sorted(distinct or one.words, key=lambda word: word.start)
