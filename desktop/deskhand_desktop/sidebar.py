"""The sidebar: conversations, indexing progress and the way to each page."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu

from deskhand.common.messages import problem_text
from deskhand.protocol.calls import Approval
from deskhand.protocol.chat import Conversation, ConversationsChanged, ListConversations, RenameConversation
from deskhand_desktop.library.progress import ProgressCard
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.theme import GAP, scaled
from deskhand_desktop.ui.widgets import Button, Label, add_action, field, styled

PAGE_SIZE = 200  # conversations
WIDTH = 240
RELOAD_SECONDS = 0.1


class Sidebar(QFrame):
    new_wanted = Signal(bool)  # whether temporary
    chosen = Signal(object)
    listed = Signal(object)  # the open conversation, whose title may have changed
    export_wanted = Signal(object)
    delete_wanted = Signal(object)

    def __init__(self, link: Link, state: LibraryState) -> None:
        super().__init__()
        self._link = link
        self._state = state
        self._limit = PAGE_SIZE
        self._conversations: tuple[Conversation, ...] = ()
        self._open_id: str | None = None
        self._waiting: Sequence[Approval] = ()

        self.search = field(placeholder=tr("Search chats"))
        self.search.setClearButtonEnabled(True)
        self._empty_notice = Label()
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Conversations"))
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.approvals = Button(look="nav", on=self._review)
        self.approvals.hide()
        self.progress = ProgressCard(link)
        self._buttons = {
            name: Button(tr(page.title), page.symbol, "nav", on=partial(link.page_wanted.emit, name))
            for name, page in PAGES.items()
        }
        self._lay_out()

        self._refresh = link.throttled(self._load, RELOAD_SECONDS)
        self._connect()
        self._refresh()

    def _lay_out(self) -> None:
        new = Button(tr("New chat"), "plus", on=partial(self.new_wanted.emit, False))
        temporary = Button(symbol="eye-slash", tip=tr("Temporary chat"), on=partial(self.new_wanted.emit, True))
        layout = column(
            row(new, temporary, grow=new),
            self.search,
            self._empty_notice,
            self.list,
            self.approvals,
            self.progress,
            column(*self._buttons.values(), gap=0),
            margins=3 * GAP // 2,
            grow=self.list,
        )
        styled(self, "side").setLayout(layout)
        self.setFixedWidth(scaled(WIDTH))
        self.setFocusProxy(self.list)

    def _connect(self) -> None:
        self._link.on(ConversationsChanged, self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._choose_first)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self.list.itemChanged.connect(self._rename)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.verticalScrollBar().valueChanged.connect(self._load_more)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._delete_current)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._state.progressed.connect(self._show_progress)

    def mark(self, page: str, conversation_id: str | None) -> None:
        """Highlights the page and the conversation in view."""
        self._open_id = conversation_id
        for name, button in self._buttons.items():
            button.setCheckable(True)
            button.setChecked(name == page)
        self._select()

    def step(self, by: int) -> None:
        """Opens the chat above or below the open one."""
        index = self.list.currentRow() + by
        if 0 <= index < len(self._conversations):
            self.chosen.emit(self._conversations[index])

    def show_waiting(self, waiting: Sequence[Approval]) -> None:
        self._waiting = waiting
        self.approvals.present(tr("Waiting for you: {}").format(len(waiting)), "hand", colour="warning")
        self.approvals.setVisible(bool(waiting))

    def _review(self) -> None:
        self._link.chat_wanted.emit(self._waiting[0].conversation)
        self._link.review_wanted.emit(self._waiting[0].id)

    def _row_of(self, conversation_id: str | None) -> int | None:
        for index, conversation in enumerate(self._conversations):
            if conversation.id == conversation_id:
                return index
        return None

    def _select(self) -> None:
        index = self._row_of(self._open_id)
        if index is None:
            self.list.setCurrentRow(-1)
        else:
            self.list.setCurrentRow(index)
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
        if self._conversations:
            self._empty_notice.hide()
        else:
            self._empty_notice.say(tr("No chat matches.") if query else tr("Your chats appear here."))
        self._select()
        self.list.verticalScrollBar().setValue(position)

    def _load_more(self, position: int) -> None:
        if position and position == self.list.verticalScrollBar().maximum() and self.list.count() == self._limit:
            self._limit += PAGE_SIZE
            self._refresh()

    def _conversation_of(self, item: QListWidgetItem) -> Conversation:
        return self._conversations[self.list.row(item)]

    def _choose_first(self) -> None:
        if self._conversations:
            self.chosen.emit(self._conversations[0])

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self._conversation_of(item))

    def _rename(self, item: QListWidgetItem) -> None:
        if item.text().strip():
            self._link.do(RenameConversation(self._conversation_of(item).id, item.text()))
        else:
            self._refresh()

    def _delete_current(self) -> None:
        if item := self.list.currentItem():
            self.delete_wanted.emit(self._conversation_of(item))

    def _show_menu(self, point: QPoint) -> None:
        if item := self.list.itemAt(point):
            conversation = self._conversation_of(item)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_action(menu, tr("Rename"), partial(self._edit, conversation), "pencil-simple")
            add_action(menu, tr("Export…"), partial(self.export_wanted.emit, conversation), "export")
            add_action(menu, tr("Delete"), partial(self.delete_wanted.emit, conversation), "trash")
            menu.popup(self.list.viewport().mapToGlobal(point))

    def _edit(self, conversation: Conversation) -> None:
        index = self._row_of(conversation.id)
        if index is not None:
            self.list.editItem(self.list.item(index))

    def _show_progress(self) -> None:
        self._show_library_problem()
        statuses = self._state.statuses.values()
        working = [status for status in statuses if self._state.progress(status).stage != "idle"]
        paused = [status for status in statuses if status.collection.paused]
        if unfinished := working + paused:
            self.progress.present(unfinished[0], self._state.progress(unfinished[0]))
        else:
            self.progress.hide()

    def _show_library_problem(self) -> None:
        button = self._buttons["library"]
        for status in self._state.statuses.values():
            if problem := self._state.progress(status).problem:
                button.present(tr("Library"), "warning-circle", tip=translated(problem_text(problem)), colour="warning")
                return
        button.present(tr("Library"), PAGES["library"].symbol)
