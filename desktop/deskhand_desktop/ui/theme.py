"""Colours for light and for dark, from which the palette and every stylesheet come, and sizes that follow the font."""

from functools import cache
from importlib.resources import files
from string import Template

from msgspec.structs import asdict
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

from deskhand.protocol.base import Value

GAP = 8  # spacings are multiples of this
COLUMN = 780  # the widest that text is set
CJK_FONTS = ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", "Source Han Sans SC"]
MONOSPACE = '"JetBrains Mono", "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace'
SMALLEST_FONT = 10  # points
TITLE_SCALE = 1.6
SMALL_TEXT_SCALE = 0.9  # for chips and code
USUAL_DIGIT_WIDTH = 7.5  # pixels, in a common sans-serif font at 10 points
_MIDDLE_LIGHTNESS = 128


class Tokens(Value):
    page: str
    side: str
    card: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    accent_soft: str
    on_accent: str
    good: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    mark: str
    code_style: str  # Pygments'


LIGHT = Tokens(
    page="#ffffff",
    side="#f5f6f8",
    card="#f8f9fb",
    hover="#e9ebf0",
    line="#e0e3ea",
    text="#1b1f27",
    muted="#646c7c",
    accent="#2f62d9",
    accent_soft="#e8effd",
    on_accent="#ffffff",
    good="#177a4c",
    warning="#96600a",
    warning_soft="#fdf4df",
    danger="#c03434",
    danger_soft="#fdf0f0",
    mark="#ffe58a",
    code_style="friendly",
)
DARK = Tokens(
    page="#191b20",
    side="#131519",
    card="#21242b",
    hover="#2b2f38",
    line="#31353f",
    text="#e6e8ed",
    muted="#98a0af",
    accent="#7ea4ff",
    accent_soft="#232e48",
    on_accent="#10141c",
    good="#58c793",
    warning="#e2b15a",
    warning_soft="#332b1a",
    danger="#f28b8b",
    danger_soft="#33211f",
    mark="#5f4d12",
    code_style="github-dark",
)


def tokens() -> Tokens:
    """The colours in use."""
    return DARK if QApplication.palette().window().color().lightness() < _MIDDLE_LIGHTNESS else LIGHT


def scaled(pixels: int) -> int:
    """The room for text that takes this many pixels in a usual font. It grows with a wider or larger one."""
    digit_width = QFontMetricsF(QApplication.font()).horizontalAdvance("0")
    return round(pixels * max(1, digit_width / USUAL_DIGIT_WIDTH))


def apply(choice: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if not app.styleSheet():  # the first time
        app.setStyle("Fusion")
        _set_font(app)
    elif tokens() == colours:
        return
    app.setPalette(_palette(colours))
    app.setStyleSheet(_sheet("window.qss", colours, app.font().pointSizeF()))


def document_css() -> str:
    return _sheet("document.css", tokens(), QApplication.font().pointSizeF())


def _set_font(app: QApplication) -> None:
    font = app.font()
    font.setFamilies([QFontInfo(font).family(), *CJK_FONTS])
    font.setPointSizeF(max(font.pointSizeF(), SMALLEST_FONT))
    app.setFont(font)


def _palette(colours: Tokens) -> QPalette:
    palette = QPalette(QColor(colours.card), QColor(colours.page))
    roles = {
        QPalette.ColorRole.Base: colours.page,
        QPalette.ColorRole.ToolTipBase: colours.page,
        QPalette.ColorRole.WindowText: colours.text,
        QPalette.ColorRole.Text: colours.text,
        QPalette.ColorRole.ButtonText: colours.text,
        QPalette.ColorRole.ToolTipText: colours.text,
        QPalette.ColorRole.PlaceholderText: colours.muted,
        QPalette.ColorRole.Highlight: colours.accent,
        QPalette.ColorRole.Link: colours.accent,
        QPalette.ColorRole.Accent: colours.accent,
        QPalette.ColorRole.HighlightedText: colours.on_accent,
    }
    for role, colour in roles.items():
        palette.setColor(role, QColor(colour))
    return palette


@cache
def _sheet(name: str, colours: Tokens, font_points: float) -> str:
    folder = files("deskhand_data") / "theme"
    return Template((folder / name).read_text("utf-8")).substitute(
        asdict(colours),
        monospace=MONOSPACE,
        folder=str(folder).replace("\\", "/"),
        title_size=f"{TITLE_SCALE * font_points:.1f}pt",
        small_size=f"{SMALL_TEXT_SCALE * font_points:.1f}pt",
    )
