"""Finds how a figure that no source gives follows from figures that the statement names."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deskhand.checking import cells
from deskhand.checking.claims import Claim
from deskhand.checking.figures import CURRENCIES, Figure
from deskhand.checking.sources import Line, Mention
from deskhand.checking.words import years_in
from deskhand.protocol.statements import Calculation, Operand
from deskhand.system.terms import fold

MAX_PAIRED = 8  # among more operands, some pair gives almost any figure
# An operation is tried only if the statement or its question speaks of it.
_CHANGE = re.compile(
    r"\b(?:chang|differ|increas|decreas|declin|rose|rise|gr[eo]w|f[ae]ll|drop|reduc|up\b|down\b|more\b|less\b|fewer"
    r"|higher|lower|longer|shorter|exceed|remain|left\b|minus|gap)|[增减差多少升降涨跌剩]|变[化动]"
)
_SUM = re.compile(r"\b(?:total|sum\b|combined|together|altogether|in all|plus\b|both\b)|[共总]|合计|之和")
_AVERAGE = re.compile(r"\b(?:average|mean\b)|平均")
_RATIO = re.compile(r"\b(?:ratio|times\b|per\b|divided|proportion)|[倍比]")
_SHARE = re.compile(r"\b(?:of\b|share|proportion|ratio|margin|account|represent)|[占率]|比例")
_PRODUCT = re.compile(r"\b(?:total|times\b|multipl|altogether|in all|over\b|comes to)|[共总×]")


@dataclass(frozen=True)
class _Result:
    amount: float
    expression: str
    operands: Sequence[Mention]
    is_relative: bool = False  # a ratio or a percentage, which has no scale


def derive(claim: Claim, figure: Figure, lines: Sequence[Line], stated: Sequence[Mention]) -> Calculation | None:
    """`lines` are those that match the statement's words, and `stated` the figures that it quotes itself."""
    wording = f"{claim.folded} {fold(claim.question)}"
    groups = [[mention for mention in stated if _is_amount(mention)], *_named_groups(claim, lines)]
    for operands in groups:
        for result in _results(claim, figure, wording, operands):
            if _gives(figure, result):
                return Calculation(
                    expression=result.expression,
                    result=f"{result.amount:,.4f}".rstrip("0").rstrip(".") + ("%" if figure.unit == "%" else ""),
                    operands=tuple(Operand(_written(mention), mention.quote) for mention in result.operands),
                )
    return None


def _named_groups(claim: Claim, lines: Sequence[Line]) -> Iterator[list[Mention]]:
    """The named cells of each row, then of each column, then the figures of the matching sentences."""
    years = sorted(map(int, years_in(claim.words | claim.asked)))
    yield from _groups(lines, claim.words | claim.asked)
    if len(years) == 2:  # as in "the average from 2021 to 2024"
        yield from _groups(lines, claim.words | claim.asked | set(map(str, range(*years))))
    yield [mention for line in lines if not line.row for mention in line.mentions if _is_amount(mention)]


def _groups(lines: Sequence[Line], said: frozenset[str]) -> Iterator[list[Mention]]:
    scopes = [said]
    by_row = defaultdict(list)
    by_column = defaultdict(list)
    whole_columns = defaultdict(list)
    for source in dict.fromkeys(line.source for line in lines):
        for mention in filter(_is_amount, source.mentions):
            line = mention.line
            if not line.row or not cells.is_column_named(mention, scopes):
                continue
            column = (source, line.row.columns, mention.cell)
            whole_columns[column].append(mention)
            if cells.share(line.label, said) >= cells.NAMED and cells.is_row_named(line, scopes):
                by_row[line].append(mention)
                by_column[column].append(mention)
    yield from by_row.values()
    yield from by_column.values()
    if not by_row:  # no row is named, so a sum or an average is of them all
        yield from (column for column in whole_columns.values() if len(column) > 1)


def _results(claim: Claim, figure: Figure, wording: str, operands: Sequence[Mention]) -> Iterator[_Result]:
    if len(operands) < 2:
        return
    yield from _totals(wording, operands)
    said = claim.words | claim.asked
    named = [one for one in operands if not one.line.row or not one.line.label or one.line.label & said]
    if len(named) > MAX_PAIRED:
        return
    for first, second in itertools.permutations(named, 2):
        if first.cell is None:
            yield from _totals(wording, [first, second])
        yield from _of_pair(claim, figure, wording, first, second)


def _totals(wording: str, operands: Sequence[Mention]) -> Iterator[_Result]:
    if len({_figure(operand).unit for operand in operands} - {""}) > 1:
        return
    total = sum(map(_amount, operands))
    added = " + ".join(map(_term, operands))
    if _SUM.search(wording):
        yield _Result(total, added, operands)
    if _AVERAGE.search(wording):
        yield _Result(total / len(operands), f"({added}) ÷ {len(operands)}", operands)


def _of_pair(claim: Claim, figure: Figure, wording: str, first: Mention, second: Mention) -> Iterator[_Result]:
    pair = (first, second)
    a, b = _amount(first), _amount(second)
    left, right = _term(first), _term(second)
    units = {_figure(first).unit, _figure(second).unit} - {""}
    is_percentage = figure.unit == "%"

    if _CHANGE.search(wording) and len(units) < 2 and _is_change(claim, figure, first, second):
        if not is_percentage or units == {"%"}:
            yield _Result(a - b, f"{left} − {right}", pair)
        if is_percentage and b:
            yield _Result((a - b) / abs(b) * 100, f"({left} − {right}) ÷ {right} × 100", pair, is_relative=True)
    if b and is_percentage and _SHARE.search(claim.folded) and not _CHANGE.search(claim.folded):
        yield _Result(a / b * 100, f"{left} ÷ {right} × 100", pair, is_relative=True)
    if b == 1:  # dividing by it would pass off the other figure as a result
        return
    if b and not is_percentage and _RATIO.search(wording):
        yield _Result(a / b, f"{left} ÷ {right}", pair, is_relative=True)
    if not is_percentage and _figure(first).unit == "%" != _figure(second).unit:
        yield _Result(a * b / 100, f"{left} × {right}", pair)
    elif not is_percentage and a != 1 and first.cell is None and _PRODUCT.search(wording):
        yield _Result(a * b, f"{left} × {right}", pair)


def _is_change(claim: Claim, figure: Figure, new: Mention, old: Mention) -> bool:
    """Whether the statement can mean a change from `old` to `new`: forwards in time, and in its own direction."""
    new_year, old_year = cells.column_year(new), cells.column_year(old)
    if new_year and old_year and new_year < old_year:
        return False
    if _amount(new) < 0 and _amount(old) < 0:  # a loss that grows is a figure that falls
        return True
    direction = -1 if figure.negative else claim.direction
    return direction * (_amount(new) - _amount(old)) >= 0


def _gives(figure: Figure, result: _Result) -> bool:
    if figure.negative and result.amount > 0:
        return False
    currencies = CURRENCIES.intersection(_figure(operand).unit for operand in result.operands)
    if figure.unit in CURRENCIES and currencies and figure.unit not in currencies:
        return False
    scales = () if result.is_relative else result.operands[0].line.source.scales
    return any(figure.stands_for(result.amount * scale) for scale in (1, *scales))


def _is_amount(mention: Mention) -> bool:
    value = mention.value
    return isinstance(value, Figure) and not (value.is_year or value.is_loose) and mention.cell != 0


def _figure(mention: Mention) -> Figure:
    assert isinstance(mention.value, Figure)
    return mention.value


def _amount(mention: Mention) -> float:
    figure = _figure(mention)
    return -figure.value if figure.negative else figure.value


def _written(mention: Mention) -> str:
    row = mention.line.row
    return row.cells[mention.cell] if row and mention.cell is not None else mention.value.written


def _term(mention: Mention) -> str:
    figure = _figure(mention)
    term = f"{figure.value:,.15g}" + ("%" if figure.unit == "%" else "")
    return f"(−{term})" if figure.negative else term
