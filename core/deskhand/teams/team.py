"""What each kind of team needs from whoever runs its members."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from deskhand.agent import citations
from deskhand.agent.services import Services
from deskhand.agent.session import TurnSession
from deskhand.agent.thread import Actor, Thread
from deskhand.middleware.base import Result
from deskhand.models.interface import ToolCall
from deskhand.peers.remote import Peers
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.calls import ASK_USER, Call
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Finished
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, Use, says


@dataclass(frozen=True)
class Role:
    instructions: str
    tool: Tool


@dataclass(frozen=True)
class Handed:
    """A swarm member's means to hand off, and to know that it has."""

    role: Role
    over: Callable[[], bool]


class Team(Protocol):
    services: Services
    peers: Peers

    async def run(
        self, spec: AgentSpec, session: TurnSession, thread: str, above: Actor, handed: Handed | None = None
    ) -> Answered | None:
        """Goes on from wherever the thread's records end. None only if it was `handed` the means to hand off."""

    async def delegate(
        self, spec: AgentSpec, parent: Thread, thread: str, task: str, above: Actor, node: str = ""
    ) -> Answered:
        """Runs a member on a task, in a thread of its own."""


async def _never(use: Use) -> Result:
    raise AssertionError("a question is answered by the user, not run")


QUESTION = Tool(ASK_USER, "", parameters("question", question=""), _never, says("{question}"), "question")


def members(spec: AgentSpec) -> dict[str, AgentSpec]:
    return {member.name: member for member in spec.members if isinstance(member, AgentSpec)}


def introduce(others: Iterable[AgentSpec]) -> str:
    return "\n".join(f"- {one.name}: {one.description or one.instructions[:200]}".strip() for one in others)


async def call_once(
    team: Team, place: Thread, position: int, tool: Tool, wish: ToolCall, approved: bool = False
) -> Finished:
    """A call that the team makes itself. `position` counts its calls in the thread, so it is made only once."""

    def own() -> list[Call]:
        return [call for call in place.own.calls.values() if call.requested.agent == place.agent]

    gate, tools = team.services.toolbox.gate, {tool.name: tool}
    if len(own()) <= position:
        await place.record(*await gate.request(place, tools, wish, approved))
    await gate.settle(place, tools, own()[position : position + 1])
    finished = own()[position].finished
    assert finished
    return finished


async def conclude(team: Team, place: Thread, text: str, provider: str, local: bool) -> Answered:
    """The answer of a graph or a remote agent, which no model of this thread wrote."""
    text, cited = citations.checked(await team.services.guards.after_agent(place, text), place.session.numbering.known)
    await place.record(
        final := Answered(text, ModelInfo("", place.agent, provider, local), citations=cited, agent=place.agent)
    )
    return final
