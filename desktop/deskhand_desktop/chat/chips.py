"""The small raised chips in an answer. They are pictures, since Qt's text has no rounded corners."""

import math
from typing import Literal

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QApplication

from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.theme import tokens

Look = Literal["pending", "checked", "unsupported"]

SCHEME = "chip"
WORD_JOINER = "\u2060"  # keeps a chip on the line of its word
DIGIT_SCALE = 0.72  # of the text's size
RAISE = 2  # pixels above the baseline
MARGIN = 2  # pixels on either side


def as_html(look: Look, number: int) -> str:
    size = _size(number)
    name = f"{SCHEME}:{look}/{number}/{tokens().text[1:]}"  # Qt caches pictures by their names
    return f'{WORD_JOINER}<img src="{name}" width="{size.width()}" height="{size.height()}">'


def picture(name: QUrl, pixel_ratio: float) -> QImage:
    look, number, _ = name.path().split("/")
    size = _size(int(number))
    image = QImage(size * pixel_ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    chip = QRectF(MARGIN, 0, size.width() - 2 * MARGIN, size.height() - RAISE)
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if look == "unsupported":
            icon("warning-fill", tokens().warning).paint(painter, chip.adjusted(-1, 0, 1, RAISE).toRect())
        else:
            _draw_number(painter, chip, number, is_checked=look == "checked")
    return image


def _draw_number(painter: QPainter, chip: QRectF, number: str, *, is_checked: bool) -> None:
    colours = tokens()
    painter.setPen(QColor(colours.accent if is_checked else colours.muted))
    if is_checked:
        painter.setBrush(QColor(colours.accent))
    radius = chip.height() / 2
    painter.drawRoundedRect(chip.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    painter.setPen(QColor(colours.on_accent if is_checked else colours.muted))
    painter.setFont(_digit_font())
    painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, number)


def _size(number: int) -> QSize:
    diameter = QFontInfo(QApplication.font()).pixelSize()
    further_digits = QFontMetricsF(_digit_font()).horizontalAdvance(str(number)[1:])
    return QSize(diameter + math.ceil(further_digits) + 2 * MARGIN, diameter + RAISE)


def _digit_font() -> QFont:
    font = QApplication.font()
    font.setPixelSize(round(DIGIT_SCALE * QFontInfo(font).pixelSize()))
    font.setWeight(QFont.Weight.DemiBold)
    return font
