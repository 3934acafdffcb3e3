"""The main window: the sidebar, one page, and the source pane."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol.agents import Notice
from deskhand.protocol.base import Problem
from deskhand.protocol.chat import Conversation, DeleteConversation, RestoreConversation
from deskhand.protocol.library import DEFAULT_COLLECTION, AddPaths, Hit
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand.protocol.statements import Quote
from deskhand_desktop.approvals.inbox import Inbox
from deskhand_desktop.chat.composer import local_paths
from deskhand_desktop.chat.page import ChatPage
from deskhand_desktop.library.source_pane import SourcePane
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.settings import backups
from deskhand_desktop.shell import pages
from deskhand_desktop.shell.announcer import Announcer
from deskhand_desktop.shell.help import show_about, show_shortcuts
from deskhand_desktop.shell.placement import Placement
from deskhand_desktop.shell.tray import Tray
from deskhand_desktop.sidebar import Sidebar
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs, language, theme
from deskhand_desktop.ui.actions import Action, build_menus
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.layouts import panel, row
from deskhand_desktop.ui.toast import Toast
from deskhand_desktop.wording import collection_name, count

MIN_PAGE_WIDTH = 440


class MainWindow(QMainWindow):
    @classmethod
    async def open(cls, link: Link, previous: "MainWindow | None" = None) -> Self:
        """Builds and shows it. It carries on with the chat and the page of the `previous` window."""
        settings = await link.call(GetSettings())
        theme.apply(settings.theme)
        language.apply(settings.language)
        window = cls(link, settings)
        if previous:
            await window.chat.controller.take_over(previous.chat.controller)
            window.show_page(previous.page)
        window.show()
        return window

    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__()
        self._link = link
        self._settings = settings
        self._placement = Placement(link.home)
        self._state = LibraryState(link)
        self.closed = asyncio.Event()
        self.reopen = False  # in another language, once it is closed
        self.restore: Path | None = None  # a backup, for once the engine has stopped
        self.setWindowTitle("Deskhand")
        self.setWindowIcon(logo())
        self.setAcceptDrops(True)

        self.sidebar = Sidebar(link, self._state)
        self.source = SourcePane(link)
        self.chat = ChatPage(link, self._state, add_folder=lambda: link.spawn(self.add_folder()))
        self._controller = self.chat.controller
        self.page = "chat"
        self.pages: dict[str, QWidget] = {"chat": self.chat}
        self._stack = QStackedWidget()
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._lay_out()

        self.toast = Toast(self)
        self.tray = Tray(self, self._tray_actions())
        self.inbox = Inbox(self, link, self._controller, self._interruptible_conversation)
        self._announcer = Announcer(self.toast, self.tray, self._conversation_in_view)
        self._announcer.notifies_system = settings.notify
        menus = {tr("&File"): self._file_menu(), tr("&View"): self._view_menu(), tr("&Help"): self._help_menu()}
        self.commands = build_menus(self, menus)
        QShortcut("Ctrl+L", self, partial(self.show_page, "library"))
        self._placement.place(self)
        self._connect()
        self.chat.composer.editor.setFocus()

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = pages.build(name, self._link, self._state, self._settings, self.add_to_library)
            self._stack.addWidget(self.pages[name])
        if self.page != name:
            self.page = name
            self.source.hide()
            self._stack.setCurrentWidget(self.pages[name])
            self.pages[name].setFocus()
        self.sidebar.mark(name, self._conversation_in_view())

    async def show_palette(self) -> None:
        from deskhand_desktop.shell.palette import Palette

        await Palette(self, self._link, [*self.commands, *self.chat.pickers.palette_actions()]).run()

    def new_chat(self, *, temporary: bool = False) -> None:
        self.source.hide()
        self._controller.start_new(temporary=temporary)

    def search_chats(self) -> None:
        self.sidebar.show()
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def toggle_sidebar(self) -> None:
        self.sidebar.setVisible(self.sidebar.isHidden())

    def focus_next_pane(self) -> None:
        panes = [pane for pane in (self.sidebar, self.pages[self.page], self.source) if pane.isVisible()]
        focused = QApplication.focusWidget()
        next_index = 0
        for index, pane in enumerate(panes):
            if focused and pane.isAncestorOf(focused):
                next_index = (index + 1) % len(panes)
        panes[next_index].setFocus(Qt.FocusReason.TabFocusReason)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def quit(self, restore: Path | None = None) -> None:
        self.restore = restore
        self._placement.shows_sidebar = not self.sidebar.isHidden()
        self._placement.save(self)
        self.tray.hide()
        self.hide()
        self.closed.set()

    async def add_folder(self) -> None:
        await self.add_to_library(await dialogs.pick_folder(self, tr("Add to the library")))

    async def add_to_library(self, paths: Sequence[str]) -> None:
        """Adds them to the collection in view: the Library page's, or the first that the chat searches."""
        if not paths:
            return
        page = self.pages[self.page]
        searched = [key for key in self._controller.setup.collections if key in self._state.statuses]
        in_view = getattr(page, "collection", searched[0] if searched else DEFAULT_COLLECTION)
        collection = await self._link.call(AddPaths(tuple(paths), in_view))
        if page is self.chat:
            self._controller.use_collection(collection.id, use=True)
        if self.page != "library":
            added = PurePath(paths[0]).name if len(paths) == 1 else count(len(paths), "item")
            text = tr("Added {} to “{}”. You can ask right away.").format(added, collection_name(collection))
            self.toast.present(text, action=tr("Library"), run=partial(self.show_page, "library"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._link.spawn(self.add_to_library(local_paths(event.mimeData())))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the original
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.source.hide()
            self.toast.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._settings.close_to_tray and self.tray.isVisible()):
            self.quit()

    def _lay_out(self) -> None:
        self._stack.addWidget(self.chat)
        self._stack.setMinimumWidth(theme.scaled(MIN_PAGE_WIDTH))
        self._splitter.addWidget(self._stack)
        self._splitter.addWidget(self.source)
        self.source.hide()
        self.setCentralWidget(panel(row(self.sidebar, self._splitter, gap=0)))
        self.sidebar.setHidden(not self._placement.shows_sidebar)

    def _file_menu(self) -> list[Action | None]:
        link = self._link
        settings_role = QAction.MenuRole.PreferencesRole
        return [
            Action(tr("New chat"), self.new_chat, "Ctrl+N"),
            Action(tr("Temporary chat"), partial(self.new_chat, temporary=True), "Ctrl+Shift+N"),
            None,
            Action(tr("Add a folder to the library…"), lambda: link.spawn(self.add_folder()), "Ctrl+O"),
            Action(tr("Attach files to this chat…"), self.chat.composer.attach_wanted.emit, "Ctrl+Shift+O"),
            Action(tr("Export this chat…"), self.chat.export_open, "Ctrl+Shift+E"),
            None,
            Action(tr("Back up…"), lambda: link.spawn(backups.back_up(self, link))),
            Action(tr("Restore a backup…"), lambda: link.spawn(backups.restore(self, link))),
            None,
            Action(tr("Settings"), partial(self.show_page, "settings"), "Ctrl+,", role=settings_role),
            Action(tr("Close the window"), self.close, "Ctrl+W"),
            Action(tr("Quit"), self.quit, "Ctrl+Q", role=QAction.MenuRole.QuitRole),
        ]

    def _view_menu(self) -> list[Action | None]:
        link = self._link
        page_actions = [Action(tr("Chat"), partial(self.show_page, "chat"), "Ctrl+1")]
        for number, (name, page) in enumerate(pages.PAGES.items(), start=2):
            if name != "settings":  # which is in the File menu
                page_actions.append(Action(tr(page.title), partial(self.show_page, name), f"Ctrl+{number}"))
        return [
            Action(tr("Command palette…"), lambda: link.spawn(self.show_palette()), "Ctrl+K"),
            Action(tr("Search chats"), self.search_chats, "Ctrl+F"),
            Action(tr("Previous chat"), partial(self.sidebar.step, by=-1), "Ctrl+PgUp"),
            Action(tr("Next chat"), partial(self.sidebar.step, by=1), "Ctrl+PgDown"),
            None,
            *page_actions,
            None,
            Action(tr("Show or hide the sidebar"), self.toggle_sidebar, "Ctrl+B"),
            Action(tr("Go to the next pane"), self.focus_next_pane, "F6"),
            Action(tr("Theme: follow the system"), partial(link.do, ChangeSettings({"theme": "system"}))),
            Action(tr("Theme: light"), partial(link.do, ChangeSettings({"theme": "light"}))),
            Action(tr("Theme: dark"), partial(link.do, ChangeSettings({"theme": "dark"}))),
        ]

    def _help_menu(self) -> list[Action | None]:
        link = self._link
        return [
            Action(tr("Keyboard shortcuts"), lambda: link.spawn(show_shortcuts(self, self.commands)), "Ctrl+/"),
            Action(tr("Diagnostics"), partial(self.show_page, "diagnostics")),
            Action(tr("About Deskhand"), lambda: link.spawn(show_about(self)), role=QAction.MenuRole.AboutRole),
        ]

    def _tray_actions(self) -> list[Action]:
        def show_new_chat() -> None:
            self.come_forward()
            self.new_chat()

        return [
            Action(tr("Show Deskhand"), self.come_forward),
            Action(tr("New chat"), show_new_chat),
            Action(tr("Quit"), self.quit),
        ]

    def _connect(self) -> None:
        link = self._link
        link.failed.connect(self._show_problem)
        link.told.connect(self.toast.present)
        link.page_wanted.connect(self.show_page)
        link.source_wanted.connect(self._show_source)
        link.quotes_wanted.connect(self._show_source)
        link.chat_wanted.connect(self._controller.open)
        link.agent_wanted.connect(lambda agent: self._controller.start_new(agent=agent))
        link.restore_wanted.connect(self.quit)
        link.on(Notice, self._announcer.announce_notice)
        link.on(SettingsChanged, self._settings_changed)
        self._controller.opened.connect(self.inbox.refresh)
        self._controller.opened.connect(lambda: self.show_page("chat"))
        self._controller.settled.connect(self._announcer.announce_turn)
        self._announcer.clicked.connect(self._show_announced)
        self.inbox.changed.connect(lambda: self.sidebar.show_waiting(self.inbox.waiting))
        self.chat.composer.editor.textChanged.connect(self.inbox.offer_waiting)
        self.sidebar.new_wanted.connect(lambda temporary: self.new_chat(temporary=temporary))
        self.sidebar.chosen.connect(self._open_chat)
        self.sidebar.listed.connect(self._controller.follow_title)
        self.sidebar.export_wanted.connect(lambda conversation: link.spawn(self.chat.export(conversation)))
        self.sidebar.delete_wanted.connect(lambda conversation: link.spawn(self._delete(conversation)))
        self._splitter.splitterMoved.connect(self._note_source_width)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _conversation_in_view(self) -> str | None:
        return self._controller.conversation_id if self.page == "chat" else None

    def _interruptible_conversation(self) -> str | None:
        """While the user types, a dialog would take the keys, so the call's card has to do."""
        if self.chat.isVisible() and not self.chat.composer.text:
            return self._controller.conversation_id
        return None

    def _show_announced(self, conversation_id: str) -> None:
        self.come_forward()
        if conversation_id:
            self._controller.open(conversation_id)

    def _open_chat(self, conversation: Conversation) -> None:
        self.source.hide()
        self._controller.open(conversation.id)

    async def _delete(self, conversation: Conversation) -> None:
        await self._link.call(DeleteConversation(conversation.id))
        if self._controller.conversation_id == conversation.id:
            self.new_chat()
        undo = partial(self._link.do, RestoreConversation(conversation.id))
        self.toast.present(tr("Deleted “{}”.").format(conversation.title), action=tr("Undo"), run=undo)

    def _show_source(self, hit: Hit, quotes: tuple[Quote, ...] = ()) -> None:
        if self.source.isHidden():
            self.source.show()
            width = round(self._splitter.width() * self._placement.source_share)
            self._splitter.setSizes([self._splitter.width() - width, width])
        self.source.present(hit, quotes)

    def _note_source_width(self) -> None:
        self._placement.source_share = self.source.width() / self._splitter.width()

    def _show_problem(self, problem: Problem) -> None:
        self.toast.present(problem_text(problem), failure=True)

    def _settings_changed(self, event: SettingsChanged) -> None:
        shown_language = language.resolve(self._settings.language)
        self._settings = event.settings
        self._announcer.notifies_system = event.settings.notify
        self._apply_theme()
        if language.resolve(event.settings.language) != shown_language:
            self.reopen = True
            self.quit()

    def _apply_theme(self) -> None:
        theme.apply(self._settings.theme)
