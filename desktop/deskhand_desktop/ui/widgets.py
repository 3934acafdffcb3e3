"""Small widgets. All of them show text as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QStyle,
    QStyleOptionButton,
    QTextEdit,
    QWidget,
)

from deskhand.protocol.base import Text
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.theme import tokens

W = TypeVar("W", bound=QWidget)
CODE_COLUMNS, CODE_LINES = 70, 14


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def styled(widget: W, look: str) -> W:
    """Give a widget one of the looks in window.qss."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


class Label(QLabel):
    def __init__(self, text: str = "", look: str = "", wrap: bool = True, selectable: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        styled(self, look)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def say(self, text: Text, look: str = "muted") -> None:
        """Show a status, or nothing at all. One from the engine is translated."""
        styled(self, look).setText(translated(text))
        self.setVisible(bool(text))


class OneLine(Label):
    """Shortens itself in the middle to fit."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(text, look, wrap=False)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Button(QPushButton):
    """Without text, `tip` is also its accessible name."""

    def __init__(
        self, text: str = "", symbol: str = "", look: str = "", tip: str = "", on: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self._symbol, self._colour = "", ""
        styled(self, look)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setIconSize(QSize(17, 17))
        self.present(text, symbol, tip)
        if on:
            self.clicked.connect(lambda: on())

    def present(self, text: str = "", symbol: str = "", tip: str = "", colour: str = "") -> None:
        """`colour` names a token, for the icon."""
        self._symbol, self._colour = symbol, colour
        self.setText((" " if symbol and text else "") + text.replace("&", "&&"))
        self.setToolTip(tooltip(tip))
        self.setAccessibleName(text or tip)
        self._paint_icon()

    def restyle(self, look: str) -> None:
        styled(self, look)._paint_icon()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._paint_icon()
        super().changeEvent(event)

    def _paint_icon(self) -> None:
        if self._symbol:
            usual = "on_accent" if self.property("look") == "primary" and self.isEnabled() else "muted"
            self.setIcon(icon(self._symbol, getattr(tokens(), self._colour or usual)))


class MenuButton(Button):
    """`fill` builds the menu each time it opens."""

    def __init__(self, fill: Callable[[QMenu], object], text: str = "", symbol: str = "", tip: str = "") -> None:
        super().__init__(text, symbol, "flat", tip)
        self.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))

    def paintEvent(self, event: QPaintEvent) -> None:
        """When squeezed, Qt would cut off both ends."""
        self.initStyleOption(option := QStyleOptionButton())
        if (lacking := self.sizeHint().width() - self.width()) > 0:
            room = self.fontMetrics().horizontalAdvance(self.text()) - lacking
            option.text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)


def add_action(
    menu: QMenu, text: str, run: Callable[[], object], symbol: str = "", checked: bool | None = None
) -> None:
    action = menu.addAction(text.replace("&", "&&"))
    action.triggered.connect(lambda: run())
    if symbol:
        action.setIcon(icon(symbol, tokens().muted))
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)


def field(text: str = "", placeholder: str = "", secret: bool = False) -> QLineEdit:
    line = QLineEdit(text)
    line.setPlaceholderText(placeholder)
    line.setAccessibleName(placeholder)
    line.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
    return line


def text_area(text: str = "", placeholder: str = "") -> QTextEdit:
    area = styled(QTextEdit(), "field")
    area.setAcceptRichText(False)
    area.setTabChangesFocus(True)
    area.setPlainText(text)
    area.setPlaceholderText(placeholder)
    area.setAccessibleName(placeholder)
    return area


def code_area(text: str, read_only: bool = False, lines: int = 0) -> QPlainTextEdit:
    """Without `lines`, as tall as its text needs, within reason."""
    area = QPlainTextEdit(readOnly=read_only, tabChangesFocus=True)
    area.setAccessibleName(tr("Details" if read_only else "Text"))
    area.setPlainText(text)
    # In that encoding, a character has about as many bytes as it is columns wide.
    needed = sum(1 + len(line.encode("gb18030", "replace")) // CODE_COLUMNS for line in text[:5000].split("\n"))
    area.ensurePolished()
    spacing = area.fontMetrics().lineSpacing() + (0 if lines or text.isascii() else 5)  # Chinese lines are taller
    height = (lines or min(needed, CODE_LINES)) * spacing + 24
    area.setMinimumHeight(min(height, 220))
    area.sizeHint = lambda: QSize(300, height)  # type: ignore[method-assign]
    if not lines:
        area.setFixedHeight(height)
    return area


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what passes under the pointer


class Number(QSpinBox):
    """Reports a value once it has been typed whole."""

    def __init__(self, value: int, least: int, most: int, unit: str = "") -> None:
        super().__init__(minimum=least, maximum=most, value=value, suffix=unit)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice(options: Iterable[tuple[str, object]], current: object = None, name: str = "") -> QComboBox:
    """`name` is for a screen reader, where no form gives it one."""
    box = _Choice()
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    refill(box, options, current)
    return box


def refill(box: QComboBox, options: Iterable[tuple[str, object]], current: object = None) -> None:
    box.blockSignals(True)
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(current)))
    box.blockSignals(False)


class Bar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)

    def show_share(self, done: float, total: float) -> None:
        """With no total, the bar only shows that something is going on."""
        self.setMaximum(1000 if total else 0)
        self.setValue(int(1000 * done / total) if total else 0)
        self.show()
