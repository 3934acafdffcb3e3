"""A supervisor answers itself or delegates. Calls in one round run side by side, so delegated tasks do."""

from deskhand.agent.thread import Actor, Thread
from deskhand.middleware.base import Result
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import DeskhandError
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.teams.team import Role, Team, introduce, members
from deskhand.tools.gate import EndTurnError
from deskhand.tools.tool import Tool, Use, says


def role(team: Team, spec: AgentSpec, actor: Actor) -> Role:
    staff = members(spec)

    async def run(use: Use) -> Result:
        assert isinstance(use.scope, Thread)
        try:
            final = await team.delegate(
                staff[use.arguments["agent"]], use.scope, use.call, use.arguments["task"], actor
            )
        except DeskhandError as error:
            if isinstance(error, EndTurnError):
                raise
            return Result(str(error), ok=False)
        # Whatever the member read is in the log too, and counts as untrusted there.
        return Result(final.text, untrusted=False, citations=final.citations)

    schema = parameters("agent", "task", agent={"type": "string", "enum": list(staff)}, task="")
    tool = Tool(
        "delegate", "Give a task to a member, and get its answer.", schema, run, says("{agent}: {task}"), confined=True
    )
    return Role(resources.prompt("supervisor", members=introduce(staff.values())), tool)
