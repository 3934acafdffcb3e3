"""The empty chat. It says what to do next: set up a model, add files, or ask."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from deskhand_desktop.link import Link
from deskhand_desktop.models.setup import SetupPanel
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.layouts import Page, column, panel, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import count

LOGO_SIZE = 56


class Welcome(Page):
    def __init__(self, link: Link, add_folder: Callable[[], object]) -> None:
        self._link = link
        self.setup: SetupPanel | None = None
        self._title = Label(look="title")
        self._hint = Label(look="muted")
        picture = QLabel()
        picture.setPixmap(logo().pixmap(LOGO_SIZE))
        for label in (picture, self._title, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture = panel(column(picture, margins=(0, 12 * GAP, 0, GAP)))
        self._add = panel(row(None, Button(tr("Add a folder"), "folder-plus", on=add_folder), None))
        super().__init__(column(self._picture, self._title, self._hint), self._add)

    def present(self, *, needs_model: bool, files: int, temporary: bool) -> None:
        title = tr("What would you like to know?")
        hint = tr("Drop files or folders on this window, then ask. Answers cite the page.")
        if needs_model:
            title = tr("Welcome to Deskhand")
            hint = tr("Choose a model to write the answers. You can already drop folders here and search them.")
        elif temporary:
            title = tr("Temporary chat")
            hint = tr("It is not saved, and is gone when you leave it.")
        elif files:
            hint = tr("{} to search. Drop more on this window at any time.").format(count(files, "file"))
        self._title.setText(title)
        self._hint.setText(hint)
        self._picture.setVisible(not needs_model)
        self._add.setVisible(not (needs_model or temporary))
        if needs_model and not self.setup:
            self.setup = SetupPanel(self._link)
            self.body.addWidget(self.setup)
        if self.setup:
            self.setup.setVisible(needs_model)
