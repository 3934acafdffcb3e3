"""Rows, columns, cards and pages."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QLabel, QLayout, QLayoutItem, QScrollArea, QWidget

from deskhand_desktop.ui.theme import COLUMN, GAP, scaled
from deskhand_desktop.ui.widgets import styled

WIDE = 1200  # the widest that a table is set
_ALL_SPARE_ROOM = 1000  # a stretch factor, beside which a plain stretch gets nothing
Item = QWidget | QLayout | None  # None is a stretch
Margins = int | tuple[int, int, int, int]  # for all sides, or left, top, right and bottom


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margins: Margins, grow: Item
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    if isinstance(margins, int):
        margins = (margins, margins, margins, margins)
    layout.setContentsMargins(*margins)
    for item in items:
        stretch = _ALL_SPARE_ROOM if item is grow else 0
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def row(*items: Item, gap: int = GAP, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins, grow)


def column(*items: Item, gap: int = GAP, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins, grow)


def panel(layout: QLayout, look: str = "") -> QFrame:
    frame = styled(QFrame(), look)
    frame.setLayout(layout)
    return frame


def card(*items: Item) -> QFrame:
    return panel(column(*items, margins=2 * GAP), "card")


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(GAP)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, item in rows:
        layout.addRow(name, item)
        control = _first_widget(item)
        if name and control and not isinstance(control, QLabel):
            control.setAccessibleName(name)
    return layout


def _first_widget(item: QWidget | QLayout) -> QWidget | None:
    if isinstance(item, QWidget):
        return item
    first = item.itemAt(0)
    return first.widget() if first else None


def centred(widget: QWidget, margins: Margins = 0, width: int = COLUMN) -> QBoxLayout:
    widget.setMaximumWidth(width)
    return row(None, widget, None, gap=0, margins=margins, grow=widget)


def fill(widget: QWidget, layout: QLayout) -> None:
    """For tables, which take more width than text and all of the height."""
    widget.setLayout(centred(panel(layout), margins=(3 * GAP, 2 * GAP, 3 * GAP, 3 * GAP), width=WIDE))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            focused = widget.focusWidget()
            if focused and focused.hasFocus():
                focused.clearFocus()  # or Qt passes it on, and scrolls to wherever it lands
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Page(QScrollArea):
    """A scrolling, centred column."""

    def __init__(self, *items: Item, gap: int = 2 * GAP) -> None:
        super().__init__()
        self.body = column(*items, gap=gap)
        self.setWidget(panel(column(centred(panel(self.body)), None, margins=3 * GAP, gap=0)))
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


class Scroller(QScrollArea):
    """As tall as its content, up to what a dialog can hold."""

    WIDTH = 480
    MAX_HEIGHT = 420
    SQUEEZED_HEIGHT = 200

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = panel(column(layout, None, gap=0))
        self.setWidget(self._content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        width = scaled(self.WIDTH)
        height = max(self._content.heightForWidth(width), self._content.minimumSizeHint().height())
        return QSize(width, min(self.MAX_HEIGHT, height))

    def minimumSizeHint(self) -> QSize:
        wanted = self.sizeHint()
        needed_width = self._content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return wanted.boundedTo(QSize(needed_width, self.SQUEEZED_HEIGHT))


class Flow(QLayout):
    """Lays chips out like words."""

    SPACING = 6
    PREFERRED_WIDTH = 100  # little, since it wraps to whatever width it gets

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((rect.bottom() + 1 for rect in self._arrange(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(self.PREFERRED_WIDTH, self.heightForWidth(COLUMN))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, rect in zip(self._items, self._arrange(area.width()), strict=True):
            item.setGeometry(rect.translated(area.topLeft()))

    def _arrange(self, width: int) -> list[QRect]:
        height = max((item.sizeHint().height() for item in self._items), default=0)  # Chinese makes a chip taller
        rects = []
        left = 0
        top = 0
        for item in self._items:
            item_width = min(width, item.sizeHint().width())
            if left and left + item_width > width:
                left = 0
                top += height + self.SPACING
            rects.append(QRect(left, top, item_width, height))
            left += item_width + self.SPACING
        return rects
