"""The ways in which a question can be read against tables, and whether one of them is beyond doubt.

A reading holds one row or column fixed, and takes one or more cells along it. It must account for every word of the
question that carries meaning, so that a question about something else, or with a further condition, has no reading.
"""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from deskhand.agent.cells.labels import Label, Mention, mention, mentions
from deskhand.agent.cells.operands import operands_for, operation_for
from deskhand.agent.cells.operations import Operation
from deskhand.agent.cells.question import Question
from deskhand.agent.cells.tables import Cell, Table
from deskhand.agent.cells.words import Word, is_month, is_of_a_date, is_year, stems_in
from deskhand.protocol.base import Value


class Reading(Value):
    table: Table
    operation: Operation
    fixed: Label
    varying: tuple[Label, ...]  # in the order of the operands
    cells: tuple[Cell | None, ...]  # None where the table has no figure
    is_along_row: bool
    named: frozenset[Word]  # the words of the question that its rows and columns have
    missing: frozenset[str]  # the stems of its names that the question lacks

    @property
    def weight(self) -> int:
        return sum(word.is_required for word in self.named)

    @property
    def outcome(self) -> tuple[object, ...]:
        """Equal for readings that come to the same answer."""
        return self.operation, *(cell and (cell.value, cell.unit == "%") for cell in self.cells)

    @property
    def places(self) -> list[tuple[Label, Label]]:
        """The row and column of each cell."""
        if self.is_along_row:
            return [(self.fixed, column) for column in self.varying]
        return [(row, self.fixed) for row in self.varying]

    @property
    def has_figures(self) -> bool:
        return bool(self.cells) and all(self.cells)


def reading_of(question: Question, tables: Sequence[Table], sentences: Sequence[Table]) -> Reading | None:
    """The one that is beyond doubt. Sentences serve only for calculations: a model can quote one by itself."""
    readings = _readings(question, tables)
    if not readings:
        readings = [one for one in _readings(question, sentences) if one.operation != "look_up"]
    return _settled(question, readings)


def _readings(question: Question, tables: Sequence[Table]) -> list[Reading]:
    """The best first."""
    readings = [reading for table in tables for reading in _readings_in(question, table)]
    return sorted(readings, key=lambda one: (-one.weight, len(one.missing), -len(one.named)))


def _settled(question: Question, readings: Sequence[Reading]) -> Reading | None:
    """The best reading, unless another is as good and comes to something else."""
    if not readings:
        return None
    best, *others = readings
    rivals = [other for other in others if _is_as_good(other, best)]
    if any(other.outcome != best.outcome for other in rivals):
        return None
    # Two rows may well have the same name and figure, and then neither is the total.
    wants_total = any(word.cue == "total" and word not in best.named for word in question.words)
    if wants_total and any(other.table is best.table and other.places != best.places for other in rivals):
        return None
    return best if best.has_figures and not _is_named_by_its_owner(best) else None


def _is_named_by_its_owner(reading: Reading) -> bool:
    """In Acme's report, "Acme's sales" says whose they are. It does not name the row "Acme Foods sales"."""
    owner = stems_in(PurePath(reading.table.path).stem.replace("_", " "))
    return bool(reading.missing) and any(word.stem in owner and not is_year(word.stem) for word in reading.named)


def _is_as_good(other: Reading, best: Reading) -> bool:
    if other.table.path != best.table.path:
        return True
    if other.weight < best.weight:
        return False
    is_closer = best.missing < other.missing or (best.missing == other.missing and len(best.named) > len(other.named))
    return not is_closer


def _readings_in(question: Question, table: Table) -> Iterator[Reading]:
    subject = stems_in(table.subject)
    for is_along_row, labels in ((True, table.rows), (False, table.columns)):
        named = [one for label in labels if (one := mention(label, question.words)) and one.fits]
        if not is_along_row and not named:
            named = _implied_column(question, table)
        for fixed in named:
            if reading := _reading(question, table, fixed, subject, is_along_row=is_along_row):
                yield reading


def _implied_column(question: Question, table: Table) -> list[Mention]:
    """A question need not name the only column with figures, or that with the totals."""
    if not (question.wants_amount or any(word.cue for word in question.words)):
        return []
    with_figures = [column for column in table.columns if any(table.cell(row, column) for row in table.rows)]
    if len(with_figures) > 1:
        with_figures = [column for column in with_figures if column.spellings[0][-1:] == ("total",)]
    return [Mention(column, frozenset(), missing=frozenset(), fits=True) for column in with_figures]


def _reading(
    question: Question, table: Table, fixed: Mention, subject: frozenset[str], *, is_along_row: bool
) -> Reading | None:
    axis = table.columns if is_along_row else table.rows
    left = set(question.words) - fixed.words
    # A column of changes is read when it is asked for by name, but never calculated with.
    eligible = [label for label in axis if not (is_along_row and label.is_derived)]
    along = mentions(eligible, left, said={word.stem for word in fixed.words})
    if along is None:
        return None

    def cell_at(label: Label) -> Cell | None:
        return table.cell(fixed.label, label) if is_along_row else table.cell(label, fixed.label)

    named = fixed.words.union(*(one.words for one in along))
    first_cell = cell_at(along[0].label) if along else None
    operation = operation_for(
        [word for word in question.words if word.cue and word not in named],
        named=len(along),
        of_percentages=bool(first_cell and first_cell.unit == "%"),
    )
    if operation is None or (question.wants_a_name and operation not in ("largest", "smallest")):
        return None
    varying = operands_for(operation, question, along, axis)
    if not varying:
        return None
    known = _known_stems(table, [fixed.label, *varying], subject)
    if len(varying) > 1:
        known.add(str(len(varying)))  # as in "over the three years"
    if any(word.is_required and word.stem not in known for word in question.words):
        return None
    return Reading(
        table=table,
        operation=operation,
        fixed=fixed.label,
        varying=tuple(varying),
        cells=tuple(map(cell_at, varying)),
        is_along_row=is_along_row,
        named=named,
        missing=fixed.missing.union(*(one.missing for one in along)),
    )


def _known_stems(table: Table, labels: Sequence[Label], subject: frozenset[str]) -> set[str]:
    """What holds for the cells under these labels. A date in the caption does so only if they have no other."""
    own = {stem for label in labels for stem in label.own | label.around}
    # A header often gives the day and month above only one of its years.
    dates = {stem for stem in subject | stems_in(" ".join(table.header)) if is_of_a_date(stem)}
    years = set(filter(is_year, dates))
    if len(years) > 1 or any(map(is_year, own)):
        dates -= years
    if sum(map(is_month, dates)) > 1 or any(map(is_month, own)):
        dates &= years
    return own | dates | {stem for stem in subject if not is_of_a_date(stem)}
