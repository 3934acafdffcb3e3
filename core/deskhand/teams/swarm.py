"""A swarm's members hand the conversation to each other. Who has it follows from the log."""

from collections.abc import Sequence

from deskhand.agent.thread import Thread
from deskhand.middleware.base import Result
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.calls import HAND_OFF
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Finished
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.teams.team import Handed, Role, Team, introduce, members
from deskhand.tools.tool import Tool, Use, says


async def run(team: Team, spec: AgentSpec, place: Thread) -> Answered:
    staff = members(spec)

    def active() -> str:
        if unfinished := [call.requested.agent for call in place.own.calls.values() if not call.finished]:
            return unfinished[0] if unfinished[0] in staff else next(iter(staff))
        # A graph or a remote agent cannot hand back, so it keeps the conversation for one turn only.
        kept = [
            name
            for name in _targets(place.turns[:-1])
            if name in staff and not (staff[name].remote or staff[name].graph)
        ]
        return [next(iter(staff)), *kept, *(name for name in _targets([place.own]) if name in staff)][-1]

    while True:
        name = active()
        handed = Handed(_role(name, staff, place), lambda name=name: active() != name)  # type: ignore[misc]
        if final := await team.run(staff[name], place.session, place.thread, place.actor, handed):
            return final


def _targets(turns: Sequence[Turn]) -> list[str]:
    return [finished.data[HAND_OFF] for turn in turns for finished in turn.all(Finished) if HAND_OFF in finished.data]


def _role(name: str, staff: dict[str, AgentSpec], place: Thread) -> Role:
    others, limit = [member for member in staff.values() if member.name != name], place.actor.limits.handoffs

    async def hand_off(use: Use) -> Result:
        made = [call for call in place.own.calls.values() if call.requested.tool == HAND_OFF and call.requested.summary]
        round_ = next(answered.calls for answered in place.own.all(Answered) if use.call in answered.calls)
        if next(call.id for call in made if call.id in round_) != use.call:
            return Result("Only one member can take over.", ok=False, untrusted=False)
        if len(_targets([place.own])) >= limit:
            return Result(f"The limit of {limit} hand-offs is reached. Answer yourself.", ok=False, untrusted=False)
        target = use.arguments["agent"]
        return Result(f"{target} has taken over.", untrusted=False, data={HAND_OFF: target})

    schema = parameters("agent", agent={"type": "string", "enum": [other.name for other in others]})
    tool = Tool(
        HAND_OFF,
        "Hand the conversation to another member.",
        schema,
        hand_off,
        says("Hand off to {agent}"),
        confined=True,
    )
    return Role(resources.prompt("swarm", name=name, members=introduce(others)), tool)
