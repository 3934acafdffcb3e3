"""Small widgets. All of them show text as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QWheelEvent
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
from deskhand_desktop.ui.theme import scaled, tokens

W = TypeVar("W", bound=QWidget)
SQUEEZED_WIDTH = 20  # the least for text that shortens or wraps itself
ICON_SIZE = QSize(17, 17)
FIELD_PADDING = 24  # above and below the text of a field together, with its border
CHOICE_CHARACTERS = 12  # the least that a drop-down list shows


def tooltip(text: str) -> str:
    if not text:
        return ""
    escaped = html.escape(text).replace("\n", "<br>")
    return f"<qt>{escaped}</qt>"


def copy_to_clipboard(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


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
        """Show a status, or nothing at all. A message is translated."""
        styled(self, look).setText(translated(text))
        self.setVisible(bool(text))


class OneLine(Label):
    """Shortens itself in the middle to fit."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(text, look, wrap=False)

    def minimumSizeHint(self) -> QSize:
        return QSize(SQUEEZED_WIDTH, super().minimumSizeHint().height())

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
        self._symbol = ""
        self._colour = ""
        styled(self, look)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setIconSize(ICON_SIZE)
        self.present(text, symbol, tip)
        if on:
            self.clicked.connect(lambda: on())

    def present(self, text: str = "", symbol: str = "", tip: str = "", colour: str = "") -> None:
        """`colour` names a token, for the icon."""
        self._symbol = symbol
        self._colour = colour
        space_after_icon = " " if symbol and text else ""
        self.setText(space_after_icon + text.replace("&", "&&"))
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
        menu = QMenu(self)
        self.setMenu(menu)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))

    def paintEvent(self, event: QPaintEvent) -> None:
        """When squeezed, Qt would cut off both ends."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        lacking = self.sizeHint().width() - self.width()
        if lacking > 0:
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


def text_area(text: str = "", placeholder: str = "", lines: int = 0) -> QTextEdit:
    """Without `lines`, it takes the height that it is given."""
    area = styled(QTextEdit(), "field")
    area.setAcceptRichText(False)
    area.setTabChangesFocus(True)
    area.setPlainText(text)
    area.setPlaceholderText(placeholder)
    area.setAccessibleName(placeholder)
    if lines:
        area.setFixedHeight(lines * area.fontMetrics().lineSpacing() + FIELD_PADDING)
    return area


class _CodeArea(QPlainTextEdit):
    WIDTH = 300
    COLUMNS = 70  # about where lines wrap in a dialog
    MAX_LINES = 14
    SQUEEZED_HEIGHT = 220
    CHINESE_EXTRA_HEIGHT = 5  # for each line, which a fallback font makes taller

    def __init__(self, text: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True)
        self.setPlainText(text)
        self.ensurePolished()  # for the stylesheet's font
        line_height = self.fontMetrics().lineSpacing()
        if lines:
            self._height = lines * line_height + FIELD_PADDING
            self.setMinimumHeight(min(self._height, self.SQUEEZED_HEIGHT))
            return
        if not text.isascii():
            line_height += self.CHINESE_EXTRA_HEIGHT
        self._height = self._lines_needed(text) * line_height + FIELD_PADDING
        self.setFixedHeight(self._height)

    def sizeHint(self) -> QSize:
        return QSize(scaled(self.WIDTH), self._height)

    def _lines_needed(self, text: str) -> int:
        needed = 0
        for line in text[: self.MAX_LINES * self.COLUMNS].split("\n"):
            # In this encoding, a character has about as many bytes as it is columns wide.
            columns = len(line.encode("gb18030", "replace"))
            needed += 1 + columns // self.COLUMNS
        return min(needed, self.MAX_LINES)


def code_area(text: str, read_only: bool = False, lines: int = 0) -> QPlainTextEdit:
    """Without `lines`, as tall as its text needs, within reason."""
    area = _CodeArea(text, lines)
    area.setReadOnly(read_only)
    area.setAccessibleName(tr("Details") if read_only else tr("Text"))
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
    box.setMinimumContentsLength(CHOICE_CHARACTERS)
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
    STEPS = 1000

    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)

    def show_share(self, done: float, total: float) -> None:
        """With no total, the bar only shows that something is going on."""
        self.setMaximum(self.STEPS if total else 0)
        self.setValue(int(self.STEPS * done / total) if total else 0)
        self.show()
