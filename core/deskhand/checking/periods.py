"""The time that a figure in a sentence is for: a year such as 2024, or a rate such as "per month"."""

import re

from deskhand.checking.claims import Claim
from deskhand.checking.dates import Date
from deskhand.checking.figures import Figure
from deskhand.checking.sources import MAX_CLAUSE, Mention
from deskhand.checking.words import words, years_in

_CLAUSE_END = re.compile(r"[;。()]|,(?!\d{3}(?!\d))|\b(?:and|or|to|while|but|compared|versus|vs)\b|[而和或]")
_RATE_WORDS = {
    "hour": "hourly|每小时",
    "day": "daily|每[天日]",
    "week": "weekly|每周",
    "month": "monthly|每个?月",
    "quarter": "quarterly|每季度?",
    "year": "yearly|annual(?:ly)?|per annum|每年",
}
_RATES = {
    unit: re.compile(rf"(?:\b(?:per|an?|each|every) |/){unit}\b(?! (?:ago|earlier|later|before|after))|{others}")
    for unit, others in _RATE_WORDS.items()
}


def is_of_another_year(claim: Claim, value: Figure | Date, own: Mention, other: Mention) -> bool:
    """Whether one sentence has both, and gives the statement's year to `other` and a different one to `own`."""
    if isinstance(value, Date) or value.is_year:
        return False
    said = years_in(claim.topic)
    # In a statement of a change, the year may be that of either end.
    if other.line is not own.line or len(said) != 1 or claim.direction or claim.is_earlier_value(value):
        return False
    own_years = years_beside(own)
    return bool(own_years) and not own_years & said and years_beside(other) == said


def differing_rates(claim: Claim, value: Figure | Date, mention: Mention) -> tuple[str, str] | None:
    """The statement's and the source's, if each has a rate beside the figure and they are not the same."""
    ours = _rates_in(_clause(claim.folded, value))
    theirs = _rates_in(_clause(mention.text, mention.value))
    if not (ours and theirs) or ours.keys() & theirs.keys():
        return None
    return min(ours.values()), min(theirs.values())


def years_beside(mention: Mention) -> frozenset[str]:
    return years_in(frozenset(words(_clause(mention.text, mention.value))))


def _rates_in(clause: str) -> dict[str, str]:
    return {unit: found[0] for unit, pattern in _RATES.items() if (found := pattern.search(clause))}


def _clause(folded: str, value: Figure | Date) -> str:
    """Without the value itself."""
    before = _CLAUSE_END.split(folded[max(0, value.start - MAX_CLAUSE) : value.start])[-1]
    after = _CLAUSE_END.split(folded[value.end : value.end + MAX_CLAUSE])[0]
    return f"{before} {after}"
