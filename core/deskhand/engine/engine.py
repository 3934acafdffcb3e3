"""Wires the parts together and owns their lifetimes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Self

from deskhand.agent.services import Services
from deskhand.common.errors import explain
from deskhand.documents.reader import DocumentReader
from deskhand.engine.activity import ActivityCommands
from deskhand.engine.agents import AgentCommands
from deskhand.engine.approvals import ApprovalCommands
from deskhand.engine.chat import ChatCommands
from deskhand.engine.guardrails import GuardrailCommands
from deskhand.engine.library import LibraryCommands, LibraryServices
from deskhand.engine.model_store import ModelStoreCommands
from deskhand.engine.models import ModelCommands
from deskhand.engine.skills import SkillCommands
from deskhand.engine.tools import ToolCommands
from deskhand.engine.turns import Turns
from deskhand.engine.upkeep import UpkeepCommands
from deskhand.evaluation.run import EvaluationCommands
from deskhand.inference.service import Inference
from deskhand.library.library import Library
from deskhand.mcp.servers import Servers
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.peers.remote import Peers
from deskhand.protocol.agents import WatchTriggers
from deskhand.protocol.base import Command, DeskhandError, Event, Result
from deskhand.serving.commands import ServingCommands
from deskhand.serving.triggers import Triggers
from deskhand.settings import paths
from deskhand.settings.secrets import Secrets
from deskhand.store.audit import AuditLog
from deskhand.store.collections import Collections
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.migrations import MIGRATIONS
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http
from deskhand.system.priority import Foreground
from deskhand.system.tasks import Tasks
from deskhand.teams.director import Director
from deskhand.teams.roster import Roster
from deskhand.tools.toolbox import Toolbox

log = logging.getLogger(__name__)


class Engine:
    """Use as `async with Engine() as engine`.

    With `background`, folders are watched and triggers run unasked. `attended` says that someone is there to fill in
    a server's form or to sign in.
    """

    def __init__(
        self, home: Path | None = None, *, background: bool = False, attended: bool = False, language: str = "en"
    ) -> None:
        self.home = home = home or paths.home()
        self._background, emit = background, self._emit
        self._subscribers: list[Callable[[Event], None]] = []
        self._database = database = Database(home / "deskhand.db", MIGRATIONS)
        self._http, self._tasks = Http(), Tasks()
        self._preferences = preferences = Preferences(database)
        secrets, foreground = Secrets(), Foreground()
        self._models = models = Models(home, preferences, secrets, self._http, foreground)
        for_library = LibraryServices(models, lambda: guards, preferences, emit, language)
        self._inference = inference = Inference(for_library, foreground)
        self._reader = reader = DocumentReader(inference)
        self._library = library = Library(home, Collections(database), secrets, inference, foreground, for_library)
        guards: Guards = Guards(models, library, preferences, database)
        servers = Servers(home, secrets, Items(database, "trust", str), emit, attended or background)
        self._toolbox = toolbox = Toolbox(
            home, database, preferences, secrets, self._http, library, reader, inference, models, guards, servers
        )
        services, roster = Services(models, guards, library, reader, toolbox), Roster(home, database)
        director = Director(services, roster, Peers(secrets))
        turns = Turns(home, database, director, preferences, emit)
        self._chat = ChatCommands(home, turns, library, models, toolbox.files.backups, emit)
        self._approvals = ApprovalCommands(turns, toolbox, emit)
        self._serving = ServingCommands(self, services, roster, database, secrets, emit)
        self._upkeep = UpkeepCommands(home, self, models, preferences, secrets, self._http, emit)
        groups = (
            *(self._chat, self._approvals, self._serving, self._upkeep),
            ActivityCommands(database, turns, preferences),
            AgentCommands(roster, director, turns, AuditLog(database), preferences, emit),
            EvaluationCommands(library, models, guards, emit),
            GuardrailCommands(guards, preferences, emit),
            LibraryCommands(library, reader, models, secrets),
            settings := ModelCommands(models, preferences, secrets, emit),
            ModelStoreCommands(models, settings, preferences, emit),
            SkillCommands(toolbox.skills, preferences, emit),
            ToolCommands(toolbox, preferences, secrets, emit),
            Triggers(home, self, database, emit),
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
            await self._upkeep.start()
        except BaseException:
            await self.__aexit__()
            raise
        if self._background:
            self._tasks.start(self._library.watch())
            self._tasks.start(self._chat.erase_leftovers())
            self._tasks.start(self._approvals.watch())
            self._tasks.start(self.call(WatchTriggers()))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._tasks.close()
        await self._serving.close()
        await self._chat.close()
        await asyncio.gather(
            self._toolbox.close(), self._library.close(), self._models.close(self._background), self._http.close()
        )
        await asyncio.gather(self._reader.close(), self._inference.close())
        await self._database.close()
        self._upkeep.close()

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
