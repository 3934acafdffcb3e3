"""Commands for conversations and turns."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.agent.loop import Agent
from deskhand.agent.session import TurnSession
from deskhand.engine import export
from deskhand.library.library import checked_paths
from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.chat import Conversation, ConversationsChanged, Transcript, Turn, TurnChanged
from deskhand.protocol.records import Asked
from deskhand.store.conversations import TEMPORARY, ConversationLog, is_abandoned
from deskhand.store.database import Database
from deskhand.store.migrations import MIGRATIONS
from deskhand.store.preferences import Preferences
from deskhand.system.locks import try_lock
from deskhand.system.tasks import Tasks, cancel
from deskhand.system.text import storable

MAX_MESSAGE = 2_000_000  # characters
UNDO_SECONDS = 60


class ChatCommands:
    def __init__(
        self, home: Path, database: Database, agent: Agent, preferences: Preferences, emit: Callable[[Event], None]
    ) -> None:
        self._locks, self._agent, self._preferences, self._emit = home / "locks", agent, preferences, emit
        self._saved = ConversationLog(database)
        self._temporary: dict[str, tuple[Database, ConversationLog]] = {}
        self._running: dict[str, tuple[TurnSession, asyncio.Task[None]]] = {}
        self._deleted: set[str] = set()
        self._tasks = Tasks()

    def _log(self, conversation: str) -> ConversationLog:
        return self._temporary[conversation][1] if conversation in self._temporary else self._saved

    async def new(self, command: chat.NewConversation) -> Conversation:
        if not command.temporary:
            return await self._saved.create(command.setup)
        log = ConversationLog(database := Database(None, MIGRATIONS), temporary=True)
        conversation = await log.create(command.setup)
        self._temporary[conversation.id] = (database, log)
        return conversation

    async def find(self, command: chat.ListConversations) -> tuple[Conversation, ...]:
        return await self._saved.find(storable(command.query), command.limit)

    async def open(self, command: chat.OpenConversation) -> Transcript:
        log = self._log(command.conversation)
        conversation = await log.get(command.conversation)
        running = self._running.get(command.conversation)
        turns = await log.branch(command.conversation, command.before, command.limit + 1)
        draft = None
        # Taken after the last wait, so that it fits exactly with the events that follow.
        if (running := self._running.get(command.conversation) or running) and not command.before:
            session = running[0]
            turns = [turn for turn in turns if turn.id != session.turn.id] + [session.turn]
            draft = None if session.turn.ended else session.draft
        return Transcript(conversation, tuple(turns[-command.limit :]), len(turns) > command.limit, draft)

    async def rename(self, command: chat.RenameConversation) -> None:
        if not command.title.strip():
            raise DeskhandError("input", "A conversation needs a title.")
        await self._log(command.conversation).rename(command.conversation, storable(command.title))
        self._emit(ConversationsChanged())

    async def set_up(self, command: chat.SetUpConversation) -> None:
        await self._log(command.conversation).set_up(command.conversation, command.setup)

    async def delete(self, command: chat.DeleteConversation) -> None:
        await self._stop(command.conversation)
        if command.conversation in self._temporary:
            return await self._erase(command.conversation)
        await self._saved.mark_deleted(command.conversation, True)
        self._deleted.add(command.conversation)
        self._tasks.start(self.erase_leftovers(UNDO_SECONDS + 1))
        self._emit(ConversationsChanged())

    async def restore(self, command: chat.RestoreConversation) -> None:
        await self._saved.mark_deleted(command.conversation, False)
        self._deleted.discard(command.conversation)
        self._emit(ConversationsChanged())

    async def export(self, command: chat.ExportConversation) -> None:
        log, path = self._log(command.conversation), Path(command.path)
        conversation = await log.get(command.conversation)
        if path.suffix.lower() == ".json":
            data = export.as_json(conversation, await log.every_turn(conversation.id))
        else:
            data = export.as_markdown(conversation, await log.branch(conversation.id)).encode()
        await asyncio.to_thread(path.write_bytes, data)

    async def send(self, command: chat.Send) -> Turn:
        if not command.text.strip():
            raise DeskhandError("input", "The message is empty.")
        if len(command.text) > MAX_MESSAGE:
            raise DeskhandError("input", f"The message has over {MAX_MESSAGE:,} characters.", "Attach it as a file.")
        log = self._log(command.conversation)
        setup = (await log.get(command.conversation)).setup
        instructions = f"{self._preferences.current.instructions}\n\n{setup.instructions}".strip()
        question = Asked(storable(command.text.strip()), tuple(checked_paths(command.attachments)))
        if (finishing := self._running.get(command.conversation)) and finishing[0].turn.ended:
            await asyncio.wait([finishing[1]])
        if not (lock := try_lock(self._locks / command.conversation)):
            raise DeskhandError("input", "This conversation is still being answered.", "Wait, or stop it.")
        try:
            turn = await log.start_turn(command.conversation, question, command.replaces)
        except BaseException:
            lock.release()
            raise
        session = TurnSession(log, turn, self._emit)

        async def answer() -> None:
            try:
                await self._agent.answer(session, replace(setup, instructions=instructions))
            finally:
                del self._running[command.conversation]
                lock.release()
            if question.attachments:  # vectors, for the questions that follow
                self._tasks.start((await self._agent.library.open(command.conversation)).enrich())

        self._running[command.conversation] = (session, self._tasks.start(answer()))
        self._emit(TurnChanged(turn))
        self._emit(ConversationsChanged())
        await asyncio.sleep(0)  # a task that has begun records its own end when it is stopped
        return turn

    async def wait(self, command: chat.WaitForAnswer) -> Turn:
        if running := self._running.get(command.conversation):
            await asyncio.wait([running[1]])
            return running[0].turn
        return (await self._log(command.conversation).branch(command.conversation, limit=1))[-1]

    async def stop(self, command: chat.Stop) -> None:
        await self._stop(command.conversation)

    async def show_version(self, command: chat.ShowVersion) -> None:
        await self._stop(command.conversation)
        await self._log(command.conversation).show_version(command.conversation, command.turn)

    async def erase_leftovers(self, delay: float = 0) -> None:
        """Conversations whose time to undo is over, and the attachments of temporary chats that a crash left."""
        await asyncio.sleep(delay)
        for conversation in await self._saved.deleted_before(time.time() - UNDO_SECONDS):
            await self._erase(conversation)
        for collection in await self._agent.library.collections.all():
            if collection.conversation and is_abandoned(collection.conversation):
                await self._erase(collection.conversation)

    async def close(self) -> None:
        await self._tasks.close()
        for conversation in (*self._temporary, *self._deleted):
            with contextlib.suppress(DeskhandError, OSError, sqlite3.Error):  # the next start tries again
                await self._erase(conversation)

    async def _stop(self, conversation: str) -> None:
        if running := self._running.get(conversation):
            await cancel(running[1])

    async def _erase(self, conversation: str) -> None:
        library = self._agent.library
        if await library.collections.find(conversation):
            await library.delete(conversation)
        if conversation in self._temporary:
            await self._temporary.pop(conversation)[0].close()
        elif not conversation.startswith(TEMPORARY):
            await self._saved.erase(conversation)
        self._deleted.discard(conversation)
        (self._locks / conversation).unlink(missing_ok=True)
