"""MCP servers: their state and tools, and adding or importing them."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from deskhand.protocol import tools
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import ChangeServer, ServerInfo, ToolInfo, ToolOverview, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.tools.policies import tool_row
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import column, form, panel, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, code_area, field, tooltip
from deskhand_desktop.wording import count

RUNS_AS_YOU = "A server that is a program runs with your rights, as soon as you add it. Its secrets go to the keyring."
_STATES = {
    "off": ("Off", "muted"),
    "starting": ("Starting…", "muted"),
    "signing_in": ("Sign in…", "warning"),
    "ready": ("● Running", "good"),
    "restarting": ("Restarting…", "warning"),
    "failed": ("Failed", "danger"),
}


class ServersSection(Section[ToolOverview]):
    def __init__(self, link: Link) -> None:
        self._unfolded: set[str] = set()
        add = Button(tr("Add a server…"), "plus", "primary", on=lambda: link.spawn(self._add()))
        paste = Button(tr("Paste JSON…"), on=lambda: link.spawn(self._edit_json(tr("Add servers"), "")))
        take = Button(tr("Import…"), tip=tr("From Claude Desktop or Cursor"), on=lambda: link.spawn(self._import()))
        super().__init__(link, ToolsChanged, above=(row(add, paste, take, None),), poll=2)

    async def fetch(self) -> ToolOverview:
        return await self.link.call(tools.ListTools())

    def build(self, value: ToolOverview) -> list[QWidget]:
        cards = [
            self._card(server, [tool for tool in value.tools if tool.server == server.name]) for server in value.servers
        ]
        empty = Label(
            tr("No servers yet. An MCP server gives the assistant more tools, such as your calendar or a database."),
            "muted",
        )
        return [
            *[Label(translated(value.problem), "danger", selectable=True)] * bool(value.problem),
            *(cards or [empty]),
        ]

    def _card(self, server: ServerInfo, own: list[ToolInfo]) -> QWidget:
        link, name = self.link, server.name

        def fill(menu: QMenu) -> None:
            add_action(menu, tr("Edit…"), lambda: link.spawn(self._edit(name)), "pencil-simple")
            add_action(menu, tr("Remove…"), lambda: link.spawn(self._remove(name)), "trash")

        switch, trust = QCheckBox(), QCheckBox(tr("Trust it when it says that a tool only reads"))
        switch.setAccessibleName(tr("Use {}").format(name))
        switch.setChecked(server.state != "off")
        trust.setChecked(server.trusted)
        switch.toggled.connect(lambda on: link.do(ChangeServer(name, "enable" if on else "disable")))
        trust.toggled.connect(lambda on: link.do(ChangeServer(name, "trust" if on else "distrust")))
        state = Label(tr(_STATES[server.state][0]), _STATES[server.state][1], wrap=False)
        state.setToolTip(tooltip(server.protocol))
        restart = Button(
            symbol="arrow-clockwise", look="flat", tip=tr("Restart"), on=partial(link.do, ChangeServer(name, "restart"))
        )
        restart.setEnabled(server.state != "off")
        below: list[QWidget] = [Label(translated(server.problem), "danger", selectable=True)] * bool(server.problem)
        if server.open_secrets:
            move = Button(tr("Move to the keyring"), "lock", on=lambda: link.spawn(self._secure(name)))
            below.append(
                panel(row(note := Label(tr("mcp.json holds its secrets in plain text."), "warning"), move, grow=note))
            )
        if own:
            below.append(
                self._fold(
                    f"{name} tools",
                    count(len(own), "tool"),
                    lambda: panel(column(trust, *(tool_row(link, tool) for tool in own))),
                )
            )
        if server.log:
            below.append(self._fold(f"{name} log", tr("Standard error"), lambda: code_area(server.log, read_only=True)))
        menu = MenuButton(fill, symbol="dots-three", tip=tr("More for {}").format(name))
        return entry(name, server.address[:300], state, restart, menu, lead=switch, below=tuple(below))

    def _fold(self, key: str, title: str, build: Callable[[], QWidget]) -> Fold:
        fold = Fold(title, build)
        if key in self._unfolded:
            fold.toggle()
        fold.button.clicked.connect(lambda: self._unfolded.symmetric_difference_update({key}))
        return fold

    async def _save(self, text: str, replace: bool = False) -> None:
        if warning := await self.link.call(tools.AddServers(text, replace)):
            self.link.told.emit(warning)

    async def _add(self) -> None:
        name, place = field(placeholder=tr("Name")), field(placeholder=tr("A command line, or a URL"))
        pairs = code_area("", lines=4)
        pairs.setPlaceholderText(tr("NAME=value, one a line: environment variables, or a URL's headers"))
        fields = form((tr("Name"), name), (tr("Command or URL"), place), (tr("Settings"), pairs))
        dialog = dialogs.Form(self, tr("Add a server"), fields, Label(tr(RUNS_AS_YOU), "muted"), action=tr("Add"))
        await dialog.run(lambda: self._save(_entry(name.text(), place.text(), pairs.toPlainText())))

    async def _edit_json(self, title: str, text: str, replace: bool = False) -> None:
        area = code_area(text, lines=16)
        area.setPlaceholderText('{"mcpServers": {"name": {"command": "npx", "args": ["-y", "…"]}}}')
        dialog = dialogs.Form(
            self, title, area, Label(tr(RUNS_AS_YOU), "muted"), action=tr("Save" if replace else "Add")
        )
        dialog.setMinimumWidth(680)
        await dialog.run(lambda: self._save(area.toPlainText(), replace))

    async def _import(self) -> None:
        found = await self.link.call(tools.FindServers())
        for program, text in found.items():
            await self._edit_json(tr("Import from {}").format(program), text)
        if not found:
            self.link.told.emit(tr("Neither Claude Desktop nor Cursor has servers set up on this computer."))

    async def _edit(self, name: str) -> None:
        await self._edit_json(tr("Edit {}").format(name), await self.link.call(tools.ReadServer(name)), replace=True)

    async def _secure(self, name: str) -> None:
        await self._save(await self.link.call(tools.ReadServer(name)), replace=True)

    async def _remove(self, name: str) -> None:
        if await dialogs.confirm(
            self, tr("Remove “{}”?").format(name), tr("Its secrets are removed too."), tr("Remove")
        ):
            await self.link.call(ChangeServer(name, "remove"))


def _entry(name: str, place: str, pairs: str) -> str:
    settings = {}
    for line in filter(str.strip, pairs.splitlines()):
        if not (pair := re.fullmatch(r"\s*(?:export )?([\w-]+)\s*[=:：]\s*[\"']?(.*?)[\"']?\s*", line)):
            raise DeskhandError("input", tr("Write each setting as NAME=value."))
        settings[pair[1]] = pair[2]
    if re.match(r"\s*https?://", place, re.IGNORECASE):
        return json.dumps({"mcpServers": {name.strip(): {"url": place.strip(), "headers": settings}}})
    try:
        command, *arguments = (word.strip('"') for word in shlex.split(place, posix=sys.platform != "win32"))
    except ValueError as error:
        raise DeskhandError("input", tr("Enter a command line, with its quotes closed, or a URL.")) from error
    return json.dumps({"mcpServers": {name.strip(): {"command": command, "args": arguments, "env": settings}}})
