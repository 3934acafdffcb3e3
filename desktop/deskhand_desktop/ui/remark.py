"""A line of text after an icon."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent

from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.theme import tokens
from deskhand_desktop.ui.widgets import Label, tooltip

ICON_SIDE = 15
INDENT = ICON_SIDE + 6
UNWRAPPED_WIDTH = 100_000  # to measure one line, which Chinese makes taller than the font says


class Remark(Label):
    def __init__(self, symbol: str, text: str, look: str = "muted") -> None:
        super().__init__(" ".join(text.split()), look, selectable=True)
        self._symbol = symbol
        self.setContentsMargins(INDENT, 0, 0, 0)
        self.setMinimumWidth(1)  # a long word must not widen the page

    def explain(self, text: str) -> None:
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colour = tokens().warning if self.property("look") == "warning" else tokens().muted
        text_top = max(0, self.height() - self.heightForWidth(self.width())) // 2
        first_line = QRect(0, text_top, ICON_SIDE, self.heightForWidth(UNWRAPPED_WIDTH))
        with QPainter(self) as painter:
            icon(self._symbol, colour).paint(painter, first_line)
