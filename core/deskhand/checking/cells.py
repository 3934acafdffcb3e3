"""Whether a table's cell stands in the row and the column that a statement names."""

from collections.abc import Sequence

from deskhand.checking.claims import Claim
from deskhand.checking.dates import Date
from deskhand.checking.figures import Figure
from deskhand.checking.sources import Line, Mention
from deskhand.checking.words import words, years_in

Words = frozenset[str]
NAMED = 0.5  # of a label's words
_UNSPECIFIC = frozenset(words("total amount value 合计 总计"))


def is_named(claim: Claim, value: Figure | Date, mention: Mention) -> bool:
    scopes = claim.scopes(value)
    column_scopes = [claim.clause_after(value)] if claim.is_earlier_value(value) else scopes
    return is_row_named(mention.line, scopes) and is_column_named(mention, column_scopes)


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
