"""The window's size and place and the widths of its panes, kept from one run to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtWidgets import QWidget

FIRST_SIZE = QSize(1320, 840)
# The source pane's share of the width.
USUAL_SHARE = 0.5
MIN_SHARE = 0.1
MAX_SHARE = 0.9
_FRAME = QSize(16, 48)  # room for the title bar, on a small screen


class Placement:
    def __init__(self, home: Path) -> None:
        self._stored = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
        self.shows_sidebar = bool(self._stored.value("sidebar", defaultValue=True, type=bool))
        share = self._stored.value("source_share", defaultValue=USUAL_SHARE, type=float)
        self.source_share = share if isinstance(share, float) and MIN_SHARE < share < MAX_SHARE else USUAL_SHARE

    def place(self, window: QWidget) -> None:
        """Puts the window where it was. Qt brings it back onto a screen if its own is gone."""
        geometry = self._stored.value("geometry")
        is_restored = isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)
        if not is_restored:
            window.resize((window.screen().availableSize() - _FRAME).boundedTo(FIRST_SIZE))

    def save(self, window: QWidget) -> None:
        self._stored.setValue("geometry", window.saveGeometry())
        self._stored.setValue("sidebar", self.shows_sidebar)
        self._stored.setValue("source_share", self.source_share)
        self._stored.sync()
