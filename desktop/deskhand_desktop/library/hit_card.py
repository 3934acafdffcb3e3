"""A passage in a list. Clicking it opens its source."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from deskhand.protocol.library import Hit
from deskhand_desktop.link import Link
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.widgets import Label, OneLine, styled, tooltip
from deskhand_desktop.wording import hit_label

SNIPPET = 280


class HitCard(QFrame):
    def __init__(self, link: Link, hit: Hit, number: int | None = None, query: str = "") -> None:
        super().__init__()
        self._link, self.hit = link, hit
        title = OneLine(f"{number}  {hit_label(hit)}" if number else hit_label(hit), "heading")
        path = [OneLine(hit.heading.partition("\n")[0], "muted")] if hit.heading else []
        styled(self, "hit").setLayout(column(title, *path, Label(_snippet(hit.body, query)), gap=3, margins=12))
        self.setToolTip(tooltip(hit.path))
        self.setAccessibleName(hit_label(hit))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._link.source_wanted.emit(self.hit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._link.source_wanted.emit(self.hit)
        else:
            super().keyPressEvent(event)


def _snippet(body: str, query: str) -> str:
    """The part around the longest word of the query that the passage has."""
    text = " ".join(body.split())
    length = SNIPPET if len(text.encode()) < 1.5 * len(text) else SNIPPET // 2  # Chinese is twice as wide
    places = (text.lower().find(word) for word in sorted(query.lower().split(), key=len, reverse=True))
    start = max(0, min(next((at for at in places if at >= 0), 0) - length // 4, len(text) - length))
    return "…" * bool(start) + text[start : start + length] + "…" * (start + length < len(text))
