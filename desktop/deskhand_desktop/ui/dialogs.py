"""Dialogs that a coroutine can await. `exec()` would freeze every other task."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

from PySide6.QtCore import QDir, QStandardPaths
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import Item, column, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, text_area

T = TypeVar("T")
_DOCUMENTS = QStandardPaths.StandardLocation.DocumentsLocation


async def shown(dialog: QDialog) -> int:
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

    def __init__(self, parent: QWidget | None, title: str, *items: Item, action: str, look: str = "primary") -> None:
        super().__init__(parent and parent.window())  # inside a page, it would take on the page's styles
        self.setWindowTitle(title)
        self.setMinimumWidth(520)
        self.status = Label(selectable=True)
        self.ok, self.cancel = Button(action, look=look), Button(tr("Cancel"), on=self.reject)
        self.ok.clicked.connect(self._submit)
        self.ok.setDefault(look == "primary")
        self.buttons = row(None, self.cancel, self.ok)
        heading = Label(title, "heading")
        self.setLayout(column(heading, *items, self.status, self.buttons, gap=3 * GAP // 2, margins=5 * GAP // 2))
        self.status.hide()
        self._work: Callable[[], Awaitable[object]] | None = None
        self._attempt: asyncio.Future[None] | None = None
        self._loop = asyncio.get_running_loop()

    async def run(self, work: Callable[[], Awaitable[object]] | None = None) -> bool:
        self._work = work
        try:
            return bool(await shown(self))
        finally:
            if self._attempt:
                self._attempt.cancel()
            self.deleteLater()

    def _submit(self) -> None:
        self._attempt = self._loop.create_task(self._try())

    async def _try(self) -> None:
        self.ok.setEnabled(False)
        try:
            if self._work:
                self.status.say(tr("Working…"))
                await self._work()
            self.accept()
        except DeskhandError as error:
            self.status.say(str(error), "danger")
            self.ok.setEnabled(True)


async def show(parent: QWidget | None, title: str, *items: Item, width: int = 720) -> None:
    dialog = Form(parent, title, *items, action=tr("OK"))
    dialog.cancel.hide()
    dialog.setMinimumWidth(width)
    await dialog.run()


async def tell(parent: QWidget | None, title: str, text: str) -> None:
    await show(parent, title, Label(text, selectable=True), width=520)


async def confirm(parent: QWidget | None, title: str, text: str, action: str) -> bool:
    return await Form(parent, title, Label(text), action=action, look="danger").run()


async def with_consent(parent: QWidget, attempt: Callable[[bool], Awaitable[T]]) -> T:
    """Try without consent; if the engine needs it, ask in the engine's words and try again."""
    try:
        return await attempt(False)
    except DeskhandError as error:
        if error.problem.kind != "consent":
            raise
        if not await confirm(
            parent, tr("Let this text leave your computer?"), translated(error.problem.cause), tr("Allow")
        ):
            raise DeskhandError("input", tr("Nothing was changed.")) from error
    return await attempt(True)


async def ask_text(parent: QWidget, title: str, explanation: str, text: str) -> str | None:
    (area := text_area(text)).setAccessibleName(title)
    accepted = await Form(parent, title, Label(explanation, "muted"), area, action=tr("Save")).run()
    return area.toPlainText() if accepted else None


async def pick(
    parent: QWidget | None, title: str, mode: QFileDialog.FileMode, filters: str = "", name: str = ""
) -> list[str]:
    """With a `name`, the file is one to save to."""
    dialog = QFileDialog(parent and parent.window(), title, filter=filters)
    if dialog.directory() == QDir.current():  # Qt knows no last folder, and a launcher's is of no use
        dialog.setDirectory(
            next(filter(os.path.isdir, (QStandardPaths.writableLocation(_DOCUMENTS), QDir.homePath())), "")
        )
    dialog.setFileMode(mode)
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(name.rpartition(".")[2])
        dialog.selectFile(name)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.rpartition(".")[2].rstrip(")")))
    try:
        return dialog.selectedFiles() if await shown(dialog) else []
    finally:
        dialog.deleteLater()


async def pick_files(parent: QWidget, title: str) -> list[str]:
    return await pick(parent, title, QFileDialog.FileMode.ExistingFiles)


async def pick_folder(parent: QWidget, title: str) -> list[str]:
    return await pick(parent, title, QFileDialog.FileMode.Directory)
