"""The tray icon, and notifications of what happens while the window is in the background."""

import html
import sys
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon, QWidget

from deskhand_desktop.shell.actions import Action
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.widgets import add_action


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, actions: Sequence[Action]) -> None:
        """The first action is also what a click does."""
        super().__init__(logo(), window)
        self._window, self._menu = window, QMenu(window)
        self._on_click: Callable[[], object] = actions[0].run
        for action in actions:
            add_action(self._menu, action.title, action.run)
        self.setContextMenu(self._menu)
        self.setToolTip("Deskhand")
        self.activated.connect(lambda how: actions[0].run() if how == self.ActivationReason.Trigger else None)
        self.messageClicked.connect(lambda: self._on_click())
        self.setVisible(self.isSystemTrayAvailable())

    def notify(self, title: str, text: str, on_click: Callable[[], object]) -> None:
        if QApplication.activeWindow():
            return
        QApplication.alert(self._window)  # which works without a tray too
        if self.isVisible():
            self._on_click = on_click
            # Linux's notification servers take the text for markup.
            self.showMessage(title, html.escape(text, quote=False) if sys.platform == "linux" else text, logo())
