"""What MCP servers add to the composer: their prompts as slash commands, and their resources to attach."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Resource
from deskhand.protocol.tools import ExpandPrompt, ListServerContent, ReadResource, ServerPrompt, ServerResource
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Flow, clear
from deskhand_desktop.ui.widgets import Button, Label, field

SHOWN = 12


class SlashCommands(QFrame):
    def __init__(self, link: Link, fill: Callable[[str], object]) -> None:
        super().__init__()
        self._link, self._fill, self._chips = link, fill, Flow()
        self.matches: list[ServerPrompt] = []
        self.setLayout(self._chips)
        self.hide()

    def follow(self, text: str) -> None:
        if re.fullmatch(r"/[^\s/]*", text):
            self._link.spawn(self._offer(text[1:].casefold()), replacing=self)
        elif self.matches or self.isVisible():
            self._show([])
        else:
            self._link.cancel(self)

    def take(self, prompt: ServerPrompt) -> None:
        self._link.spawn(self._expand(prompt))

    async def _offer(self, typed: str) -> None:
        prompts = (await self._link.call(ListServerContent())).prompts
        fitting = [one for one in prompts if typed in f"{one.server}:{one.name}".casefold()]
        self._show(sorted(fitting, key=lambda one: not one.name.casefold().startswith(typed))[:SHOWN])

    def _show(self, matches: list[ServerPrompt]) -> None:
        self.matches = matches
        clear(self._chips)
        for one in matches:
            self._chips.addWidget(
                Button(f"/{one.name}", "", "chip", f"{one.server}: {one.description}", partial(self.take, one))
            )
        self.setVisible(bool(matches))

    async def _expand(self, prompt: ServerPrompt) -> None:
        """Into the composer, so that the user reads what they are about to say."""
        from deskhand_desktop.ui.schema_form import SchemaForm

        async def expand(arguments: dict[str, str]) -> None:
            if missing := [name for name in prompt.schema["required"] if not arguments.get(name)]:
                raise DeskhandError("input", tr("Fill in “{}”.").format(missing[0]))
            self._fill(await self._link.call(ExpandPrompt(prompt.server, prompt.name, arguments)))

        if not prompt.schema["properties"]:
            return await expand({})
        fields = SchemaForm(prompt.schema)
        dialog = dialogs.Form(
            self.window(), f"/{prompt.name}", Label(prompt.description, "muted"), fields, action=tr("Insert")
        )
        await dialog.run(lambda: expand(fields.values()))


async def pick_resource(parent: QWidget, link: Link) -> Resource | None:
    from deskhand_desktop.ui.schema_form import SchemaForm
    from deskhand_desktop.ui.table import Column, Table

    if not (offered := (await link.call(ListServerContent())).resources):
        link.told.emit(tr("No MCP server offers resources. Servers are added on the Tools page."))
        return None
    table: Table[ServerResource] = Table(
        Column(tr("Name"), lambda one: one.name),
        Column(tr("Address"), lambda one: one.uri),
        Column(tr("Server"), lambda one: one.server, 110),
    )
    search, picked = field(placeholder=tr("Filter")), list[Resource]()

    def narrow() -> None:
        table.present([one for one in offered if search.text().casefold() in f"{one.name} {one.uri}".casefold()])
        table.selectRow(0)

    async def read() -> None:
        if not (chosen := table.selected()):
            raise DeskhandError("input", tr("Choose a resource."))
        names = [
            name
            for group in re.findall(r"\{[+#./;?&]?([^}]+)\}", chosen[0].uri)
            for name in re.findall(r"[A-Za-z_][\w.]*", group)
        ]
        fields = SchemaForm({"properties": {name: {"type": "string"} for name in names}})
        if names and not await dialogs.Form(dialog, chosen[0].uri, fields, action=tr("OK")).run():
            raise DeskhandError("input", tr("Nothing was attached."))
        picked.append(await link.call(ReadResource(chosen[0], fields.values() if names else {})))

    dialog = dialogs.Form(parent, tr("Attach a resource"), search, table, action=tr("Attach"))
    dialog.resize(720, 460)
    search.textChanged.connect(narrow)
    table.doubleClicked.connect(dialog.ok.click)
    narrow()
    return picked[0] if await dialog.run(read) else None
