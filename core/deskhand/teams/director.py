"""Runs whoever answers a turn: one agent, a team of any kind and depth, or a remote agent."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.agent import citations, stages, turn
from deskhand.agent.dependencies import Dependencies
from deskhand.common.messages import message
from deskhand.peers.remote import Peers
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Asked, Assigned
from deskhand.run.context import Agent, RunContext, new_context
from deskhand.run.recorder import Recorder
from deskhand.teams import graph, remote, supervisor, swarm
from deskhand.teams.roster import Roster
from deskhand.teams.team import Role, Team

ASSISTANT = AgentSpec("", tools=("*",), skills=("*",))
MAX_DEPTH = 6


class Director(Team):
    def __init__(self, deps: Dependencies, roster: Roster, peers: Peers) -> None:
        self.deps = deps
        self.peers = peers
        self._roster = roster

    async def answer(self, recorder: Recorder) -> None:
        spec = await self._assigned(recorder)
        chat = await self._chat_context(recorder, spec)
        await turn.take_in(self.deps, await self._context(spec, chat))
        await self.run(spec, chat, thread="")

    async def warm_up(self, recorder: Recorder) -> None:
        spec = await self.first_speaker(recorder.setup.agent)
        context = await self._context(spec, await self._chat_context(recorder, spec))
        await stages.warm_up(self.deps, context, read_ahead=not (spec.team or spec.remote))

    async def first_speaker(self, agent: str | None) -> AgentSpec:
        return await self._live(agent) if agent else ASSISTANT

    async def resolved(self, spec: AgentSpec, teams_above: Sequence[str] = ()) -> AgentSpec:
        """With the agents that it names as members written out, and all of it checked."""
        name = spec.name.casefold()
        if name in teams_above or len(teams_above) >= MAX_DEPTH:
            cause = message(
                "team.too_deep",
                "The team “{name}” contains itself, or is nested over {depth} deep.",
                name=spec.name,
                depth=MAX_DEPTH,
            )
            raise DeskhandError("input", cause)

        if spec.guardrails and (unknown := set(spec.guardrails) - self.deps.guards.names()):
            cause = message(
                "team.unknown_guardrail",
                "“{name}” needs the guardrail “{guardrail}”, which does not exist.",
                name=spec.name,
                guardrail=unknown.pop(),
            )
            raise DeskhandError("input", cause)

        members = [await self._live(member) if isinstance(member, str) else member for member in spec.members]
        if spec.team == "swarm" and any(member.team == "swarm" for member in members):
            cause = message("team.swarm_in_swarm", "The swarm “{name}” has another swarm as a member.", name=spec.name)
            raise DeskhandError("input", cause, message("team.list_members", "List its members instead."))
        return replace(spec, members=tuple([await self.resolved(member, (*teams_above, name)) for member in members]))

    async def run(self, spec: AgentSpec, above: RunContext, thread: str, role: Role | None = None) -> Answered | None:
        if final := above.turn.thread(thread).final:
            return final
        if spec.team == "swarm":
            return await swarm.run(self, spec, await self._context(spec, above, thread))
        if spec.team == "graph":
            return await graph.run(self, spec, await self._context(spec, above, thread))
        if spec.remote:
            return await remote.run(self, spec, await self._context(spec, above, thread))

        roles = []
        if spec.team == "supervisor":
            roles.append(supervisor.role(self, spec))
        if role:
            roles.append(role)
        return await stages.answer(
            self.deps,
            await self._context(spec, above, thread, roles),
            team_tools=[each.tool for each in roles],
            has_handed_off=role.has_handed_off if role else None,
        )

    async def delegate(self, spec: AgentSpec, above: RunContext, thread: str, task: str, node: str = "") -> Answered:
        if not above.turn.thread(thread).records:
            _, cited = citations.checked(task, above.recorder.numbering.known)
            await above.recorder.record(Asked(task, agent=spec.name, node=node, citations=cited, thread=thread))
        # A member with a task of its own does not get the instructions of those above it.
        agent = replace(above.agent, instructions="")
        inherited = await new_context(self.deps.library.collections, above.recorder, agent, access=above.access)
        final = await self.run(spec, inherited, thread)
        assert final
        return final

    async def _live(self, name: str) -> AgentSpec:
        spec, _, _ = await self._roster.live(name)
        return spec

    async def _assigned(self, recorder: Recorder) -> AgentSpec:
        """The version of the chat's agent that answers this turn. It is chosen once, and then stands in the log."""
        setup = recorder.setup
        if not setup.agent:
            return ASSISTANT
        assigned = recorder.turn.last(Assigned)
        if not assigned:
            earlier = [past.last(Assigned) for past in recorder.history.main_thread]
            versions = [record.version for record in earlier if record]
            name, version = await self._roster.choose(setup.agent, recorder.turn.conversation, versions)
            assigned = Assigned(name, setup.version or version)
            await recorder.record(assigned)
        return await self.resolved(await self._roster.spec(assigned.agent, assigned.version))

    async def _chat_context(self, recorder: Recorder, spec: AgentSpec) -> RunContext:
        """What the topmost agent inherits from its chat."""
        setup = recorder.setup
        chat = Agent(
            instructions=setup.instructions,
            model=setup.model,
            temperature=setup.temperature,
            effort=setup.effort,
            collections=setup.collections,
            limits=spec.limits,
        )
        return await new_context(self.deps.library.collections, recorder, chat)

    async def _context(
        self, spec: AgentSpec, above: RunContext, thread: str = "", roles: Sequence[Role] = ()
    ) -> RunContext:
        outer = above.agent
        instructions = (outer.instructions, spec.instructions.strip(), *(role.instructions for role in roles))
        agent = Agent(
            name=spec.name,
            instructions="\n\n".join(part for part in instructions if part),
            model=spec.model or outer.model,
            temperature=outer.temperature if spec.temperature is None else spec.temperature,
            effort=spec.effort or outer.effort,
            collections=await self._collections(spec, above),
            tools=spec.tools,
            skills=spec.skills,
            guardrails=(*outer.guardrails, *spec.guardrails),
            # The whole turn has one budget.
            limits=replace(spec.limits, model_calls=outer.limits.model_calls, tokens=outer.limits.tokens),
        )
        collections = self.deps.library.collections
        return await new_context(collections, above.recorder, agent, thread=thread, access=above.access)

    async def _collections(self, spec: AgentSpec, above: RunContext) -> tuple[str, ...]:
        if spec.collections is None:
            return above.agent.collections
        named = [await self.deps.library.collections.get(key) for key in spec.collections]
        if above.origin == "caller":  # only what the user named for publishing
            named = [collection for collection in named if collection.id in above.recorder.setup.collections]
        return tuple(collection.id for collection in named)
