"""The MCP servers, with their state and their tools."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from deskhand.protocol.tools import ChangeServer, ListTools, ServerInfo, ToolInfo, ToolOverview, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.tools.policies import tool_row
from deskhand_desktop.tools.server_dialogs import (
    add_server,
    edit_server,
    import_servers,
    move_secrets_to_keyring,
    paste_servers,
)
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import column, panel, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, code_area, tooltip
from deskhand_desktop.wording import count

MAX_ADDRESS_LENGTH = 300
_STATES = {  # the name and the look of each
    "off": (translatable("Off"), "muted"),
    "starting": (translatable("Starting…"), "muted"),
    "signing_in": (translatable("Sign in…"), "warning"),
    "ready": (translatable("● Running"), "good"),
    "restarting": (translatable("Restarting…"), "warning"),
    "failed": (translatable("Failed"), "danger"),
}

FoldKey = tuple[str, str]  # a server's name, and which of its folds


class ServersSection(Section[ToolOverview]):
    def __init__(self, link: Link) -> None:
        self._open_folds: set[FoldKey] = set()
        buttons = row(
            Button(tr("Add a server…"), symbol="plus", look="primary", on=lambda: link.spawn(add_server(self, link))),
            Button(tr("Paste JSON…"), on=lambda: link.spawn(paste_servers(self, link))),
            Button(
                tr("Import…"),
                tip=tr("From Claude Desktop or Cursor"),
                on=lambda: link.spawn(import_servers(self, link)),
            ),
            None,
        )
        super().__init__(link, ToolsChanged, above=(buttons,), poll=2)

    async def fetch(self) -> ToolOverview:
        return await self.link.call(ListTools())

    def build(self, value: ToolOverview) -> list[QWidget]:
        widgets: list[QWidget] = []
        if value.problem:
            widgets.append(Label(translated(value.problem), "danger", selectable=True))
        for server in value.servers:
            tools = [tool for tool in value.tools if tool.server == server.name]
            widgets.append(self._entry(server, tools))
        if not value.servers:
            text = tr(
                "No servers yet. An MCP server gives the assistant more tools, such as your calendar or a database."
            )
            widgets.append(Label(text, "muted"))
        return widgets

    def _entry(self, server: ServerInfo, tools: Sequence[ToolInfo]) -> QWidget:
        link = self.link
        name = server.name
        switch = QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(name))
        switch.setChecked(server.state != "off")
        switch.toggled.connect(lambda checked: link.do(ChangeServer(name, "enable" if checked else "disable")))
        state_name, state_look = _STATES[server.state]
        state = Label(tr(state_name), state_look, wrap=False)
        state.setToolTip(tooltip(server.protocol))
        restart = Button(
            symbol="arrow-clockwise", look="flat", tip=tr("Restart"), on=partial(link.do, ChangeServer(name, "restart"))
        )
        restart.setEnabled(server.state != "off")
        menu = MenuButton(partial(self._fill_menu, name), symbol="dots-three", tip=tr("More for {}").format(name))
        details = self._details(server, tools)
        return entry(name, server.address[:MAX_ADDRESS_LENGTH], state, restart, menu, lead=switch, below=details)

    def _details(self, server: ServerInfo, tools: Sequence[ToolInfo]) -> tuple[QWidget, ...]:
        details: list[QWidget] = []
        if server.problem:
            details.append(Label(translated(server.problem), "danger", selectable=True))
        if server.open_secrets:
            details.append(self._secrets_warning(server.name))
        if tools:
            build_tools = partial(self._tools_panel, server, tools)
            details.append(self._fold((server.name, "tools"), count(len(tools), "tool"), build_tools))
        if server.log:
            build_log = partial(code_area, server.log, read_only=True)
            details.append(self._fold((server.name, "log"), tr("Standard error"), build_log))
        return tuple(details)

    def _secrets_warning(self, name: str) -> QWidget:
        link = self.link
        warning = Label(tr("mcp.json holds its secrets in plain text."), "warning")
        move = Button(
            tr("Move to the keyring"), symbol="lock", on=lambda: link.spawn(move_secrets_to_keyring(link, name))
        )
        return panel(row(warning, move, grow=warning))

    def _tools_panel(self, server: ServerInfo, tools: Sequence[ToolInfo]) -> QWidget:
        link = self.link
        trust = QCheckBox(tr("Trust it when it says that a tool only reads"))
        trust.setChecked(server.trusted)
        trust.toggled.connect(lambda checked: link.do(ChangeServer(server.name, "trust" if checked else "distrust")))
        return panel(column(trust, *(tool_row(link, tool) for tool in tools)))

    def _fold(self, key: FoldKey, title: str, build: Callable[[], QWidget]) -> Fold:
        """A fold that stays open when the section is built anew."""
        fold = Fold(title, build)
        if key in self._open_folds:
            fold.toggle()
        fold.button.clicked.connect(lambda: self._remember_toggle(key))
        return fold

    def _remember_toggle(self, key: FoldKey) -> None:
        if key in self._open_folds:
            self._open_folds.remove(key)
        else:
            self._open_folds.add(key)

    def _fill_menu(self, name: str, menu: QMenu) -> None:
        link = self.link
        add_action(menu, tr("Edit…"), lambda: link.spawn(edit_server(self, link, name)), "pencil-simple")
        add_action(menu, tr("Remove…"), lambda: link.spawn(self._remove(name)), "trash")

    async def _remove(self, name: str) -> None:
        title = tr("Remove “{}”?").format(name)
        if await dialogs.confirm(self, title, tr("Its secrets are removed too."), tr("Remove")):
            await self.link.call(ChangeServer(name, "remove"))
