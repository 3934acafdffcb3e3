"""The turn being answered: stores its records, then tells subscribers."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from deskhand.protocol.base import Event
from deskhand.protocol.chat import Activity, Draft, Streamed, Turn, TurnChanged, Working
from deskhand.protocol.records import Record
from deskhand.store.conversations import ConversationLog


class TurnSession:
    def __init__(self, log: ConversationLog, turn: Turn, emit: Callable[[Event], None]) -> None:
        self.turns, self._log, self._emit = [turn], log, emit
        self._activity: Activity = "searching"
        self._text: list[str] = []
        self._reasoning: list[str] = []

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def draft(self) -> Draft:
        return Draft(self.turn.id, self._activity, "".join(self._text), "".join(self._reasoning))

    async def load_history(self) -> None:
        self.turns[:0] = await self._log.branch(self.turn.conversation, before=self.turn.id)

    async def record(self, *records: Record) -> None:
        async def store() -> None:
            await self._log.append(self.turn.id, *records)
            self.show(*records)

        # Stop must not come between storing a record and showing it.
        task = asyncio.ensure_future(store())
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            await task
            raise

    def show(self, *records: Record) -> None:
        self.turns[-1] = replace(self.turn, records=(*self.turn.records, *records))
        self._text, self._reasoning = [], []
        self._emit(TurnChanged(self.turn))

    def working(self, activity: Activity, done: int = 0, total: int = 0) -> None:
        self._activity = activity
        self._emit(Working(self.turn.conversation, activity, done, total))

    def stream(self, text: str, reasoning: str) -> None:
        self._text.append(text)
        self._reasoning.append(reasoning)
        self._emit(Streamed(self.turn.conversation, text, reasoning))
