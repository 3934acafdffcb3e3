"""Runs in a worker: a query over the tables of files, with all that was left out or assumed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from deskhand.common.messages import listing, message
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.library import Hit
from deskhand.protocol.tables import Cell, QueryResult
from deskhand.tools.tables import catalog, sources
from deskhand.tools.tables.columns import Choice, Column
from deskhand.tools.tables.database import Database, Outcome
from deskhand.tools.tables.dataset import Dataset
from deskhand.tools.tables.figures import EXACT_DIGITS
from deskhand.tools.tables.names import SEPARATOR
from deskhand.tools.tables.statement import Statement, query_error

MAX_ROWS = 5000
_CENTS_ARE_EXACT = 10 ** (EXACT_DIGITS - 2)  # below this


def files_named(files: Mapping[str, str], sql: str) -> list[str]:
    """The paths of the files whose tables a query reads. `files` has each file's name in a query, by its path."""
    named = {table.partition(SEPARATOR)[0] for table in Statement(sql).tables}
    return [path for path, name in files.items() if name in named]


def run(files: Mapping[str, str], sql: str, answers: Collection[str] = ()) -> QueryResult:
    """`answers` has the ids of the options that the user chose. Raises DeskhandError for a query that fails."""
    statement = Statement(sql)
    used = []
    for path in files_named(files, sql):
        for dataset in catalog.datasets(path, files[path]):
            if statement.tables & {dataset.name, dataset.totals_name}:
                used.append(dataset)
    return _Query(statement, tuple(used), answers).result()


@lru_cache(maxsize=2)
def _database(datasets: tuple[Dataset, ...]) -> Database:
    return Database(datasets)


class _Query:
    def __init__(self, statement: Statement, datasets: tuple[Dataset, ...], answers: Collection[str]) -> None:
        self._statement = statement
        self._datasets = datasets
        self._database = _database(datasets)
        self._answered = _answered(datasets, answers)
        self._flipped = {choice for choice, option in self._answered.items() if option == 1}

    def result(self) -> QueryResult:
        outcome = self._run(self._flipped)
        names = self._database.run(f"SELECT * FROM ({self._statement.as_written}) LIMIT 0").columns
        columns = {dataset: self._columns_read(dataset, outcome) for dataset in self._datasets}
        choices = [choice for dataset in self._datasets for choice in _choices(dataset, columns[dataset])]
        deciding = self._deciding([choice for choice in choices if self._is_open(choice)], outcome)

        self._database.show(self._flipped, with_positions=True)
        for dataset in self._datasets:
            for column in columns[dataset]:
                self._refuse_mixed_units(dataset, column)
        hits = tuple(hit for dataset in self._datasets for hit in self._sources(dataset))
        notes = [note for dataset in self._datasets for note in self._notes(dataset, columns[dataset])]
        if deciding:
            questions = tuple(choice.question for choice in deciding)
            return QueryResult(names, notes=tuple(notes), questions=questions, sources=hits)
        rows = tuple(outcome.rows[:MAX_ROWS])
        return QueryResult(names, rows, notes=(*notes, *_result_notes(outcome)), sources=hits, row_count=len(rows))

    def _run(self, flipped: Collection[Choice]) -> Outcome:
        self._database.show(flipped)
        return self._database.run(self._statement.exact, MAX_ROWS + 1)

    def _views(self, dataset: Dataset) -> list[str]:
        return [view for view in (dataset.name, dataset.totals_name) if view in self._statement.tables]

    def _columns_read(self, dataset: Dataset, outcome: Outcome) -> list[Column]:
        views = self._views(dataset)
        return [column for column in dataset.columns if any((view, column.name) in outcome.read for view in views)]

    def _is_open(self, choice: Choice) -> bool:
        return choice not in self._answered and not choice.assumption

    def _deciding(self, choices: Sequence[Choice], outcome: Outcome) -> list[Choice]:
        """Those on which the result depends. The user is not asked about any other."""
        deciding = [choice for choice in choices if self._run({*self._flipped, choice}).rows != outcome.rows]
        if not deciding and len(choices) > 1 and self._run({*self._flipped, *choices}).rows != outcome.rows:
            return list(choices)
        return deciding

    def _refuse_mixed_units(self, dataset: Dataset, column: Column) -> None:
        if not column.unit_column:
            return
        for view in self._views(dataset):
            for sql in self._statement.mixing_queries(view, column.name, column.unit_column):
                try:
                    mixes = any(row[-1] for row in self._database.run(sql).rows)
                except DeskhandError:  # a subquery that cannot run alone cannot be shown to be safe
                    mixes = True
                if mixes:
                    raise query_error(_mixing_reason(dataset, column))

    def _sources(self, dataset: Dataset) -> list[Hit]:
        positions: set[int] = set()
        try:
            for view in self._views(dataset):
                for sql in self._statement.row_queries(view):
                    listed = (str(row[-1]) for row in self._database.run(sql).rows if row[-1] is not None)
                    positions.update(int(position) for text in listed for position in text.split(","))
        except DeskhandError:  # a subquery that cannot run alone may have drawn on any row
            positions = set(range(len(dataset.rows)))
        return sources.hits(dataset, positions)

    def _notes(self, dataset: Dataset, columns: Sequence[Column]) -> Iterator[Text]:
        notes = [*dataset.notes, *(note for column in columns for note in column.notes)]
        for choice in _choices(dataset, columns):
            if choice in self._answered:
                answer = choice.question.options[self._answered[choice]].text
                question = choice.question.text
                notes.append(
                    message("tables.answered", "{question} Answered: {answer}.", question=question, answer=answer)
                )
            elif choice.assumption:
                notes.append(choice.assumption)
        for note in notes:
            if len(self._datasets) > 1:
                note = message("tables.note_on", "{table}: {note}", table=dataset.name, note=note)
            yield note


def _choices(dataset: Dataset, columns: Sequence[Column]) -> list[Choice]:
    choices = [dataset.row_choice, *(column.choice for column in columns)]
    return [choice for choice in choices if choice]


def _answered(datasets: Sequence[Dataset], answers: Collection[str]) -> dict[Choice, int]:
    """The position of the chosen option, for each choice that has an answer."""
    options = {}
    for dataset in datasets:
        for choice in _choices(dataset, dataset.columns):
            for position, option in enumerate(choice.question.options):
                options[option.id] = (choice, position)
    return dict(options[answer] for answer in answers if answer in options)


def _mixing_reason(dataset: Dataset, column: Column) -> Text:
    units = next(other.values for other in dataset.columns if other.name == column.unit_column)
    return message(
        "tables.no_plain_sum",
        "“{column}” mixes currencies or units ({units}), which have no common sum, average or extreme. "
        "Group by the column “{unit_column}”",
        column=column.name,
        units=listing(sorted({str(unit) for unit in units if unit})),
        unit_column=column.unit_column,
    )


def _result_notes(outcome: Outcome) -> Iterator[Text]:
    if len(outcome.rows) > MAX_ROWS:
        yield message("tables.too_many_rows", "Only the first {count} rows of the result are given.", count=MAX_ROWS)
    if outcome.divided_by_zero:
        yield message("tables.by_zero", "A division by zero gave an empty value.")
    if any(_is_rounded(cell) for row in outcome.rows for cell in row):
        yield message("tables.rounded", "Figures are rounded to {digits} digits.", digits=EXACT_DIGITS)


def _is_rounded(cell: Cell) -> bool:
    return isinstance(cell, float) and abs(cell) >= _CENTS_ARE_EXACT
