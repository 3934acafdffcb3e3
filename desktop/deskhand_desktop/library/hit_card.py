"""A passage in a list. Clicking it opens its source."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from deskhand.protocol.library import Hit
from deskhand_desktop.link import Link
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.widgets import Label, OneLine, styled, tooltip
from deskhand_desktop.wording import hit_label

SNIPPET_LENGTH = 280
MAX_QUERY = 200  # characters of it, whose words are looked for in the passage
CHINESE_BYTES_PER_CHARACTER = 1.5  # in UTF-8; text that averages this many is taken for Chinese


class HitCard(QFrame):
    def __init__(self, link: Link, hit: Hit, number: int | None = None, query: str = "") -> None:
        super().__init__()
        self._link = link
        self.hit = hit
        label = hit_label(hit)
        lines: list[Label] = [OneLine(f"{number}  {label}" if number else label, "heading")]
        if hit.heading:
            first_line, _, _ = hit.heading.partition("\n")
            lines.append(OneLine(first_line, "muted"))
        lines.append(Label(_snippet(hit.body, query[:MAX_QUERY])))
        styled(self, "hit")
        self.setLayout(column(*lines, gap=3, margins=12))
        self.setToolTip(tooltip(hit.path))
        self.setAccessibleName(label)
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
    is_chinese = len(text.encode()) >= CHINESE_BYTES_PER_CHARACTER * len(text)
    length = SNIPPET_LENGTH // 2 if is_chinese else SNIPPET_LENGTH  # its characters are twice as wide
    lead_in = length // 4
    start = min(_find_longest_word(text, query) - lead_in, len(text) - length)
    start = max(0, start)
    end = start + length
    prefix = "…" if start > 0 else ""
    suffix = "…" if end < len(text) else ""
    return prefix + text[start:end] + suffix


def _find_longest_word(text: str, query: str) -> int:
    """Returns 0 if the text has no word of the query."""
    lowered = text.lower()
    for word in sorted(query.lower().split(), key=len, reverse=True):
        if word in lowered:
            return lowered.index(word)
    return 0
