"""What the calculator and table queries gave in a turn. A figure that is taken from them counts as computed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from deskhand.checking import cells, placing
from deskhand.checking.claims import Claim
from deskhand.checking.figures import Figure, figures_in
from deskhand.checking.sources import Source
from deskhand.common.table_text import cell_text, join_cells
from deskhand.protocol.records import Passage
from deskhand.protocol.statements import Calculation, Operand, Quote
from deskhand.protocol.tables import QueryResult
from deskhand.system.text import shorten

MAX_RESULT = 200  # characters shown
_CONSTANTS = frozenset([*range(13), 24, 52, 60, 100, 365, 1000, 1_000_000])  # that a calculation needs no source for


@dataclass(frozen=True)
class Query:
    sql: str
    result: QueryResult
    passages: tuple[Passage, ...]  # its sources, numbered

    @cached_property
    def rows(self) -> list[str]:
        return [join_cells(map(cell_text, row)) for row in self.result.rows]

    @cached_property
    def table(self) -> Source:
        """With an empty first column, so that a result of one column is a table too."""
        lines = [f"| {line}" for line in (join_cells(self.result.columns), *self.rows)]
        return Source(0, "\n".join(lines))

    @cached_property
    def wording(self) -> Source:
        return Source(0, self.sql)


@dataclass(frozen=True)
class ToolResults:
    calculations: Sequence[Calculation] = ()
    queries: Sequence[Query] = ()

    def from_query(self, claim: Claim) -> tuple[tuple[Quote, ...], Calculation] | None:
        for query in reversed(self.queries):
            if _follows_from(claim, query):
                quotes = tuple(Quote(passage=one.number, text=one.hit.body) for one in query.passages)
                return quotes, Calculation(expression=query.sql, result=shorten("; ".join(query.rows), MAX_RESULT))
        return None

    def from_calculator(self, claim: Claim, figure: Figure, sources: Sequence[Source]) -> Calculation | None:
        scales = {1.0, 100.0} if figure.unit == "%" else {1.0, figure.scale}
        for position, calculation in enumerate(self.calculations):
            if any(
                figure.stands_for(result.value * scale) for result in figures_in(calculation.result) for scale in scales
            ):
                operands = self._operands(position, claim, sources)
                if operands is not None:
                    return Calculation(calculation.expression, calculation.result, tuple(operands))
        return None

    def _operands(self, position: int, claim: Claim, sources: Sequence[Source]) -> list[Operand] | None:
        """None if the model gave the calculator a figure from nowhere."""
        earlier = [one.result for one in self.calculations[:position]]
        earlier += [row for query in self.queries for row in query.rows]
        at_hand = [figure.value for text in (claim.question, *earlier) for figure in figures_in(text.lower())]
        mentions = [mention for source in sources for mention in source.mentions]
        operands = []
        for operand in figures_in(self.calculations[position].expression.replace("-", " ")):
            giving = (one for one in mentions if _is_operand(operand, one.value, one.line.source))
            if operand.value in _CONSTANTS:
                continue
            if mention := next(giving, None):
                operands.append(Operand(mention.value.written, mention.quote))
            elif not any(operand.stands_for(value * scale) for value in at_hand for scale in (1, 0.01)):
                return None
        return operands


def _is_operand(operand: Figure, given: object, source: Source) -> bool:
    if not isinstance(given, Figure):
        return False
    forms = [given.digits]
    if given.unit == "%":
        forms += [given.value / 100, 1 + given.value / 100, 1 - given.value / 100]
    return operand.is_given_by(given, source.scales) or any(abs(operand.value - form) < 1e-9 for form in forms)


def _follows_from(claim: Claim, query: Query) -> bool:
    """Its values and names are in the result, in the rows that it names, or else are the query's own conditions."""
    in_result = 0
    for value in claim.values:
        giving = [mention for mention in query.table.mentions if placing.gives(claim, value, mention)]
        is_label = isinstance(value, Figure) and value.is_year
        if any(is_label or not one.cell or cells.is_named(claim, value, one) for one in giving):
            in_result += 1
        elif not any(placing.gives(claim, value, mention) for mention in query.wording.mentions):
            return False
    asked = Source(0, claim.question).name_keys
    for name in claim.names:
        if name.key in query.table.name_keys:
            in_result += not claim.values
        elif name.is_sure and name.key not in query.wording.name_keys | asked:
            return False
    labels = frozenset[str]().union(*(line.label for line in query.table.lines if line.row))
    return in_result > 0 or (not claim.values and bool(labels & claim.words))
