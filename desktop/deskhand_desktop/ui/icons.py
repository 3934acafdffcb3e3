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
    """The font, and each icon's code point in hexadecimal."""
    spec = find_spec("qtawesome")
    assert spec and spec.submodule_search_locations
    folder = Path(spec.submodule_search_locations[0], "fonts")
    (font_file,) = folder.glob("phosphor-*.ttf")
    (charmap_file,) = folder.glob("phosphor-charmap-*.json")
    font_id = QFontDatabase.addApplicationFont(str(font_file))
    font = QFont(QFontDatabase.applicationFontFamilies(font_id)[0])
    font.setPixelSize(_SIZE)
    return font, json.loads(charmap_file.read_bytes())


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
