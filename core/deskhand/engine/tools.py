"""Commands for tools, their permissions and MCP servers."""

import asyncio
import json
import os
from collections.abc import Callable
from typing import Any

from deskhand.mcp import config
from deskhand.protocol import tools as commands
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.records import Resource
from deskhand.protocol.settings import SettingsChanged
from deskhand.protocol.tools import Fact, Policy, ServerContent, ToolInfo, ToolOverview, ToolsChanged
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
        self._toolbox, self._preferences, self._secrets, self._emit = toolbox, preferences, secrets, emit
        self._servers, self._permissions = toolbox.servers, toolbox.permissions

    async def overview(self, command: commands.ListTools) -> ToolOverview:
        await (self._servers.started() if command.wait else self._servers.load())
        tools, stored = await self._toolbox.every(), await self._permissions.policies.all()
        infos = tuple(
            ToolInfo(
                name, tool.title or name, tool.description, tool.server, tool.access, in_force(tool, stored.get(name))
            )
            for name, tool in tools.items()
        )
        return ToolOverview(
            infos, await self._servers.infos(), await self._permissions.drop_lapsed(tools), self._servers.problem
        )

    async def set_policy(self, command: commands.SetPolicy) -> None:
        if not (tool := (await self._toolbox.every()).get(command.tool)):
            raise DeskhandError("input", f"There is no tool named “{command.tool}”.")
        if command.mode == "allow" and tool.access.runs_code:
            raise DeskhandError("input", "Code is approved every time.")
        if command.mode:
            await self._permissions.policies.put(
                tool.name, Policy(tool.name, command.mode, command.decisions, tool.definition)
            )
        else:
            await self._permissions.policies.delete(tool.name)
        self._emit(ToolsChanged())

    async def revoke(self, command: commands.RevokeGrant) -> None:
        await self._permissions.grants.delete(command.key)
        self._emit(ToolsChanged())

    async def add_servers(self, command: commands.AddServers) -> Text | None:
        return await self._servers.add(storable(command.text), command.replace)

    async def read_server(self, command: commands.ReadServer) -> str:
        return json.dumps(
            {"mcpServers": {command.name: self._servers.get(command.name).entry}}, indent=2, ensure_ascii=False
        )

    async def find_servers(self, command: commands.FindServers) -> dict[str, str]:
        return await asyncio.to_thread(config.of_other_programs)

    async def change_server(self, command: commands.ChangeServer) -> None:
        await self._servers.load()
        self._servers.get(command.name)
        match command.change:
            case "trust" | "distrust":
                await self._servers.set_trust(command.name, command.change == "trust")
            case "restart":
                await self._servers.load(command.name)
            case _:
                await self._servers.edit(
                    command.name, None if command.change == "remove" else command.change == "disable"
                )

    async def content(self, command: commands.ListServerContent) -> ServerContent:
        offers = [connection.offer for connection in await self._servers.started()]
        return ServerContent(
            tuple(one for offer in offers for one in offer.prompts),
            tuple(one for offer in offers for one in offer.resources),
        )

    async def expand(self, command: commands.ExpandPrompt) -> str:
        return await self._text(command.server, lambda session, _: session.prompt(command.name, command.arguments))

    async def read_resource(self, command: commands.ReadResource) -> Resource:
        wanted = command.resource
        text = await self._text(wanted.server, lambda session, _: session.resource(wanted.uri, command.variables))
        return Resource(f"{wanted.name} ({wanted.uri})", text)

    async def answer_form(self, command: commands.AnswerForm) -> None:
        self._servers.forms.answer(command)

    async def grant_folder(self, command: commands.GrantFolder) -> None:
        path = os.path.realpath(os.path.expanduser(command.path))
        if command.granted and not os.path.isdir(path):
            raise DeskhandError("input", f"{path} is not a folder.")
        others = [folder for folder in (await self._preferences.load()).folders if folder not in (path, command.path)]
        await self._change(folders=(*others, *[path] * command.granted))

    async def set_web_search(self, command: commands.SetWebSearch) -> Text | None:
        url = checked_url(command.url).removesuffix("/search") if command.provider == "searxng" else ""
        kept = True
        if command.provider != "brave":
            await self._secrets.delete(BRAVE_ACCOUNT)
        elif command.key.strip():
            kept = await self._secrets.put(BRAVE_ACCOUNT, command.key.strip())
        elif not await self._secrets.get(BRAVE_ACCOUNT):
            raise DeskhandError("key", "Brave Search needs a key.")
        await self._change(web_search=command.provider, web_search_url=url)
        return None if kept else MEMORY_ONLY

    async def facts(self, command: commands.ListFacts) -> tuple[Fact, ...]:
        return tuple(Fact(*pair) for pair in (await self._toolbox.memory.facts.all()).items())

    async def save_fact(self, command: commands.SaveFact) -> None:
        await self._toolbox.memory.save(command.text, command.id)
        self._emit(ToolsChanged())

    async def _text(self, server: str, read: Any) -> str:
        await self._servers.started()
        connection = self._servers.get(server)
        if len(text := await connection.request(read)) > MAX_RESULT:
            raise DeskhandError("input", f"{server} sent over {MAX_RESULT:,} characters.")
        return storable(connection.scrubbed(text))

    async def _change(self, **changes: Any) -> None:
        self._emit(SettingsChanged(await self._preferences.change(**changes)))
        self._emit(ToolsChanged())
