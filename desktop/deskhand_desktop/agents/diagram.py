"""A team as boxes and arrows, which light up as a turn runs."""

import itertools
import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.chat import Turn
from deskhand_desktop.agents.team_graph import Arrow, State, TeamGraph, lay_out, member_states
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.theme import tokens

NAME_CHARACTERS = 22  # that a box holds at its widest

# In pixels.
MARGIN = 6
ROW_GAP = 12
MIN_COLUMN_GAP = 34
MAX_COLUMN_GAP = 80
BOX_PADDING = 6
BOX_BORDER = 1.5
BOX_RADIUS = 8
LANE_OFFSET = 4  # keeps apart two arrows that run both ways between neighbours
LOOP_OFFSET = 12  # likewise for the ends of arrows that pass below
LOOP_PULL = 36  # how far below the boxes such an arrow's control points are
LOOP_ROOM = 24  # the height that it adds to the diagram
HEAD_LENGTH = 7
HEAD_ANGLE = 0.45  # in radians, on each side

_STATE_NAMES = {"active": translatable("active"), "waiting": translatable("waiting"), "done": translatable("done")}


class Diagram(QWidget):
    def __init__(self, spec: AgentSpec | None = None) -> None:
        super().__init__()
        self.states: dict[str, State] = {}
        self.present(spec)

    def present(self, spec: AgentSpec | None) -> None:
        self._spec = spec
        self._graph = lay_out(spec) if spec else TeamGraph()
        self._row_count = max((len(column) for column in self._graph.columns), default=0)
        self.setFixedHeight(self._needed_height())
        self._refresh()

    def follow(self, turn: Turn, running: bool) -> None:
        self.states = member_states(self._spec, turn, running=running) if self._spec else {}
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._graph.columns:
            return
        boxes = self._boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for arrow in self._graph.arrows:
                self._paint_arrow(painter, arrow, boxes[arrow.source], boxes[arrow.target])
            for name, box in boxes.items():
                self._paint_box(painter, name, box)

    def _refresh(self) -> None:
        members = []
        for name in itertools.chain.from_iterable(self._graph.columns):
            state = self.states.get(name, "idle")
            members.append(name if state == "idle" else f"{name} {tr(_STATE_NAMES[state])}")
        self.setAccessibleName(tr("Team: {}").format(", ".join(members)))
        self.update()

    def _box_height(self) -> int:
        return self.fontMetrics().height() + 2 * BOX_PADDING

    def _needed_height(self) -> int:
        if not self._row_count:
            return 0
        height = self._row_count * (self._box_height() + ROW_GAP) + 2 * MARGIN
        if not all(self._joins_neighbours(arrow) for arrow in self._graph.arrows):
            height += LOOP_ROOM
        return height

    def _joins_neighbours(self, arrow: Arrow) -> bool:
        """An arrow between neighbouring columns goes straight across. Any other passes below."""
        column_of: dict[str, int] = {}
        for index, column in enumerate(self._graph.columns):
            column_of.update(dict.fromkeys(column, index))
        return abs(column_of[arrow.source] - column_of[arrow.target]) == 1

    def _boxes(self) -> dict[str, QRectF]:
        widest = NAME_CHARACTERS * self.fontMetrics().averageCharWidth()
        column_width = min(widest + MAX_COLUMN_GAP, self.width() / len(self._graph.columns))
        width = min(widest, column_width - MIN_COLUMN_GAP)
        height = self._box_height()
        boxes = {}
        for column_index, column in enumerate(self._graph.columns):
            left = BOX_BORDER + column_index * column_width
            first_row = (self._row_count - len(column)) / 2  # centres a short column
            for row_index, name in enumerate(column):
                top = MARGIN + (first_row + row_index) * (height + ROW_GAP)
                boxes[name] = QRectF(left, top, width, height)
        return boxes

    def _paint_box(self, painter: QPainter, name: str, box: QRectF) -> None:
        border, background, text = _box_colours(self.states.get(name, "idle"))
        painter.setPen(QPen(QColor(border), BOX_BORDER))
        painter.setBrush(QColor(background))
        painter.drawRoundedRect(box, BOX_RADIUS, BOX_RADIUS)
        painter.setPen(QColor(text))
        room = int(box.width()) - 2 * BOX_PADDING
        label = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)

    def _paint_arrow(self, painter: QPainter, arrow: Arrow, source: QRectF, target: QRectF) -> None:
        was_just_taken = self.states.get(arrow.source) == "done" and self.states.get(arrow.target) == "active"
        colour = QColor(tokens().accent if was_just_taken else tokens().muted)
        style = Qt.PenStyle.DashLine if arrow.conditional else Qt.PenStyle.SolidLine
        path = _path_across(source, target) if self._joins_neighbours(arrow) else _path_below(source, target)
        painter.strokePath(path, QPen(colour, 1, style))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(_arrowhead(path))


def _box_colours(state: State) -> tuple[str, str, str]:
    """Of the border, the background and the text."""
    colours = tokens()
    match state:
        case "active":
            return colours.accent, colours.accent, colours.on_accent
        case "waiting":
            return colours.warning, colours.page, colours.warning
        case "done":
            return colours.good, colours.page, colours.text
        case "idle":
            return colours.line, colours.page, colours.text


def _path_across(source: QRectF, target: QRectF) -> QPainterPath:
    if target.left() > source.left():
        start = QPointF(source.right(), source.center().y() - LANE_OFFSET)
        end = QPointF(target.left(), target.center().y() - LANE_OFFSET)
    else:
        start = QPointF(source.left(), source.center().y() + LANE_OFFSET)
        end = QPointF(target.right(), target.center().y() + LANE_OFFSET)
    pull = QPointF((end.x() - start.x()) / 2, 0)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end - pull, end)
    return path


def _path_below(source: QRectF, target: QRectF) -> QPainterPath:
    start = QPointF(source.center().x() + LOOP_OFFSET, source.bottom())
    end = QPointF(target.center().x() - LOOP_OFFSET, target.bottom())
    pull = QPointF(0, LOOP_PULL)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end + pull, end)
    return path


def _arrowhead(path: QPainterPath) -> QPolygonF:
    tip = path.currentPosition()
    heading = -math.radians(path.angleAtPercent(1))  # Qt's angles run anticlockwise, and its y axis points down
    points = [tip]
    for angle in (heading - HEAD_ANGLE, heading + HEAD_ANGLE):
        points.append(tip - QPointF(HEAD_LENGTH * math.cos(angle), HEAD_LENGTH * math.sin(angle)))
    return QPolygonF(points)
