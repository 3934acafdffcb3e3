"""The main window: the sidebar, one page, and the source pane."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from deskhand.protocol.agents import Notice
from deskhand.protocol.base import Problem
from deskhand.protocol.chat import Conversation, DeleteConversation, RestoreConversation, Turn
from deskhand.protocol.library import DEFAULT_COLLECTION, AddPaths, Hit
from deskhand.protocol.settings import GetSettings, Settings, SettingsChanged
from deskhand_desktop.approvals.desk import Desk
from deskhand_desktop.chat.composer import local_paths
from deskhand_desktop.chat.page import ChatPage
from deskhand_desktop.library.source_pane import SourcePane
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.shell import pages
from deskhand_desktop.shell.actions import Action, build_menus
from deskhand_desktop.shell.menus import menus
from deskhand_desktop.shell.placement import Placement
from deskhand_desktop.shell.tray import Tray
from deskhand_desktop.sidebar import Sidebar
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs, language, theme
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.layouts import panel, row
from deskhand_desktop.ui.toast import Toast
from deskhand_desktop.wording import collection_name, count


class MainWindow(QMainWindow):
    @classmethod
    async def open(cls, link: Link, before: "MainWindow | None" = None) -> Self:
        """It takes up the chat of the window `before` it."""
        settings = await link.call(GetSettings())
        theme.apply(settings.theme)
        language.apply(settings.language)
        window = cls(link, settings)
        if before:
            await window.chat.take_over(before.chat)
            window.show_page(before.page)
        window.show()
        return window

    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__()
        self._link, self._settings, self._placement = link, settings, Placement(link.home)
        self.closed, self.reopen = asyncio.Event(), False
        self.restore: Path | None = None  # a backup, for once the engine has stopped
        self.setWindowTitle("Deskhand")
        self.setWindowIcon(logo())
        self.setAcceptDrops(True)
        self._state = LibraryState(link)
        self.sidebar, self.source = Sidebar(link, self._state, pages.PAGES), SourcePane(link)
        self.chat = ChatPage(link, self._state, lambda: link.spawn(self.add_folder()))
        self.page, self.pages = "chat", dict[str, QWidget](chat=self.chat)
        self._stack, self._splitter = QStackedWidget(), QSplitter(childrenCollapsible=False, handleWidth=1)
        self._stack.addWidget(self.chat)
        self._stack.setMinimumWidth(440)
        self._splitter.addWidget(self._stack)
        self._splitter.addWidget(self.source)
        self.source.hide()
        self.setCentralWidget(panel(row(self.sidebar, self._splitter, gap=0)))
        self.sidebar.setHidden(not self._placement.sidebar)
        self.toast, self.desk = Toast(self), Desk(self, link, self._in_view)
        build_menus(self, declared := menus(self, link))
        self.commands = [action for actions in declared.values() for action in actions if action]
        QShortcut("Ctrl+L", self, partial(self.show_page, "library"))
        new = Action(tr("New chat"), lambda: (self.come_forward(), self.new_chat(False)))  # type: ignore[func-returns-value]
        self.tray = Tray(self, (Action(tr("Show Deskhand"), self.come_forward), new, Action(tr("Quit"), self.quit)))
        self._placement.place(self)
        self._connect(link)
        self.chat.composer.editor.setFocus()

    def _connect(self, link: Link) -> None:
        link.failed.connect(self._show_problem)
        link.told.connect(self.toast.present)
        link.page_wanted.connect(self.show_page)
        link.source_wanted.connect(self._show_source)
        link.chat_wanted.connect(self.chat.open)
        link.agent_wanted.connect(lambda agent: self.chat.start_new(agent=agent))
        link.restore_wanted.connect(self.quit)
        link.on(Notice, self._tell_of_notice)
        link.on(SettingsChanged, self._settings_changed)
        self.desk.changed.connect(lambda: self.sidebar.show_waiting(self.desk.waiting))
        self.chat.opened.connect(self.desk.refresh)
        self.chat.opened.connect(lambda: self.show_page("chat"))
        self.chat.settled.connect(self._tell_of_answer)
        self.chat.composer.editor.textChanged.connect(lambda: self.desk.waiting and self.desk.refresh())
        self.sidebar.new_wanted.connect(self.new_chat)
        self.sidebar.chosen.connect(self._open_chat)
        self.sidebar.listed.connect(self.chat.retitle)
        self.sidebar.export_wanted.connect(lambda conversation: link.spawn(self.chat.export(conversation)))
        self.sidebar.delete_wanted.connect(lambda conversation: link.spawn(self._delete(conversation)))
        self._splitter.splitterMoved.connect(self._note_source_width)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = pages.build(name, self._link, self._state, self._settings, self.add_to_library)
            self._stack.addWidget(self.pages[name])
        if self.page != name:
            self.page = name
            self.source.hide()
            self._stack.setCurrentWidget(self.pages[name])
            self.pages[name].setFocus()
        self.sidebar.mark(name, self.chat.conversation.id if self.chat.conversation else None)

    async def show_palette(self) -> None:
        from deskhand_desktop.shell.palette import Palette

        await Palette(self, self._link, [*self.commands, *self.chat.pickers.choices()]).run()

    def new_chat(self, temporary: bool) -> None:
        self.source.hide()
        self.chat.start_new(temporary)

    def search_chats(self) -> None:
        self.sidebar.show()
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def toggle_sidebar(self) -> None:
        self.sidebar.setVisible(self.sidebar.isHidden())

    def focus_next_pane(self) -> None:
        panes = [pane for pane in (self.sidebar, self.pages[self.page], self.source) if pane.isVisible()]
        focused = QApplication.focusWidget()
        at = next((at for at, pane in enumerate(panes) if focused and pane.isAncestorOf(focused)), -1)
        panes[(at + 1) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def quit(self, restore: Path | None = None) -> None:
        self.restore, self._placement.sidebar = restore, not self.sidebar.isHidden()
        self._placement.keep(self)
        self.tray.hide()
        self.hide()
        self.closed.set()

    async def add_folder(self) -> None:
        await self.add_to_library(await dialogs.pick_folder(self, tr("Add to the library")))

    async def add_to_library(self, paths: Sequence[str]) -> None:
        """Into the collection in view: the Library page's, or the first that the chat searches."""
        if not paths:
            return
        page, used = self._stack.currentWidget(), self.chat.pickers.setup.collections
        in_chat = next((key for key in used if key in self._state.statuses), DEFAULT_COLLECTION)
        collection = await self._link.call(AddPaths(tuple(paths), getattr(page, "collection", in_chat)))
        if page is self.chat:
            self.chat.pickers.use_collection(collection.id, True)
        if self.page != "library":
            what = PurePath(paths[0]).name if len(paths) == 1 else count(len(paths), "item")
            text = tr("Added {} to “{}”. You can ask right away.").format(what, collection_name(collection))
            self.toast.present(text, tr("Library"), partial(self.show_page, "library"))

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

    def _in_view(self) -> str | None:
        """While the user types, a dialog would take the keys, so the call's card has to do."""
        chat = self.chat
        return chat.conversation.id if chat.conversation and chat.isVisible() and not chat.composer.text else None

    def _tell_of_answer(self, turn: Turn) -> None:
        text = tr("A call waits for your decision.") if turn.waiting else tr("The answer is ready.")
        text = tr("The answer failed.") if turn.ended and turn.ended.problem else text
        self._notify(text, text, turn.conversation)

    def _tell_of_notice(self, notice: Notice) -> None:
        public = tr("There is news from “{}”.").format(notice.title)
        self._notify(f"{notice.title}: {translated(notice.text)}", public, notice.conversation)

    def _notify(self, text: str, public: str, conversation: str) -> None:
        """The system's notifications show on a locked screen, so they get only the `public` text."""
        shown = self.page == "chat" and self.chat.conversation and self.chat.conversation.id == conversation

        def show() -> None:
            self.come_forward()
            if conversation:
                self.chat.open(conversation)

        if not shown:
            self.toast.present(text, tr("Open") * bool(conversation), show)
        if self._settings.notify:
            self.tray.notify("Deskhand", public, show)

    def _open_chat(self, conversation: Conversation) -> None:
        self.source.hide()
        self.chat.open(conversation.id)

    async def _delete(self, conversation: Conversation) -> None:
        await self._link.call(DeleteConversation(conversation.id))
        if self.chat.conversation and self.chat.conversation.id == conversation.id:
            self.new_chat(False)
        undo = partial(self._link.do, RestoreConversation(conversation.id))
        self.toast.present(tr("Deleted “{}”.").format(conversation.title), tr("Undo"), undo)

    def _show_source(self, hit: Hit) -> None:
        if self.source.isHidden():
            self.source.show()
            width = round(self._splitter.width() * self._placement.source_share)
            self._splitter.setSizes([self._splitter.width() - width, width])
        self.source.present(hit)

    def _note_source_width(self) -> None:
        self._placement.source_share = self.source.width() / self._splitter.width()

    def _show_problem(self, problem: Problem) -> None:
        self.toast.present(str(problem), failure=True)

    def _settings_changed(self, event: SettingsChanged) -> None:
        before, self._settings = self._settings, event.settings
        self._apply_theme()
        if language.resolve(before.language) != language.resolve(event.settings.language):
            self.reopen = True
            self.quit()

    def _apply_theme(self) -> None:
        theme.apply(self._settings.theme)
