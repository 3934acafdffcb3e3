"""Publishing an agent over A2A, and the library over MCP."""

import json
from collections.abc import Iterable, Sequence

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.engine import command_line
from deskhand.protocol import agents
from deskhand.protocol.agents import AgentsChanged, Published
from deskhand.protocol.base import Value
from deskhand.protocol.library import Collection, ListCollections
from deskhand_desktop.agents.picker import agent_picker, usable_agents
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, card, form, panel, row
from deskhand_desktop.ui.tabs import Section
from deskhand_desktop.ui.widgets import Button, Label, Number, code_area
from deskhand_desktop.wording import collection_name

DEFAULT_PORT = 41241


class _Publishing(Value):
    published: Published | None
    agents: tuple[str, ...]
    collections: tuple[Collection, ...]  # without the local-only ones


class _CollectionPicker:
    """A check box for each collection."""

    def __init__(self, collections: Iterable[Collection]) -> None:
        self.boxes = {
            collection.name: QCheckBox(collection_name(collection).replace("&", "&&")) for collection in collections
        }
        self.widget = panel(Flow(*self.boxes.values()))

    def checked(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())


class PublishSection(Section[_Publishing]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, AgentsChanged)

    async def fetch(self) -> _Publishing:
        names = await usable_agents(self.link)
        statuses = await self.link.call(ListCollections())
        collections = tuple(status.collection for status in statuses if not status.collection.options.local_only)
        published = await self.link.call(agents.ShowPublished())
        return _Publishing(published, names, collections)

    def build(self, value: _Publishing) -> list[QWidget]:
        self.switch = QCheckBox(tr("Publish an agent over A2A"))
        self.switch.setChecked(value.published is not None)
        about = tr(
            "For programs on this computer that have the token, until Deskhand quits. Callers cannot approve calls."
        )
        details = self._published_panel(value.published) if value.published else self._options_panel(value)
        return [card(self.switch, Label(about, "muted"), details), _mcp_card(value.collections)]

    def _options_panel(self, publishing: _Publishing) -> QWidget:
        agent = agent_picker(publishing.agents)
        collections = _CollectionPicker(publishing.collections)
        self.port = Number(DEFAULT_PORT, least=1024, most=65535)

        def on_toggled(checked: bool) -> None:
            if checked:
                command = agents.Publish(self.port.value(), agent.currentData(), collections.checked())
                self.link.spawn(self._publish(command))

        self.switch.toggled.connect(on_toggled)
        return panel(form((tr("Agent"), agent), (tr("Collections"), collections.widget), (tr("Port"), self.port)))

    async def _publish(self, command: agents.Publish) -> None:
        try:
            await self.link.call(command)
        except Exception:
            self.switch.setChecked(False)
            raise

    def _published_panel(self, published: Published) -> QWidget:
        self.switch.toggled.connect(lambda: self.link.do(agents.Unpublish()))
        name = published.agent or tr("Assistant")
        address = Label(tr("{} is at {}").format(name, published.url), "good", selectable=True)
        copy = Button(
            tr("Copy the token"), symbol="copy", on=lambda: QGuiApplication.clipboard().setText(published.token)
        )
        return panel(row(address, copy, grow=address))


def _mcp_card(collections: Sequence[Collection]) -> QWidget:
    picker = _CollectionPicker(collections)
    settings = code_area("", read_only=True, lines=5)
    settings.setPlaceholderText(tr("Choose collections, then copy this into the other assistant's MCP settings."))
    for box in picker.boxes.values():
        box.toggled.connect(lambda: settings.setPlainText(_mcp_settings(picker.checked())))
    about = tr("Other assistants can search and read the collections that you choose. Local-only ones are left out.")
    return card(Label(tr("Offer the library over MCP"), "heading"), Label(about, "muted"), picker.widget, settings)


def _mcp_settings(collections: Sequence[str]) -> str:
    """The JSON with which another assistant starts Deskhand's MCP server."""
    if not collections:
        return ""
    program, *arguments = command_line()
    arguments += ["serve", "mcp"]
    for name in collections:
        arguments += ["--collection", name]
    server = {"command": program, "args": arguments}
    return json.dumps({"mcpServers": {"deskhand": server}}, ensure_ascii=False)
