"""The second stage: reason, call tools, observe, repeat.

The loop keeps no state. Each step follows from the thread's records, so a wait or a crash can come between any two.
"""

from collections.abc import Callable

from msgspec.structs import replace

from deskhand.agent import runaway
from deskhand.agent.check import check_answer
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.equipment import Equipment
from deskhand.agent.notes import note_once
from deskhand.agent.reply import Replier, Reply
from deskhand.common.errors import RETRY_OR_CHANGE_MODEL
from deskhand.common.messages import message
from deskhand.models.interface import ToolCall
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Noted, Record, Requested
from deskhand.run.context import RunContext
from deskhand.system import values
from deskhand.system.text import unquoted
from deskhand.tools import router


async def run_loop(
    deps: Dependencies,
    context: RunContext,
    equipment: Equipment,
    replier: Replier,
    has_handed_off: Callable[[], bool] | None = None,
) -> Reply | None:
    """The model's final reply, which is not yet checked or stored. None once another agent has taken over."""
    while True:
        await run_calls(deps, context, equipment)
        if has_handed_off and has_handed_off():
            return None

        runaway.check_budget(context)
        stop = runaway.reason_to_stop(context.own_turn, context.agent.limits)
        if stop:
            await note_once(context, stop, within=context.history[-2:])

        reply = await replier.reply(may_call=not stop)
        if reply.tool_calls:
            await _request_calls(deps, context, equipment, reply)
        elif reply.answered.text:
            return reply
        else:
            raise _no_answer(reply, stop)


async def run_calls(deps: Dependencies, context: RunContext, equipment: Equipment) -> None:
    """Runs the thread's calls that may run. Raises WaitingError if any is left for the user."""
    context.working("calling")
    await deps.toolbox.gate.settle(context, equipment.tools, context.own_turn.calls.values())


async def _request_calls(deps: Dependencies, context: RunContext, equipment: Equipment, reply: Reply) -> None:
    # The user also sees what the model wrote beside its calls.
    answered = await check_answer(deps.guards, context, reply.answered, reply.passages)

    records: list[Record] = []
    for position, written in enumerate(reply.tool_calls[: runaway.MAX_CALLS + 1]):
        tool_call = _prepared(context, written, position)
        requested, verdict = await deps.toolbox.gate.request(context, equipment.tools, tool_call)
        records += [replace(requested, indirect=tool_call.name != written.name), *verdict]

    # Together, so that no crash leaves a call without its decision or its place in the user's list.
    call_ids = tuple(record.call for record in records if isinstance(record, Requested))
    await context.record(replace(answered, calls=call_ids, found=None), *records, *map(Noted, reply.warnings))


def _prepared(context: RunContext, written: ToolCall, position: int) -> ToolCall:
    """The call as the gate gets it."""
    tool_call = router.direct(written)
    tool_call = replace(tool_call, arguments=values.rewritten(tool_call.arguments, unquoted))
    if reason := runaway.reason_to_refuse(context.own_turn, tool_call, position):
        return replace(tool_call, fault=reason)
    return tool_call


def _no_answer(reply: Reply, stop: Message | None) -> DeskhandError:
    if stop:
        return DeskhandError(
            "limit", stop, message("agent.ask_again", "Ask again in other words, or for less at a time.")
        )
    if reply.cut_off:
        cause = message("agent.only_reasoned", "The model ran out of room while reasoning.")
    else:
        cause = message("agent.no_answer", "The model gave no answer.")
    return DeskhandError("server", cause, RETRY_OR_CHANGE_MODEL)
