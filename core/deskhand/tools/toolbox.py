"""Every tool there is, and those that one agent may use."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from deskhand.documents.reader import DocumentReader
from deskhand.inference.service import Inference
from deskhand.library.library import Library
from deskhand.mcp.connection import Connection
from deskhand.mcp.servers import Servers
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.protocol.tools import SkillInfo
from deskhand.settings.secrets import Secrets
from deskhand.skills.catalog import Skills
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http
from deskhand.tools import calculator, code, remote, results, skills
from deskhand.tools.documents import Documents
from deskhand.tools.files import Files
from deskhand.tools.gate import Gate
from deskhand.tools.memory import Memory
from deskhand.tools.permissions import Permissions
from deskhand.tools.router import Router
from deskhand.tools.tables import SUFFIXES, Tables
from deskhand.tools.tool import Tool, Workspace, is_given
from deskhand.tools.web import Web

_AUTOMATIC = (results.TOOL, skills.TOOL)  # they come with other tools, and with skills


class Toolbox:
    def __init__(
        self,
        home: Path,
        database: Database,
        preferences: Preferences,
        secrets: Secrets,
        http: Http,
        library: Library,
        reader: DocumentReader,
        inference: Inference,
        models: Models,
        guards: Guards,
        servers: Servers,
    ) -> None:
        self._preferences, self._library, self.servers = preferences, library, servers
        self.permissions, self.skills, self.router = (
            Permissions(database),
            Skills(home, preferences),
            Router(inference.encoders),
        )
        self.gate, self.documents = Gate(self.permissions, guards), Documents(library, models, guards)
        self.files = Files(home, preferences, reader, guards.local_only)
        self.memory = Memory(Items(database, "fact", str), guards.local_only)
        self._tables, self._web = Tables(self.documents), Web(preferences, secrets, http, reader)
        self._adapted: dict[str, tuple[Connection, object, bool, list[Tool]]] = {}
        self.built_in = (
            *(*self.documents.tools, self._tables.tool, calculator.TOOL, *self.files.tools, self._web.search),
            *(self._web.fetch, self.memory.tool, code.PYTHON, skills.TOOL, code.SCRIPT, results.TOOL),
        )

    async def every(self) -> dict[str, Tool]:
        """With the tools of those servers that have started."""
        trusted, old = await self.servers.trusted(), self._adapted
        self._adapted = {}
        for name, connection in self.servers.connections.items():
            state = (connection, connection.offer, name in trusted)
            if not (known := old.get(name)) or any(a is not b for a, b in zip(known, state, strict=False)):
                known = (*state, [remote.adapt(connection, tool, name in trusted) for tool in connection.offer.tools])
            self._adapted[name] = known
        return {
            tool.name: tool for tool in (*self.built_in, *(one for *_, own in self._adapted.values() for one in own))
        }

    async def servers_for(self, patterns: Sequence[str]) -> list[str]:
        """Those whose tools the patterns could name, and which are therefore worth waiting for."""
        await self.servers.load()
        wide = any("__" in pattern or "*" in pattern for pattern in patterns)
        return [name for name in self.servers.connections if wide or is_given(name, patterns)]

    async def given_skills(self, patterns: Sequence[str]) -> list[SkillInfo]:
        found = await asyncio.to_thread(self.skills.all) if patterns else []
        return [skill for skill in found if skill.enabled and not skill.problem and is_given(skill.name, patterns)]

    async def given(self, patterns: Sequence[str], place: Workspace) -> dict[str, Tool]:
        """An agent's tools. Calls to any other are refused."""
        tools = {
            name: tool
            for name, tool in (await self.every()).items()
            if tool not in _AUTOMATIC
            and (is_given(name, patterns) or (tool.server and is_given(tool.server, patterns)))
        }
        if place.skills:
            tools[skills.TOOL.name] = skills.TOOL
        return tools | ({results.TOOL.name: results.TOOL} if tools else {})

    async def worth_offering(self, tools: dict[str, Tool], place: Workspace) -> dict[str, Tool]:
        """Each tool costs the time to read it, so those that are forbidden or have nothing to work on stay out."""
        settings, shelves = self._preferences.current, await self._library.filled(place.collections)
        idle: list[Tool] = [*self.files.tools] * (not settings.folders) + [*self.documents.tools] * (not shelves)
        idle += [self._web.search] * (not settings.web_search)
        idle += [self._tables.tool] * (not any([await shelf.catalog.has_type(SUFFIXES) for shelf in shelves]))
        idle += [code.SCRIPT] * (not any(Path(skill.folder, "scripts").is_dir() for skill in place.skills))
        out = {tool.name for tool in idle}
        out |= {name for name, policy in (await self.permissions.policies.all()).items() if policy.mode == "forbid"}
        return {name: tool for name, tool in tools.items() if name not in out}

    async def close(self) -> None:
        await asyncio.gather(self._tables.worker.close(), self.servers.close())
