"""Runs turns. Only the process that holds a conversation's lock writes to it or runs its calls."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskhand.agent.history import History
from deskhand.agent.rehearsal import Rehearsal
from deskhand.agent.session import TurnSession
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.chat import ChatSetup, Conversation, Turn, TurnChanged
from deskhand.protocol.records import Asked, Ended, Record
from deskhand.store.conversations import ConversationLog
from deskhand.store.database import Database
from deskhand.store.migrations import MIGRATIONS
from deskhand.store.preferences import Preferences
from deskhand.system.locks import try_lock
from deskhand.system.tasks import Tasks, cancel
from deskhand.teams.director import Director
from deskhand.tools import decisions

GLANCE_SECONDS = 0.3  # another process may hold a lock just to look
CLAIM_SECONDS = 20
KEPT_HISTORIES = 3


class Turns:
    def __init__(
        self,
        home: Path,
        database: Database,
        director: Director,
        preferences: Preferences,
        emit: Callable[[Event], None],
    ) -> None:
        self._locks, self._director, self._preferences, self._emit = home / "locks", director, preferences, emit
        self.saved = ConversationLog(database)
        self.temporary: dict[str, tuple[Database, ConversationLog]] = {}
        self.running: dict[str, tuple[TurnSession, asyncio.Task[None]]] = {}
        self._guards: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # within this process
        self._histories: dict[str, History] = {}  # of the conversations that were used last
        self._tasks = Tasks()

    def log(self, conversation: str) -> ConversationLog:
        return self.temporary[conversation][1] if conversation in self.temporary else self.saved

    async def create(self, setup: ChatSetup, temporary: bool) -> Conversation:
        if not temporary:
            return await self.saved.create(setup)
        log = ConversationLog(database := Database(None, MIGRATIONS), temporary=True)
        conversation = await log.create(setup)
        self.temporary[conversation.id] = (database, log)
        return conversation

    async def begin(self, conversation: str, question: Asked, replaces: int | None) -> Turn:
        if (finishing := self.running.get(conversation)) and finishing[0].turn.ended:
            await asyncio.wait([finishing[1]])
        async with self._guards[conversation], self._claimed(conversation, GLANCE_SECONDS) as held:
            setup = await self._setup(conversation)
            await self._abandon(conversation)
            turn = await self.log(conversation).start_turn(conversation, question, replaces)
            await self._start(turn, setup, held)
        return turn

    async def amend(
        self, conversation: str, turn: int, make: Callable[[Turn, bool], Awaitable[Sequence[Record]]], go_on: bool
    ) -> None:
        """Adds what `make` returns for the turn as it is, given whether it is running here."""
        log = self.log(conversation)
        async with self._guards[conversation]:
            session = self.running[conversation][0] if conversation in self.running else None
            if session and session.turn.id == turn:
                await session.record(*await make(session.turn, True))
                session.decisions += go_on
                return
            async with (
                self._claimed(conversation, CLAIM_SECONDS)
                if go_on or not session
                else contextlib.AsyncExitStack() as held
            ):
                setup = await self._setup(conversation)
                await log.append(turn, *await make(await log.turn(conversation, turn), False))
                amended = await log.turn(conversation, turn)
                if go_on and not amended.ended:
                    await self._start(amended, setup, held)
                else:
                    self._emit(TurnChanged(amended))
        self._emit(ApprovalsChanged())

    async def look(self, conversation: str, turn: int | None = None) -> tuple[Turn, bool]:
        """A turn, or the last one, and whether any process is running it."""
        log = self.log(conversation)
        async with self._guards[conversation], contextlib.AsyncExitStack() as held:
            if (running := self.running.get(conversation)) and turn in (None, running[0].turn.id):
                return running[0].turn, True
            # Read under the lock, or a call that finishes in between would look as if it had been cut short.
            lock = None if running else await self._lock(conversation, GLANCE_SECONDS)
            if lock:
                held.callback(lock.release)
            found = await log.turn(conversation, turn) if turn else (await log.branch(conversation, limit=1))[-1]
            return found, not (lock or running)

    async def warm_up(self, setup: ChatSetup, conversation: str | None) -> None:
        if conversation not in self.running:
            log = self.log(conversation or "")
            rehearsal = Rehearsal(log, conversation or "", await self._with_instructions(setup))
            await self._director.warm_up(rehearsal)

    async def model_of(self, setup: ChatSetup) -> str | None:
        return (await self._director.first_speaker(setup.agent)).model or setup.model

    async def wait(self, conversation: str) -> Turn:
        if running := self.running.get(conversation):
            await asyncio.wait([running[1]])
            return running[0].turn
        return (await self.log(conversation).branch(conversation, limit=1))[-1]

    async def halt(self, conversation: str) -> None:
        if running := self.running.get(conversation):
            await cancel(running[1])

    async def stop(self, conversation: str) -> None:
        """Also ends a turn that waits for the user."""
        await self.halt(conversation)
        async with self._guards[conversation]:
            if conversation not in self.running:
                async with self._claimed(conversation, GLANCE_SECONDS):
                    await self._abandon(conversation)

    async def forget(self, conversation: str) -> None:
        if conversation in self.temporary:
            await self.temporary.pop(conversation)[0].close()
            self._emit(ApprovalsChanged())
        self._guards.pop(conversation, None)
        self._histories.pop(conversation, None)
        (self._locks / conversation).unlink(missing_ok=True)

    async def close(self) -> None:
        for session, _ in self.running.values():
            session.closing = True
        await self._tasks.close()

    def _history(self, conversation: str) -> History:
        history = self._histories.pop(conversation, None) or History()
        self._histories = dict(list(self._histories.items())[-KEPT_HISTORIES:]) | {conversation: history}
        return history

    async def _setup(self, conversation: str) -> ChatSetup:
        return await self._with_instructions((await self.log(conversation).get(conversation)).setup)

    async def _with_instructions(self, setup: ChatSetup) -> ChatSetup:
        # Loaded again, so that a rule that another process has just added holds here too.
        general = (await self._preferences.load()).instructions * (setup.origin != "caller")
        return replace(setup, instructions=f"{general}\n\n{setup.instructions}".strip())

    async def _abandon(self, conversation: str) -> None:
        log = self.log(conversation)
        for turn in await log.branch(conversation, limit=1):
            if not turn.ended and (records := decisions.abandon(turn)):
                await log.append(turn.id, *records, Ended("stopped"))
                self._emit(TurnChanged(await log.turn(conversation, turn.id)))
                self._emit(ApprovalsChanged())

    async def _lock(self, conversation: str, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while not (lock := try_lock(self._locks / conversation)) and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        return lock

    @contextlib.asynccontextmanager
    async def _claimed(self, conversation: str, seconds: float) -> AsyncIterator[contextlib.AsyncExitStack]:
        if conversation in self.running or not (lock := await self._lock(conversation, seconds)):
            raise DeskhandError("input", "This conversation is still being answered.", "Wait, or stop it.")
        async with contextlib.AsyncExitStack() as held:
            held.callback(lock.release)
            yield held

    async def _start(self, turn: Turn, setup: ChatSetup, held: contextlib.AsyncExitStack) -> None:
        session = TurnSession(self.log(turn.conversation), turn, setup, self._history(turn.conversation), self._emit)
        self.running[turn.conversation] = (session, self._tasks.start(self._drive(session, held.pop_all())))
        self._emit(TurnChanged(turn, session.draft))
        await asyncio.sleep(0)  # a task that has begun records its own end when it is stopped

    async def _drive(self, session: TurnSession, held: contextlib.AsyncExitStack) -> None:
        conversation = session.turn.conversation
        try:
            while True:
                known = session.decisions
                await self._director.answer(session)
                if session.turn.ended or session.closing:
                    break
                async with self._guards[conversation]:  # no decision may slip in between this check and letting go
                    if session.decisions == known:
                        break
        finally:
            del self.running[conversation]
            await held.aclose()
            if not session.turn.ended:
                self._emit(TurnChanged(session.turn))
                self._emit(ApprovalsChanged())
        if session.turn.question.attachments and not session.closing:  # vectors, for the questions that follow
            self._tasks.start((await self._director.services.library.open(conversation)).enrich())
