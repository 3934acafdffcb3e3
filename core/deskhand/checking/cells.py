"""Whether a table's cell stands in the row and the column that a statement names."""

import re
from collections.abc import Sequence

from deskhand.checking.claims import Claim
from deskhand.checking.dates import Date
from deskhand.checking.figures import Figure
from deskhand.checking.sources import Line, Mention
from deskhand.checking.words import words, years_in
from deskhand.system.terms import fold

Words = frozenset[str]
NAMED = 0.5  # of a label's words
_UNSPECIFIC = frozenset(words("total amount value 合计 总计"))
_RESULT = re.compile(r"\b(?:change|difference|average|growth|increase|decrease|total|sum)\b|变[化动]|差额|平均|合计")
_RESULT_LABEL = re.compile(r"chang|differ|varian|average|growth|increase|decrease|变[化动]|差额|平均|[增减]|同比")
_CHANGED_BY = re.compile(r"(?:\b(?:(?:in|de)creased|rose|fell|grew|declined|changed) by |(?:增加|增长|减少|下降)了)$")
_UP_TO = re.compile(r"(?:\bto |[至到])$")


def is_named(claim: Claim, value: Figure | Date, mention: Mention) -> bool:
    scopes = claim.scopes(value)
    column_scopes = [claim.clause_after(value)] if claim.is_earlier_value(value) else scopes
    is_in_place = is_row_named(mention.line, scopes) and is_column_named(mention, column_scopes)
    return is_in_place and not _passes_for_a_result(claim, value, mention)


def _passes_for_a_result(claim: Claim, value: Figure | Date, mention: Mention) -> bool:
    """Whether one year's figure is given as the change, the average or the total of several years."""
    row = mention.line.row
    assert row and mention.cell is not None
    if not column_year(mention) or _RESULT_LABEL.search(fold(f"{row.name} {row.columns[mention.cell]}")):
        return False
    if _CHANGED_BY.search(claim.folded[: value.start]):
        return True
    wording = fold(claim.question) if claim.is_bare else claim.folded[: value.start]
    is_of_several_years = len(years_in(claim.topic)) > 1 and len(claim.amounts) == 1
    is_end_value = _UP_TO.search(claim.folded[: value.start]) or claim.is_earlier_value(value)
    return is_of_several_years and not is_end_value and bool(_RESULT.search(wording))


def is_row_named(line: Line, scopes: Sequence[Words]) -> bool:
    """No other row of its table is named better. A row that nothing names passes only if it is a total or alone."""
    assert line.row
    others = [
        other
        for other in line.source.lines
        if other.row and other.row.columns == line.row.columns and other is not line
    ]
    namesakes = [_section(other) for other in others if other.label == line.label]
    if namesakes and _is_best(_section(line), namesakes, scopes) is False:
        return False
    # A section's words name a row too, but need not be said.
    said_section = _section(line) & frozenset().union(*scopes)
    is_best = _is_best(line.label | said_section, [other.label for other in others], scopes)
    if is_best is not None:
        return is_best
    return not others or line.label <= _UNSPECIFIC or any(line.label & scope for scope in scopes)


def is_column_named(mention: Mention, scopes: Sequence[Words]) -> bool:
    """No other column is named better, and the column is of no other year."""
    row = mention.line.row
    assert row and mention.cell is not None
    labels = [frozenset(words(column)) for column in row.columns]
    own = labels[mention.cell]
    said_years = next(filter(None, map(years_in, scopes)), None)
    if years_in(own) and said_years and not own & said_years and not mention.line.label & said_years:
        return False
    with_values = {other.cell for other in mention.line.mentions}
    others = [label for cell, label in enumerate(labels) if cell and cell != mention.cell and cell in with_values]
    if said_years and own & said_years:  # a caption above all the years may have been given to only some of them
        others = [label for label in others if years_in(label) <= years_in(own)]
    shared_by_all = own.intersection(*others) | mention.line.label
    return _is_best(own - shared_by_all, [label - shared_by_all for label in others], scopes) is not False


def column_year(mention: Mention) -> str:
    """Empty unless the cell's column or row is of one year."""
    row = mention.line.row
    if not row or mention.cell is None:
        return ""
    years = years_in(frozenset(words(row.columns[mention.cell]))) or years_in(mention.line.label)
    return next(iter(years)) if len(years) == 1 else ""


def share(label: Words, scope: Words) -> float:
    return len(label & scope) / len(label) if label else 0


def _is_best(own: Words, others: Sequence[Words], scopes: Sequence[Words]) -> bool | None:
    """By the narrowest scope that names any of them. None if no scope does."""
    for scope in scopes:
        named = [other for other in others if share(other, scope) >= NAMED]
        if own <= _UNSPECIFIC:
            named = [other for other in named if other <= scope]
        if named or share(own, scope) >= NAMED:
            return not any(_is_better(other, own, scope) for other in named)
    return None


def _is_better(other: Words, own: Words, scope: Words) -> bool:
    if own & scope < other & scope:
        return not (own and own <= scope) or other <= scope
    is_only_other_whole = other <= scope and not own <= scope
    return is_only_other_whole and (own & scope == other or share(own, scope) < NAMED) and not other <= _UNSPECIFIC


def _section(line: Line) -> Words:
    assert line.row
    return frozenset(words(line.row.section))
