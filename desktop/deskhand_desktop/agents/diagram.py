"""A team as boxes and arrows, which light up as a turn runs."""

import itertools
import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from deskhand.common.agents import member_name, names
from deskhand.protocol.agents import END, AgentSpec
from deskhand.protocol.calls import HAND_OFF
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Asked, Finished
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.theme import tokens

WIDTH, HEIGHT, ROW, MARGIN = 150, 30, 42, 6
Edges = list[tuple[str, str, bool]]  # from, to, and whether it has a condition


class Diagram(QWidget):
    def __init__(self, spec: AgentSpec | None = None) -> None:
        super().__init__()
        self._columns: list[list[str]] = []
        self._edges: Edges = []
        self.states: dict[str, str] = {}  # "active", "waiting" or "done"
        self.present(spec)

    def present(self, spec: AgentSpec | None) -> None:
        self._spec, members = spec, [member_name(one) for one in spec.members] if spec else []
        if spec and spec.graph:
            pairs = (
                (a, b, bool(edge.when)) for edge in spec.graph.edges for a in names(edge.source) for b in names(edge.to)
            )
            self._edges = [edge for edge in pairs if edge[1] != END]
            self._columns = _layers(names(spec.graph.start), self._edges)
        elif spec and spec.team == "supervisor":
            self._columns, self._edges = [[spec.name], members], [(spec.name, one, False) for one in members]
        else:
            self._columns, self._edges = (
                [[one] for one in members],
                [(a, b, True) for a, b in itertools.permutations(members, 2)],
            )
        tallest = max(map(len, self._columns), default=0)
        places = {name: at for at, column in enumerate(self._columns) for name in column}
        below = any(abs(places[source] - places[target]) != 1 for source, target, _ in self._edges)
        self.setFixedHeight(tallest * ROW + 2 * MARGIN + 24 * below if tallest else 0)
        self._describe()

    def follow(self, turn: Turn, running: bool) -> None:
        spec, busy = self._spec, "active" if running else "waiting" if turn.waiting else ""
        self.states = {}
        if spec and spec.team == "swarm":
            own = turn.thread("")
            speakers = [one.agent for one in own.all(Answered)]
            self.states = dict.fromkeys(speakers, "done")
            last = next(
                (
                    one
                    for one in reversed(own.records)
                    if isinstance(one, Answered) or (isinstance(one, Finished) and HAND_OFF in one.data)
                ),
                None,
            )
            if last and busy:
                self.states[last.agent if isinstance(last, Answered) else last.data[HAND_OFF]] = busy
        elif spec:
            for asked in (one for one in turn.all(Asked) if one.thread):
                own = turn.thread(asked.thread)
                done = own.final if asked.agent else own.last(Finished)
                self.states[asked.node if spec.graph else asked.agent] = "done" if done else busy
            if not spec.graph:
                self.states[spec.name] = busy if busy and busy not in self.states.values() else "done"
        self._describe()

    def _describe(self) -> None:
        listed = (f"{name} {tr(self.states.get(name, ''))}".strip() for column in self._columns for name in column)
        self.setAccessibleName(tr("Team: {}").format(", ".join(listed)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._columns:
            return
        colours, slot = tokens(), min(230.0, self.width() / len(self._columns))
        width, tallest = min(WIDTH, slot - 34), max(map(len, self._columns))
        boxes = {
            name: QRectF(1 + x * slot, MARGIN + (y + (tallest - len(column)) / 2) * ROW, width, HEIGHT)
            for x, column in enumerate(self._columns)
            for y, name in enumerate(column)
        }
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for source, target, dashed in self._edges:
                lit = self.states.get(target) == "active" and self.states.get(source) == "done"
                _arrow(
                    painter,
                    boxes[source],
                    boxes[target],
                    slot,
                    QColor(colours.accent if lit else colours.muted),
                    dashed,
                )
            looks = {
                "active": (colours.accent, colours.accent, colours.on_accent),
                "waiting": (colours.warning, colours.page, colours.warning),
            }
            looks["done"] = (colours.good, colours.page, colours.text)
            for name, box in boxes.items():
                line, ground, text = looks.get(self.states.get(name, ""), (colours.line, colours.page, colours.text))
                painter.setPen(QPen(QColor(line), 1.5))
                painter.setBrush(QColor(ground))
                painter.drawRoundedRect(box, 8, 8)
                painter.setPen(QColor(text))
                label = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(width) - 10)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)


def _layers(start: list[str], edges: Edges) -> list[list[str]]:
    layers, seen = [], set[str]()
    while start:
        layers.append(start)
        seen.update(start)
        start = list(dict.fromkeys(target for source, target, _ in edges if source in start and target not in seen))
    return layers


def _arrow(painter: QPainter, source: QRectF, target: QRectF, slot: float, colour: QColor, dashed: bool) -> None:
    """To a neighbouring column it goes straight across; anywhere else it passes below."""
    across = target.left() - source.left()
    if abs(abs(across) - slot) < 1:
        shift = 0 if across > 0 else 8
        start = QPointF(source.right() if across > 0 else source.left(), source.center().y() - 4 + shift)
        end = QPointF(target.left() if across > 0 else target.right(), target.center().y() - 4 + shift)
        pull = QPointF((end.x() - start.x()) / 2, 0)
        first, second = start + pull, end - pull
    else:
        start, end = (
            QPointF(source.center().x() + 12, source.bottom()),
            QPointF(target.center().x() - 12, target.bottom()),
        )
        first, second = start + QPointF(0, 36), end + QPointF(0, 36)
    path = QPainterPath(start)
    path.cubicTo(first, second, end)
    painter.strokePath(path, QPen(colour, 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    angle = math.atan2((end - second).y(), (end - second).x())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(
        QPolygonF(
            [end, *(end - QPointF(7 * math.cos(angle + turn), 7 * math.sin(angle + turn)) for turn in (-0.45, 0.45))]
        )
    )
