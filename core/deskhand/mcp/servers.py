"""The servers of mcp.json. They start when first needed, and follow the file as it changes."""

import asyncio
import contextlib
import json
import time
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import Any

from deskhand.common.messages import message, problem_text
from deskhand.mcp import config, vault
from deskhand.mcp.connection import Connection, ConnectionDependencies
from deskhand.mcp.forms import Forms
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.tools import ServerInfo, ToolsChanged
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.items import Items

PATIENCE_SECONDS = 20  # that a message waits for a server that is starting


class Servers:
    def __init__(
        self, home: Path, secrets: Secrets, trust: Items[str], emit: Callable[[Event], None], attended: bool
    ) -> None:
        self.forms = Forms(emit, attended)
        self.connections: dict[str, Connection] = {}
        self.problem: Text = ""  # with the file
        self._path = home / "mcp.json"
        self._secrets = secrets
        self._trust = trust
        self._emit = emit
        self._dependencies = ConnectionDependencies(
            secrets=secrets, forms=self.forms, emit=emit, token_store=self._token_store
        )
        self._loaded_stamp: tuple[int, ...] | None = None
        self._tokens: asyncio.Future[Any] | None = None
        self._changing = asyncio.Lock()

    async def load(self, *asked_for: str) -> None:
        """Follow any change to the file. The servers in `asked_for` start afresh, and may have the user sign in."""
        async with self._changing:
            stamp = _stamp(self._path)
            if stamp == self._loaded_stamp and not asked_for:
                return
            self._loaded_stamp = stamp
            self.problem = ""
            try:
                file = await asyncio.to_thread(config.read, self._path)
            except DeskhandError as error:  # the servers that run go on
                self.problem = problem_text(error.problem)
                return
            await self._reconnect(file.entries, asked_for)
        self._emit(ToolsChanged())

    async def started(self, names: Container[str] | None = None) -> list[Connection]:
        """The servers that are not switched off, once each has had its first try.

        One that is slow or broken never holds a message up for long, nor a second time.
        """
        await self.load()
        wanted = [connection for name, connection in self.connections.items() if names is None or name in names]
        for connection in wanted:
            seconds_left = connection.began + PATIENCE_SECONDS - time.monotonic()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds_left):
                    await connection.tried.wait()
        return [connection for connection in wanted if connection.state != "off"]

    async def trusted(self) -> set[str]:
        if not self.connections:
            return set()
        identities = await self._trust.all()
        return {
            name for name, connection in self.connections.items() if identities.get(name) == connection.server.identity
        }

    async def set_trust(self, name: str, trusted: bool) -> None:
        if trusted:
            await self._trust.put(name, self.get(name).server.identity)
        else:
            await self._trust.delete(name)
        self._emit(ToolsChanged())

    async def infos(self) -> tuple[ServerInfo, ...]:
        trusted = await self.trusted()
        return tuple(_info(connection, trusted=name in trusted) for name, connection in self.connections.items())

    def get(self, name: str) -> Connection:
        if name not in self.connections:
            cause = message("mcp.no_such_server", "There is no server named “{name}”.", name=name)
            raise DeskhandError("input", cause, self.problem)
        return self.connections[name]

    async def add(self, text: str, replace: bool) -> Text | None:
        """Add the servers of some `mcpServers` JSON. Returns a warning if there is no keyring for their secrets."""
        added = config.parse(text, source=message("mcp.the_text", "The text")).entries
        file = config.read(self._path)
        _check_new(added, taken=() if replace else file.entries)
        entries = dict(file.entries)
        all_kept = True
        for name, entry in added.items():
            entries[name], secrets = vault.extract(entry)
            for key, secret in secrets.items():
                if not await self._secrets.put(vault.account(key), secret):
                    all_kept = False
                if not all_kept and _holds(file.entries, secret):  # its only lasting copy would be overwritten
                    cause = message(
                        "mcp.no_keyring", "There is no system keyring to move the secrets to, so nothing was changed."
                    )
                    raise DeskhandError("key", cause)
        await self._save(file, entries, changed=added)
        return None if all_kept else MEMORY_ONLY

    async def edit(self, name: str, disabled: bool | None) -> None:
        """Switch a server off or on. None removes it."""
        file = config.read(self._path)
        entries = dict(file.entries)
        entry = self.get(name).entry
        if disabled is None:
            entries.pop(name, None)
            await self._trust.delete(name)
        elif isinstance(entry, dict):
            entries[name] = {key: value for key, value in entry.items() if key != "disabled"}
            if disabled:
                entries[name]["disabled"] = True
        await self._save(file, entries, changed=[name])

    async def close(self) -> None:
        async with self._changing:
            await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    async def _reconnect(self, entries: dict[str, config.Entry], asked_for: Container[str]) -> None:
        """End with one connection for each entry. Those whose entry is unchanged go on, unless they are asked for."""
        unchanged: dict[str, Connection] = {}
        outdated: list[Connection] = []
        for name, connection in self.connections.items():
            if name in entries and entries[name] == connection.entry and name not in asked_for:
                unchanged[name] = connection
            else:
                outdated.append(connection)
        self.connections = unchanged
        await asyncio.gather(*(connection.close() for connection in outdated))
        self.connections = {
            name: unchanged.get(name) or Connection(name, entry, self._dependencies, may_sign_in=name in asked_for)
            for name, entry in entries.items()
        }

    async def _save(self, old: config.ConfigFile, entries: dict[str, config.Entry], changed: Iterable[str]) -> None:
        await asyncio.to_thread(config.write, self._path, old.other_settings, entries)
        for unused in vault.references(old.entries) - vault.references(entries):
            await self._secrets.delete(vault.account(unused))
        await self.load(*changed)

    async def _token_store(self) -> Any:
        from deskhand.mcp.transports import token_store

        if not self._tokens:
            self._tokens = asyncio.ensure_future(token_store(self._path.parent / "sign-ins", self._secrets))
        return await asyncio.shield(self._tokens)


def _stamp(path: Path) -> tuple[int, ...]:
    """Something that changes whenever the file does."""
    if not path.exists():
        return ()
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _info(connection: Connection, trusted: bool) -> ServerInfo:
    address = ""
    open_secrets: dict[str, str] = {}
    if connection.server.address:  # otherwise the entry is not valid
        entry, open_secrets = vault.extract(connection.entry)
        address = config.server(entry).address
    return ServerInfo(
        name=connection.name,
        address=address,
        state=connection.state,
        trusted=trusted,
        problem=connection.problem,
        log=connection.log,
        protocol=connection.protocol,
        open_secrets=bool(open_secrets),
    )


def _check_new(entries: dict[str, config.Entry], taken: Container[str]) -> None:
    if not entries:
        raise DeskhandError("input", message("mcp.no_server_in_text", "The text names no server."))
    if entries.keys() & {"command", "url"} and not all(isinstance(entry, dict) for entry in entries.values()):
        raise DeskhandError(
            "input",
            message("mcp.unnamed", "The server has no name."),
            message("mcp.name_it", 'Write it as {{"mcpServers": {{"NAME": {{…}}}}}}.'),
        )
    for name, entry in entries.items():
        try:
            config.server(entry)
        except DeskhandError as error:
            cause = message("mcp.server_problem", "{name}: {problem}", name=name, problem=error)
            raise DeskhandError("input", cause) from error
        if not name.strip() or name in taken:
            raise DeskhandError(
                "input",
                message("mcp.name_taken", "A server named “{name}” exists already.", name=name),
                message("mcp.rename", "Give this one another name."),
            )


def _holds(entries: dict[str, config.Entry], secret: str) -> bool:
    escaped = json.dumps(secret)[1:-1]  # without the quotes
    return escaped in json.dumps(entries)
