"""Rows, columns, cards and pages."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QLabel, QLayout, QLayoutItem, QScrollArea, QWidget

from deskhand_desktop.ui.theme import COLUMN, GAP
from deskhand_desktop.ui.widgets import styled

WIDE = 1200
Item = QWidget | QLayout | None  # None is a stretch
Margins = int | tuple[int, int, int, int]


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margins: Margins, grow: Item
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, 1000 * (item is grow))
        else:
            layout.addLayout(item, 1000 * (item is grow))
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
        first = item if isinstance(item, QWidget) else (inner := item.itemAt(0)) and inner.widget()
        if name and first and not isinstance(first, QLabel):
            first.setAccessibleName(name)
    return layout


def centred(widget: QWidget, margins: Margins = 0, width: int = COLUMN) -> QBoxLayout:
    widget.setMaximumWidth(width)
    return row(None, widget, None, gap=0, margins=margins, grow=widget)


def fill(widget: QWidget, layout: QLayout) -> None:
    """For tables, which take more width than text and all of the height."""
    widget.setLayout(centred(panel(layout), (3 * GAP, 2 * GAP, 3 * GAP, 3 * GAP), WIDE))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            if (focused := widget.focusWidget()) and focused.hasFocus():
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

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = panel(column(layout, None, gap=0))
        self.setWidget(self._content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        height = max(self._content.heightForWidth(480), self._content.minimumSizeHint().height())
        return QSize(480, min(420, height))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, min(200, self.sizeHint().height()))


class Flow(QLayout):
    """Lays chips out like words."""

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
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(COLUMN))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        at, gap = QPoint(), GAP * 3 // 4
        height = max((item.sizeHint().height() for item in self._items), default=0)  # Chinese makes a chip taller
        for item in self._items:
            size = QSize(min(width, item.sizeHint().width()), height)
            if at.x() and at.x() + size.width() > width:
                at = QPoint(0, places[-1].bottom() + 1 + gap)
            places.append(QRect(at, size))
            at += QPoint(size.width() + gap, 0)
        return places
