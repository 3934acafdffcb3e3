"""Where a message is typed, with its attachments, the collections in use and the model."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QBuffer, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QImage,
    QInputMethodEvent,
    QKeyEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from deskhand.protocol.records import Resource
from deskhand_desktop.chat.controller import Question
from deskhand_desktop.chat.passages import chip_label
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.widgets import Button, Label, styled

MIN_LINES = 2
MAX_LINES = 13
SHOWN_RESOURCE_NAME = 60  # characters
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
        self.is_composing = False
        styled(self, "bare").setAcceptRichText(False)
        self.setAcceptDrops(False)  # the composer takes them
        self.setTabChangesFocus(True)
        self.setPlaceholderText(tr("Ask about your files, or anything else"))
        self.setAccessibleName(tr("Message"))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.is_composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.is_composing and (enter or event.key() == Qt.Key.Key_Escape):  # meant for the input method's candidate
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
            buffer = QBuffer()
            QImage(source.imageData()).save(buffer, "PNG")  # type: ignore[call-overload]
            self.pasted_image.emit(bytes(buffer.data().data()))
        else:
            super().insertFromMimeData(source)

    def _fit(self) -> None:
        line_height = self.fontMetrics().lineSpacing()
        margin = int(self.document().documentMargin())
        least = MIN_LINES * line_height + 2 * margin
        most = MAX_LINES * line_height + 2 * margin
        needed = int(self.document().size().height()) + margin
        self.setFixedHeight(max(least, min(most, needed)))


class Composer(QFrame):
    changed = Signal(object)  # the Question
    submitted = Signal()
    stopped = Signal()
    edit_cancelled = Signal()
    attach_wanted = Signal()
    resource_wanted = Signal()
    scope_wanted = Signal()

    def __init__(
        self, editor: Editor, left: Sequence[QWidget], right: Sequence[QWidget], above: Sequence[QWidget]
    ) -> None:
        super().__init__()
        self.attachments: tuple[str, ...] = ()
        self.resources: tuple[Resource, ...] = ()
        self.scope: tuple[str, ...] = ()
        self._running = False
        self.editor = editor
        self.button = Button(look="primary", on=self._send_or_stop)
        self._chips = Flow()
        self._chip_panel = panel(self._chips)
        cancel = Button(tr("Cancel"), look="flat", on=self.edit_cancelled.emit)
        note = Label(tr("Editing a message. The old version is kept."), "muted")
        self._edit_notice = panel(row(note, cancel, margins=(4, 0, 0, 0), grow=note))
        attach = Button(
            symbol="paperclip", look="flat", tip=tr("Attach files to this chat"), on=self.attach_wanted.emit
        )
        scope = Button(symbol="at", look="flat", tip=tr("Ask only in some files or folders"), on=self.scope_wanted.emit)
        resource = Button(
            symbol="puzzle-piece", look="flat", tip=tr("Attach from an MCP server"), on=self.resource_wanted.emit
        )
        tools = row(attach, scope, resource, *left, None, *right, self.button, gap=0)
        layout = column(self._edit_notice, self._chip_panel, *above, self.editor, tools, gap=4, margins=10)
        styled(self, "composer").setLayout(layout)
        self.setAcceptDrops(True)
        self.editor.submitted.connect(self._enter_pressed)
        self.editor.escaped.connect(self._escape_pressed)
        self.editor.pasted_files.connect(self.attach)
        self.editor.textChanged.connect(self._report_change)
        self._edit_notice.hide()
        self._chip_panel.hide()
        self._refresh_button()

    @property
    def text(self) -> str:
        return self.editor.toPlainText()

    def present(self, question: Question) -> None:
        self.attachments = question.attachments
        self.resources = question.resources
        self.scope = question.scope
        self._refresh_chips()
        self.set_text(question.text)

    def set_text(self, text: str) -> None:
        self.editor.setPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.End)

    def attach(self, paths: Sequence[str]) -> None:
        self._set_attachments([*self.attachments, *paths])
        self.editor.setFocus()

    def attach_resource(self, resource: Resource) -> None:
        self._set_resources([*self.resources, resource])

    def limit_to(self, path: str) -> None:
        self._set_scope([*self.scope, path])

    def set_running(self, running: bool) -> None:
        self._running = running
        self._refresh_button()

    def set_editing(self, editing: bool) -> None:
        if editing and self._edit_notice.isHidden():
            self.editor.setFocus()
        self._edit_notice.setVisible(editing)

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

    def _send_or_stop(self) -> None:
        if self._running:
            self.stopped.emit()
        else:
            self.submitted.emit()

    def _enter_pressed(self) -> None:
        if not self._running:
            self.submitted.emit()

    def _escape_pressed(self) -> None:
        if self._running:
            self.stopped.emit()
        else:
            self.edit_cancelled.emit()

    def _set_attachments(self, paths: Sequence[str]) -> None:
        self.attachments = tuple(dict.fromkeys(paths))
        self._refresh_chips()
        self._report_change()

    def _set_resources(self, resources: Sequence[Resource]) -> None:
        self.resources = tuple(dict.fromkeys(resources))
        self._refresh_chips()
        self._report_change()

    def _set_scope(self, paths: Sequence[str]) -> None:
        self.scope = tuple(dict.fromkeys(paths))
        self._refresh_chips()
        self._report_change()

    def _report_change(self) -> None:
        self._refresh_button()
        self.changed.emit(Question(self.text, self.attachments, self.resources, self.scope))

    def _refresh_chips(self) -> None:
        clear(self._chips)
        for path in self.scope:
            remove = partial(self._set_scope, [other for other in self.scope if other != path])
            label = chip_label(tr("Only in: {}").format(PurePath(path).name or path))
            self._chips.addWidget(Button(label, "x", "chip", tip=tr("Remove {}").format(path), on=remove))
        for path in self.attachments:
            remove = partial(self._set_attachments, [other for other in self.attachments if other != path])
            tip = tr("Remove {}").format(path)
            self._chips.addWidget(Button(PurePath(path).name, "x", "chip", tip=tip, on=remove))
        for resource in self.resources:
            remove = partial(self._set_resources, [other for other in self.resources if other != resource])
            tip = tr("Remove {}").format(resource.name)
            self._chips.addWidget(Button(resource.name[:SHOWN_RESOURCE_NAME], "x", "chip", tip=tip, on=remove))
        self._chip_panel.setVisible(self._chips.count() > 0)

    def _refresh_button(self) -> None:
        self.button.setEnabled(self._running or bool(self.text.strip()))
        if self._running:
            self.button.present(symbol="stop-fill", tip=tr("Stop"))
        else:
            self.button.present(symbol="arrow-up-bold", tip=tr("Send"))
