"""Runs in a worker: reads a question against each table that it may be about, and takes the one that fits best."""

import contextlib
import datetime
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.conditions import Decisions, MisfitError, UndecidedError
from deskhand.agent.queries.grounding import ground
from deskhand.agent.queries.lexicon import Lexicon, lexicon
from deskhand.agent.queries.mentions import Question
from deskhand.agent.queries.query import Query, Reading, Unplaced
from deskhand.agent.queries.shaping import follow_up, shape
from deskhand.protocol.base import DeskhandError
from deskhand.system.terms import fold
from deskhand.system.text import has_chinese
from deskhand.tools.tables import catalog
from deskhand.tools.tables.dataset import Dataset
from deskhand.tools.tables.names import is_spreadsheet

MAX_QUESTION = 300  # characters. A longer message is more than one query
MAX_TABLES = 30
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_GROUNDED = ("column", "value", "table", "rows", "period")


class _Fit(NamedTuple):
    """A greater one is better."""

    placed: int  # minus the characters that have no place
    named: int  # mentions of the table itself
    grounded: int  # mentions of what is in it
    has_periods: bool  # it has rows in each period that is asked about
    shares_language: bool


def interpret(files: Mapping[str, str], texts: Sequence[str], decided: Mapping[str, str]) -> Reading | None:
    """None if the question does not fit a `Query`.

    `files` has each file's name in a query, the likeliest first. `texts` are a question, and any that follow it up.
    """
    if max(map(len, texts)) > MAX_QUESTION:
        return None
    today = datetime.date.today()
    tables = list(map(lexicon, _datasets(files)))
    questions = {table: [ground(text, table, today) for text in texts] for table in tables}
    fits = {table: [_fit(question, table) for question in questions[table]] for table in tables}
    if not fits:
        return None
    best, *rivals = [table for table, fit in fits.items() if fit == max(fits.values())]
    decisions = Decisions(best, decided)
    first, *follow_ups = questions[best]
    try:
        reading = _read(first, best, decisions)
        for question in follow_ups:
            if not isinstance(reading, Query):
                return None
            reading = _unplaced(question, best) or follow_up(reading, question, best, decisions)
    except MisfitError:
        return None
    except UndecidedError as error:
        return error.undecided
    if isinstance(reading, Query):
        return replace(reading, rivals=tuple(table.source.label for table in rivals))
    return reading


def _datasets(files: Mapping[str, str]) -> list[Dataset]:
    datasets: list[Dataset] = []
    for path, name in files.items():
        with contextlib.suppress(DeskhandError):  # the library reports the files that cannot be read
            datasets += filter(_has_records, catalog.datasets(path, name))
    return datasets[:MAX_TABLES]


def _has_records(dataset: Dataset) -> bool:
    """A report's table often has rows of unlike things, such as revenue and tax, which are not to be added up."""
    header = dataset.table.columns
    if not (header and dataset.rows):
        return False
    if is_spreadsheet(dataset.path):
        return True
    if any(map(_YEAR.search, header)):
        return False
    table = lexicon(dataset)
    labels = [name for name in table.columns if name not in table.measures]
    return bool(table.dates) or len(labels) > 1


def _fit(question: Question, table: Lexicon) -> _Fit:
    titled = [one for one in question.having("rows", "period") if any(one.word in title for title in table.titles)]
    periods = [period for mention in question.having("period") for period in mention.periods]
    return _Fit(
        placed=-sum(end - start for start, end in question.left_over()),
        named=len(question.having("table")) + len(titled),
        grounded=sum(not (one.is_loose or one.is_partial) for one in question.having("column", "value")),
        has_periods=all(any(first <= day <= (last or day) for day in table.days) for first, last in periods),
        shares_language=has_chinese(question.text) == any(map(has_chinese, table.columns)),
    )


def _read(question: Question, table: Lexicon, decisions: Decisions) -> Query | Unplaced:
    row_word = _take_row_word(question, decisions)
    if not question.having(*_GROUNDED):
        raise MisfitError
    return _unplaced(question, table) or replace(shape(question, table, decisions), row_word=row_word)


def _unplaced(question: Question, table: Lexicon) -> Unplaced | None:
    if question.having("beyond"):
        raise MisfitError
    spans = question.left_over() + [(one.start, one.end) for one in question.having("impossible")]
    if not spans:
        return None
    return Unplaced(
        table.source,
        words=tuple(question.written[start:end] for start, end in spans),
        computes=bool(question.having("count", "sum", "average", "how_much")),
        is_name=len(spans) == 1 and _is_name(question, *spans[0]),
    )


def _take_row_word(question: Question, decisions: Decisions) -> str:
    """Only a model can tell whether "how many books" or "how many women" asks for all the rows."""
    spans = question.left_over()
    if len(spans) != 1 or question.having("rows"):
        return ""
    start, end = spans[0]
    word = question.written[start:end]
    is_counted = any(len(question.text[one.end : start]) <= 1 for one in question.having("count") if one.end <= start)
    if not is_counted or " " in word or word != fold(word):
        return ""
    if decisions.among(("all", "some"), topic="rows", word=word) == "some":
        return ""
    question.take("rows", start, end)
    return word


def _is_name(question: Question, start: int, end: int) -> bool:
    beside_column = any(0 <= start - one.end <= 1 or 0 <= one.start - end <= 1 for one in question.having("column"))
    return (
        question.is_capitalised(start) or beside_column or bool(vocabulary.BEFORE_A_NAME.search(question.text[:start]))
    )
