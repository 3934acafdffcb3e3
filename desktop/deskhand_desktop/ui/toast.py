"""A short message over the top of the window, with an optional action."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from deskhand.protocol.base import Text
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.theme import GAP, scaled
from deskhand_desktop.ui.widgets import Button, Label, styled

SECONDS = 10
MAX_WIDTH = 640


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = Label(selectable=True)
        self.action = Button(on=self._act)
        close = Button(symbol="x", look="flat", tip=tr("Dismiss"), on=self.hide)
        layout = row(self.text, self.action, close, margins=(2 * GAP, GAP, GAP, GAP), grow=self.text)
        styled(self, "toast").setLayout(layout)
        self._run: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def present(
        self,
        text: Text,
        action: str = "",
        run: Callable[[], object] | None = None,
        failure: bool = False,
        seconds: int = SECONDS,
    ) -> None:
        """A failure stays until it is dismissed, as does a message with no `seconds`."""
        self.text.say(text, "danger" if failure else "")
        self.action.present(action)
        self.action.setVisible(bool(action))
        self._run = run if action else None
        self.show()
        self.place()
        if seconds and not failure:
            self._timer.start(seconds * 1000)
        else:
            self._timer.stop()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.text.text()))

    def place(self) -> None:
        """Centres it near the top of the window, on one line if that fits."""
        window = self.parentWidget()
        assert window
        around_text = self.sizeHint().width() - self.text.sizeHint().width()
        one_line = self.text.fontMetrics().horizontalAdvance(self.text.text()) + around_text + GAP
        width = min(one_line, scaled(MAX_WIDTH), window.width() - 4 * GAP)
        self.setGeometry((window.width() - width) // 2, 5 * GAP, width, self.heightForWidth(width))
        self.raise_()

    def _act(self) -> None:
        self.hide()
        if self._run:
            self._run()
