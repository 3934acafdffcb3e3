"""Dialogs that a coroutine can await. `exec()` would freeze every other task."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

from PySide6.QtCore import QDir, QStandardPaths
from PySide6.QtWidgets import QAbstractSpinBox, QDialog, QFileDialog, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol.base import DeskhandError
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import Item, column, row
from deskhand_desktop.ui.theme import GAP, scaled
from deskhand_desktop.ui.widgets import Button, Label, text_area

T = TypeVar("T")
NARROW = 520
WIDE = 720
_MARGIN = 5 * GAP // 2


async def shown(dialog: QDialog) -> int:
    """Opens the dialog, and returns its result once it is closed."""
    finished: asyncio.Future[int] = asyncio.get_running_loop().create_future()

    def finish(result: int) -> None:
        if not finished.done():
            finished.set_result(result)

    dialog.finished.connect(finish)
    dialog.open()
    try:
        return await finished
    finally:
        dialog.finished.disconnect(finish)
        dialog.hide()


class Form(QDialog):
    """A title, some content, and a button that does the work. If that fails, the dialog stays, with the reason."""

    ALTERNATIVE = 2  # a result, beside Qt's Rejected and Accepted

    def __init__(self, parent: QWidget | None, title: str, *items: Item, action: str, look: str = "primary") -> None:
        super().__init__(_window_of(parent))
        self.setWindowTitle(title)
        self.status = Label(selectable=True)
        self.ok = Button(action, look=look, on=self._submit)
        self.ok.setDefault(look == "primary")
        self.cancel = Button(tr("Cancel"), on=self.reject)
        self.buttons = row(None, self.cancel, self.ok)
        heading = Label(title, "heading")
        self._form_column = column(heading, *items, self.status, self.buttons, gap=3 * GAP // 2, margins=_MARGIN)
        self.setLayout(self._form_column)
        self.widen(NARROW)
        self.status.hide()
        self._work: Callable[[], Awaitable[object]] | None = None
        self._attempt: asyncio.Future[None] | None = None
        self._loop = asyncio.get_running_loop()

    def widen(self, width: int) -> None:
        """Makes it at least this wide in a usual font. With setMinimumWidth, Qt would clip content that needs more."""
        self._form_column.addStrut(scaled(width) - 2 * _MARGIN)

    def add_alternative(self, title: str) -> None:
        """Adds a button that skips the work, and closes the dialog with the result ALTERNATIVE."""
        self.buttons.insertWidget(0, Button(title, on=lambda: self.done(self.ALTERNATIVE)))

    async def run(self, work: Callable[[], Awaitable[object]] | None = None) -> bool:
        """Returns False if the user cancelled."""
        self._work = work
        try:
            return bool(await shown(self))
        finally:
            if self._attempt:
                self._attempt.cancel()
            self.deleteLater()

    def _submit(self) -> None:
        for box in self.findChildren(QAbstractSpinBox):
            box.interpretText()  # a click on a button leaves the focus in the field, whose number is not yet taken
        self._attempt = self._loop.create_task(self._try())

    async def _try(self) -> None:
        self.ok.setEnabled(False)
        try:
            if self._work:
                self.status.say(tr("Working…"))
                await self._work()
            self.accept()
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            self.ok.setEnabled(True)


def _window_of(widget: QWidget | None) -> QWidget | None:
    """The parent for a dialog, which inside a page would take on the page's styles."""
    return widget.window() if widget else None


async def show(parent: QWidget | None, title: str, *items: Item, width: int = WIDE) -> None:
    dialog = Form(parent, title, *items, action=tr("OK"))
    dialog.cancel.hide()
    dialog.widen(width)
    await dialog.run()


async def tell(parent: QWidget | None, title: str, text: str) -> None:
    await show(parent, title, Label(text, selectable=True), width=NARROW)


async def confirm(parent: QWidget | None, title: str, text: str, action: str) -> bool:
    return await Form(parent, title, Label(text), action=action, look="danger").run()


async def with_consent(parent: QWidget, attempt: Callable[[bool], Awaitable[T]]) -> T:
    """Try without consent; if the engine needs it, ask in the engine's words and try again."""
    try:
        return await attempt(False)
    except DeskhandError as error:
        if error.problem.kind != "consent":
            raise
        title = tr("Let this text leave your computer?")
        if not await confirm(parent, title, translated(error.problem.cause), action=tr("Allow")):
            raise DeskhandError("input", tr("Nothing was changed.")) from error
    return await attempt(True)


async def ask_text(parent: QWidget, title: str, explanation: str, text: str) -> str | None:
    area = text_area(text)
    area.setAccessibleName(title)
    accepted = await Form(parent, title, Label(explanation, "muted"), area, action=tr("Save")).run()
    return area.toPlainText() if accepted else None


async def pick(
    parent: QWidget | None, title: str, mode: QFileDialog.FileMode, filters: str = "", name: str = ""
) -> list[str]:
    """With a `name`, the file is one to save to."""
    dialog = QFileDialog(_window_of(parent), title, filter=filters)
    if dialog.directory() == QDir.current():  # Qt knows no last folder, and a launcher's is of no use
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        dialog.setDirectory(documents if os.path.isdir(documents) else QDir.homePath())
    dialog.setFileMode(mode)
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(_suffix(name))
        dialog.selectFile(name)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_suffix(chosen)))
    try:
        return dialog.selectedFiles() if await shown(dialog) else []
    finally:
        dialog.deleteLater()


def _suffix(name_or_filter: str) -> str:
    """Gives "md" both for "notes.md" and for "Markdown (*.md)"."""
    _, _, suffix = name_or_filter.rpartition(".")
    return suffix.rstrip(")")


async def pick_files(parent: QWidget, title: str) -> list[str]:
    return await pick(parent, title, QFileDialog.FileMode.ExistingFiles)


async def pick_folder(parent: QWidget, title: str) -> list[str]:
    return await pick(parent, title, QFileDialog.FileMode.Directory)
