"""Commands for agents, their versions and their test cases."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskhand.common.messages import message, problem_text
from deskhand.engine.turns import Turns
from deskhand.models.connected import ConnectedEndpoints
from deskhand.protocol import agents as commands
from deskhand.protocol.agents import AgentInfo, AgentsChanged, AgentSpec, Card, Case, CaseResult, VersionReport
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.records import Answered, Asked, Rated
from deskhand.store.audit import AuditLog
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url
from deskhand.system.text import shorten, storable
from deskhand.teams import definitions
from deskhand.teams.director import Director
from deskhand.teams.roster import AgentRecord, Roster

# What is taken from a remote agent's card.
NAME_LENGTH = 50
DESCRIPTION_LENGTH = 300


class AgentCommands:
    def __init__(
        self,
        roster: Roster,
        director: Director,
        turns: Turns,
        log: AuditLog,
        preferences: Preferences,
        endpoints: ConnectedEndpoints,
        emit: Callable[[Event], None],
    ) -> None:
        self._roster = roster
        self._director = director
        self._turns = turns
        self._log = log
        self._preferences = preferences
        self._endpoints = endpoints
        self._emit = emit

    async def find(self, command: commands.ListAgents) -> tuple[AgentInfo, ...]:
        files = await self._roster.files()
        agents = [file.info for file in files.values()]
        return tuple(sorted(agents, key=lambda agent: (agent.example, agent.name)))

    async def read(self, command: commands.ReadAgent) -> str:
        if command.version:
            live = await self._roster.live(command.name)
            return live.record.text_of(command.version)
        file = await self._roster.file(command.name)
        return file.text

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
        if "@" in urlsplit(url).netloc:
            cause = message("agents.password_in_address", "The address holds a password.")
            raise DeskhandError("input", cause, message("agents.enter_as_token", "Enter it as the token instead."))
        card = await self._director.peers.card(url, command.token)
        if command.token.strip():
            await self._director.peers.keep_token(url, command.token)
        files = await self._roster.files()
        for file in files.values():
            if file.info.spec and file.info.spec.remote == url:
                return file.info.name
        name = _free_name(shorten(card.name, NAME_LENGTH) or "Remote agent", taken=files)
        spec = AgentSpec(name, description=shorten(card.description, DESCRIPTION_LENGTH), remote=url)
        return await self.save(commands.SaveAgent(definitions.as_text(spec)))

    async def versions(self, command: commands.ListVersions) -> tuple[VersionReport, ...]:
        live = await self._roster.live(command.name)
        turns: dict[int, list[Turn]] = defaultdict(list)
        for number, rows in await self._log.assigned(live.spec.name):
            records = tuple(row.record for row in rows if row.record)
            turns[number].append(Turn(rows[0].turn, rows[0].conversation, records))
        trial = live.record.rollout
        reports = []
        for version in reversed(live.record.versions):
            share = trial.share if trial and trial.version == version.number else None
            report = VersionReport(version, live=version.number == live.version, share=share)
            reports.append(_with_totals(report, turns[version.number], await self._cost(turns[version.number])))
        return tuple(reports)

    async def _cost(self, turns: Sequence[Turn]) -> float:
        """At today's prices, in the user's currency."""
        answers = [answered for turn in turns for answered in turn.all(Answered)]
        facts = await self._endpoints.facts(list({answered.model.id for answered in answers}))
        cost = 0.0
        for answered in answers:
            known = facts[answered.model.id]
            tokens = (answered.usage.prompt, answered.usage.completion, answered.usage.cached)
            if known.own_price:
                cost += known.own_price.cost(*tokens)
            elif known.listed_price:
                cost += self._preferences.current.from_dollars(known.listed_price.cost(*tokens))
        return cost

    async def make_live(self, command: commands.MakeLive) -> None:
        text = await self.read(commands.ReadAgent(command.name, command.version))
        name = await self.save(commands.SaveAgent(text, replaces=command.name))
        await self.set_rollout(commands.SetRollout(name, rollout=None))

    async def set_rollout(self, command: commands.SetRollout) -> None:
        if command.rollout:
            await self.read(commands.ReadAgent(command.name, command.rollout.version))  # raises if there is none
            if not 0 <= command.rollout.share <= 1:
                raise DeskhandError("input", message("agents.bad_share", "The share must be from 0 to 100%."))
        await self._change_record(command.name, rollout=command.rollout)

    async def cases(self, command: commands.ListCases) -> tuple[Case, ...]:
        live = await self._roster.live(command.name)
        return live.record.cases

    async def save_cases(self, command: commands.SaveCases) -> None:
        for case in command.cases:
            expects_something = case.text or case.tool or case.source
            if not case.question.strip() or not expects_something:
                cause = message(
                    "agents.bad_case", "A test case needs a question, and a text, tool or source to expect."
                )
                raise DeskhandError("input", cause)
        await self._change_record(command.name, cases=command.cases)

    async def run_cases(self, command: commands.RunCases) -> tuple[CaseResult, ...]:
        live = await self._roster.live(command.name)
        name = live.spec.name
        if not live.record.cases:
            raise DeskhandError("input", message("agents.no_cases", "“{name}” has no test cases yet.", name=name))
        for version in command.versions:
            live.record.text_of(version)  # raises before any case has run
        results = []
        for case in live.record.cases:
            for version in command.versions:
                results.append(await self._run_case(name, version, case))
        return tuple(results)

    async def _run_case(self, agent: str, version: int, case: Case) -> CaseResult:
        setup = ChatSetup(agent=agent, version=version, origin="test")
        conversation = await self._turns.create(setup, temporary=True)
        async with contextlib.AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._turns.forget, conversation.id)
            cleanup.push_async_callback(self._turns.halt, conversation.id)
            began = time.monotonic()
            await self._turns.begin(conversation.id, Asked(case.question), replaces=None)
            turn = await self._turns.wait(conversation.id)
        seconds = round(time.monotonic() - began, 2)
        return CaseResult(case, version, turn.answer, failures=tuple(_failures(case, turn)), seconds=seconds)

    async def _change_record(self, name: str, **changes: object) -> None:
        live = await self._roster.live(name)
        key = live.spec.name.casefold()
        await self._roster.records.change(key, lambda old: replace(old or AgentRecord(), **changes))
        self._emit(AgentsChanged())


def _free_name(wanted: str, taken: Container[str]) -> str:
    """Numbers a name until it is not among the case-folded names that are taken."""
    name = wanted
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted} {number}"
    return name


def _with_totals(report: VersionReport, turns: Sequence[Turn], cost: float) -> VersionReport:
    failed = [turn for turn in turns if turn.ended and turn.ended.problem]
    ratings = [_rating(turn) for turn in turns]
    return replace(
        report,
        turns=len(turns),
        errors=len(failed),
        liked=ratings.count(1),
        disliked=ratings.count(-1),
        cost=cost,
    )


def _rating(turn: Turn) -> int:
    rated = turn.last(Rated)
    return rated.rating if rated else 0


def _failures(case: Case, turn: Turn) -> Iterator[Text]:
    """Yields each way in which a turn falls short of a test case."""
    if turn.ended and turn.ended.problem:
        yield problem_text(turn.ended.problem)
    if case.text.casefold() not in turn.answer.casefold():
        yield message("agents.case_lacks_text", "The answer lacks “{text}”.", text=case.text)
    called = {call.requested.tool.casefold() for call in turn.calls.values() if call.started}
    if case.tool and case.tool.casefold() not in called:
        yield message("agents.case_lacks_call", "{tool} was not called.", tool=case.tool)
    cited = [passage.hit.label.casefold() for passage in turn.citations]
    if case.source and not any(case.source.casefold() in label for label in cited):
        yield message("agents.case_lacks_citation", "{source} was not cited.", source=case.source)
