"""Commands for tools, their permissions and MCP servers."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from typing import Any

from deskhand.common.messages import message
from deskhand.mcp import config
from deskhand.protocol import tools as commands
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.records import Resource
from deskhand.protocol.settings import SettingsChanged
from deskhand.protocol.tools import (
    Fact,
    Policy,
    ServerContent,
    ServerPrompt,
    ServerResource,
    ToolInfo,
    ToolOverview,
    ToolsChanged,
)
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url
from deskhand.system.text import storable
from deskhand.tools.gate import MAX_RESULT
from deskhand.tools.permissions import in_force
from deskhand.tools.toolbox import Toolbox
from deskhand.tools.web_search import BRAVE_ACCOUNT


class ToolCommands:
    def __init__(
        self, toolbox: Toolbox, preferences: Preferences, secrets: Secrets, emit: Callable[[Event], None]
    ) -> None:
        self._toolbox = toolbox
        self._preferences = preferences
        self._secrets = secrets
        self._emit = emit
        self._servers = toolbox.servers
        self._permissions = toolbox.permissions

    async def overview(self, command: commands.ListTools) -> ToolOverview:
        if command.wait:
            await self._servers.started()
        else:
            await self._servers.load()
        servers = await self._servers.infos()  # first, so that a server that shows as ready has its tools listed
        tools = await self._toolbox.every()
        policies = await self._permissions.policies.all()
        infos = tuple(
            ToolInfo(
                name=name,
                title=tool.title or name,
                description=tool.description,
                server=tool.server,
                access=tool.access,
                policy=in_force(tool, policies.get(name)),
            )
            for name, tool in tools.items()
        )
        grants = await self._permissions.drop_lapsed(tools)
        return ToolOverview(infos, servers, grants, self._servers.problem)

    async def set_policy(self, command: commands.SetPolicy) -> None:
        tools = await self._toolbox.every()
        tool = tools.get(command.tool)
        if not tool:
            cause = message("tools.no_such_tool", "There is no tool named “{name}”.", name=command.tool)
            raise DeskhandError("input", cause)
        if command.mode == "allow" and tool.access.runs_code:
            raise DeskhandError("input", message("tools.code_always_asks", "Code is approved every time."))
        if command.mode:
            policy = Policy(tool.name, command.mode, command.decisions, tool.definition)
            await self._permissions.policies.put(tool.name, policy)
        else:
            await self._permissions.policies.delete(tool.name)
        self._emit(ToolsChanged())

    async def revoke(self, command: commands.RevokeGrant) -> None:
        await self._permissions.grants.delete(command.key)
        self._emit(ToolsChanged())

    async def add_servers(self, command: commands.AddServers) -> Text | None:
        return await self._servers.add(storable(command.text), command.replace)

    async def read_server(self, command: commands.ReadServer) -> str:
        entry = self._servers.get(command.name).entry
        return json.dumps({"mcpServers": {command.name: entry}}, indent=2, ensure_ascii=False)

    async def find_servers(self, command: commands.FindServers) -> dict[str, str]:
        return await asyncio.to_thread(config.of_other_programs)

    async def change_server(self, command: commands.ChangeServer) -> None:
        await self._servers.load()
        self._servers.get(command.name)  # raises if there is none
        match command.change:
            case "trust" | "distrust":
                await self._servers.set_trust(command.name, command.change == "trust")
            case "restart":
                await self._servers.load(command.name)
            case "remove":
                await self._servers.edit(command.name, disabled=None)
            case "enable" | "disable":
                await self._servers.edit(command.name, disabled=command.change == "disable")

    async def content(self, command: commands.ListServerContent) -> ServerContent:
        prompts: list[ServerPrompt] = []
        resources: list[ServerResource] = []
        for connection in await self._servers.started():
            prompts += connection.offer.prompts
            resources += connection.offer.resources
        return ServerContent(tuple(prompts), tuple(resources))

    async def expand(self, command: commands.ExpandPrompt) -> str:
        return await self._read_text(command.server, lambda session, _: session.prompt(command.name, command.arguments))

    async def read_resource(self, command: commands.ReadResource) -> Resource:
        resource = command.resource
        text = await self._read_text(
            resource.server, lambda session, _: session.resource(resource.uri, command.variables)
        )
        return Resource(f"{resource.name} ({resource.uri})", text)

    async def answer_form(self, command: commands.AnswerForm) -> None:
        self._servers.forms.answer(command)

    async def grant_folder(self, command: commands.GrantFolder) -> None:
        path = os.path.realpath(os.path.expanduser(command.path))
        if command.granted and not os.path.isdir(path):
            raise DeskhandError("input", message("tools.not_a_folder", "{path} is not a folder.", path=path))
        settings = await self._preferences.load()
        folders = [folder for folder in settings.folders if folder not in (path, command.path)]
        if command.granted:
            folders.append(path)
        await self._change_settings(folders=folders)

    async def set_web_search(self, command: commands.SetWebSearch) -> Text | None:
        url = checked_url(command.url).removesuffix("/search") if command.provider == "searxng" else ""
        in_keyring = True
        if command.provider != "brave":
            await self._secrets.delete(BRAVE_ACCOUNT)
        elif command.key.strip():
            in_keyring = await self._secrets.put(BRAVE_ACCOUNT, command.key.strip())
        elif not await self._secrets.get(BRAVE_ACCOUNT):
            raise DeskhandError("key", message("tools.brave_needs_key", "Brave Search needs a key."))
        await self._change_settings(web_search=command.provider, web_search_url=url)
        return None if in_keyring else MEMORY_ONLY

    async def facts(self, command: commands.ListFacts) -> tuple[Fact, ...]:
        facts = await self._toolbox.memory.facts.all()
        return tuple(Fact(key, text) for key, text in facts.items())

    async def save_fact(self, command: commands.SaveFact) -> None:
        await self._toolbox.memory.save(command.text, command.id)
        self._emit(ToolsChanged())

    async def _read_text(self, server: str, read: Callable[..., Awaitable[str]]) -> str:
        await self._servers.started()
        connection = self._servers.get(server)
        text = await connection.request(read)
        if len(text) > MAX_RESULT:
            cause = message(
                "tools.content_too_long", "{server} sent over {most:,} characters.", server=server, most=MAX_RESULT
            )
            raise DeskhandError("input", cause)
        return storable(connection.scrubbed(text))

    async def _change_settings(self, **changes: Any) -> None:
        self._emit(SettingsChanged(await self._preferences.change(**changes)))
        self._emit(ToolsChanged())
