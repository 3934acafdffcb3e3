"""Finds where a source gives a statement's figure, date or name, and whether it gives another in that place."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.checking import cells, findings, periods
from deskhand.checking.claims import Claim
from deskhand.checking.dates import Date
from deskhand.checking.figures import Figure
from deskhand.checking.names import Name, full_names
from deskhand.checking.sources import Line, Mention, Source
from deskhand.checking.words import neighbours, stem, years_in
from deskhand.common.table_text import is_row
from deskhand.protocol.base import Text

NEIGHBOUR_WEIGHT = 0.15  # of each word beside a value, where all the statement's words together weigh 1
CLEAR_LEAD = 0.35  # by which another value has to fit better
SAME_PLACE = 3  # neighbours in common


@dataclass(frozen=True)
class Placed:
    mention: Mention | None  # if there is a problem, what the user should look at
    problem: Text = ""


def place(claim: Claim, value: Figure | Date, sources: Sequence[Source], *, by_words: bool = True) -> Placed:
    """Without `by_words`, any line that has the value will do."""
    mentions = [mention for source in sources for mention in source.mentions]
    giving = [mention for mention in mentions if gives(claim, value, mention)]
    if not giving:
        return Placed(None, findings.absent(value.written))
    giving.sort(key=lambda mention: (_fit(claim, value, mention), mention.line.source.number in claim.cited))
    giving.reverse()
    if not by_words:
        return Placed(giving[0])

    problems = []
    for mention in giving:
        placed = _judged(claim, value, mention, mentions)
        if not placed.problem:
            return placed
        problems.append(placed)
    return problems[0]


def gives(claim: Claim, value: Figure | Date, mention: Mention) -> bool:
    theirs = mention.value
    source = mention.line.source
    if isinstance(value, Date):
        return isinstance(theirs, Date) and value.is_given_by(theirs, source.words)
    if not isinstance(theirs, Figure):
        return False
    if theirs.negative and not value.negative and claim.direction > 0:
        return False
    if mention.cell is None and value.unit == "%" and theirs.unit != "%":
        return False
    if theirs.is_loose and (value.unit or value.scale != 1):
        return False
    return value.is_given_by(theirs, source.scales) or adds_scale(value, mention)


def adds_scale(value: Figure | Date, mention: Mention) -> bool:
    """Whether "27 million" is a cell's 27, in a table whose scale the passage does not give."""
    theirs = mention.value
    if not (isinstance(value, Figure) and isinstance(theirs, Figure)) or mention.cell is None:
        return False
    is_unscaled = theirs.scale == 1 and theirs.unit != "%" and not mention.line.source.scales
    return is_unscaled and value.scale != 1 and value.digits == theirs.digits and theirs.negative >= value.negative


def rival_name(claim: Claim, name: Name, lines: Sequence[Line]) -> str:
    """The name that the lines have between the same words, if they do not have this one."""
    own_keys = {one.key for one in claim.names}
    if any(stem(name.written.lower()) in line.words for line in lines[:1]):
        return ""
    around = neighbours(claim.text, name.start, name.end)
    for line in lines[:1]:
        for other in line.names:
            shared = around & neighbours(line.visible, other.start, other.end)
            is_same_place = len(shared) >= SAME_PLACE or (len(shared) == len(around) > 1)
            if is_same_place and other.key not in own_keys and stem(other.written.lower()) not in claim.words:
                return other.written
    return ""


def mixed_name(claim: Claim, sources: Sequence[Source]) -> str:
    """Two words that the sources have only in different names, as Ada Lee from Ada Roy and Tom Lee."""
    theirs = [name for source in sources for name in full_names(source.text)]
    for own in full_names(claim.text):
        for first, second in itertools.pairwise(own):
            is_together = any(first in name and second in name for name in theirs)
            if (
                not is_together
                and any(first in name[:-1] for name in theirs)
                and any(second in name[1:] for name in theirs)
            ):
                return f"{first} {second}"
    return ""


def _judged(claim: Claim, value: Figure | Date, mention: Mention, mentions: Sequence[Mention]) -> Placed:
    line = mention.line
    is_year = isinstance(value, Figure) and value.is_year
    if mention.cell and not is_year:
        if not cells.is_named(claim, value, mention):
            return Placed(mention, findings.other_cell(value.written, mention.quote))
    elif not is_year and claim.topic and not line.words_with_headings & (claim.words | claim.asked):
        return Placed(mention, findings.unrelated(value.written))
    elif isinstance(value, Figure) and not is_year and (rates := periods.differing_rates(claim, value, mention)):
        return Placed(mention, findings.elsewhere(*rates))
    is_in_header = is_row(line.text) and not line.row and (is_year or isinstance(value, Date))
    if is_in_header or (is_year and (_is_label(value, line.source) or _is_beside_its_amount(claim, value, line))):
        return Placed(mention)

    rivals = [other for other in mentions if _is_rival(claim, value, mention, other)]
    if rivals:
        best = max(rivals, key=lambda other: _fit(claim, value, other))
        return Placed(best, findings.elsewhere(value.written, best.value.written))
    return Placed(mention)


def _is_label(year: Figure | Date, source: Source) -> bool:
    """Whether the year heads the passage or a column, and so goes with any of its lines."""
    labels = source.title_words.union(*(line.words for line in source.lines if line.row))
    return year.written[:4] in labels


def _is_beside_its_amount(claim: Claim, year: Figure | Date, line: Line) -> bool:
    """Whether the sentence has this year, and no other, in one clause with an amount that the statement gives."""
    stated = (mention for mention in line.mentions if any(gives(claim, amount, mention) for amount in claim.amounts))
    return any(periods.years_beside(mention) == {year.written[:4]} for mention in stated)


def _is_rival(claim: Claim, value: Figure | Date, own: Mention, other: Mention) -> bool:
    """Whether `other` is of the same kind, is not in the statement, and fits its words clearly better."""
    if _kind(other.value) != _kind(own.value):
        return False
    if own.cell or other.cell:
        fits_better = other.line.source.file != own.line.source.file and _has_more_names(claim, other.line, own.line)
    elif periods.is_of_another_year(claim, value, own, other) or _is_in_the_named_file(claim, other.line, own.line):
        fits_better = True
    else:
        lead = _fit(claim, value, other) - _fit(claim, value, own)
        fits_better = lead >= CLEAR_LEAD or (lead > 0 and _has_more_names(claim, other.line, own.line))
    return fits_better and not any(gives(claim, stated, other) for stated in claim.values)


def _is_in_the_named_file(claim: Claim, other: Line, own: Line) -> bool:
    """Contracts have the same clause each, and name their party somewhere else than in that clause."""
    shared = claim.topic & own.words
    if other.source.file == own.source.file or not shared or not shared <= other.words:
        return False
    stated = {name.key for name in claim.names}
    in_other = stated & {name.key for line in other.source.lines for name in line.names}
    return stated & own.source.name_keys <= other.source.name_keys and bool(in_other - own.source.name_keys)


def _has_more_names(claim: Claim, other: Line, own: Line) -> bool:
    """Whether `other` has all that `own` has of the statement, and also the name or year that it is about."""
    ours = claim.topic & (own.words | own.source.title_words)
    theirs = claim.topic & (other.words | other.source.title_words)
    subjects = {stem(name.written.lower()) for name in claim.names} | years_in(claim.topic)
    has_own_subject = any(stem(name.written.lower()) not in claim.topic for name in own.names) or years_in(own.words)
    return ours < theirs and bool((theirs - ours) & subjects and (has_own_subject or own.source is not other.source))


def _fit(claim: Claim, value: Figure | Date, mention: Mention) -> float:
    line = mention.line
    sought = claim.words or claim.asked
    in_line = cells.share(sought, line.words | line.source.title_words)
    in_clause = cells.share(sought, mention.clause_words)
    asked = cells.share(claim.asked, line.words) if claim.is_bare else 0
    return in_line + (in_clause + asked) / 2 + NEIGHBOUR_WEIGHT * len(claim.neighbours(value) & mention.neighbours)


def _kind(value: Figure | Date) -> str:
    if isinstance(value, Date):
        return "date"
    if value.is_loose:
        return "count"
    return "calendar year" if value.is_year else value.unit
