"""Wires the parts together and owns their lifetimes."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Self

from deskhand.agent.dependencies import Dependencies
from deskhand.common.errors import explain
from deskhand.documents.reader import DocumentReader
from deskhand.engine.activity import ActivityCommands
from deskhand.engine.agents import AgentCommands
from deskhand.engine.approvals import ApprovalCommands
from deskhand.engine.chat import ChatCommands
from deskhand.engine.endpoints import EndpointCommands
from deskhand.engine.guardrails import GuardrailCommands
from deskhand.engine.handlers import find_handlers
from deskhand.engine.library import LibraryCommands, LibraryHost
from deskhand.engine.model_store import ModelStoreCommands
from deskhand.engine.models import ModelCommands
from deskhand.engine.skills import SkillCommands
from deskhand.engine.tools import ToolCommands
from deskhand.engine.turns import Turns
from deskhand.engine.upkeep import UpkeepCommands
from deskhand.evaluation.run import EvaluationCommands
from deskhand.inference.service import Inference
from deskhand.library.index_worker import IndexWorker
from deskhand.library.library import Library
from deskhand.mcp.servers import Servers
from deskhand.middleware.guards import Guards
from deskhand.models.connected import ConnectedEndpoints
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
from deskhand.store.ledger import Ledger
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
    a server's form or to sign in. `index_worker` is one from `head_start`.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        background: bool = False,
        attended: bool = False,
        language: str = "en",
        index_worker: IndexWorker | None = None,
    ) -> None:
        home = home or paths.home()
        emit = self._emit
        self.home = home
        self._background = background
        self._subscribers: list[Callable[[Event], None]] = []
        self._tasks = Tasks()

        # From the lowest layer up.
        database = Database(home / "deskhand.db", MIGRATIONS)
        preferences = Preferences(database)
        collections = Collections(database)
        secrets = Secrets()
        http = Http()
        foreground = Foreground()
        endpoints = ConnectedEndpoints(database, preferences, secrets, http)
        models = Models(home, preferences, endpoints, http, foreground)
        library_host = LibraryHost(models, lambda: guards, preferences, emit, language)
        inference = Inference(library_host, foreground)
        reader = DocumentReader()
        library = Library(home, collections, secrets, inference, foreground, library_host, index_worker)
        guards: Guards = Guards(models, library, preferences, database)
        servers = Servers(home, secrets, Items(database, "trust", str), emit, attended=attended or background)
        toolbox = Toolbox(
            home=home,
            database=database,
            preferences=preferences,
            secrets=secrets,
            http=http,
            library=library,
            reader=reader,
            inference=inference,
            models=models,
            guards=guards,
            servers=servers,
        )
        deps = Dependencies(models, guards, library, reader, toolbox)
        roster = Roster(home, database)
        director = Director(deps, roster, Peers(secrets))
        turns = Turns(home, database, director, library, preferences, emit)

        # The parts that have to be started or closed.
        self._database = database
        self._preferences = preferences
        self._http = http
        self._models = models
        self._inference = inference
        self._reader = reader
        self._library = library
        self._toolbox = toolbox
        self._chat = ChatCommands(home, turns, library, models, toolbox.files.backups, emit)
        self._approvals = ApprovalCommands(turns, toolbox, emit)
        self._serving = ServingCommands(self, deps, roster, database, secrets, emit)
        self._upkeep = UpkeepCommands(home, self, models, preferences, secrets, http, emit)

        model_commands = ModelCommands(models, preferences, Ledger(database), emit)
        groups = (
            self._chat,
            self._approvals,
            self._serving,
            self._upkeep,
            model_commands,
            ActivityCommands(database, turns, preferences),
            AgentCommands(roster, director, turns, AuditLog(database), preferences, endpoints, emit),
            EndpointCommands(models, model_commands, preferences, secrets, emit),
            EvaluationCommands(library, models, guards, emit),
            GuardrailCommands(guards, collections, preferences, emit),
            LibraryCommands(library, reader, models, secrets),
            ModelStoreCommands(home, models, model_commands, preferences, emit),
            SkillCommands(toolbox.skills, preferences, emit),
            ToolCommands(toolbox, preferences, secrets, emit),
            Triggers(home, self, database, emit),
        )
        self._handlers = find_handlers(groups)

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
