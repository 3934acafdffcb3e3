"""The turn being answered: stores its records, then tells subscribers."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskhand.agent.citations import Numbering
from deskhand.protocol.base import Event
from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.chat import Activity, ChatSetup, Draft, Streamed, Turn, TurnChanged, Working
from deskhand.protocol.records import Answered, Decided, Finished, Held, Record
from deskhand.store.conversations import ConversationLog

if TYPE_CHECKING:
    from deskhand.agent.history import History


class TurnSession:
    def __init__(
        self, log: ConversationLog, turn: Turn, setup: ChatSetup, history: "History", emit: Callable[[Event], None]
    ) -> None:
        self.turns, self.setup, self.emit, self._log = [turn], setup, emit, log
        self.history = history
        self.numbering = Numbering(())
        self.decisions = 0  # made while it ran
        self.closing = False  # Deskhand is quitting, which is not the user's Stop
        self.partial: Callable[[], Iterable[Record]] = tuple  # the answer so far, in case it breaks off
        self._activity: Activity = "searching"
        self._text: list[str] = []
        self._reasoning: list[str] = []

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def draft(self) -> Draft | None:
        return (
            None
            if self.turn.ended
            else Draft(self.turn.id, self._activity, "".join(self._text), "".join(self._reasoning))
        )

    async def load_history(self) -> None:
        await self.history.reach(self._log, self.turn)
        self.turns[:-1] = self.history.turns
        self.numbering = Numbering(self.turns)

    async def record(self, *records: Record) -> None:
        async def store() -> None:
            await self._log.append(self.turn.id, *records)
            self.show(*records)

        await _whole(store())

    async def keep_request(self, thread: str, provider: str, body: dict[str, Any]) -> None:
        async def store() -> None:
            self.show(await self._log.keep_request(self.turn, thread, provider, body))

        await _whole(store())

    def show(self, *records: Record) -> None:
        self.turns[-1] = replace(self.turn, records=(*self.turn.records, *records))
        if any(isinstance(record, Answered) and not record.thread for record in records):
            self._text, self._reasoning, self.partial = [], [], tuple
        self.emit(TurnChanged(self.turn, self.draft))
        calls = (record.call for record in records if isinstance(record, Held | Decided | Finished))
        if any(call.held for call in map(self.turn.calls.__getitem__, calls)):
            self.emit(ApprovalsChanged())

    def working(self, activity: Activity, done: int = 0, total: int = 0) -> None:
        self._activity = activity
        self.emit(Working(self.turn.conversation, activity, done, total))

    def stream(self, text: str, reasoning: str = "") -> None:
        self._text.append(text)
        self._reasoning.append(reasoning)
        self.emit(Streamed(self.turn.conversation, text, reasoning))


async def _whole(work: Awaitable[None]) -> None:
    """Stop must not come between storing a record and showing it."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
