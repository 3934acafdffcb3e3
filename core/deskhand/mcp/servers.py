"""The servers of mcp.json. They start when first needed, and follow the file as it changes."""

import asyncio
import json
import time
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from deskhand.mcp import config, vault
from deskhand.mcp.connection import Connection, Services
from deskhand.mcp.forms import Forms
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.tools import ServerInfo, ToolsChanged
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.items import Items
from deskhand.system.tasks import cancel

PATIENCE_SECONDS = 20  # that a message waits for a server that is starting


class Servers:
    def __init__(
        self, home: Path, secrets: Secrets, trust: Items[str], emit: Callable[[Event], None], attended: bool
    ) -> None:
        self._path, self._secrets, self._trust, self._emit = home / "mcp.json", secrets, trust, emit
        self.forms, self.problem = Forms(emit, attended), ""
        self.connections: dict[str, Connection] = {}
        self._services = Services(secrets, self.forms, emit, self._token_store)
        self._stamp: object = ()
        self._tokens: asyncio.Future[Any] | None = None
        self._changing = asyncio.Lock()

    async def load(self, *asked_for: str) -> None:
        """The servers in `asked_for` start afresh, and may have the user sign in."""
        async with self._changing:
            status = self._path.stat() if self._path.exists() else None
            if (stamp := status and (status.st_mtime_ns, status.st_size)) == self._stamp and not asked_for:
                return
            self._stamp, self.problem = stamp, ""
            try:
                entries = (await asyncio.to_thread(config.read, self._path))[1]
            except DeskhandError as error:  # the servers that run go on
                self.problem = str(error)
                return
            old = self.connections
            kept = {name: one for name, one in old.items() if entries.get(name) == one.entry and name not in asked_for}
            self.connections = kept
            await asyncio.gather(*(one.close() for name, one in old.items() if name not in kept))
            self.connections = {
                name: kept.get(name) or Connection(name, entry, self._services, name in asked_for)
                for name, entry in entries.items()
            }
        self._emit(ToolsChanged())

    async def started(self, names: Container[str] | None = None) -> list[Connection]:
        """One slow or broken server never holds a message up for long, nor a second time."""
        await self.load()
        wanted = [one for name, one in self.connections.items() if names is None or name in names]
        for connection in wanted:
            if not connection.tried.is_set() and (left := connection.began + PATIENCE_SECONDS - time.monotonic()) > 0:
                waiting = asyncio.ensure_future(connection.tried.wait())
                try:
                    await asyncio.wait([waiting], timeout=left)
                finally:
                    await cancel(waiting)
        return [connection for connection in wanted if connection.state != "off"]

    async def trusted(self) -> set[str]:
        given = await self._trust.all() if self.connections else {}
        return {name for name, one in self.connections.items() if given.get(name) == one.server.identity}

    async def set_trust(self, name: str, trusted: bool) -> None:
        await (self._trust.put(name, self.get(name).server.identity) if trusted else self._trust.delete(name))
        self._emit(ToolsChanged())

    async def infos(self) -> tuple[ServerInfo, ...]:
        trusted, infos = await self.trusted(), []
        for name, one in self.connections.items():
            hidden, found = vault.extract(one.entry) if one.server.address else ({}, {})
            address = config.server(hidden).address if hidden else ""
            infos.append(
                ServerInfo(name, address, one.state, name in trusted, one.problem, one.log, one.protocol, bool(found))
            )
        return tuple(infos)

    def get(self, name: str) -> Connection:
        if name not in self.connections:
            raise DeskhandError("input", f"There is no server named “{name}”.", self.problem)
        return self.connections[name]

    async def add(self, text: str, replace: bool) -> str | None:
        added, (document, entries) = config.parse(text, "The text")[1], config.read(self._path)
        if not added:
            raise DeskhandError("input", "The text names no server.")
        if added.keys() & {"command", "url"} and not all(isinstance(entry, dict) for entry in added.values()):
            raise DeskhandError("input", "The server has no name.", 'Write it as {"mcpServers": {"NAME": {…}}}.')
        for name, entry in added.items():
            try:
                config.server(entry)
            except DeskhandError as error:
                raise DeskhandError("input", f"{name}: {error}") from error
            if not name.strip() or (name in entries and not replace):
                raise DeskhandError("input", f"A server named “{name}” exists already.", "Give this one another name.")
        before, in_file, kept = vault.references(entries), json.dumps(entries), True
        for name, entry in added.items():
            entries[name], found = vault.extract(entry)
            for key, secret in found.items():
                kept = await self._secrets.put(vault.account(key), secret) and kept
                if not kept and json.dumps(secret)[1:-1] in in_file:
                    raise DeskhandError(
                        "key", "There is no system keyring to move the secrets to, so nothing was changed."
                    )
        await self._save(document, entries, before, *added)
        return None if kept else MEMORY_ONLY

    async def edit(self, name: str, disabled: bool | None) -> None:
        """None removes the server."""
        document, entries = config.read(self._path)
        before, entry = vault.references(entries), self.get(name).entry
        if disabled is None:
            entries.pop(name, None)
            await self._trust.delete(name)
        elif isinstance(entry, dict):
            entries[name] = {key: value for key, value in entry.items() if key != "disabled"}
            entries[name] |= {"disabled": True} if disabled else {}
        await self._save(document, entries, before, name)

    async def close(self) -> None:
        async with self._changing:
            await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    async def _save(self, document: dict[str, Any], entries: dict[str, Any], before: set[str], *changed: str) -> None:
        await asyncio.to_thread(config.write, self._path, document, entries)
        for unused in before - vault.references(entries):
            await self._secrets.delete(vault.account(unused))
        await self.load(*changed)

    async def _token_store(self) -> Any:
        from deskhand.mcp.transports import token_store

        self._tokens = self._tokens or asyncio.ensure_future(token_store(self._path.parent / "sign-ins", self._secrets))
        return await asyncio.shield(self._tokens)
