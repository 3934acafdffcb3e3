"""Answers that Deskhand writes itself, where a model would only add mistakes."""

from deskhand.agent.cells.answering import answer_from_cells
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.planning.needs import may_be_order
from deskhand.agent.queries.answering import answer_by_query
from deskhand.middleware.chain import Model
from deskhand.protocol.records import Answered, Retrieved
from deskhand.run.context import RunContext
from deskhand.system import resources


async def direct_answer(deps: Dependencies, context: RunContext, model: Model) -> Answered | None:
    """None leaves the answer to the model."""
    turn = context.own_turn
    if context.limited_to == () and not (context.agent.name or turn.calls):
        return Answered(resources.phrase("no_such_files", like=turn.asked_text), model.info, found=False)
    if answered := await answer_by_query(deps, context, model):
        return answered
    if from_cells := await answer_from_cells(deps, context, model):
        return from_cells
    retrieved = turn.last(Retrieved)
    if retrieved and retrieved.nearest and not (context.agent.name or turn.calls or may_be_order(turn.asked_text)):
        return Answered(resources.phrase("not_found", like=turn.asked_text), model.info, found=False)
    return None
