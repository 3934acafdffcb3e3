"""The tray icon, and notifications of what happens while the window is in the background."""

import html
import sys
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon, QWidget

from deskhand_desktop.ui.actions import Action
from deskhand_desktop.ui.icons import logo
from deskhand_desktop.ui.widgets import add_action


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, actions: Sequence[Action]) -> None:
        """The first action is also what a click does."""
        super().__init__(logo(), window)
        self._window = window
        self._menu = QMenu(window)
        self._on_icon_click = actions[0].run
        self._on_message_click = actions[0].run
        for action in actions:
            add_action(self._menu, action.title, action.run)
        self.setContextMenu(self._menu)
        self.setToolTip("Deskhand")
        self.activated.connect(self._activated)
        self.messageClicked.connect(lambda: self._on_message_click())
        self.setVisible(self.isSystemTrayAvailable())

    def notify(self, title: str, text: str, on_click: Callable[[], object]) -> None:
        if QApplication.activeWindow():
            return
        QApplication.alert(self._window)  # which works without a tray too
        if self.isVisible():
            self._on_message_click = on_click
            if sys.platform == "linux":  # whose notification servers take the text for markup
                text = html.escape(text, quote=False)
            self.showMessage(title, text, logo())

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On a Mac, a click opens the menu, and must do nothing else.
        if reason == self.ActivationReason.Trigger and sys.platform != "darwin":
            self._on_icon_click()
