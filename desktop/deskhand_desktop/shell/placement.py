"""The window's size and place and the widths of its panes, kept from one run to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtWidgets import QWidget

FIRST_SIZE = QSize(1320, 840)
_FRAME = QSize(16, 48)  # room for the title bar, on a small screen


class Placement:
    def __init__(self, home: Path) -> None:
        self._stored = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
        self.sidebar = bool(self._stored.value("sidebar", True, bool))
        share = self._stored.value("source_share", 0.5, float)
        self.source_share = share if isinstance(share, float) and 0.1 < share < 0.9 else 0.5

    def place(self, window: QWidget) -> None:
        """Qt brings it back onto a screen if its own is gone."""
        if not (
            isinstance(geometry := self._stored.value("geometry"), QByteArray) and window.restoreGeometry(geometry)
        ):
            window.resize((window.screen().availableSize() - _FRAME).boundedTo(FIRST_SIZE))

    def keep(self, window: QWidget) -> None:
        values = {"geometry": window.saveGeometry(), "sidebar": self.sidebar, "source_share": self.source_share}
        for name, value in values.items():
            self._stored.setValue(name, value)
        self._stored.sync()
