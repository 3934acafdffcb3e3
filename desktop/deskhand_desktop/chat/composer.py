"""Where a message is typed, with its attachments, the collections in use and the model."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QBuffer, QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent, QImage, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from deskhand.protocol.records import Resource
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.widgets import Button, Label, styled

MAX_HEIGHT = 220
_PAGING = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}


def local_paths(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


class Editor(QTextEdit):
    submitted = Signal()
    escaped = Signal()
    paged = Signal(int)  # up or down, when there is nothing to scroll here
    pasted_files = Signal(list)
    pasted_image = Signal(object)  # a PNG's bytes

    def __init__(self) -> None:
        super().__init__()
        self._composing = False
        styled(self, "bare").setAcceptRichText(False)
        self.setAcceptDrops(False)  # the composer takes them
        self.setTabChangesFocus(True)
        self.setPlaceholderText(tr("Ask about your files, or anything else"))
        self.setAccessibleName(tr("Message"))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self._composing and (enter or event.key() == Qt.Key.Key_Escape):  # meant for the input method's candidate
            return
        if enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
            event.ignore()  # so that the window closes its source pane
        elif event.key() in _PAGING and not (event.modifiers() or self.verticalScrollBar().maximum()):
            self.paged.emit(_PAGING[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_paths(source):
            self.pasted_files.emit(paths)
        elif source.hasImage() and not source.text().strip():  # copied cells come with a picture of themselves
            QImage(source.imageData()).save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
            self.pasted_image.emit(bytes(buffer.data().data()))
        else:
            super().insertFromMimeData(source)

    def _fit(self) -> None:
        least = 2 * self.fontMetrics().lineSpacing() + 8
        self.setFixedHeight(max(least, min(MAX_HEIGHT, int(self.document().size().height()) + 4)))


class Composer(QFrame):
    submitted = Signal()
    stopped = Signal()
    edit_cancelled = Signal()
    attach_wanted = Signal()
    resource_wanted = Signal()

    def __init__(self, left: Sequence[QWidget], right: Sequence[QWidget], above: QWidget) -> None:
        super().__init__()
        self.attachments: tuple[str, ...] = ()
        self.resources: tuple[Resource, ...] = ()
        self._running = False
        self.editor, self._chips = Editor(), Flow()
        self.button = Button(look="primary", on=lambda: (self.stopped if self._running else self.submitted).emit())
        self._files = panel(self._chips)
        cancel = Button(tr("Cancel"), look="flat", on=self.edit_cancelled.emit)
        note = Label(tr("Editing a message. The old version is kept."), "muted")
        self.editing = panel(row(note, cancel, margins=(4, 0, 0, 0), grow=note))
        attach = Button(
            symbol="paperclip", look="flat", tip=tr("Attach files to this chat"), on=self.attach_wanted.emit
        )
        resource = Button(symbol="at", look="flat", tip=tr("Attach from an MCP server"), on=self.resource_wanted.emit)
        tools = row(attach, resource, *left, None, *right, self.button, gap=4)
        styled(self, "composer").setLayout(
            column(self.editing, self._files, above, self.editor, tools, gap=4, margins=10)
        )
        self.setAcceptDrops(True)
        self.editor.submitted.connect(lambda: None if self._running else self.submitted.emit())
        self.editor.escaped.connect(lambda: (self.stopped if self._running else self.edit_cancelled).emit())
        self.editor.pasted_files.connect(self.attach)
        self.editor.textChanged.connect(self._refresh)
        self.editing.hide()
        self.fill("", ())

    @property
    def text(self) -> str:
        return self.editor.toPlainText()

    @property
    def content(self) -> tuple[str, tuple[str, ...], tuple[Resource, ...]]:
        return self.text, self.attachments, self.resources

    def fill(self, text: str, attachments: Sequence[str], resources: Sequence[Resource] = ()) -> None:
        self.resources = tuple(resources)
        self.editor.setPlainText(text)
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
        self._show_files(attachments)

    def attach(self, paths: Sequence[str]) -> None:
        self._show_files((*self.attachments, *paths))
        self.editor.setFocus()

    def set_resources(self, resources: Sequence[Resource]) -> None:
        self.resources = tuple(dict.fromkeys(resources))
        self._show_files(self.attachments)

    def set_running(self, running: bool) -> None:
        self._running = running
        self._refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.editor.canInsertFromMimeData(event.mimeData()):
            styled(self, "composer-drop")
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        styled(self, "composer")

    def dropEvent(self, event: QDropEvent) -> None:
        styled(self, "composer")
        self.editor.insertFromMimeData(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the original
        event.accept()

    def _show_files(self, paths: Sequence[str]) -> None:
        self.attachments = tuple(dict.fromkeys(paths))
        clear(self._chips)
        for path in self.attachments:
            remove = partial(self._show_files, [other for other in self.attachments if other != path])
            self._chips.addWidget(Button(PurePath(path).name, "x", "chip", tr("Remove {}").format(path), remove))
        for resource in self.resources:
            remove = partial(self.set_resources, [other for other in self.resources if other != resource])
            self._chips.addWidget(
                Button(resource.name[:60], "x", "chip", tr("Remove {}").format(resource.name), remove)
            )
        self._files.setVisible(bool(paths or self.resources))
        self._refresh()

    def _refresh(self) -> None:
        self.button.setEnabled(self._running or bool(self.text.strip()))
        self.button.present(
            symbol="stop-fill" if self._running else "arrow-up-bold", tip=tr("Stop" if self._running else "Send")
        )
