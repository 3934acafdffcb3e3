"""The command palette: type a few letters of a command, a model, an agent or a chat."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from deskhand.protocol.agents import ListAgents
from deskhand.protocol.chat import ListConversations
from deskhand_desktop.link import Link
from deskhand_desktop.shell.actions import Action
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import field

CHATS = 20
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Palette(QDialog):
    def __init__(self, window: QWidget, link: Link, actions: Sequence[Action]) -> None:
        super().__init__(window)
        self._link, self._actions = link, list(actions)
        self.setWindowTitle(tr("Command palette"))
        self.search = field(placeholder=tr("Type a command, a model, an agent or a chat"))
        self.table: Table[Action] = Table(
            Column(tr("Command"), lambda one: one.title),
            Column(tr("Shortcut"), lambda one: one.hint, 150, lambda _: "muted"),
            empty=tr("Nothing matches."),
        )
        self.table.horizontalHeader().hide()
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self.table, margins=3 * GAP // 2))
        self.resize(600, 420)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self.accept() if self.table.selected() else None)
        self.table.clicked.connect(self.accept)

    async def run(self) -> None:
        self._narrow()
        agents = self._link.spawn(self._add_agents())
        try:
            chosen = self.table.selected() if await dialogs.shown(self) else []
        finally:
            agents.cancel()
            self._link.cancel(self)
            self.deleteLater()
        for action in chosen:
            action.run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _MOVES:
            return QApplication.sendEvent(self.table, event)
        return False

    async def _add_agents(self) -> None:
        for name in (info.name for info in await self._link.call(ListAgents()) if info.spec):
            start = partial(self._link.agent_wanted.emit, name)
            self._actions.append(Action(tr("Chat with {}").format(name), start, note=tr("Agent")))
        self._narrow()

    def _narrow(self) -> None:
        """Commands show at once, so that Enter never waits for the search of the chats."""
        typed = self.search.text().casefold()
        found = [
            one for one in self._actions if all(word in f"{one.title} {one.note}".casefold() for word in typed.split())
        ]
        self._show(sorted(found, key=lambda one: not one.title.casefold().startswith(typed)), 0)
        self._link.spawn(self._add_chats(), replacing=self)

    async def _add_chats(self) -> None:
        chats = await self._link.call(ListConversations(self.search.text(), CHATS))
        more = (Action(one.title, partial(self._link.chat_wanted.emit, one.id), note=tr("Chat")) for one in chats)
        self._show([*self.table.rows, *more], max(0, self.table.currentIndex().row()))

    def _show(self, rows: Sequence[Action], selected: int) -> None:
        self.table.present(rows)
        self.table.selectRow(selected)
