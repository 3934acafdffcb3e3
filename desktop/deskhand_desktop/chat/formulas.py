"""Text with typeset formulas. Each shows as its source until a thread has set it, and stays so if it cannot be set."""

import asyncio
import html
import math
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import shiboken6
from PySide6.QtCore import QByteArray, QEvent, QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QFontInfo, QImage, QPainter

from deskhand.common.formulas import is_displayed, latex_of
from deskhand.protocol.base import Value
from deskhand_desktop.ui.rich_text import FittedText
from deskhand_desktop.ui.theme import tokens

CACHED_FORMULAS = 2000
MAX_SIDE = 3000  # pixels
MAX_NESTING = 12  # of braces
SCALE = 1.15  # the formulas' typeface is smaller than the text's
OVERSAMPLING = 2  # drawn larger and scaled down, for smoother strokes
_SOURCE = re.compile(r'<code class="formula">([^<]*)</code>')
_CHINESE = re.compile("[\u2e80-\U0001cfff]")  # which would be set as boxes


class _Formula(NamedTuple):
    source: str
    font_pixels: int


class _Typeset(Value):
    svg: bytes
    width: float
    height: float
    above_baseline: float


_Results = dict[_Formula, _Typeset | None]  # None for a formula that cannot be set

_typesetter = ThreadPoolExecutor(max_workers=1, thread_name_prefix="formulas")
_cache: _Results = {}


class FormulaText(FittedText):
    def __init__(self) -> None:
        super().__init__()
        self._html_with_sources = ""
        self._pictures: list[_Typeset] = []
        self._is_typesetting = False

    def present(self, html: str) -> None:
        self._html_with_sources = html
        self._pictures = []
        super().present(_SOURCE.sub(self._picture_or_source, html))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        from PySide6.QtSvg import QSvgRenderer

        index, _, _ = QUrl(name).path().partition("/")
        typeset = self._pictures[int(index)]
        frame = self._frame(typeset)
        ratio = OVERSAMPLING * self.devicePixelRatioF()
        image = QImage((frame.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(typeset.svg)).render(
                painter, QRectF(0, -frame.top(), typeset.width, typeset.height)
            )
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(image.rect(), QColor(tokens().text))
        smaller = image.scaledToWidth(image.width() // OVERSAMPLING, Qt.TransformationMode.SmoothTransformation)
        smaller.setDevicePixelRatio(self.devicePixelRatioF())
        return smaller

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._pictures:
            self.present(self._html_with_sources)
        super().changeEvent(event)

    def _frame(self, typeset: _Typeset) -> QRectF:
        """The picture's bounds around the formula, whose top left corner is the origin.

        Qt can only centre a picture on the line, so it gets the margin that puts its baseline on the text's.
        """
        above_centre = typeset.above_baseline - self.fontMetrics().xHeight() / 2
        half_height = math.ceil(max(above_centre, typeset.height - above_centre))
        return QRectF(0, above_centre - half_height, math.ceil(typeset.width), 2 * half_height)

    def _formula(self, escaped_source: str) -> _Formula:
        return _Formula(html.unescape(escaped_source), QFontInfo(self.font()).pixelSize())

    def _picture_or_source(self, source: re.Match[str]) -> str:
        formula = self._formula(source[1])
        if formula not in _cache:
            self._start_typesetting()
        typeset = _cache.get(formula)
        if not typeset:
            return source[0]
        name = f"formula:{len(self._pictures)}/{hash((formula, tokens().text))}"  # Qt caches pictures by their names
        self._pictures.append(typeset)
        size = self._frame(typeset).size().toSize()
        extent = f'width="{size.width()}" height="{size.height()}"'
        return f'<img src="{name}" alt="{source[1]}" {extent} style="vertical-align: middle">'

    def _start_typesetting(self) -> None:
        if self._is_typesetting:
            return
        self._is_typesetting = True
        formulas = [self._formula(source) for source in _SOURCE.findall(self._html_with_sources)]
        job = asyncio.get_running_loop().run_in_executor(_typesetter, _typeset_all, formulas)
        job.add_done_callback(self._finish_typesetting)

    def _finish_typesetting(self, job: asyncio.Future[_Results]) -> None:
        if len(_cache) > CACHED_FORMULAS:
            _cache.clear()
        _cache.update(job.result())
        self._is_typesetting = False
        if shiboken6.isValid(self):
            self.present(self._html_with_sources)


def _typeset_all(formulas: list[_Formula]) -> _Results:
    cached = dict(_cache)  # the window's thread may clear it meanwhile
    return {formula: cached[formula] if formula in cached else _typeset(formula) for formula in formulas}


def _typeset(formula: _Formula) -> _Typeset | None:
    import ziamath

    latex = latex_of(formula.source)
    if _CHINESE.search(latex) or _nesting(latex) > MAX_NESTING:
        return None
    ziamath.config.svg2 = False  # Qt draws no <symbol>
    try:
        supported = latex.replace("{aligned}", "{align*}")
        svg = ziamath.Latex(supported, size=formula.font_pixels * SCALE, inline=not is_displayed(formula.source)).svg()
        view_box = re.findall(r'viewBox="([^"]*)"', svg)[0]
        _, top, width, height = map(float, view_box.split())
    except Exception:  # bad LaTeX raises errors of many kinds
        return None
    if _has_unknown_command(ziamath.zmath.tex2mml(latex)) or not 0 < max(width, height) < MAX_SIDE:
        return None
    return _Typeset(svg.encode(), width=width, height=height, above_baseline=-top)


def _nesting(latex: str) -> int:
    depth = 0
    deepest = 0
    for character in latex:
        if character == "{":
            depth += 1
            deepest = max(deepest, depth)
        elif character == "}":
            depth -= 1
    return deepest


def _has_unknown_command(mathml: str) -> bool:
    """The converter leaves such a command in the text, where it would be set letter by letter."""
    text = "".join(re.findall(r">([^<]+)<", mathml))
    return re.search(r"\\[A-Za-z]", text) is not None
