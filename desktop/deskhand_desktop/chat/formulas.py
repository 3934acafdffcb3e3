"""Text with typeset formulas. Each shows as its source until a thread has set it, and stays so if it cannot be set."""

import asyncio
import html
import math
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import shiboken6
from PySide6.QtCore import QByteArray, QEvent, QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QFontInfo, QImage, QPainter

from deskhand.common.formulas import unwrap
from deskhand.protocol.base import Value
from deskhand_desktop.ui.rich_text import FittedText
from deskhand_desktop.ui.theme import tokens

KEPT, MAX_SIDE, MAX_NESTING = 2000, 3000, 12  # formulas, pixels, braces
SCALE = 1.15  # the formulas' typeface is smaller than the text's
_SOURCE = re.compile(r'<code class="formula">([^<]*)</code>')
_LACKED = re.compile("[\u2e80-\U0001cfff]")  # Chinese would be set as boxes


class _Typeset(Value):
    svg: bytes
    width: float
    height: float
    above: float  # of the baseline


_setter = ThreadPoolExecutor(1, "formulas")
_known: dict[tuple[str, int], _Typeset | None] = {}


def _typeset(formula: str, size: int) -> _Typeset | None:
    import ziamath

    (latex, alone), depth = unwrap(formula), 0
    if _LACKED.search(latex) or any((depth := depth + (one == "{") - (one == "}")) > MAX_NESTING for one in latex):
        return None
    ziamath.config.svg2 = False  # Qt draws no <symbol>
    try:
        svg = ziamath.Latex(re.sub(r"{aligned}", "{align*}", latex), size=size * SCALE, inline=not alone).svg()
        _, top, width, height = map(float, svg.partition('viewBox="')[2].partition('"')[0].split())
    except Exception:  # bad LaTeX raises errors of many kinds
        return None
    known = not re.search(r"\\[A-Za-z]", "".join(re.findall(r">([^<]+)<", ziamath.zmath.tex2mml(latex))))
    return _Typeset(svg.encode(), width, height, -top) if known and 0 < max(width, height) < MAX_SIDE else None


class FormulaText(FittedText):
    def __init__(self) -> None:
        super().__init__()
        self._written, self._shown, self._waiting = "", list[_Typeset](), False

    def present(self, html: str) -> None:
        self._written, self._shown = html, []
        super().present(_SOURCE.sub(self._picture, html))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        from PySide6.QtSvg import QSvgRenderer

        one, ratio = self._shown[int(QUrl(name).path().partition("/")[0])], 2 * self.devicePixelRatioF()
        width, height, top = self._frame(one)
        image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(one.svg)).render(painter, QRectF(0, top, one.width, one.height))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(image.rect(), QColor(tokens().text))
        smaller = image.scaledToWidth(image.width() // 2, Qt.TransformationMode.SmoothTransformation)
        smaller.setDevicePixelRatio(ratio / 2)
        return smaller

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._shown:
            self.present(self._written)
        super().changeEvent(event)

    def _frame(self, one: _Typeset) -> tuple[int, int, float]:
        """Qt can only centre a picture on the line, so it gets the margin that puts its baseline on the text's."""
        above = one.above - self.fontMetrics().xHeight() / 2
        half = math.ceil(max(above, one.height - above))
        return math.ceil(one.width), 2 * half, half - above

    def _picture(self, source: re.Match[str]) -> str:
        if (key := (html.unescape(source[1]), QFontInfo(self.font()).pixelSize())) not in _known and not self._waiting:
            self._waiting = True
            wanted = [(html.unescape(one), key[1]) for one in _SOURCE.findall(self._written)]
            asyncio.get_running_loop().run_in_executor(_setter, _typeset_all, wanted).add_done_callback(self._ready)
        if not (one := _known.get(key)):
            return source[0]
        self._shown.append(one)
        width, height, _ = self._frame(one)
        name = f"formula:{len(self._shown) - 1}/{hash((key, tokens().text))}"  # Qt caches pictures by their names
        return f'<img src="{name}" width="{width}" height="{height}" style="vertical-align: middle">'

    def _ready(self, done: asyncio.Future[dict[tuple[str, int], _Typeset | None]]) -> None:
        if len(_known) > KEPT:
            _known.clear()
        _known.update(done.result())
        self._waiting = False
        if shiboken6.isValid(self):
            self.present(self._written)


def _typeset_all(wanted: list[tuple[str, int]]) -> dict[tuple[str, int], _Typeset | None]:
    known = dict(_known)
    return {key: known[key] if key in known else _typeset(*key) for key in wanted}
