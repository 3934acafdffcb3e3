"""The Tools page, with the built-in tools, what they may reach, and what has been allowed."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from deskhand.protocol import tools
from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.settings import GetSettings, Settings
from deskhand.protocol.tools import ANY_TARGET, Fact, Grant, ToolOverview, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.tools.policies import tool_row
from deskhand_desktop.tools.servers import ServersSection
from deskhand_desktop.tools.skills import SkillsSection
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import card, form, row
from deskhand_desktop.ui.tabs import Section, Tabs, entry
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, field
from deskhand_desktop.wording import moment, visible

_PROVIDERS = {"": "Off", "searxng": "SearXNG", "brave": "Brave Search"}


def tools_page(link: Link) -> Tabs:
    return Tabs(
        link,
        tr("Tools"),
        {
            "Built in": BuiltIn,
            "MCP servers": ServersSection,
            "Skills": SkillsSection,
            "Memory": Memory,
            "Grants": Grants,
        },
    )


class BuiltIn(Section[tuple[Settings, ToolOverview]]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, ToolsChanged)

    async def fetch(self) -> tuple[Settings, ToolOverview]:
        own = tuple(tool for tool in (await self.link.call(tools.ListTools())).tools if not tool.server)
        return await self.link.call(GetSettings()), ToolOverview(own, (), ())

    def build(self, value: tuple[Settings, ToolOverview]) -> list[QWidget]:
        (settings, overview), link = value, self.link
        folders = [
            row(
                name := OneLine(path),
                Button(
                    symbol="x",
                    look="flat",
                    tip=tr("Take back {}").format(path),
                    on=partial(link.do, tools.GrantFolder(path, False)),
                ),
                grow=name,
            )
            for path in settings.folders
        ]
        grant = Button(tr("Grant a folder…"), "folder", on=lambda: link.spawn(self._grant()))
        about = Label(tr("The assistant may read files here, and ask to change them. A change can be undone."), "muted")
        search = Button(tr("Choose…"), on=lambda: link.spawn(self._choose_search(settings)))
        return [
            card(row(Label(tr("Folders"), "heading"), None, grant), about, *folders),
            entry(tr("Web search"), f"{tr(_PROVIDERS[settings.web_search])} {settings.web_search_url}", search),
            card(*(tool_row(link, tool) for tool in overview.tools)),
        ]

    async def _grant(self) -> None:
        for path in await dialogs.pick_folder(self, tr("Grant a folder")):
            await self.link.call(tools.GrantFolder(path))

    async def _choose_search(self, settings: Settings) -> None:
        provider = choice(((tr(title), name) for name, title in _PROVIDERS.items()), settings.web_search)
        url, key = field(settings.web_search_url, tr("The address of your SearXNG")), field("", tr("Key"), secret=True)
        fields = form((tr("Provider"), provider), (tr("Address"), url), (tr("Key"), key))

        def follow() -> None:
            fields.setRowVisible(url, provider.currentData() == "searxng")
            fields.setRowVisible(key, provider.currentData() == "brave")

        async def save() -> None:
            if warning := await self.link.call(tools.SetWebSearch(provider.currentData(), url.text(), key.text())):
                self.link.told.emit(warning)

        dialog = dialogs.Form(self, tr("Web search"), fields, action=tr("Save"))
        provider.currentIndexChanged.connect(follow)
        follow()
        await dialog.run(save)


class Memory(Section[tuple[Fact, ...]]):
    def __init__(self, link: Link) -> None:
        self.new = field(placeholder=tr("Add a fact, and press Enter"))
        about = Label(tr("Every chat's model is told these. Say “remember that…” to add one from a chat."), "muted")
        super().__init__(link, ToolsChanged, above=(about, self.new))
        self.new.returnPressed.connect(lambda: link.spawn(self._add()))

    async def fetch(self) -> tuple[Fact, ...]:
        return await self.link.call(tools.ListFacts())

    def build(self, value: tuple[Fact, ...]) -> list[QWidget]:
        return [card(*map(self._line, value))] if value else []

    def _line(self, fact: Fact) -> QLayout:
        line = field(fact.text, tr("Fact"))
        line.setCursorPosition(0)
        line.editingFinished.connect(
            lambda: self.link.do(tools.SaveFact(line.text(), fact.id)) if line.isModified() else None
        )
        return row(
            line,
            Button(
                symbol="trash", look="flat", tip=tr("Forget"), on=partial(self.link.do, tools.SaveFact("", fact.id))
            ),
        )

    async def _add(self) -> None:
        await self.link.call(tools.SaveFact(self.new.text()))
        self.new.clear()


class Grants(Section[tuple[Grant, ...]]):
    def __init__(self, link: Link) -> None:
        about = Label(
            tr("Approvals that you chose to remember. Each lapses when its tool's definition changes."), "muted"
        )
        super().__init__(link, ToolsChanged, ApprovalsChanged, above=(about,))

    async def fetch(self) -> tuple[Grant, ...]:
        return (await self.link.call(tools.ListTools())).grants

    def build(self, value: tuple[Grant, ...]) -> list[QWidget]:
        anything = tr("Any target, unless the chat holds untrusted text")
        return [
            entry(
                grant.tool,
                f"{anything if grant.target == ANY_TARGET else visible(grant.target)} · {moment(grant.time)}",
                Button(tr("Revoke"), on=partial(self.link.do, tools.RevokeGrant(grant.key))),
            )
            for grant in value
        ] or [Label(tr("None yet. An approval dialog offers to remember your answer."))]
