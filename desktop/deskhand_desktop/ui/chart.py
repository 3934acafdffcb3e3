"""Grouped bars, with each value written above its bar."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand_desktop.ui.theme import tokens

_COLOURS = ("accent", "warning", "good")


class BarChart(QWidget):
    def __init__(self, label: Callable[[float], str], top: float | None = None) -> None:
        """`top` fixes the scale; without it the tallest bar fills the chart."""
        super().__init__()
        self._label, self._top = label, top
        self.series: Mapping[str, Mapping[str, float]] = {}
        self._order: Sequence[str] = ()
        self.setMinimumHeight(190)

    def present(self, series: Mapping[str, Mapping[str, float]], order: Sequence[str] = ()) -> None:
        self.series, self._order = series, order
        values = (
            f"{name}, {key}: {self._label(value)}" for name, bars in series.items() for key, value in bars.items()
        )
        self.setAccessibleDescription("; ".join(values))
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        groups = list(self._order or dict.fromkeys(key for bars in self.series.values() for key in bars))
        if not groups:
            return
        colours, line, centre = tokens(), self.fontMetrics().height() + 4, Qt.AlignmentFlag.AlignCenter
        top = self._top or max(value for bars in self.series.values() for value in bars.values()) or 1
        floor, slot = self.height() - line, self.width() / len(groups)
        width, legend = min(52.0, 0.8 * slot / len(self.series)), 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(0, floor, self.width(), 1), QColor(colours.line))
            for index, (name, bars) in enumerate(self.series.items()):
                colour = QColor(getattr(colours, _COLOURS[index % len(_COLOURS)]))
                painter.fillRect(QRectF(legend, line / 2 - 5, 10, 10), colour)
                painter.drawText(QRectF(legend + 16, 0, self.width(), line), Qt.AlignmentFlag.AlignVCenter, name)
                legend += self.fontMetrics().horizontalAdvance(name) + 36
                for key, value in bars.items():
                    left = (groups.index(key) + 0.5) * slot + (index - len(self.series) / 2) * width
                    height = (floor - 2 * line) * value / top
                    painter.fillRect(QRectF(left + 2, floor - height, width - 4, height), colour)
                    painter.drawText(
                        QRectF(left - 20, floor - height - line, width + 40, line), centre, self._label(value)
                    )
            painter.setPen(QColor(colours.muted))
            for index, key in enumerate(groups):
                painter.drawText(QRectF(index * slot, floor + 2, slot, line), centre, key)
