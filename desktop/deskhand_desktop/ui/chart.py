"""Grouped bars, with each value written above its bar."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand_desktop.ui.theme import scaled, tokens

_COLOURS = ("accent", "warning", "good")
MIN_HEIGHT = 190
MAX_BAR_WIDTH = 52
BARS_SHARE = 0.8  # of a group's width
SWATCH = 10  # the side of a series' square in the legend


class BarChart(QWidget):
    def __init__(self, label: Callable[[float], str], top: float | None = None) -> None:
        """`top` fixes the scale; without it the tallest bar fills the chart."""
        super().__init__()
        self._label = label
        self._top = top
        self.series: Mapping[str, Mapping[str, float]] = {}
        self._groups: list[str] = []
        self.setMinimumHeight(MIN_HEIGHT)

    def present(self, series: Mapping[str, Mapping[str, float]], order: Sequence[str] = ()) -> None:
        """`series` maps a name to its value in each group. Without `order`, groups come as they are first named."""
        self.series = series
        groups = []
        descriptions = []
        for name, bars in series.items():
            for group, value in bars.items():
                groups.append(group)
                descriptions.append(f"{name}, {group}: {self._label(value)}")
        self._groups = list(order or dict.fromkeys(groups))
        self.setAccessibleDescription("; ".join(descriptions))
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._groups:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_legend(painter)
            self._paint_bars(painter)
            self._paint_axis(painter)

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 4

    @property
    def _floor(self) -> int:
        return self.height() - self._line_height

    @property
    def _group_width(self) -> float:
        return self.width() / len(self._groups)

    def _paint_legend(self, painter: QPainter) -> None:
        left = 0
        for index, name in enumerate(self.series):
            painter.fillRect(QRectF(left, (self._line_height - SWATCH) / 2, SWATCH, SWATCH), _colour(index))
            left += SWATCH + 6
            painter.drawText(QRectF(left, 0, self.width(), self._line_height), Qt.AlignmentFlag.AlignVCenter, name)
            left += self.fontMetrics().horizontalAdvance(name) + 2 * SWATCH

    def _paint_bars(self, painter: QPainter) -> None:
        tallest = max((max(bars.values(), default=0) for bars in self.series.values()), default=0)
        top = self._top or tallest or 1
        full_height = self._floor - 2 * self._line_height  # below the legend, and the tallest bar's value
        width = min(scaled(MAX_BAR_WIDTH), BARS_SHARE * self._group_width / max(1, len(self.series)))
        for index, bars in enumerate(self.series.values()):
            for group, value in bars.items():
                middle = (self._groups.index(group) + 0.5) * self._group_width
                left = middle + (index - len(self.series) / 2) * width
                height = full_height * value / top
                bar = QRectF(left + 2, self._floor - height, width - 4, height)
                painter.fillRect(bar, _colour(index))
                above = QRectF(left, bar.top() - self._line_height, width, self._line_height)
                painter.drawText(above, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, self._label(value))

    def _paint_axis(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(0, self._floor, self.width(), 1), QColor(tokens().line))
        painter.setPen(QColor(tokens().muted))
        for index, group in enumerate(self._groups):
            below = QRectF(index * self._group_width, self._floor + 2, self._group_width, self._line_height)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, group)


def _colour(series: int) -> QColor:
    return QColor(getattr(tokens(), _COLOURS[series % len(_COLOURS)]))
