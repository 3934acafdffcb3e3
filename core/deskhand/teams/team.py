"""What each kind of team needs from whoever runs its members."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from deskhand.agent.check import check_answer
from deskhand.agent.dependencies import Dependencies
from deskhand.middleware.base import Result, ToolUse
from deskhand.models.interface import ToolCall
from deskhand.peers.remote import Peers
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import Text
from deskhand.protocol.calls import ASK_USER, Call
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Arguments, Finished
from deskhand.protocol.tools import Access
from deskhand.run.context import RunContext
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, summary_only

INTRODUCTION_LENGTH = 200  # of a member's instructions, if it has no description


@dataclass(frozen=True)
class Role:
    """What being in a team adds to an agent."""

    instructions: str
    tool: Tool
    has_handed_off: Callable[[], bool] | None = None  # in a swarm


class Team(Protocol):
    deps: Dependencies
    peers: Peers

    async def run(self, spec: AgentSpec, above: RunContext, thread: str, role: Role | None = None) -> Answered | None:
        """Goes on from wherever the thread's records end. None only if the agent has handed off."""

    async def delegate(self, spec: AgentSpec, above: RunContext, thread: str, task: str, node: str = "") -> Answered:
        """Runs a member on a task, in a thread of its own."""


async def _never_run(use: ToolUse) -> Result:
    raise AssertionError("a question is answered by the user, not run")


def members(spec: AgentSpec) -> dict[str, AgentSpec]:
    return {member.name: member for member in spec.members if isinstance(member, AgentSpec)}


def introduce(others: Iterable[AgentSpec]) -> str:
    lines = (f"- {other.name}: {other.description or other.instructions[:INTRODUCTION_LENGTH]}" for other in others)
    return "\n".join(line.strip() for line in lines)


async def call_once(
    team: Team,
    context: RunContext,
    position: int,
    tool: Tool,
    arguments: Arguments,
    *,
    approved: bool = False,
    on_progress: Callable[[str], None] | None = None,
) -> Finished:
    """A call that the team makes itself. `position` counts its calls in the thread, so it is made only once."""

    def own_calls() -> list[Call]:
        return [call for call in context.own_turn.calls.values() if call.requested.agent == context.agent.name]

    gate = team.deps.toolbox.gate
    tools = {tool.name: tool}
    if len(own_calls()) <= position:
        requested, verdict = await gate.request(context, tools, ToolCall(tool.name, arguments), approved=approved)
        await context.record(requested, *verdict)
    await gate.settle(context, tools, [own_calls()[position]], on_progress)
    finished = own_calls()[position].finished
    assert finished
    return finished


async def ask_user(team: Team, context: RunContext, position: int, question: Text) -> Finished:
    """The question is a call, so that it waits and survives a restart as an approval does."""
    tool = Tool(
        name=ASK_USER,
        description="",
        schema=parameters("question", question=""),
        access=Access(reads="user", writes="nothing", network="never"),
        run=_never_run,
        preview=summary_only(lambda arguments: question),
    )
    return await call_once(team, context, position, tool, {"question": str(question)})


async def conclude(team: Team, context: RunContext, text: str, *, provider: str, local: bool) -> Answered:
    """Checks and stores the answer of a graph or a remote agent, which no model of this thread wrote."""
    name = context.agent.name
    written = Answered(text, ModelInfo(id="", name=name, provider=provider, local=local), agent=name)
    final = await check_answer(team.deps.guards, context, written, context.recorder.numbering.known)
    await context.record(final)
    return final
