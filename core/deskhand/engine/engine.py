"""Wires the parts together and owns their lifetimes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, Self

from deskhand.agent.loop import Agent
from deskhand.engine.chat import ChatCommands
from deskhand.engine.library import LibraryCommands, LibraryServices
from deskhand.engine.models import ModelCommands
from deskhand.evaluation.run import EvaluationCommands
from deskhand.library.library import Library
from deskhand.models.door import Masked
from deskhand.models.registry import Models
from deskhand.protocol.base import Command, DeskhandError, Event, Result, explain
from deskhand.settings import paths
from deskhand.settings.secrets import Secrets
from deskhand.store.collections import Collections
from deskhand.store.database import Database
from deskhand.store.migrations import MIGRATIONS
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http
from deskhand.system.priority import Foreground
from deskhand.system.tasks import Tasks

log = logging.getLogger(__name__)


def _mask(texts: Sequence[str]) -> Masked:
    from deskhand.guardrails.masking import Mask  # its patterns take a while to compile, and most runs need none

    return Mask(texts)


class Engine:
    """Use as `async with Engine() as engine`. With `background`, folders are watched and indexed unasked."""

    def __init__(self, home: Path | None = None, *, background: bool = False, language: str = "en") -> None:
        self.home, self._background = home or paths.home(), background
        self._subscribers: list[Callable[[Event], None]] = []
        self._database = Database(self.home / "deskhand.db", MIGRATIONS)
        self._http, self._tasks = Http(), Tasks()
        self._preferences = preferences = Preferences(self._database)
        secrets, foreground = Secrets(), Foreground()
        self._models = models = Models(preferences, secrets, self._http, foreground, _mask)
        services = LibraryServices(models, preferences, self._emit, language)
        self._library = library = Library(self.home, Collections(self._database), secrets, foreground, services)
        self._chat = ChatCommands(self.home, self._database, Agent(models, library), preferences, self._emit)
        groups = (
            self._chat,
            EvaluationCommands(library, models, self._emit),
            LibraryCommands(library, models, secrets),
            ModelCommands(models, library, preferences, secrets, self._emit),
        )
        # A handler is a public method whose `command` parameter is annotated with the command's class.
        self._handlers: dict[type, Callable[[Any], Awaitable[Any]]] = {
            method.__annotations__["command"]: getattr(group, name)
            for group in groups
            for name, method in vars(type(group)).items()
            if not name.startswith("_") and "command" in method.__annotations__
        }

    async def __aenter__(self) -> Self:
        try:
            await self._preferences.load()
        except BaseException:
            await self.__aexit__()
            raise
        if self._background:
            self._tasks.start(self._library.watch())
            self._tasks.start(self._chat.erase_leftovers())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._tasks.close()
        await self._chat.close()
        await asyncio.gather(self._library.close(), self._models.close(), self._http.close())
        await self._database.close()

    async def call(self, command: Command[Result]) -> Result:
        """Raises only DeskhandError."""
        try:
            result: Result = await self._handlers[type(command)](command)
        except DeskhandError:
            raise
        except Exception as error:
            problem = explain(error)
            log.log(logging.WARNING if problem.kind == "bug" else logging.DEBUG, "Command failed", exc_info=True)
            raise DeskhandError(problem.kind, problem.cause, problem.advice) from error
        return result

    def subscribe(self, subscriber: Callable[[Event], None]) -> Callable[[], None]:
        """Returns the function that unsubscribes."""
        self._subscribers.append(subscriber)
        return lambda: self._subscribers.remove(subscriber)

    def _emit(self, event: Event) -> None:
        for subscriber in list(self._subscribers):
            try:
                subscriber(event)
            except Exception:  # a shell's fault must not end a turn
                log.exception("Subscriber failed")
