"""Publishing an agent over A2A, and the library over MCP."""

import json

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.engine import command_line
from deskhand.protocol import agents
from deskhand.protocol.agents import AgentsChanged, Published
from deskhand.protocol.base import Value
from deskhand.protocol.library import Collection, ListCollections
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, card, form, panel, row
from deskhand_desktop.ui.tabs import Section
from deskhand_desktop.ui.widgets import Button, Label, Number, choice, code_area
from deskhand_desktop.wording import collection_name

PORT = 41241


class _Shown(Value):
    published: Published | None
    agents: tuple[str, ...]
    collections: tuple[Collection, ...]


class PublishSection(Section[_Shown]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, AgentsChanged)

    async def fetch(self) -> _Shown:
        call = self.link.call
        names = tuple(info.name for info in await call(agents.ListAgents()) if info.spec)
        shared = tuple(one.collection for one in await call(ListCollections()) if not one.collection.options.local_only)
        return _Shown(await call(agents.ShowPublished()), names, shared)

    def build(self, value: _Shown) -> list[QWidget]:
        self.switch = QCheckBox(tr("Publish an agent over A2A"))
        self.switch.setChecked(bool(value.published))
        about = tr(
            "For programs on this computer that have the token, until Deskhand quits. Callers cannot approve calls."
        )
        return [
            card(
                self.switch,
                Label(about, "muted"),
                self._running(value.published) if value.published else self._setup(value),
            ),
            self._mcp(value),
        ]

    def _setup(self, shown: _Shown) -> QWidget:
        agent = choice([(tr("Assistant"), None), *((name, name) for name in shown.agents)])
        self.port, boxes = Number(PORT, 1024, 65535), _boxes(shown)

        async def publish() -> None:
            try:
                chosen = tuple(name for name, box in boxes.items() if box.isChecked())
                await self.link.call(agents.Publish(self.port.value(), agent.currentData(), chosen))
            except Exception:
                self.switch.setChecked(False)
                raise

        self.switch.toggled.connect(lambda on: on and self.link.spawn(publish()))
        return panel(
            form((tr("Agent"), agent), (tr("Collections"), panel(Flow(*boxes.values()))), (tr("Port"), self.port))
        )

    def _running(self, published: Published) -> QWidget:
        self.switch.toggled.connect(lambda: self.link.do(agents.Unpublish()))
        where = Label(
            tr("{} is at {}").format(published.agent or tr("Assistant"), published.url), "good", selectable=True
        )
        return panel(
            row(
                where,
                Button(tr("Copy the token"), "copy", on=lambda: QGuiApplication.clipboard().setText(published.token)),
                grow=where,
            )
        )

    def _mcp(self, shown: _Shown) -> QWidget:
        boxes, view = _boxes(shown), code_area("", read_only=True, lines=5)

        def write() -> None:
            chosen = [word for name, box in boxes.items() if box.isChecked() for word in ("--collection", name)]
            program, *arguments = command_line()
            entry = {"command": program, "args": [*arguments, "serve", "mcp", *chosen]}
            view.setPlainText(json.dumps({"mcpServers": {"deskhand": entry}}, ensure_ascii=False) if chosen else "")

        for box in boxes.values():
            box.toggled.connect(write)
        view.setPlaceholderText(tr("Choose collections, then copy this into the other assistant's MCP settings."))
        about = Label(
            tr("Other assistants can search and read the collections that you choose. Local-only ones are left out."),
            "muted",
        )
        return card(Label(tr("Offer the library over MCP"), "heading"), about, panel(Flow(*boxes.values())), view)


def _boxes(shown: _Shown) -> dict[str, QCheckBox]:
    return {one.name: QCheckBox(collection_name(one).replace("&", "&&")) for one in shown.collections}
