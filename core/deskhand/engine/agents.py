"""Commands for agents, their versions and their test cases."""

import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable

from msgspec.structs import astuple, replace

from deskhand.engine.turns import Turns
from deskhand.protocol import agents as commands
from deskhand.protocol.agents import AgentInfo, AgentsChanged, AgentSpec, Card, Case, CaseResult, VersionReport
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.guardrails import Price
from deskhand.protocol.records import Answered, Asked, Rated
from deskhand.store.audit import AuditLog
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url
from deskhand.system.text import shorten, storable
from deskhand.teams import definitions
from deskhand.teams.director import Director
from deskhand.teams.roster import Record, Roster


class AgentCommands:
    def __init__(
        self,
        roster: Roster,
        director: Director,
        turns: Turns,
        log: AuditLog,
        preferences: Preferences,
        emit: Callable[[Event], None],
    ) -> None:
        self._roster, self._director, self._turns, self._log = roster, director, turns, log
        self._preferences, self._emit = preferences, emit

    async def find(self, command: commands.ListAgents) -> tuple[AgentInfo, ...]:
        return tuple(
            sorted(
                (file.info for file in (await self._roster.files()).values()), key=lambda one: (one.example, one.name)
            )
        )

    async def read(self, command: commands.ReadAgent) -> str:
        if command.version:
            return (await self._roster.live(command.name))[2].text_of(command.version)
        return (await self._roster.file(command.name)).text

    async def check(self, command: commands.CheckAgent) -> AgentSpec:
        return await self._director.resolved(definitions.parse(storable(command.text)))

    async def save(self, command: commands.SaveAgent) -> str:
        await self.check(commands.CheckAgent(command.text))
        name = await self._roster.save(storable(command.text), command.replaces, command.trial)
        self._emit(AgentsChanged())
        return name

    async def delete(self, command: commands.DeleteAgent) -> None:
        await self._roster.delete(command.name)
        self._emit(AgentsChanged())

    async def card(self, command: commands.ReadCard) -> Card:
        return await self._director.peers.card(command.url, command.token)

    async def add_remote(self, command: commands.AddRemoteAgent) -> str:
        url = checked_url(command.url)
        if "@" in url.split("/")[2]:
            raise DeskhandError("input", "The address holds a password.", "Enter it as the token instead.")
        card = await self._director.peers.card(url, command.token)
        if command.token.strip():
            await self._director.peers.keep_token(url, command.token)
        files = await self._roster.files()
        if known := next(
            (file.info.name for file in files.values() if file.info.spec and file.info.spec.remote == url), None
        ):
            return known
        name = shorten(card.name, 50) or "Remote agent"
        name = next(one for at in range(1, 1000) if (one := name + f" {at}" * (at > 1)).casefold() not in files)
        spec = AgentSpec(name, shorten(card.description, 300), remote=url)
        return await self.save(commands.SaveAgent(definitions.as_text(spec)))

    async def versions(self, command: commands.ListVersions) -> tuple[VersionReport, ...]:
        spec, live, record = await self._roster.live(command.name)
        prices, counts, costs = (
            self._preferences.current.prices,
            defaultdict[int, Counter[str]](Counter),
            defaultdict[int, float](float),
        )
        for version, rows in await self._log.assigned(spec.name):
            turn = Turn(0, "", tuple(row.record for row in rows if row.record))
            rating = rated.rating if (rated := turn.last(Rated)) else 0
            counts[version].update(
                turns=1, errors=bool(turn.ended and turn.ended.problem), liked=rating > 0, disliked=rating < 0
            )
            costs[version] += sum(
                prices.get(one.model.id, Price()).cost(*astuple(one.usage)) for one in turn.all(Answered)
            )
        shares = {record.rollout.version: record.rollout.share} if record.rollout else {}
        return tuple(
            VersionReport(one, one.number == live, shares.get(one.number), **counts[one.number], cost=costs[one.number])
            for one in reversed(record.versions)
        )

    async def make_live(self, command: commands.MakeLive) -> None:
        text = await self.read(commands.ReadAgent(command.name, command.version))
        name = await self.save(commands.SaveAgent(text, command.name))
        await self.set_rollout(commands.SetRollout(name, None))

    async def set_rollout(self, command: commands.SetRollout) -> None:
        if command.rollout:
            await self.read(commands.ReadAgent(command.name, command.rollout.version))
            if not 0 <= command.rollout.share <= 1:
                raise DeskhandError("input", "The share must be from 0 to 100%.")
        await self._change(command.name, rollout=command.rollout)

    async def cases(self, command: commands.ListCases) -> tuple[Case, ...]:
        return (await self._roster.live(command.name))[2].cases

    async def save_cases(self, command: commands.SaveCases) -> None:
        if not all(case.question.strip() and (case.text or case.tool or case.source) for case in command.cases):
            raise DeskhandError("input", "A test case needs a question, and a text, tool or source to expect.")
        await self._change(command.name, cases=command.cases)

    async def run_cases(self, command: commands.RunCases) -> tuple[CaseResult, ...]:
        spec, _, record = await self._roster.live(command.name)
        if not record.cases:
            raise DeskhandError("input", f"“{spec.name}” has no test cases yet.")
        for version in command.versions:
            record.text_of(version)
        return tuple(
            [await self._try(spec.name, version, case) for case in record.cases for version in command.versions]
        )

    async def _try(self, agent: str, version: int, case: Case) -> CaseResult:
        conversation = (
            await self._turns.create(ChatSetup(agent=agent, version=version, origin="test"), temporary=True)
        ).id
        async with contextlib.AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._turns.forget, conversation)
            cleanup.push_async_callback(self._turns.halt, conversation)
            began = time.monotonic()
            await self._turns.begin(conversation, Asked(case.question), None)
            turn = await self._turns.wait(conversation)
        called = {call.requested.tool.casefold() for call in turn.calls.values() if call.started}
        failures = {
            str(turn.ended.problem if turn.ended else ""): turn.ended and turn.ended.problem,
            f"The answer lacks “{case.text}”.": case.text.casefold() not in turn.answer.casefold(),
            f"{case.tool} was not called.": case.tool and case.tool.casefold() not in called,
            f"{case.source} was not cited.": case.source
            and not any(case.source.casefold() in one.hit.label.casefold() for one in turn.citations),
        }
        return CaseResult(
            case,
            version,
            turn.answer,
            tuple(text for text, failed in failures.items() if failed),
            round(time.monotonic() - began, 2),
        )

    async def _change(self, name: str, **changes: object) -> None:
        spec = (await self._roster.live(name))[0]
        await self._roster.records.change(spec.name.casefold(), lambda old: replace(old or Record(), **changes))
        self._emit(AgentsChanged())
