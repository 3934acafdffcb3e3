"""Commands that start and stop the servers."""

import asyncio
import importlib
import os
import secrets as random
from collections.abc import Callable
from typing import TYPE_CHECKING

from deskhand.agent.services import Services
from deskhand.protocol import agents as commands
from deskhand.protocol.agents import AgentsChanged, Published
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.chat import ChatSetup
from deskhand.serving.host import Host
from deskhand.settings.secrets import Secrets
from deskhand.store.database import Database
from deskhand.teams.roster import Roster

if TYPE_CHECKING:
    from deskhand.serving.a2a_server import AgentServer

_TOKEN = "a2a token"


class ServingCommands:
    def __init__(
        self,
        host: Host,
        services: Services,
        roster: Roster,
        database: Database,
        secrets: Secrets,
        emit: Callable[[Event], None],
    ) -> None:
        self._host, self._services, self._roster, self._database = host, services, roster, database
        self._secrets, self._emit = secrets, emit
        self._server: AgentServer | None = None

    async def publish(self, command: commands.Publish) -> Published:
        if not 0 <= command.port <= 65535:
            raise DeskhandError("input", "A port is a number up to 65535.")
        spec = (await self._roster.live(command.agent))[0] if command.agent else None
        named = command.collections or (spec.collections if spec else None) or ()
        collections = tuple([(await self._services.library.collections.get(key)).id for key in named])
        if not (token := os.environ.get("DESKHAND_TOKEN", "").strip() or await self._secrets.get(_TOKEN)):
            await self._secrets.put(_TOKEN, token := random.token_urlsafe(24))
        await asyncio.to_thread(importlib.import_module, "deskhand.serving.a2a_server")
        from deskhand.serving.a2a_server import AgentServer

        await self.close()
        setup = ChatSetup(collections=collections, agent=spec.name if spec else None, origin="caller")
        server = AgentServer(self._host, self._database, setup, spec, command.port, token)
        await server.start()
        self._server = server
        self._emit(AgentsChanged())
        return server.published

    async def unpublish(self, command: commands.Unpublish) -> None:
        await self.close()
        self._emit(AgentsChanged())

    async def published(self, command: commands.ShowPublished) -> Published | None:
        return self._server.published if self._server else None

    async def serve_library(self, command: commands.ServeLibrary) -> None:
        from deskhand.serving.mcp_server import serve

        chosen = [await self._services.library.collections.get(key) for key in command.collections]
        if all(collection.options.local_only for collection in chosen):
            raise DeskhandError("input", "Local-only collections are never served, and no other was named.")
        await serve(self._host, self._services, chosen)

    async def close(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.close()
