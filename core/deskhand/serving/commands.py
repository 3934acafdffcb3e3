"""Commands that start and stop the servers."""

import asyncio
import importlib
import os
from collections.abc import Callable, Sequence
from secrets import token_urlsafe
from typing import TYPE_CHECKING

from deskhand.agent.dependencies import Dependencies
from deskhand.common.messages import message
from deskhand.protocol import agents as commands
from deskhand.protocol.agents import AgentsChanged, Published
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.library import Collection
from deskhand.serving.host import Host
from deskhand.settings.secrets import Secrets
from deskhand.store.database import Database
from deskhand.teams.roster import Roster

if TYPE_CHECKING:
    from deskhand.serving.a2a_server import AgentServer

MAX_PORT = 65535
TOKEN_BYTES = 24
_TOKEN_ACCOUNT = "a2a token"


class ServingCommands:
    def __init__(
        self,
        host: Host,
        deps: Dependencies,
        roster: Roster,
        database: Database,
        secrets: Secrets,
        emit: Callable[[Event], None],
    ) -> None:
        self._host = host
        self._deps = deps
        self._roster = roster
        self._database = database
        self._secrets = secrets
        self._emit = emit
        self._server: AgentServer | None = None

    async def publish(self, command: commands.Publish) -> Published:
        if not 0 <= command.port <= MAX_PORT:
            raise DeskhandError("input", message("serve.bad_port", "A port is a number up to 65535."))
        spec = None
        named = command.collections
        if command.agent:
            spec, _, _ = await self._roster.live(command.agent)
            named = named or spec.collections or ()
        collections = tuple(collection.id for collection in await self._collections(named))
        token = await self._token()

        # Its import is slow, so that happens off the event loop.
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

        chosen = await self._collections(command.collections)
        if all(collection.options.local_only for collection in chosen):
            cause = message("serve.local_only", "Local-only collections are never served, and no other was named.")
            raise DeskhandError("input", cause)
        await serve(self._host, self._deps, chosen)

    async def close(self) -> None:
        server = self._server
        self._server = None
        if server:
            await server.close()

    async def _collections(self, keys: Sequence[str]) -> list[Collection]:
        return [await self._deps.library.collections.get(key) for key in keys]

    async def _token(self) -> str:
        """From the environment, or one that is made once and kept in the keyring."""
        token = os.environ.get("DESKHAND_TOKEN", "").strip() or await self._secrets.get(_TOKEN_ACCOUNT)
        if not token:
            token = token_urlsafe(TOKEN_BYTES)
            await self._secrets.put(_TOKEN_ACCOUNT, token)
        return token
