"""The turn being answered: stores its records, then tells subscribers. All that changes during a run is here."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from msgspec.structs import replace

from deskhand.protocol.base import Event
from deskhand.protocol.calls import ApprovalsChanged, CallProgress
from deskhand.protocol.chat import Activity, ChatSetup, Draft, MemberStreamed, Streamed, Turn, TurnChanged, Working
from deskhand.protocol.records import Answered, Asked, Decided, Finished, Held, Record
from deskhand.run.history import History
from deskhand.run.numbering import Numbering
from deskhand.store.conversations import ConversationLog

_AFTER_EVERY_TURN = 1 << 62  # the id of a turn that is not stored


class Recorder:
    def __init__(
        self,
        turn: Turn,
        setup: ChatSetup,
        history: History,
        log: ConversationLog | None,
        emit: Callable[[Event], None],
    ) -> None:
        """Without a log, the records are kept only in memory."""
        self.setup = setup
        self.history = history
        self.turns = [*history.turns, turn]  # the whole branch, with every thread
        self.numbering = Numbering()
        self.side_requests = 0  # to a model, such as for notes. They leave no record
        self._log = log
        self._emit = emit
        self._activity: Activity = "searching"
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._unfinished: Callable[[], Answered | None] | None = None

    @classmethod
    def in_memory(
        cls, conversation: str = "", setup: ChatSetup | None = None, earlier: Sequence[Turn] = ()
    ) -> "Recorder":
        """For work outside any chat, and for a question that has not been asked yet. Nobody is told of it."""
        history = History()
        history.add(earlier)
        turn = Turn(_AFTER_EVERY_TURN, conversation, (Asked(""),))
        return cls(turn, setup or ChatSetup(), history, log=None, emit=lambda event: None)

    @property
    def is_stored(self) -> bool:
        return self._log is not None

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def draft(self) -> Draft | None:
        if self.turn.ended:
            return None
        return Draft(self.turn.id, self._activity, "".join(self._text), "".join(self._reasoning))

    async def load_history(self) -> None:
        if self._log:
            await self.history.catch_up(self._log, self.turn)
        self.turns = [*self.history.turns, self.turn]
        self.numbering = Numbering(self.turns)

    async def record(self, *records: Record) -> None:
        """Stores the records in one transaction, and shows them."""

        async def store_and_show() -> None:
            if self._log:
                await self._log.append(self.turn.id, *records)
            self.show(*records)

        await _uninterrupted(store_and_show())

    async def keep_request(self, thread: str, provider: str, body: dict[str, Any]) -> None:
        """Stores a request to the cloud exactly as it is sent."""

        async def store_and_show() -> None:
            if self._log:
                self.show(await self._log.keep_request(self.turn, thread, provider, body))

        await _uninterrupted(store_and_show())

    def show(self, *records: Record) -> None:
        self.turns[-1] = replace(self.turn, records=(*self.turn.records, *records))
        if any(isinstance(record, Answered) and not record.thread for record in records):
            self._text = []
            self._reasoning = []
            self._unfinished = None
        self._emit(TurnChanged(self.turn, self.draft))
        if self._changes_approvals(records):
            self._emit(ApprovalsChanged())

    def keep_if_interrupted(self, unfinished: Callable[[], Answered | None]) -> None:
        """`unfinished` gives the answer so far. It is forgotten once the answer has been recorded."""
        self._unfinished = unfinished

    def unfinished_answer(self) -> Answered | None:
        return self._unfinished() if self._unfinished else None

    def working(self, activity: Activity, done: int = 0, total: int = 0) -> None:
        self._activity = activity
        self._emit(Working(self.turn.conversation, activity, done, total))

    def stream(self, text: str, reasoning: str) -> None:
        self._text.append(text)
        self._reasoning.append(reasoning)
        self._emit(Streamed(self.turn.conversation, text, reasoning))

    def stream_member(self, thread: str, text: str) -> None:
        self._emit(MemberStreamed(self.turn.conversation, thread, text))

    def call_progress(self, call: str, text: str) -> None:
        self._emit(CallProgress(self.turn.conversation, call, text))

    def _changes_approvals(self, records: Sequence[Record]) -> bool:
        call_ids = [record.call for record in records if isinstance(record, Held | Decided | Finished)]
        if not call_ids:
            return False
        calls = self.turn.calls
        return any(calls[call_id].held for call_id in call_ids)


async def _uninterrupted(work: Awaitable[None]) -> None:
    """Stop must not come between storing a record and showing it."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
