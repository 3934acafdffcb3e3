"""The main window: the sidebar, one page, and the source pane."""

import asyncio
import html
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Self

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QSystemTrayIcon, QWidget

from deskhand.protocol.agents import Notice
from deskhand.protocol.base import Problem
from deskhand.protocol.chat import Conversation, DeleteConversation, RestoreConversation
from deskhand.protocol.library import DEFAULT_COLLECTION, AddPaths, Hit
from deskhand.protocol.settings import GetSettings, Settings, SettingsChanged
from deskhand_desktop.approvals.desk import Desk
from deskhand_desktop.chat.composer import local_paths
from deskhand_desktop.chat.page import ChatPage
from deskhand_desktop.library.source_pane import SourcePane
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.sidebar import Sidebar
from deskhand_desktop.ui import dialogs, theme
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.layouts import panel, row
from deskhand_desktop.ui.toast import Toast
from deskhand_desktop.ui.widgets import tr
from deskhand_desktop.wording import count

PAGES = {
    "library": ("Library", "books"),
    "agents": ("Agents", "users-three"),
    "tools": ("Tools", "wrench"),
    "models": ("Models", "cube"),
    "guardrails": ("Guardrails", "shield-check"),
    "activity": ("Activity", "activity"),
    "settings": ("Settings", "gear"),
}


class MainWindow(QMainWindow):
    @classmethod
    async def open(cls, link: Link) -> Self:
        settings = await link.call(GetSettings())
        theme.apply(settings.theme)
        window = cls(link, settings)
        window.show()
        window.chat.composer.editor.setFocus()
        return window

    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__()
        self._link, self._settings, self.closed = link, settings, asyncio.Event()
        self.setWindowTitle("Deskhand")
        self.setWindowIcon(logo())
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1320, 840)))
        self._state = LibraryState(link)
        self.sidebar, self.source = Sidebar(link, self._state, PAGES), SourcePane(link)
        self.chat = ChatPage(link, self._state, lambda: link.spawn(self._add_folder()))
        self.pages: dict[str, QWidget] = {"chat": self.chat}  # the others are built when first shown
        self._stack, self._splitter = QStackedWidget(), QSplitter(childrenCollapsible=False, handleWidth=1)
        self._stack.addWidget(self.chat)
        self._stack.setMinimumWidth(440)
        self._splitter.addWidget(self._stack)
        self._splitter.addWidget(self.source)
        self.source.hide()
        self.setCentralWidget(panel(row(self.sidebar, self._splitter, gap=0)))
        self.toast, self.desk = Toast(self), Desk(self, link, self._in_view)
        self._tray: QSystemTrayIcon | None = None

        link.failed.connect(self._show_problem)
        link.told.connect(self.toast.present)
        link.page_wanted.connect(self.show_page)
        link.source_wanted.connect(self._show_source)
        link.chat_wanted.connect(self.chat.open)
        link.agent_wanted.connect(lambda agent: self.chat.start_new(agent=agent))
        link.on(Notice, self._notify)
        self.desk.changed.connect(lambda: self.sidebar.show_waiting(self.desk.waiting))
        self.chat.opened.connect(self.desk.refresh)
        self.chat.composer.editor.textChanged.connect(lambda: self.desk.waiting and self.desk.refresh())
        link.on(SettingsChanged, self._settings_changed)
        self.sidebar.new_wanted.connect(self._new_chat)
        self.sidebar.chosen.connect(self._open_chat)
        self.sidebar.listed.connect(self.chat.retitle)
        self.sidebar.export_wanted.connect(lambda conversation: link.spawn(self.chat.export(conversation)))
        self.sidebar.delete_wanted.connect(lambda conversation: link.spawn(self._delete(conversation)))
        self.chat.opened.connect(lambda: self.show_page("chat"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        shortcuts: dict[str, Callable[[], object]] = {
            "Ctrl+N": partial(self._new_chat, False),
            "Ctrl+Shift+N": partial(self._new_chat, True),
            "Ctrl+F": self.sidebar.search.setFocus,
            "Ctrl+L": partial(self.show_page, "library"),
            "Ctrl+,": partial(self.show_page, "settings"),
            "Ctrl+Q": self.close,
        }
        for keys, action in shortcuts.items():
            QShortcut(QKeySequence(keys), self, action)

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = self._build_page(name)
            self._stack.addWidget(self.pages[name])
        if self._stack.currentWidget() is not self.pages[name]:
            self.source.hide()
            self._stack.setCurrentWidget(self.pages[name])
        self.sidebar.mark(name, self.chat.conversation.id if self.chat.conversation else None)

    async def add_to_library(self, paths: Sequence[str]) -> None:
        """Into the collection in view: the Library page's, or the first that the chat searches."""
        if not paths:
            return
        page, used = self._stack.currentWidget(), self.chat.pickers.setup.collections
        in_chat = next((key for key in used if key in self._state.statuses), DEFAULT_COLLECTION)
        collection = await self._link.call(AddPaths(tuple(paths), getattr(page, "collection", in_chat)))
        if page is self.chat:
            self.chat.pickers.use_collection(collection.id, True)
            what = PurePath(paths[0]).name if len(paths) == 1 else count(len(paths), "item")
            text = tr("Added {} to “{}”. You can ask right away.").format(what, collection.name)
            self.toast.present(text, tr("Library"), partial(self.show_page, "library"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._link.spawn(self.add_to_library(local_paths(event.mimeData())))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the original
        event.accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.set()

    def _build_page(self, name: str) -> QWidget:
        if name == "library":
            from deskhand_desktop.library.page import LibraryPage

            return LibraryPage(self._link, self._state, self.add_to_library)
        if name == "models":
            from deskhand_desktop.models.page import models_page

            return models_page(self._link)
        if name == "agents":
            from deskhand_desktop.agents.page import agents_page

            return agents_page(self._link)
        if name == "tools":
            from deskhand_desktop.tools.page import tools_page

            return tools_page(self._link)
        if name == "guardrails":
            from deskhand_desktop.guardrails.page import GuardrailsPage

            return GuardrailsPage(self._link)
        if name == "activity":
            from deskhand_desktop.activity.page import activity_page

            return activity_page(self._link)
        from deskhand_desktop.settings_page import SettingsPage

        return SettingsPage(self._link, self._settings)

    def _in_view(self) -> str | None:
        """While the user types, a dialog would take the keys, so the call's card has to do."""
        chat = self.chat
        return chat.conversation.id if chat.conversation and chat.isVisible() and not chat.composer.text else None

    def _notify(self, notice: Notice) -> None:
        action = (tr("Open"), partial(self.chat.open, notice.conversation)) if notice.conversation else ("", None)
        self.toast.present(f"{notice.title}: {notice.text}", *action)
        if not self.isActiveWindow() and QSystemTrayIcon.isSystemTrayAvailable():
            self._tray = self._tray or QSystemTrayIcon(logo(), self, visible=True)
            self._tray.showMessage(notice.title, html.escape(notice.text) if sys.platform == "linux" else notice.text)

    def _new_chat(self, temporary: bool) -> None:
        self.source.hide()
        self.chat.start_new(temporary)

    def _open_chat(self, conversation: Conversation) -> None:
        self.source.hide()
        self.chat.open(conversation.id)

    async def _delete(self, conversation: Conversation) -> None:
        await self._link.call(DeleteConversation(conversation.id))
        if self.chat.conversation and self.chat.conversation.id == conversation.id:
            self._new_chat(False)
        undo = partial(self._link.do, RestoreConversation(conversation.id))
        self.toast.present(tr("Deleted “{}”.").format(conversation.title), tr("Undo"), undo)

    async def _add_folder(self) -> None:
        await self.add_to_library(await dialogs.pick_folder(self, tr("Add to the library")))

    def _show_source(self, hit: Hit) -> None:
        if self.source.isHidden():
            self.source.show()
            self._splitter.setSizes([self._splitter.width() // 2] * 2)
        self.source.present(hit)

    def _show_problem(self, problem: Problem) -> None:
        self.toast.present(str(problem), failure=True)

    def _settings_changed(self, event: SettingsChanged) -> None:
        self._settings = event.settings
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(self._settings.theme)
