"""The facts that every chat's model is told."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from deskhand.protocol.tools import Fact, ListFacts, SaveFact, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import card, row
from deskhand_desktop.ui.tabs import Section
from deskhand_desktop.ui.widgets import Button, Label, field


class MemorySection(Section[tuple[Fact, ...]]):
    def __init__(self, link: Link) -> None:
        about = Label(tr("Every chat's model is told these. Say “remember that…” to add one from a chat."), "muted")
        self.new_fact = field(placeholder=tr("Add a fact, and press Enter"))
        super().__init__(link, ToolsChanged, above=(about, self.new_fact))
        self.new_fact.returnPressed.connect(lambda: link.spawn(self._add()))

    async def fetch(self) -> tuple[Fact, ...]:
        return await self.link.call(ListFacts())

    def build(self, value: tuple[Fact, ...]) -> list[QWidget]:
        rows = [self._fact_row(fact) for fact in value]
        return [card(*rows)] if rows else []

    def _fact_row(self, fact: Fact) -> QLayout:
        line = field(fact.text, placeholder=tr("Fact"))
        line.setCursorPosition(0)

        def save_if_changed() -> None:
            if line.isModified():
                self.link.do(SaveFact(line.text(), id=fact.id))

        line.editingFinished.connect(save_if_changed)
        forget = partial(self.link.do, SaveFact(text="", id=fact.id))
        return row(line, Button(symbol="trash", look="flat", tip=tr("Forget"), on=forget))

    async def _add(self) -> None:
        await self.link.call(SaveFact(self.new_fact.text()))
        self.new_fact.clear()
