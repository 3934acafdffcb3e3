"""A read-only table over a list of values. Only the rows in view cost anything."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from deskhand.protocol.base import Value
from deskhand_desktop.ui.theme import GAP, scaled, tokens
from deskhand_desktop.ui.widgets import tooltip

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT = 32
MEASURED_ROWS = 50  # the first, to find how wide a column has to be
CELL_PADDING = 3 * GAP
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Column(Value, Generic[T]):
    title: str
    text: Callable[[T], str]
    width: int = 0  # in a usual font, and more if a wider one needs it; 0 shares out what is left
    colour: Callable[[T], str] = lambda _: "text"  # a token's name


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column[Any]]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[Any] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        titled = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if titled else None

    def data(self, index: Index, role: int = 0) -> Any:
        column = self.columns[index.column()]
        value = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.text(value)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(column.text(value))
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(getattr(tokens(), column.colour(value)))
        return None


class Table(QTableView, Generic[T]):
    def __init__(self, *columns: Column[T], empty: str = "") -> None:
        super().__init__()
        self._model = _Model(columns)
        self._empty = empty
        self.setModel(self._model)
        self.setAccessibleName(", ".join(column.title for column in columns))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(ROW_HEIGHT, self.fontMetrics().height() + GAP))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for index, column in enumerate(columns):
            if column.width:
                header.resizeSection(index, column.width)
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        self._widen_columns()

    @property
    def rows(self) -> Sequence[T]:
        return self._model.rows

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(tokens().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(3 * GAP, 0, -3 * GAP, 0), flags, self._empty)

    def selected(self) -> list[T]:
        return [self.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def present(self, rows: Sequence[T], key: Callable[[T], object] = id) -> None:
        """The selection and the scroll position stay if the rows are the same by `key`."""
        if len(rows) == len(self.rows) and list(map(key, rows)) == list(map(key, self.rows)):
            self._model.rows = rows
            self.viewport().update()
            return
        position = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.verticalScrollBar().setValue(position)
        self._widen_columns()

    def _widen_columns(self) -> None:
        """Only as far as their text needs, so that the columns without a width keep as much room as they can."""
        header = self.horizontalHeader()
        metrics = self.fontMetrics()
        for index, column in enumerate(self._model.columns):
            if column.width:
                widths = [metrics.horizontalAdvance(column.text(row)) for row in self.rows[:MEASURED_ROWS]]
                for_text = min(max(widths, default=0) + CELL_PADDING, scaled(column.width))
                header.resizeSection(index, max(header.sectionSize(index), header.sectionSizeHint(index), for_text))


def moves_selection(table: QTableView, event: QEvent) -> bool:
    """For a search field's event filter: hands the table the keys that move up and down."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _MOVES:
        return QApplication.sendEvent(table, event)
    return False
