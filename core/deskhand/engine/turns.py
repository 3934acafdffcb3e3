"""Runs turns. Only the process that holds a conversation's lock writes to it or runs its calls."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.agent.turn import run_turn
from deskhand.common.messages import message
from deskhand.library.library import Library
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.chat import ChatSetup, Conversation, Turn, TurnChanged
from deskhand.protocol.records import Asked, Ended, Record
from deskhand.run.history import History
from deskhand.run.recorder import Recorder
from deskhand.store.conversations import ConversationLog
from deskhand.store.database import Database
from deskhand.store.migrations import MIGRATIONS
from deskhand.store.preferences import Preferences
from deskhand.system.locks import try_lock
from deskhand.system.tasks import Tasks, cancel
from deskhand.teams.director import Director
from deskhand.tools import decisions

if TYPE_CHECKING:
    from filelock import BaseFileLock

GLANCE_SECONDS = 0.3  # another process may hold a lock just to look
CLAIM_SECONDS = 20
POLL_SECONDS = 0.02
KEPT_HISTORIES = 4

# Given a turn and whether this process is running it, the records to add.
Amendment = Callable[[Turn, bool], Awaitable[Sequence[Record]]]


@dataclass
class RunningTurn:
    recorder: Recorder
    task: asyncio.Task[None]
    has_new_decision: bool = False  # the user decided something while it ran


@dataclass(frozen=True)
class TemporaryChat:
    database: Database
    log: ConversationLog


class Turns:
    def __init__(
        self,
        home: Path,
        database: Database,
        director: Director,
        library: Library,
        preferences: Preferences,
        emit: Callable[[Event], None],
    ) -> None:
        self._lock_folder = home / "locks"
        self._director = director
        self._library = library
        self._preferences = preferences
        self._emit = emit
        self.saved = ConversationLog(database)
        self.temporary: dict[str, TemporaryChat] = {}
        self.running: dict[str, RunningTurn] = {}
        self._mutexes: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # within this process
        self._histories: dict[str, History] = {}  # of the conversations that were used last, oldest first
        self._quitting = asyncio.Event()
        self._tasks = Tasks()

    def log(self, conversation: str) -> ConversationLog:
        if conversation in self.temporary:
            return self.temporary[conversation].log
        return self.saved

    async def create(self, setup: ChatSetup, temporary: bool) -> Conversation:
        setup = await self._with_collection_ids(setup)
        if not temporary:
            return await self.saved.create(setup)
        database = Database(None, MIGRATIONS)
        log = ConversationLog(database, temporary=True)
        conversation = await log.create(setup)
        self.temporary[conversation.id] = TemporaryChat(database, log)
        return conversation

    async def begin(self, conversation: str, question: Asked, replaces: int | None) -> Turn:
        previous = self.running.get(conversation)
        if previous and previous.recorder.turn.ended:  # it is only letting go of its lock
            await asyncio.wait([previous.task])
        async with self._mutexes[conversation], self._claimed(conversation, GLANCE_SECONDS) as claim:
            setup = await self._setup(conversation)
            await self._abandon(conversation)
            turn = await self.log(conversation).start_turn(conversation, question, replaces)
            await self._start(turn, setup, claim)
        return turn

    async def amend(self, conversation: str, turn: int, amendment: Amendment, *, go_on: bool) -> None:
        """Adds records to a turn. With `go_on`, the turn then runs again if it has not ended."""
        async with self._mutexes[conversation]:
            running = self.running.get(conversation)
            if running and running.recorder.turn.id == turn:
                await running.recorder.record(*await amendment(running.recorder.turn, True))
                if go_on:
                    running.has_new_decision = True
                return

            if running and not go_on:  # this process holds the lock already, for a later turn
                self._emit(TurnChanged(await self._append(conversation, turn, amendment)))
            else:
                async with self._claimed(conversation, CLAIM_SECONDS) as claim:
                    setup = await self._setup(conversation)
                    amended = await self._append(conversation, turn, amendment)
                    if go_on and not amended.ended:
                        await self._start(amended, setup, claim)
                    else:
                        self._emit(TurnChanged(amended))
        self._emit(ApprovalsChanged())

    async def look(self, conversation: str, turn: int | None = None) -> tuple[Turn, bool]:
        """A turn, or the last one, and whether any process is running it."""
        async with self._mutexes[conversation]:
            if running := self.running.get(conversation):
                if turn in (None, running.recorder.turn.id):
                    return running.recorder.turn, True
                return await self._read(conversation, turn), False

            # Read under the lock, or a call that finishes in between would look as if it had been cut short.
            lock = await self._lock(conversation, GLANCE_SECONDS)
            try:
                return await self._read(conversation, turn), lock is None
            finally:
                if lock:
                    lock.release()

    async def warm_up(self, setup: ChatSetup, conversation: str | None) -> None:
        """Rehearses a turn that has not been asked yet, up to its question. Nothing is stored."""
        if conversation in self.running:
            return
        earlier = await self.log(conversation).branch(conversation) if conversation else []
        ended = [turn for turn in earlier if turn.ended]
        await self._director.warm_up(
            Recorder.in_memory(conversation or "", await self._with_instructions(setup), ended)
        )

    async def model_of(self, setup: ChatSetup) -> str | None:
        speaker = await self._director.first_speaker(setup.agent)
        return speaker.model or setup.model

    async def wait(self, conversation: str) -> Turn:
        if running := self.running.get(conversation):
            await asyncio.wait([running.task])
            return running.recorder.turn
        return await self._read(conversation, None)

    async def halt(self, conversation: str) -> None:
        if running := self.running.get(conversation):
            await cancel(running.task)

    async def stop(self, conversation: str) -> None:
        """Also ends a turn that waits for the user."""
        await self.halt(conversation)
        async with self._mutexes[conversation]:
            if conversation not in self.running:
                async with self._claimed(conversation, GLANCE_SECONDS):
                    await self._abandon(conversation)

    async def forget(self, conversation: str) -> None:
        if temporary := self.temporary.pop(conversation, None):
            await temporary.database.close()
            self._emit(ApprovalsChanged())
        self._mutexes.pop(conversation, None)
        self._histories.pop(conversation, None)
        with contextlib.suppress(PermissionError):  # Windows deletes no lock that is held
            (self._lock_folder / conversation).unlink(missing_ok=True)

    async def close(self) -> None:
        self._quitting.set()
        await self._tasks.close()

    async def _read(self, conversation: str, turn: int | None) -> Turn:
        """A turn, or the last one."""
        log = self.log(conversation)
        if turn:
            return await log.turn(conversation, turn)
        latest = await log.branch(conversation, limit=1)
        return latest[-1]

    async def _append(self, conversation: str, turn: int, amendment: Amendment) -> Turn:
        records = await amendment(await self._read(conversation, turn), False)
        await self.log(conversation).append(turn, *records)
        return await self._read(conversation, turn)

    def _history(self, conversation: str) -> History:
        history = self._histories.pop(conversation, None) or History()
        self._histories[conversation] = history
        if len(self._histories) > KEPT_HISTORIES:
            oldest = next(iter(self._histories))
            del self._histories[oldest]
        return history

    async def _setup(self, conversation: str) -> ChatSetup:
        stored = await self.log(conversation).get(conversation)
        return await self._with_instructions(stored.setup)

    async def _with_collection_ids(self, setup: ChatSetup) -> ChatSetup:
        """A collection may be given by its name, which can change, and by which the window would not know it."""
        ids = []
        for key in setup.collections:
            collection = await self._library.collections.find(key)
            ids.append(collection.id if collection else key)
        return replace(setup, collections=tuple(ids))

    async def _with_instructions(self, setup: ChatSetup) -> ChatSetup:
        """With the user's general instructions, which are not for a remote caller."""
        # Loaded again, so that a rule that another process has just added holds here too.
        settings = await self._preferences.load()
        general = "" if setup.origin == "caller" else settings.instructions
        return replace(setup, instructions=f"{general}\n\n{setup.instructions}".strip())

    async def _abandon(self, conversation: str) -> None:
        """Ends the last turn if it has calls that are not settled."""
        log = self.log(conversation)
        for turn in await log.branch(conversation, limit=1):
            records = [] if turn.ended else decisions.abandon(turn)
            if records:
                await log.append(turn.id, *records, Ended("stopped"))
                self._emit(TurnChanged(await log.turn(conversation, turn.id)))
                self._emit(ApprovalsChanged())

    async def _lock(self, conversation: str, seconds: float) -> "BaseFileLock | None":
        deadline = time.monotonic() + seconds
        while True:
            lock = try_lock(self._lock_folder / conversation)
            if lock or time.monotonic() >= deadline:
                return lock
            await asyncio.sleep(POLL_SECONDS)

    @contextlib.asynccontextmanager
    async def _claimed(self, conversation: str, seconds: float) -> AsyncIterator[contextlib.AsyncExitStack]:
        """Holds the conversation's lock. A turn that starts takes it over from the stack."""
        lock = None if conversation in self.running else await self._lock(conversation, seconds)
        if not lock:
            cause = message("chat.busy", "This conversation is still being answered.")
            raise DeskhandError("input", cause, message("chat.wait_or_stop", "Wait, or stop it."))
        async with contextlib.AsyncExitStack() as claim:
            claim.callback(lock.release)
            yield claim

    async def _start(self, turn: Turn, setup: ChatSetup, claim: contextlib.AsyncExitStack) -> None:
        conversation = turn.conversation
        recorder = Recorder(turn, setup, self._history(conversation), self.log(conversation), self._emit)
        task = self._tasks.start(self._run(conversation, claim.pop_all()))
        self.running[conversation] = RunningTurn(recorder, task)
        self._emit(TurnChanged(turn, recorder.draft))
        await asyncio.sleep(0)  # a task that has begun records its own end when it is stopped

    async def _run(self, conversation: str, claim: contextlib.AsyncExitStack) -> None:
        running = self.running[conversation]
        recorder = running.recorder
        try:
            while True:
                running.has_new_decision = False
                await run_turn(recorder, self._director.answer, self._quitting)
                if recorder.turn.ended or self._quitting.is_set():
                    break
                async with self._mutexes[conversation]:  # no decision may slip in between this check and letting go
                    if not running.has_new_decision:
                        break
        finally:
            del self.running[conversation]
            await claim.aclose()
            if not recorder.turn.ended:
                self._emit(TurnChanged(recorder.turn))
                self._emit(ApprovalsChanged())
        if recorder.turn.question.attachments and not self._quitting.is_set():
            self._tasks.start(self._library.enrich(conversation))  # for the questions that follow
