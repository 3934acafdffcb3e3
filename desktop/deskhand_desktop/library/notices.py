"""What needs the user's eye on the Library page: missing folders, and an index that is being rebuilt."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.protocol.library import CollectionStatus
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import clear, column, panel, row
from deskhand_desktop.ui.widgets import Button, Label

SHOWN_FOLDERS = 3  # the next ones show as these are dealt with


class Notices(QWidget):
    def __init__(self, locate: Callable[[str], object], remove: Callable[[str], object]) -> None:
        super().__init__()
        self._locate = locate
        self._remove = remove
        self._shown_folders: tuple[str, ...] = ()
        self._rebuilding = Label(
            tr("The index was damaged, and is being rebuilt. Searches may miss things."), "warning"
        )
        self._folders = column()
        self.setLayout(column(self._rebuilding, self._folders))
        self.hide()

    def present(self, status: CollectionStatus) -> None:
        self._rebuilding.setVisible(status.rebuilding)
        self.setVisible(status.rebuilding or bool(status.missing))
        if status.missing == self._shown_folders:
            return
        self._shown_folders = status.missing
        clear(self._folders)
        for folder in status.missing[:SHOWN_FOLDERS]:
            text = Label(
                tr("{} is missing. Its text is still searched, and may be out of date.").format(folder), "warning"
            )
            locate = Button(tr("Locate"), symbol="folder-open", look="flat", on=partial(self._locate, folder))
            remove = Button(tr("Remove folder"), symbol="trash", look="flat", on=partial(self._remove, folder))
            self._folders.addWidget(panel(row(text, locate, remove, grow=text)))
