"""What MCP servers add to the composer: their prompts as slash commands, and their resources to attach."""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Resource
from deskhand.protocol.tools import ExpandPrompt, ListServerContent, ReadResource, ServerPrompt, ServerResource
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Flow, clear
from deskhand_desktop.ui.widgets import Button, Label, field

SHOWN_PROMPTS = 12
_SLASH_COMMAND = re.compile(r"/[^\s/]*")
_TEMPLATE_EXPRESSION = re.compile(r"\{[+#./;?&]?([^}]+)\}")  # of RFC 6570
_TEMPLATE_VARIABLE = re.compile(r"[A-Za-z_][\w.]*")


class SlashCommands(QFrame):
    expanded = Signal(str)  # a prompt's text, for the composer, so that the user reads what they are about to say

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._chips = Flow()
        self.matches: list[ServerPrompt] = []
        self.setLayout(self._chips)
        self.hide()

    def follow(self, text: str) -> None:
        """Offers the prompts that fit what is typed."""
        if _SLASH_COMMAND.fullmatch(text):
            self._link.spawn(self._offer(text[1:].casefold()), replacing=self)
        elif self.matches or self.isVisible():
            self._show([])
        else:
            self._link.cancel(self)

    def take(self, prompt: ServerPrompt) -> None:
        self._link.spawn(self._expand(prompt))

    async def _offer(self, typed: str) -> None:
        content = await self._link.call(ListServerContent())
        matches = [prompt for prompt in content.prompts if typed in f"{prompt.server}:{prompt.name}".casefold()]
        matches.sort(key=lambda prompt: not prompt.name.casefold().startswith(typed))
        self._show(matches[:SHOWN_PROMPTS])

    def _show(self, matches: list[ServerPrompt]) -> None:
        self.matches = matches
        clear(self._chips)
        for prompt in matches:
            tip = f"{prompt.server}: {prompt.description}"
            self._chips.addWidget(Button(f"/{prompt.name}", look="chip", tip=tip, on=partial(self.take, prompt)))
        self.setVisible(bool(matches))

    async def _expand(self, prompt: ServerPrompt) -> None:
        from deskhand_desktop.ui.schema_form import SchemaForm

        async def expand(arguments: dict[str, str]) -> None:
            if missing := [name for name in prompt.schema["required"] if not arguments.get(name)]:
                raise DeskhandError("input", tr("Fill in “{}”.").format(missing[0]))
            self.expanded.emit(await self._link.call(ExpandPrompt(prompt.server, prompt.name, arguments)))

        if not prompt.schema["properties"]:
            await expand({})
            return
        fields = SchemaForm(prompt.schema)
        dialog = dialogs.Form(self, f"/{prompt.name}", Label(prompt.description, "muted"), fields, action=tr("Insert"))
        await dialog.run(lambda: expand(fields.values()))


async def pick_resource(parent: QWidget, link: Link) -> Resource | None:
    from deskhand_desktop.ui.table import Column, Table

    offered = (await link.call(ListServerContent())).resources
    if not offered:
        link.told.emit(tr("No MCP server offers resources. Servers are added on the Tools page."))
        return None
    search = field(placeholder=tr("Filter"))
    table: Table[ServerResource] = Table(
        Column(tr("Name"), lambda resource: resource.name),
        Column(tr("Address"), lambda resource: resource.uri),
        Column(tr("Server"), lambda resource: resource.server, width=110),
    )
    dialog = dialogs.Form(parent, tr("Attach a resource"), search, table, action=tr("Attach"))
    dialog.resize(dialogs.WIDE, 460)
    picked: Resource | None = None

    def narrow() -> None:
        typed = search.text().casefold()
        table.present([resource for resource in offered if typed in f"{resource.name} {resource.uri}".casefold()])
        table.selectRow(0)

    async def read() -> None:
        nonlocal picked
        if not table.selected():
            raise DeskhandError("input", tr("Choose a resource."))
        resource = table.selected()[0]
        variables = await _ask_template_variables(dialog, resource.uri)
        picked = await link.call(ReadResource(resource, variables))

    search.textChanged.connect(narrow)
    table.doubleClicked.connect(dialog.ok.click)
    narrow()
    return picked if await dialog.run(read) else None


async def _ask_template_variables(parent: QWidget, uri: str) -> dict[str, str]:
    """Asks for a value for each variable, if the address is a template."""
    from deskhand_desktop.ui.schema_form import SchemaForm

    names = []
    for expression in _TEMPLATE_EXPRESSION.findall(uri):
        names += _TEMPLATE_VARIABLE.findall(expression)
    if not names:
        return {}
    fields = SchemaForm({"properties": {name: {"type": "string"} for name in names}})
    if not await dialogs.Form(parent, uri, fields, action=tr("OK")).run():
        raise DeskhandError("input", tr("Nothing was attached."))
    return fields.values()
