"""How one agent answers: gather evidence, run the loop, check the answer."""

import asyncio
import time
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from deskhand.agent import focus
from deskhand.agent.budget import Budget
from deskhand.agent.check import check_answer
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.direct import direct_answer
from deskhand.agent.equipment import equip, for_reading, for_talking
from deskhand.agent.evidence import gather_evidence
from deskhand.agent.loop import run_calls, run_loop
from deskhand.agent.reply import Replier
from deskhand.middleware.chain import Model
from deskhand.protocol.records import Answered, Noted
from deskhand.run.context import RunContext
from deskhand.tools.tool import Tool

NO_MODEL_CONTEXT = 32_768  # without a model, this only bounds the passages shown


async def answer(
    deps: Dependencies,
    context: RunContext,
    *,
    team_tools: Sequence[Tool] = (),
    has_handed_off: Callable[[], bool] | None = None,
) -> Answered | None:
    """The final answer, or None once another agent has taken over. It goes on from wherever the records end."""
    began = time.monotonic()
    try:
        model, budget = await _open_model(deps, context)
    except Exception:
        await _go_on_without_model(deps, context, team_tools)
        if has_handed_off and has_handed_off():
            return None
        raise
    context = context.with_model(model.info, budget.page_tokens)

    await gather_evidence(deps, context, model, budget)

    if not team_tools and (direct := await direct_answer(deps, context, model)):
        seconds = round(time.monotonic() - began, 2)
        direct = replace(direct, is_direct=True, agent=context.agent.name, seconds=seconds)
        final = await check_answer(deps.guards, context, direct, context.recorder.numbering.known)
        await context.record(final)
        return final

    has_servers = bool(deps.toolbox.servers.connections)
    if not team_tools and await focus.is_due(context, model):
        equipment = await for_reading(deps.toolbox, context, model)
    elif not team_tools and await focus.needs_only_words(context, model, has_servers=has_servers):
        equipment = await for_talking(deps.toolbox, context)
    else:
        equipment = await equip(deps.toolbox, context, budget, team_tools)
    replier = Replier(deps, context, model, budget, equipment, began=began)
    reply = await run_loop(deps, context, equipment, replier, has_handed_off)
    if reply is None:
        return None

    final = await check_answer(deps.guards, context, reply.answered, reply.passages)
    await context.record(final, *map(Noted, reply.warnings))
    return final


async def warm_up(deps: Dependencies, context: RunContext, *, read_ahead: bool) -> None:
    """Loads what a turn will need. With `read_ahead`, a model on this computer also reads the prompt so far."""
    model, budget = await _open_model(deps, context)
    # A question would wait for that, and then get the short prompt of `focus`.
    is_wasted = not await model.calls_tools() and await deps.library.has_passages(context.collections)
    if read_ahead and model.is_on_this_computer and not is_wasted:
        context = context.with_model(model.info, budget.page_tokens)
        equipment = await equip(deps.toolbox, context, budget)
        await Replier(deps, context, model, budget, equipment, began=time.monotonic()).read_ahead()


async def _open_model(deps: Dependencies, context: RunContext) -> tuple[Model, Budget]:
    """MCP servers, the index and the small models start while it loads."""
    if context.agent.tools:
        await deps.toolbox.servers.load()
    context.working("loading")
    opened, _ = await asyncio.gather(
        deps.guards.open(context.agent.model, context),
        deps.library.warm_up(context.collections),
        return_exceptions=True,  # what could not be warmed up fails where it is needed
    )
    if isinstance(opened, BaseException):
        raise opened
    model, context_size = opened
    return model, deps.budget(model.info, context_size)


async def _go_on_without_model(deps: Dependencies, context: RunContext, team_tools: Sequence[Tool]) -> None:
    """The user still gets to see the passages, and calls that were approved still run."""
    budget = Budget(NO_MODEL_CONTEXT)
    await gather_evidence(deps, context, None, budget)
    if context.own_turn.calls:
        await run_calls(deps, context, await equip(deps.toolbox, context, budget, team_tools))
