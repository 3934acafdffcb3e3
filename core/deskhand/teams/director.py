"""Runs whoever answers a turn: one agent, a team of any kind and depth, or a remote agent."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.agent import turn
from deskhand.agent.loop import Loop
from deskhand.agent.services import Services
from deskhand.agent.session import TurnSession
from deskhand.agent.thread import Actor, Thread
from deskhand.peers.remote import Peers
from deskhand.protocol.agents import AgentSpec, Limits
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Asked, Assigned
from deskhand.teams import graph, remote, supervisor, swarm
from deskhand.teams.roster import Roster
from deskhand.teams.team import Handed, Team

ASSISTANT = AgentSpec("", tools=("*",), skills=("*",))
MAX_DEPTH = 6


class Director(Team):
    def __init__(self, services: Services, roster: Roster, peers: Peers) -> None:
        self.services, self.peers, self._roster = services, peers, roster

    async def answer(self, session: TurnSession) -> None:
        async def work() -> None:
            setup, spec = session.setup, await self._assigned(session)
            chat = Actor("", setup.instructions, setup.model, setup.collections, limits=spec.limits)
            await turn.take_in(self.services, Thread(session, "", await self._actor(spec, chat, session)))
            await self.run(spec, session, "", chat)

        await turn.answer(session, work)

    async def warm_up(self, session: TurnSession) -> None:
        setup, spec = session.setup, await self.first_speaker(session.setup.agent)
        await session.load_history()
        actor = await self._actor(spec, Actor("", setup.instructions, setup.model, setup.collections), session)
        await Loop(self.services, Thread(session, "", actor)).warm_up(read=not (spec.team or spec.remote))

    async def first_speaker(self, agent: str | None) -> AgentSpec:
        return (await self._roster.live(agent))[0] if agent else ASSISTANT

    async def resolved(self, spec: AgentSpec, above: Sequence[str] = ()) -> AgentSpec:
        """With the agents that it names as members written out, and all of it checked."""
        if spec.name.casefold() in above or len(above) >= MAX_DEPTH:
            raise DeskhandError("input", f"The team “{spec.name}” contains itself, or is nested over {MAX_DEPTH} deep.")
        if spec.guardrails and (unknown := set(spec.guardrails) - self.services.guards.names()):
            raise DeskhandError("input", f"“{spec.name}” needs the guardrail “{unknown.pop()}”, which does not exist.")
        members = [(await self._roster.live(one))[0] if isinstance(one, str) else one for one in spec.members]
        if spec.team == "swarm" and any(member.team == "swarm" for member in members):
            raise DeskhandError(
                "input", f"The swarm “{spec.name}” has another swarm as a member.", "List its members instead."
            )
        return replace(
            spec, members=tuple([await self.resolved(one, (*above, spec.name.casefold())) for one in members])
        )

    async def run(
        self, spec: AgentSpec, session: TurnSession, thread: str, above: Actor, handed: Handed | None = None
    ) -> Answered | None:
        if final := session.turn.thread(thread).final:
            return final
        actor = await self._actor(spec, above, session)
        if spec.team == "swarm":
            return await swarm.run(self, spec, Thread(session, thread, actor))
        if spec.team == "graph":
            return await graph.run(self, spec, Thread(session, thread, actor))
        if spec.remote:
            return await remote.run(self, spec, Thread(session, thread, actor))
        roles = [supervisor.role(self, spec, actor)] if spec.team else []
        roles += [handed.role] if handed else []
        instructions = "\n\n".join(filter(None, (actor.instructions, *(role.instructions for role in roles))))
        actor = dataclasses.replace(actor, instructions=instructions, team_tools=tuple(role.tool for role in roles))
        return await Loop(self.services, Thread(session, thread, actor)).run(handed.over if handed else bool)

    async def delegate(
        self, spec: AgentSpec, parent: Thread, thread: str, task: str, above: Actor, node: str = ""
    ) -> Answered:
        session = parent.session
        if not session.turn.thread(thread).records:
            await session.record(
                Asked(task, agent=spec.name, node=node, citations=session.numbering.cited(task), thread=thread)
            )
        final = await self.run(
            spec, session, thread, dataclasses.replace(above, instructions="", exposed=parent.exposed)
        )
        assert final
        return final

    async def _assigned(self, session: TurnSession) -> AgentSpec:
        if not (name := session.setup.agent):
            return ASSISTANT
        if not (assigned := session.turn.last(Assigned)):
            earlier = [found.version for one in session.history.own if (found := one.last(Assigned))]
            name, version = await self._roster.choose(name, session.turn.conversation, earlier)
            await session.record(assigned := Assigned(name, session.setup.version or version))
        return await self.resolved(await self._roster.spec(assigned.agent, assigned.version))

    async def _actor(self, spec: AgentSpec, above: Actor, session: TurnSession) -> Actor:
        collections = above.collections
        if spec.collections is not None:
            find = self.services.library.collections.get
            collections = tuple([(await find(key)).id for key in spec.collections])
            if session.setup.origin == "caller":  # only what the user named for publishing
                collections = tuple(key for key in collections if key in session.setup.collections)
        outer, own = above.limits, spec.limits
        return Actor(
            spec.name,
            "\n\n".join(filter(None, (above.instructions, spec.instructions.strip()))),
            spec.model or above.model,
            collections,
            spec.tools,
            spec.skills,
            (*above.guardrails, *spec.guardrails),
            Limits(own.rounds, own.handoffs, own.steps, outer.model_calls, outer.tokens),  # the turn has one budget
            exposed=above.exposed,
        )
