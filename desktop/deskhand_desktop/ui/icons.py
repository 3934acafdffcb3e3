"""Phosphor icons. The font comes from QtAwesome, whose import would load a dozen others and slow the launch."""

import json
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

_SIZE = 48  # drawn large, so that it stays sharp at any scale


@cache
def _phosphor() -> tuple[QFont, dict[str, str]]:
    spec = find_spec("qtawesome")
    assert spec and spec.submodule_search_locations
    folder = Path(next(iter(spec.submodule_search_locations)), "fonts")
    loaded = QFontDatabase.addApplicationFont(str(next(folder.glob("phosphor-*.ttf"))))
    font = QFont(QFontDatabase.applicationFontFamilies(loaded)[0])
    font.setPixelSize(_SIZE)
    return font, json.loads(next(folder.glob("phosphor-charmap-*.json")).read_bytes())


@cache
def icon(name: str, colour: str) -> QIcon:
    font, characters = _phosphor()
    picture = QPixmap(_SIZE, _SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(characters[name], 16)))
    return QIcon(picture)


def logo() -> QIcon:
    return QIcon(str(files("deskhand_data") / "theme" / "deskhand.svg"))
