"""A swarm's members hand the conversation to each other. Who has it follows from the log."""

from collections.abc import Sequence

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import Message
from deskhand.protocol.calls import HAND_OFF
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Arguments, Finished
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.run.context import RunContext
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.teams.team import Role, Team, introduce, members
from deskhand.tools.tool import Tool, summary_only


async def run(team: Team, spec: AgentSpec, context: RunContext) -> Answered:
    staff = members(spec)
    while True:
        name = _active_member(staff, context)
        if final := await team.run(staff[name], context, context.thread, _role(name, staff, context)):
            return final


def _active_member(staff: dict[str, AgentSpec], context: RunContext) -> str:
    first = next(iter(staff))
    for call in context.own_turn.calls.values():
        if not call.finished:  # a member sees its own calls to their end
            return call.requested.agent if call.requested.agent in staff else first

    for name in reversed(_hand_offs([context.own_turn])):
        if name in staff:
            return name
    for name in reversed(_hand_offs(context.visible_turns[:-1])):
        # A graph or a remote agent cannot hand back, so it keeps the conversation for one turn only.
        if name in staff and not (staff[name].remote or staff[name].graph):
            return name
    return first


def _hand_offs(turns: Sequence[Turn]) -> list[str]:
    """The members who took over, in order."""
    return [finished.data[HAND_OFF] for turn in turns for finished in turn.all(Finished) if HAND_OFF in finished.data]


def _role(name: str, staff: dict[str, AgentSpec], context: RunContext) -> Role:
    others = [member for member in staff.values() if member.name != name]
    limit = context.agent.limits.handoffs

    async def hand_off(use: ToolUse) -> Result:
        if not _is_first_of_its_round(use.call, context.own_turn):
            return Result.failure(message("team.one_takes_over", "Only one member can take over."))
        if len(_hand_offs([context.own_turn])) >= limit:
            return Result.failure(
                message(
                    "team.hand_off_limit", "The limit of {count} hand-offs is reached. Answer yourself.", count=limit
                )
            )
        target = use.arguments["agent"]
        return Result(f"{target} has taken over.", untrusted=False, data={HAND_OFF: target})

    tool = Tool(
        name=HAND_OFF,
        description="Hand the conversation to another member.",
        schema=parameters("agent", agent={"type": "string", "enum": [other.name for other in others]}),
        access=WITHIN_CHAT,
        run=hand_off,
        preview=summary_only(_summary),
    )
    return Role(
        resources.prompt("swarm", name=name, members=introduce(others)),
        tool,
        has_handed_off=lambda: _active_member(staff, context) != name,
    )


def _is_first_of_its_round(call_id: str, turn: Turn) -> bool:
    """Among the hand-offs that passed the gate."""
    calls = turn.calls
    (answered,) = [answered for answered in turn.all(Answered) if call_id in answered.calls]
    hand_offs = [other for other in answered.calls if calls[other].requested.tool == HAND_OFF and calls[other].decided]
    return hand_offs[0] == call_id


def _summary(arguments: Arguments) -> Message:
    return message("team.hand_off", "Hand off to {agent}", agent=arguments["agent"])
