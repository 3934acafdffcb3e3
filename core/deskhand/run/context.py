"""Who is at work, in which thread of which turn, and with what."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from deskhand.protocol.agents import Limits
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Activity, Origin, Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.models import Effort, ModelInfo
from deskhand.protocol.records import Passage, Planned, Record
from deskhand.protocol.tools import WITHIN_CHAT, Access
from deskhand.run.recorder import Recorder
from deskhand.store.collections import Collections

DEFAULT_PAGE_TOKENS = 4000


class Agent(Value):
    """An agent with everything that it inherits from its team and its chat filled in."""

    name: str = ""
    instructions: str = ""
    model: str | None = None
    temperature: float | None = None
    effort: Effort | None = None
    collections: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()  # names, in which * matches anything
    skills: tuple[str, ...] = ()  # likewise
    guardrails: tuple[str, ...] = ()  # beyond those that are on for everyone
    limits: Limits = Limits()


@dataclass(frozen=True)
class RunContext:
    """One agent in one thread of a turn. `new_context` makes it, and whatever changes is in the recorder."""

    recorder: Recorder
    thread: str  # empty in the conversation itself
    agent: Agent
    collections: tuple[str, ...]  # the ids of those that it may search
    access: Access  # of the run itself: what it has read apart from its history, and whether that leaves this machine
    page_tokens: int  # of a tool's result, for the model to read at a time

    def with_model(self, model: ModelInfo, page_tokens: int) -> "RunContext":
        """The same run, once it is known which model answers."""
        access = self.access if model.local else replace(self.access, network="always")
        return dataclasses.replace(self, access=access, page_tokens=page_tokens)

    @property
    def origin(self) -> Origin:
        return self.recorder.setup.origin

    @property
    def conversation(self) -> str:
        return self.turn.conversation

    @property
    def history(self) -> Sequence[Turn]:
        """The whole branch up to and including this turn, with every thread."""
        return self.recorder.turns

    @property
    def turn(self) -> Turn:
        """The turn being answered, with every thread."""
        return self.recorder.turn

    @property
    def own_turn(self) -> Turn:
        """The turn being answered, with only this thread's records."""
        return self.turn.thread(self.thread)

    @property
    def visible_turns(self) -> list[Turn]:
        """What its model gets to see. A team member has only its task."""
        if self.thread:
            return [self.own_turn]
        return [*self.recorder.history.main_thread, self.own_turn]

    @property
    def limited_to(self) -> tuple[str, ...] | None:
        """The files and folders of the library that this run must keep to, if any. A team member has its lead's."""
        for turn in (self.own_turn, self.turn.thread("")):
            plan = turn.last(Planned)
            if plan and plan.is_strict:
                return plan.files
        return self.turn.question.scope or None

    async def record(self, *records: Record) -> None:
        await self.recorder.record(*(replace(record, thread=self.thread) for record in records))

    async def keep_request(self, provider: str, body: dict[str, Any]) -> None:
        await self.recorder.keep_request(self.thread, provider, body)

    def number(self, hits: Iterable[Hit]) -> tuple[Passage, ...]:
        return self.recorder.numbering.number(hits)

    def working(self, activity: Activity, done: int = 0, total: int = 0) -> None:
        if not self.thread:
            self.recorder.working(activity, done, total)

    def stream(self, text: str, reasoning: str = "") -> None:
        if not self.thread:
            self.recorder.stream(text, reasoning)
        elif text:
            self.recorder.stream_member(self.thread, text)


async def new_context(
    collections: Collections,
    recorder: Recorder,
    agent: Agent | None = None,
    *,
    thread: str = "",
    access: Access = WITHIN_CHAT,
) -> RunContext:
    """The only place that makes a RunContext. A team member is given the `access` of whoever reads its answer."""
    agent = agent or Agent()
    if recorder.setup.origin == "caller":
        access = replace(access, network="always")

    # A chat's attachments are in a collection that has the chat's id.
    existing = []
    for key in (*agent.collections, recorder.turn.conversation):
        if collection := await collections.find(key):
            existing.append(collection.id)

    return RunContext(
        recorder=recorder,
        thread=thread,
        agent=agent,
        collections=tuple(existing),
        access=access,
        page_tokens=DEFAULT_PAGE_TOKENS,
    )
