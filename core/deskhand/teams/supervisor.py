"""A supervisor answers itself or delegates. Calls in one round run side by side, so delegated tasks do."""

from deskhand.common.messages import problem_text
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.teams.team import Role, Team, introduce, members
from deskhand.tools.tool import EndTurnError, Tool, summary_only


def role(team: Team, spec: AgentSpec) -> Role:
    staff = members(spec)

    async def delegate(use: ToolUse) -> Result:
        member = staff[use.arguments["agent"]]
        try:
            final = await team.delegate(member, use.context, thread=use.call, task=use.arguments["task"])
        except EndTurnError:
            raise
        except DeskhandError as error:
            return Result.failure(problem_text(error.problem), untrusted=True)
        # Whatever the member read is in the log too, and counts as untrusted there.
        return Result(final.text, untrusted=False, citations=final.citations)

    tool = Tool(
        name="delegate",
        description="Give a task to a member, and get its answer.",
        schema=parameters("agent", "task", agent={"type": "string", "enum": list(staff)}, task=""),
        access=WITHIN_CHAT,
        run=delegate,
        preview=summary_only(lambda arguments: f"{arguments['agent']}: {arguments['task']}"),
    )
    return Role(resources.prompt("supervisor", members=introduce(staff.values())), tool)
