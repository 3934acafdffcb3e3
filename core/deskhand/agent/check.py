"""The last stage: what a model, a graph or a remote agent wrote is checked before it counts as an answer."""

import asyncio
from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.agent import citations
from deskhand.checking import answer, markers
from deskhand.checking.tool_results import Query, ToolResults
from deskhand.middleware.guards import Guards
from deskhand.protocol.calls import Call
from deskhand.protocol.records import Answered, Finished, Passage, Planned, Retrieved
from deskhand.protocol.statements import Calculation
from deskhand.run.context import RunContext
from deskhand.run.numbering import by_number
from deskhand.tools import calculator


async def check_answer(
    guards: Guards, context: RunContext, answered: Answered, passages: Mapping[int, Passage]
) -> Answered:
    """The answer as it is to be stored. `passages` are all that its writer was given, by number."""
    if not answered.text:
        return answered
    context.working("reviewing" if answered.screened else "thinking")
    text = await guards.after_agent(context, answered.text)

    is_direct = bool(answered.statements) or answered.found is not None
    if is_direct and text == answered.text:
        cited = answer.cited_by(answered.statements, passages) or citations.checked(text, passages)[1]
        return replace(answered, citations=cited)
    queries = _queries(context)  # here, because numbering is not for two threads at once
    changed = replace(answered, text=text, statements=())
    return await asyncio.to_thread(_checked, context, changed, dict(passages), queries)


def compared_with_sources(context: RunContext, answered: Answered, passages: Mapping[int, Passage]) -> Answered:
    """The check without the guardrails, for an answer that was stopped. It may not have got as far as `found`."""
    checked = _checked(context, answered, passages, _queries(context))
    return replace(checked, found=checked.found or None)


def _checked(
    context: RunContext, answered: Answered, passages: Mapping[int, Passage], queries: list[Query]
) -> Answered:
    turn = context.own_turn
    plan = turn.last(Planned)
    retrieved = turn.last(Retrieved)
    is_general = context.turn.question.approach == "general"
    text, cited = citations.checked(markers.without_leaks(answered.text, passages), passages)

    may_be_about_files = not is_general and not (plan and plan.need == "nothing")
    has_looked_itself = bool(queries) or any(finished.passages for finished in context.turn.all(Finished))
    has_passages = bool(cited) or any(record.passages for record in context.turn.all(Retrieved))
    if not ((passages or queries) and (has_looked_itself or (may_be_about_files and has_passages))):
        searched = may_be_about_files and retrieved is not None
        is_declined = searched and answer.opens_with_admission(text)
        found = False if is_declined else answered.found
        return replace(answered, text=text, citations=() if is_general else cited, found=found)

    calls = _successful_calls(context)
    calculations = [
        Calculation(expression=str(call.arguments.get("expression", "")), result=finished.text)
        for call, finished in calls
        if call.requested.tool == calculator.TOOL.name
    ]
    other_results = [
        f"{call.arguments}\n{finished.text}"
        for call, finished in calls
        if _is_about_something_else(context, call, finished)
    ]
    query_sources = [passage for query in queries for passage in query.passages]
    grounds = answer.Grounds(
        passages={**_read_for_notes(context), **passages, **by_number(query_sources)},
        question=plan.question if plan else turn.asked_text,
        results=ToolResults(calculations=calculations, queries=queries),
        said=context.turn.asked_text,
        other_texts=[*other_results, *(resource.text for resource in context.turn.resources)],
    )
    checked = answer.check(answered.text, grounds)
    return replace(
        answered, text=checked.text, statements=checked.statements, citations=checked.citations, found=checked.found
    )


def _read_for_notes(context: RunContext) -> dict[int, Passage]:
    """An answer from notes rests on all that was read for them, and not only on what they cite."""
    retrieved = context.own_turn.retrieved
    if not (retrieved and retrieved.notes):
        return {}
    paths = {passage.hit.path for passage in retrieved.passages}
    return by_number(
        passage for passage in list(context.recorder.numbering.known.values()) if passage.hit.path in paths
    )


def _successful_calls(context: RunContext) -> list[tuple[Call, Finished]]:
    """Of every thread, since a team's answer rests on what its members did."""
    calls = context.turn.calls.values()
    return [(call, call.finished) for call in calls if call.finished and call.finished.outcome in ("ok", "answered")]


def _queries(context: RunContext) -> list[Query]:
    return [
        Query(str(call.arguments.get("sql", "")), finished.table, context.number(finished.table.sources))
        for call, finished in _successful_calls(context)
        if finished.table and finished.table.rows
    ]


def _is_about_something_else(context: RunContext, call: Call, finished: Finished) -> bool:
    """A team member's answer about the files is no source: what the team repeats of it is checked again."""
    if finished.passages or finished.citations or finished.table or call.requested.tool == calculator.TOOL.name:
        return False
    return not any(said.statements and said.text in finished.text for said in context.turn.all(Answered))
