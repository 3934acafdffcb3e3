"""One agent at work in one thread of a turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from deskhand.agent.session import TurnSession
from deskhand.protocol.agents import Limits
from deskhand.protocol.calls import CallProgress
from deskhand.protocol.chat import Activity, MemberStreamed, Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage, Record
from deskhand.tools.tool import Tool, Workspace


@dataclass(frozen=True)
class Actor:
    """An agent with everything that it inherits filled in."""

    name: str = ""
    instructions: str = ""
    model: str | None = None
    collections: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    guardrails: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    team_tools: tuple[Tool, ...] = ()
    exposed: bool = False  # someone above it is in the cloud


class Thread(Workspace):
    def __init__(self, session: TurnSession, name: str, actor: Actor) -> None:
        self.session, self.thread, self.actor, self.setup = session, name, actor, session.setup
        self.agent, self.model, self.guardrails = actor.name, actor.model, actor.guardrails
        self.exposed = actor.exposed or session.setup.origin == "caller"

    @property
    def history(self) -> Sequence[Turn]:
        return self.session.turns

    @property
    def own(self) -> Turn:
        return self.session.turn.thread(self.thread)

    @property
    def turns(self) -> list[Turn]:
        """What its model gets to see. A member has only its task."""
        return [self.own] if self.thread else [*self.session.history.own, self.own]

    async def record(self, *records: Record) -> None:
        await self.session.record(*(replace(record, thread=self.thread) for record in records))

    async def keep_request(self, provider: str, body: dict[str, Any]) -> None:
        await self.session.keep_request(self.thread, provider, body)

    def number(self, hits: Iterable[Hit]) -> tuple[Passage, ...]:
        return self.session.numbering.number(hits)

    def progress(self, call: str, text: str) -> None:
        self.session.emit(CallProgress(self.turn.conversation, call, text))

    def working(self, activity: Activity, done: int = 0, total: int = 0) -> None:
        if not self.thread:
            self.session.working(activity, done, total)

    def stream(self, text: str, reasoning: str = "") -> None:
        if not self.thread:
            self.session.stream(text, reasoning)
        elif text:
            self.session.emit(MemberStreamed(self.turn.conversation, self.thread, text))
