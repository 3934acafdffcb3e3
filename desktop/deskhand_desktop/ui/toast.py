"""A short message over the top of the window, with an optional action."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, styled

SECONDS = 10


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self.action = Label(selectable=True), Button(on=self._act)
        close = Button(symbol="x", look="flat", tip=tr("Dismiss"), on=self.hide)
        margins = (2 * GAP, GAP, GAP, GAP)
        styled(self, "toast").setLayout(row(self.text, self.action, close, margins=margins, grow=self.text))
        self._run: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def present(
        self,
        text: str,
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
        self._timer.start(seconds * 1000) if seconds and not failure else self._timer.stop()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.text.text()))

    def place(self) -> None:
        if parent := self.parentWidget():
            natural = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 90 + 90 * bool(self._run)
            width = min(natural, 640, parent.width() - 4 * GAP)
            self.setGeometry((parent.width() - width) // 2, 5 * GAP, width, self.heightForWidth(width))
            self.raise_()

    def _act(self) -> None:
        self.hide()
        if self._run:
            self._run()
