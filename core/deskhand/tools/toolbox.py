"""Every tool there is, and those that one agent may use."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.documents.reader import DocumentReader
from deskhand.inference.service import Inference
from deskhand.library.library import Library
from deskhand.mcp.connection import Connection
from deskhand.mcp.servers import Servers
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.protocol.tools import SkillInfo
from deskhand.run.context import RunContext
from deskhand.settings.secrets import Secrets
from deskhand.skills.catalog import Skills
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http
from deskhand.tools import calculator, code, remote, results, web
from deskhand.tools.files import Files
from deskhand.tools.gate import Gate
from deskhand.tools.library import LibraryTools
from deskhand.tools.memory import Memory
from deskhand.tools.permissions import Permissions
from deskhand.tools.router import Router
from deskhand.tools.skills import SkillTools
from deskhand.tools.tables import tool as tables
from deskhand.tools.tool import Tool, is_given
from deskhand.tools.web_search import WebSearch


@dataclass(frozen=True)
class _ServerTools:
    """A server's tools, with what they were made from. Adapting hundreds for every turn would be slow."""

    connection: Connection
    offer: object
    trusted: bool
    tools: list[Tool]


class Toolbox:
    def __init__(
        self,
        *,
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
        self._preferences = preferences
        self._library = library
        self._server_tools: dict[str, _ServerTools] = {}
        self.servers = servers
        self.skills = Skills(home, preferences)
        self.permissions = Permissions(database)
        self.gate = Gate(self.permissions, guards)
        self.router = Router(inference.encoders)

        self.library_tools = LibraryTools(library, models, guards.local_only)
        self.skill_tools = SkillTools(self.skills)
        self.files = Files(home, preferences, reader, guards.local_only)
        self.memory = Memory(Items(database, "fact", str), guards.local_only)
        self.tables = tables.Tables(self.library_tools)
        self._web_search = WebSearch(preferences, secrets, http)
        self.built_in = (
            self.library_tools.search,
            self.library_tools.read,
            self.tables.tool,
            calculator.TOOL,
            *self.files.tools,
            self._web_search.tool,
            web.PageFetcher(reader).tool,
            self.memory.tool,
            code.PYTHON,
            self.skill_tools.load,
            self.skill_tools.run_script,
            results.TOOL,
        )

    async def every(self) -> dict[str, Tool]:
        """By name, with the tools of those servers that have started."""
        trusted = await self.servers.trusted()
        self._server_tools = {
            name: self._adapted(connection, name in trusted) for name, connection in self.servers.connections.items()
        }
        tools = list(self.built_in)
        for server in self._server_tools.values():
            tools += server.tools
        return {tool.name: tool for tool in tools}

    async def servers_for(self, patterns: Sequence[str]) -> list[str]:
        """Those whose tools the patterns could name, and which are therefore worth waiting for."""
        await self.servers.load()
        could_name_any = any("__" in pattern or "*" in pattern for pattern in patterns)
        return [name for name in self.servers.connections if could_name_any or is_given(name, patterns)]

    async def given(self, patterns: Sequence[str], skills: Sequence[SkillInfo]) -> dict[str, Tool]:
        """An agent's tools. Calls to any other are refused."""
        tools = {}
        for name, tool in (await self.every()).items():
            if tool in (self.skill_tools.load, results.TOOL):  # these come with skills, and with other tools
                continue
            if is_given(name, patterns) or (tool.server and is_given(tool.server, patterns)):
                tools[name] = tool
        if skills:
            tools[self.skill_tools.load.name] = self.skill_tools.load
        if tools:
            tools[results.TOOL.name] = results.TOOL
        return tools

    async def worth_offering(
        self, tools: dict[str, Tool], skills: Sequence[SkillInfo], context: RunContext
    ) -> dict[str, Tool]:
        """Each tool costs the time to read it, so those that are forbidden or have nothing to work on stay out."""
        settings = self._preferences.current
        idle: list[Tool] = []
        if not settings.folders:
            idle += self.files.tools
        if not settings.web_search:
            idle.append(self._web_search.tool)
        if not await self._library.has_passages(context.collections):
            idle += [self.library_tools.search, self.library_tools.read]
        if not await self._library.has_file_type(context.collections, tables.SUFFIXES):
            idle.append(self.tables.tool)
        if not any(Path(skill.folder, "scripts").is_dir() for skill in skills):
            idle.append(self.skill_tools.run_script)

        policies = await self.permissions.policies.all()
        forbidden = {name for name, policy in policies.items() if policy.mode == "forbid"}
        return {name: tool for name, tool in tools.items() if tool not in idle and name not in forbidden}

    async def close(self) -> None:
        await asyncio.gather(self.tables.worker.close(), self.servers.close())

    def _adapted(self, connection: Connection, trusted: bool) -> _ServerTools:
        known = self._server_tools.get(connection.name)
        if known and known.connection is connection and known.offer is connection.offer and known.trusted == trusted:
            return known
        tools = [remote.adapt(connection, tool, trusted=trusted) for tool in connection.offer.tools]
        return _ServerTools(connection, connection.offer, trusted, tools)
