"""The command palette: type a few letters of a command, a model, an agent or a chat."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QDialog, QWidget

from deskhand.protocol.agents import ListAgents
from deskhand.protocol.chat import ListConversations
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.actions import Action
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.table import Column, Table, moves_selection
from deskhand_desktop.ui.theme import GAP, scaled
from deskhand_desktop.ui.widgets import field

SHOWN_CHATS = 20
WIDTH = 600
HEIGHT = 420


class Palette(QDialog):
    def __init__(self, window: QWidget, link: Link, actions: Sequence[Action]) -> None:
        super().__init__(window)
        self._link = link
        self._actions = list(actions)
        self.setWindowTitle(tr("Command palette"))
        self.search = field(placeholder=tr("Type a command, a model, an agent or a chat"))
        self.table: Table[Action] = Table(
            Column(tr("Command"), lambda action: action.title),
            Column(tr("Shortcut"), lambda action: action.hint, width=150, colour=lambda _: "muted"),
            empty=tr("Nothing matches."),
        )
        self.table.horizontalHeader().hide()
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self.table, margins=3 * GAP // 2))
        self.resize(scaled(WIDTH), HEIGHT)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._accept_selected)
        self.table.clicked.connect(self.accept)

    async def run(self) -> None:
        self._narrow()
        loading_agents = self._link.spawn(self._add_agents())
        try:
            chosen = self.table.selected() if await dialogs.shown(self) else []
        finally:
            loading_agents.cancel()
            self._link.cancel(self)
            self.deleteLater()
        for action in chosen:
            action.run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return moves_selection(self.table, event)

    def _accept_selected(self) -> None:
        if self.table.selected():
            self.accept()

    async def _add_agents(self) -> None:
        for agent in await self._link.call(ListAgents()):
            if agent.spec:
                start = partial(self._link.agent_wanted.emit, agent.name)
                self._actions.append(Action(tr("Chat with {}").format(agent.name), start, note=tr("Agent")))
        self._narrow()

    def _narrow(self) -> None:
        """Commands show at once, so that Enter never waits for the search of the chats."""
        typed = self.search.text().casefold()
        matches = [action for action in self._actions if _has_words(action, typed.split())]
        matches.sort(key=lambda action: not action.title.casefold().startswith(typed))
        self._show(matches, selected=0)
        self._link.spawn(self._add_chats(), replacing=self)

    async def _add_chats(self) -> None:
        chats = await self._link.call(ListConversations(self.search.text(), limit=SHOWN_CHATS))
        actions = [Action(chat.title, partial(self._link.chat_wanted.emit, chat.id), note=tr("Chat")) for chat in chats]
        self._show([*self.table.rows, *actions], selected=max(0, self.table.currentIndex().row()))

    def _show(self, rows: Sequence[Action], *, selected: int) -> None:
        self.table.present(rows)
        self.table.selectRow(selected)


def _has_words(action: Action, words: Sequence[str]) -> bool:
    text = f"{action.title} {action.note}".casefold()
    return all(word in text for word in words)
