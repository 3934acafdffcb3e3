"""The built-in tools, and the folders and the search provider that they may reach."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from deskhand.protocol.base import Value
from deskhand.protocol.settings import GetSettings, Settings
from deskhand.protocol.tools import GrantFolder, ListTools, SetWebSearch, ToolInfo, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.tools.policies import tool_row
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import card, form, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, field

_SEARCH_PROVIDERS = {"": translatable("Off"), "searxng": "SearXNG", "brave": translatable("Brave Search")}


class _BuiltIn(Value):
    tools: tuple[ToolInfo, ...]
    settings: Settings


class BuiltInSection(Section[_BuiltIn]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, ToolsChanged)

    async def fetch(self) -> _BuiltIn:
        overview = await self.link.call(ListTools())
        tools = tuple(tool for tool in overview.tools if not tool.server)
        return _BuiltIn(tools, await self.link.call(GetSettings()))

    def build(self, value: _BuiltIn) -> list[QWidget]:
        tool_rows = [tool_row(self.link, tool) for tool in value.tools]
        return [self._folders_card(value.settings.folders), self._search_entry(value.settings), card(*tool_rows)]

    def _folders_card(self, folders: Sequence[str]) -> QWidget:
        grant = Button(tr("Grant a folder…"), symbol="folder", on=lambda: self.link.spawn(self._grant_folder()))
        heading = row(Label(tr("Folders"), "heading"), None, grant)
        about = Label(tr("The assistant may read files here, and ask to change them. A change can be undone."), "muted")
        return card(heading, about, *(self._folder_row(path) for path in folders))

    def _folder_row(self, path: str) -> QLayout:
        name = OneLine(path)
        revoke = partial(self.link.do, GrantFolder(path, granted=False))
        return row(name, Button(symbol="x", look="flat", tip=tr("Take back {}").format(path), on=revoke), grow=name)

    def _search_entry(self, settings: Settings) -> QWidget:
        provider = tr(_SEARCH_PROVIDERS[settings.web_search])
        choose = Button(tr("Choose…"), on=lambda: self.link.spawn(self._choose_search(settings)))
        return entry(tr("Web search"), f"{provider} {settings.web_search_url}", choose)

    async def _grant_folder(self) -> None:
        for path in await dialogs.pick_folder(self, tr("Grant a folder")):
            await self.link.call(GrantFolder(path))

    async def _choose_search(self, settings: Settings) -> None:
        dialog = WebSearchDialog(self, self.link, settings)
        await dialog.run(dialog.save)


class WebSearchDialog(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, settings: Settings) -> None:
        self._link = link
        providers = [(tr(title), provider) for provider, title in _SEARCH_PROVIDERS.items()]
        self._provider = choice(providers, settings.web_search)
        self._url = field(settings.web_search_url, placeholder=tr("The address of your SearXNG"))
        self._key = field(placeholder=tr("Key"), secret=True)
        self._fields = form((tr("Provider"), self._provider), (tr("Address"), self._url), (tr("Key"), self._key))
        super().__init__(parent, tr("Web search"), self._fields, action=tr("Save"))
        self._provider.currentIndexChanged.connect(self._show_needed_fields)
        self._show_needed_fields()

    async def save(self) -> None:
        command = SetWebSearch(self._provider.currentData(), url=self._url.text(), key=self._key.text())
        if warning := await self._link.call(command):
            self._link.told.emit(translated(warning))

    def _show_needed_fields(self) -> None:
        self._fields.setRowVisible(self._url, self._provider.currentData() == "searxng")
        self._fields.setRowVisible(self._key, self._provider.currentData() == "brave")
