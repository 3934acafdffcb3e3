"""The sidebar: conversations, indexing progress and the way to each page."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu

from deskhand.protocol.calls import Approval
from deskhand.protocol.chat import Conversation, ConversationsChanged, ListConversations, RenameConversation
from deskhand_desktop.library.progress import ProgressCard
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, add_action, field, styled

PAGE_SIZE = 200


class Sidebar(QFrame):
    new_wanted = Signal(bool)  # whether temporary
    chosen = Signal(object)
    listed = Signal(object)  # the open conversation, whose title may have changed
    export_wanted = Signal(object)
    delete_wanted = Signal(object)

    def __init__(self, link: Link, state: LibraryState, pages: Mapping[str, tuple[str, str]]) -> None:
        super().__init__()
        self._link, self._state, self._limit = link, state, PAGE_SIZE
        self._conversations: tuple[Conversation, ...] = ()
        self._open: str | None = None
        self.search, self.list, self._empty = field(placeholder=tr("Search chats")), QListWidget(), Label()
        self.search.setClearButtonEnabled(True)
        self.list.setAccessibleName(tr("Conversations"))
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.progress = ProgressCard(link)
        new = Button(tr("New chat"), "plus", on=partial(self.new_wanted.emit, False))
        temporary = Button(symbol="eye-slash", tip=tr("Temporary chat"), on=partial(self.new_wanted.emit, True))
        self._buttons = {
            name: Button(tr(title), symbol, "nav", on=partial(link.page_wanted.emit, name))
            for name, (title, symbol) in pages.items()
        }
        navigation = column(*self._buttons.values(), gap=0)
        self._waiting: Sequence[Approval] = ()
        self.approvals = Button(look="nav", on=self._review)
        self.approvals.hide()
        parts = (
            row(new, temporary, grow=new),
            self.search,
            self._empty,
            self.list,
            self.approvals,
            self.progress,
            navigation,
        )
        styled(self, "side").setLayout(column(*parts, margins=3 * GAP // 2, grow=self.list))
        self.setFixedWidth(240)
        self.setFocusProxy(self.list)

        self._refresh = link.throttled(self._load, 0.1)
        link.on(ConversationsChanged, self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(lambda: self._conversations and self.chosen.emit(self._conversations[0]))
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self.list.itemChanged.connect(self._rename)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.verticalScrollBar().valueChanged.connect(self._load_more)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._delete_current)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        state.progressed.connect(self._show_progress)
        self._refresh()

    def mark(self, page: str, conversation: str | None) -> None:
        self._open = conversation if page == "chat" else None
        for name, button in self._buttons.items():
            button.setCheckable(True)
            button.setChecked(name == page)
        self._select()

    def step(self, by: int) -> None:
        """To the chat above or below the open one."""
        if 0 <= (index := self.list.currentRow() + by) < len(self._conversations):
            self.chosen.emit(self._conversations[index])

    def show_waiting(self, waiting: Sequence[Approval]) -> None:
        self._waiting = waiting
        self.approvals.present(tr("Waiting for you: {}").format(len(waiting)), "hand", colour="warning")
        self.approvals.setVisible(bool(waiting))

    def _review(self) -> None:
        self._link.chat_wanted.emit(self._waiting[0].conversation)
        self._link.review_wanted.emit(self._waiting[0].id)

    def _select(self) -> None:
        index = next((at for at, found in enumerate(self._conversations) if found.id == self._open), -1)
        self.list.setCurrentRow(index)
        if index >= 0:
            self.listed.emit(self._conversations[index])

    async def _load(self) -> None:
        query = self.search.text()
        self._conversations = await self._link.call(ListConversations(query, self._limit))
        position = self.list.verticalScrollBar().value()
        self.list.clear()
        for conversation in self._conversations:
            item = QListWidgetItem(conversation.title)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.list.addItem(item)
        self._empty.say(
            "" if self._conversations else tr("No chat matches.") if query else tr("Your chats appear here.")
        )
        self._select()
        self.list.verticalScrollBar().setValue(position)

    def _load_more(self, position: int) -> None:
        if position and position == self.list.verticalScrollBar().maximum() and self.list.count() == self._limit:
            self._limit += PAGE_SIZE
            self._refresh()

    def _of(self, item: QListWidgetItem) -> Conversation:
        return self._conversations[self.list.row(item)]

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self._of(item))

    def _rename(self, item: QListWidgetItem) -> None:
        if item.text().strip():
            self._link.do(RenameConversation(self._of(item).id, item.text()))
        else:
            self._refresh()

    def _delete_current(self) -> None:
        if item := self.list.currentItem():
            self.delete_wanted.emit(self._of(item))

    def _show_menu(self, point: QPoint) -> None:
        if item := self.list.itemAt(point):
            menu, conversation = QMenu(self), self._of(item)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_action(menu, tr("Rename"), partial(self._edit, conversation), "pencil-simple")
            add_action(menu, tr("Export…"), partial(self.export_wanted.emit, conversation), "export")
            add_action(menu, tr("Delete"), partial(self.delete_wanted.emit, conversation), "trash")
            menu.popup(self.list.viewport().mapToGlobal(point))

    def _edit(self, conversation: Conversation) -> None:
        for index, found in enumerate(self._conversations):
            if found.id == conversation.id:
                self.list.editItem(self.list.item(index))

    def _show_progress(self) -> None:
        state = self._state
        problem = next(filter(None, (state.progress(status).problem for status in state.statuses.values())), None)
        look = ("warning-circle", translated(problem), "warning") if problem else ("books",)
        self._buttons["library"].present(tr("Library"), *look)
        working = (status for status in state.statuses.values() if state.progress(status).stage != "idle")
        paused = (status for status in state.statuses.values() if status.collection.paused)
        if status := next(working, None) or next(paused, None):
            self.progress.present(status, state.progress(status))
        else:
            self.progress.hide()
