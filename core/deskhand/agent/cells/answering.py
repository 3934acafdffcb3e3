"""Answers a question from the cells of the passages' tables, where it is beyond doubt which ones it means."""

import asyncio
from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from deskhand.agent.cells.prose import tables_in_prose
from deskhand.agent.cells.question import read_question
from deskhand.agent.cells.readings import reading_of
from deskhand.agent.cells.tables import Table, tables_of
from deskhand.agent.cells.wording import statement_of, worded
from deskhand.agent.dependencies import Dependencies
from deskhand.common.passage_tables import rows_in
from deskhand.middleware.base import Content, Withheld
from deskhand.middleware.chain import Model
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Planned, Retrieved, Shown
from deskhand.run.context import RunContext
from deskhand.system.terms import fold

MAX_PASSAGES = 1000  # of a file; those of a longer one are sampled, which would leave out rows
SHORT_FILE = 20  # passages; all of its tables are looked at, and in a longer file only those that the search found
MAX_ROWS = 200  # a longer table holds records, and is for a query


async def answer_from_cells(deps: Dependencies, context: RunContext, model: Model) -> Answered | None:
    """None leaves the answer to the model."""
    turn = context.own_turn
    plan = turn.last(Planned)
    retrieved = turn.last(Retrieved)
    if not (plan and retrieved and plan.need in ("passages", "calculation")) or not await model.needs_guidance():
        return None
    if context.agent.name or turn.calls or turn.resources or turn.last(Shown):  # there is more to go on
        return None

    question = plan.question
    # A table that has every word of the question answers it, however weak its passage seemed.
    found = [passage.hit for passage in retrieved.passages] or retrieved.nearest
    named = list(dict.fromkeys(hit.path for hit in found if fold(hit.name) in fold(question)))
    asked = read_question(question, [PurePath(path).name for path in named])
    if asked is None:
        return None
    with_tables = list(dict.fromkeys(hit.path for hit in found if rows_in(hit.text)))
    tables = []
    for path in named or with_tables:
        tables += await _tables(deps, context, path, found)
    sentences = tables_in_prose([hit for hit in found if hit.path in named or not named])
    reading = await asyncio.to_thread(reading_of, asked, tables, sentences)
    answer = worded(reading, question) if reading else None
    if answer is None:
        return None

    used = list(dict.fromkeys(cell.hit for cell in answer.cells))
    passages = [context.number([hit])[0] for hit in used]
    known = {passage.number for passage in retrieved.passages}
    if added := [passage for passage in passages if passage.number not in known]:
        await context.record(replace(retrieved, passages=(*retrieved.passages, *added), nearest=()))
    text, statement = statement_of(answer, {passage.hit: passage.number for passage in passages})
    return Answered(text, model.info, citations=tuple(passages), statements=(statement,), found=True)


async def _tables(deps: Dependencies, context: RunContext, path: str, found: Sequence[Hit]) -> list[Table]:
    """A file's tables that may be meant, each of them whole, though the search may have found only a part."""
    hits, is_complete = await deps.library.passages(context.collections, [path], MAX_PASSAGES)
    if not is_complete:
        return []
    tables = [table for table in await asyncio.to_thread(tables_of, hits) if len(table.source_rows) <= MAX_ROWS]
    if len(hits) > SHORT_FILE:
        tables = [table for table in tables if _is_among(table, found)]
    wanted = tuple(dict.fromkeys(hit for table in tables for hit in table.hits))
    if not wanted:
        return []
    screened = await deps.guards.screen(context, Content(hits=wanted))
    if isinstance(screened, Withheld):
        return []
    # The guardrails may have changed or dropped passages, and a passage may hold a part of another table.
    shapes = {table.shape for table in tables}
    return [table for table in tables_of(screened.hits) if table.shape in shapes]


def _is_among(table: Table, found: Sequence[Hit]) -> bool:
    bodies = {hit.body for hit in found}
    return any(hit.body in bodies for hit in table.hits)
