"""Commands for conversations and turns."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.common.paths import is_image
from deskhand.common.sampling import checked_effort, checked_temperature
from deskhand.engine import export
from deskhand.engine.pasted import PastedImages
from deskhand.engine.turns import Turns
from deskhand.library.library import Library, checked_paths
from deskhand.models.registry import Models
from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.chat import ChatSetup, Conversation, ConversationsChanged, Transcript, Turn
from deskhand.protocol.records import Asked, Rated, Record
from deskhand.store.conversations import TEMPORARY, is_abandoned
from deskhand.system.tasks import Tasks
from deskhand.system.text import storable
from deskhand.tools.changes import Backups

MAX_MESSAGE = 2_000_000  # characters
UNDO_SECONDS = 60


class ChatCommands:
    def __init__(
        self,
        home: Path,
        turns: Turns,
        library: Library,
        models: Models,
        backups: Backups,
        emit: Callable[[Event], None],
    ) -> None:
        self._turns = turns
        self._library = library
        self._models = models
        self._backups = backups
        self._emit = emit
        self._pasted = PastedImages(home)
        self._deleted: set[str] = set()
        self._tasks = Tasks()

    async def new(self, command: chat.NewConversation) -> Conversation:
        return await self._turns.create(_checked(command.setup), command.temporary)

    async def find(self, command: chat.ListConversations) -> tuple[Conversation, ...]:
        return await self._turns.saved.find(storable(command.query), command.limit)

    async def open(self, command: chat.OpenConversation) -> Transcript:
        log = self._turns.log(command.conversation)
        conversation = await log.get(command.conversation)
        was_running = self._turns.running.get(command.conversation)
        turns = await log.branch(command.conversation, command.before, command.limit + 1)

        # Taken after the last wait, so that it fits exactly with the events that follow.
        is_running = self._turns.running.get(command.conversation)
        running = is_running or was_running
        draft = None
        if running and not command.before:
            latest = running.recorder.turn
            turns = [turn for turn in turns if turn.id != latest.id] + [latest]
            draft = running.recorder.draft if is_running else None
        return Transcript(conversation, tuple(turns[-command.limit :]), more=len(turns) > command.limit, draft=draft)

    async def rename(self, command: chat.RenameConversation) -> None:
        if not command.title.strip():
            raise DeskhandError("input", message("chat.needs_title", "A conversation needs a title."))
        await self._turns.log(command.conversation).rename(command.conversation, storable(command.title))
        self._emit(ConversationsChanged())

    async def set_up(self, command: chat.SetUpConversation) -> None:
        await self._turns.log(command.conversation).set_up(command.conversation, _checked(command.setup))

    async def delete(self, command: chat.DeleteConversation) -> None:
        await self._turns.halt(command.conversation)
        if command.conversation in self._turns.temporary:
            await self._erase(command.conversation)
            return
        await self._turns.saved.mark_deleted(command.conversation, deleted=True)
        self._deleted.add(command.conversation)
        self._tasks.start(self.erase_leftovers(UNDO_SECONDS + 1))
        self._emit(ConversationsChanged())
        self._emit(ApprovalsChanged())

    async def restore(self, command: chat.RestoreConversation) -> None:
        await self._turns.saved.mark_deleted(command.conversation, deleted=False)
        self._deleted.discard(command.conversation)
        self._emit(ConversationsChanged())
        self._emit(ApprovalsChanged())

    async def export(self, command: chat.ExportConversation) -> None:
        log = self._turns.log(command.conversation)
        path = Path(command.path)
        conversation = await log.get(command.conversation)
        if path.suffix.lower() == ".json":
            data = export.as_json(conversation, await log.every_turn(conversation.id))
        else:
            data = export.as_markdown(conversation, await log.branch(conversation.id)).encode()
        await asyncio.to_thread(path.write_bytes, data)

    async def send(self, command: chat.Send) -> Turn:
        if not command.text.strip():
            raise DeskhandError("input", message("chat.empty", "The message is empty."))
        if len(command.text) > MAX_MESSAGE:
            cause = message("chat.too_long", "The message has over {most:,} characters.", most=MAX_MESSAGE)
            raise DeskhandError("input", cause, message("chat.attach_it", "Attach it as a file."))
        paths = checked_paths(command.attachments)
        provider = await self._cloud_for_images(command) if any(map(is_image, paths)) else ""
        question = Asked(
            storable(command.text.strip()),
            attachments=self._pasted.claim(command.conversation, paths),
            resources=command.resources,
            images_to=provider,
            scope=tuple(checked_paths(command.scope)),
            approach=command.approach,
        )
        turn = await self._turns.begin(command.conversation, question, command.replaces)
        self._emit(ConversationsChanged())
        return turn

    async def warm_up(self, command: chat.WarmUp) -> None:
        with contextlib.suppress(DeskhandError):  # whatever is wrong is reported when the question is asked
            await self._turns.warm_up(command.setup, command.conversation)

    async def keep_pasted(self, command: chat.KeepPastedImage) -> str:
        return await asyncio.to_thread(self._pasted.keep, command.png)

    async def show_turn(self, command: chat.ShowTurn) -> Turn:
        return await self._turns.log(command.conversation).turn(command.conversation, command.turn)

    async def resume(self, command: chat.Resume) -> None:
        async def nothing(turn: Turn, is_running: bool) -> list[Record]:
            return []

        for last in await self._turns.log(command.conversation).branch(command.conversation, limit=1):
            await self._turns.amend(command.conversation, last.id, nothing, go_on=True)

    async def interrupted(self, command: chat.ListInterrupted) -> tuple[str, ...]:
        interrupted = []
        for conversation in await self._turns.saved.unended():
            turn, is_running = await self._turns.look(conversation)
            if not (is_running or turn.ended or turn.waiting):
                interrupted.append(conversation)
        return tuple(interrupted)

    async def rate(self, command: chat.Rate) -> None:
        async def rated(turn: Turn, is_running: bool) -> list[Record]:
            return [Rated(command.rating)]

        await self._turns.amend(command.conversation, command.turn, rated, go_on=False)

    async def wait(self, command: chat.WaitForAnswer) -> Turn:
        return await self._turns.wait(command.conversation)

    async def stop(self, command: chat.Stop) -> None:
        await self._turns.stop(command.conversation)

    async def show_version(self, command: chat.ShowVersion) -> None:
        await self._turns.halt(command.conversation)
        await self._turns.log(command.conversation).show_version(command.conversation, command.turn)

    async def erase_leftovers(self, delay: float = 0) -> None:
        """Conversations whose time to undo is over, and the attachments of temporary chats that a crash left."""
        await asyncio.sleep(delay)
        for conversation in await self._turns.saved.deleted_before(time.time() - UNDO_SECONDS):
            await self._erase(conversation)
        for collection in await self._library.collections.all():
            if collection.conversation and is_abandoned(collection.conversation):
                await self._erase(collection.conversation)
        self._pasted.forget_unsent()
        for folder in (*self._backups.folder.glob(f"{TEMPORARY}*"), *self._pasted.folder.glob(f"{TEMPORARY}*")):
            if is_abandoned(folder.name):
                await self._erase(folder.name)

    async def close(self) -> None:
        await asyncio.gather(self._tasks.close(), self._turns.close())
        for conversation in (*self._turns.temporary, *self._deleted):
            with contextlib.suppress(DeskhandError, OSError, sqlite3.Error):  # the next start tries again
                await self._erase(conversation)

    async def _cloud_for_images(self, command: chat.Send) -> str:
        """The provider that may get this message's images."""
        conversation = await self._turns.log(command.conversation).get(command.conversation)
        if command.images_to_cloud is False or conversation.setup.origin != "user":
            return ""
        try:
            model = await self._models.open(await self._turns.model_of(conversation.setup))
        except DeskhandError:  # the turn will say what is wrong
            return ""
        if model.info.local or not await model.backend.sees():
            return ""
        if command.images_to_cloud is None:
            cause = message(
                "chat.images_unmasked",
                "Images cannot be masked, so {provider} would see all that is in them.",
                provider=model.info.provider,
            )
            raise DeskhandError("consent", cause)
        return model.info.provider

    async def _erase(self, conversation: str) -> None:
        if await self._library.collections.find(conversation):
            await self._library.delete(conversation)
        await asyncio.to_thread(self._backups.forget, conversation)
        await asyncio.to_thread(self._pasted.forget, conversation)
        await self._models.runtime.forget(conversation)
        if not conversation.startswith(TEMPORARY):
            await self._turns.saved.erase(conversation)
        await self._turns.forget(conversation)
        self._deleted.discard(conversation)


def _checked(setup: ChatSetup) -> ChatSetup:
    """A chat that was stored with a bad value could not be read again."""
    if setup.temperature is not None:
        setup = replace(setup, temperature=checked_temperature(setup.temperature))
    if setup.effort is not None:
        setup = replace(setup, effort=checked_effort(setup.effort))
    return setup
