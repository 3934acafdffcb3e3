"""The list that `@` opens in the composer. The editor keeps the focus, so that typing and input methods go on."""

import asyncio
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from deskhand.protocol.library import CollectionStatus, ListFiles
from deskhand_desktop.chat.composer import Editor
from deskhand_desktop.chat.scope_search import Entry, entries_for, matching, mention_before
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.theme import tokens
from deskhand_desktop.ui.widgets import ICON_SIZE, styled, tooltip

MAX_MATCHES = 50
ROWS_IN_VIEW = 6
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class ScopePicker(QListWidget):
    picked = Signal(str)  # a path

    def __init__(self, link: Link, editor: Editor, collections: Callable[[], Sequence[CollectionStatus]]) -> None:
        super().__init__()
        self._link = link
        self._editor = editor
        self._collections = collections
        self._entries: list[Entry] | None = None  # listed anew for each mention
        self._mention = ""
        self._is_dismissed = False
        self.matches: list[Entry] = []
        self.setAccessibleName(tr("Files and folders"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        styled(self, "choices").setIconSize(ICON_SIZE)
        self.setUniformItemSizes(True)
        self.hide()
        self.itemClicked.connect(self._pick)
        editor.textChanged.connect(self._follow)
        editor.cursorPositionChanged.connect(self._follow)
        editor.installEventFilter(self)

    def begin(self) -> None:
        """Types the @ for the user."""
        if not any(status.files for status in self._collections()):
            self._link.told.emit(tr("This chat's collections have no files yet."))
            return
        before = self._text_before_cursor()
        self._editor.insertPlainText("@" if mention_before(f"{before}@") else " @")
        self._editor.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if not self.matches or self._editor.is_composing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            return False
        if event.key() in _STEPS:
            self.setCurrentRow((self.currentRow() + _STEPS[Qt.Key(event.key())]) % self.count())
        elif event.key() in _PICKING_KEYS:
            self._pick()
        elif event.key() == Qt.Key.Key_Escape:
            self._is_dismissed = True
            self._show([])
        else:
            return False
        return True

    def _text_before_cursor(self) -> str:
        cursor = self._editor.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _follow(self) -> None:
        mention = mention_before(self._text_before_cursor())
        if mention == self._mention:
            return
        is_new = not self._mention
        self._mention = mention
        if not mention:
            self._link.cancel(self)
            self._entries = None
            self._is_dismissed = False
        elif is_new:
            self._link.spawn(self._load(), replacing=self)
        self._filter()

    async def _load(self) -> None:
        roots: list[str] = []
        paths: list[str] = []
        for status in self._collections():
            roots += status.collection.roots
            paths += [file.path for file in await self._link.call(ListFiles(status.collection.id)) if file.passages]
        self._entries = await asyncio.to_thread(entries_for, paths, roots)
        self._filter()

    def _filter(self) -> None:
        if self._entries and not self._is_dismissed:
            self._show(matching(self._entries, self._mention[1:], MAX_MATCHES))
        else:
            self._show([])

    def _show(self, matches: list[Entry]) -> None:
        self.matches = matches
        self.clear()
        for entry in matches:
            item = QListWidgetItem(icon("folder" if entry.is_folder else "file-text", tokens().muted), entry.label)
            item.setToolTip(tooltip(entry.path))
            self.addItem(item)
        self.setVisible(bool(matches))
        if matches:
            self.setCurrentRow(0)
            self.setFixedHeight(min(len(matches), ROWS_IN_VIEW) * self.sizeHintForRow(0))

    def _pick(self) -> None:
        entry = self.matches[self.currentRow()]
        cursor = self._editor.textCursor()
        length = len(self._mention.encode("utf-16-le", "surrogatepass")) // 2  # as Qt counts
        cursor.clearSelection()
        cursor.setPosition(cursor.position() - length, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        self.picked.emit(entry.path)
