"""One set of colour tokens for light and one for dark. The palette and every stylesheet come from them."""

from functools import cache
from importlib.resources import files
from string import Template

from msgspec.structs import asdict
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from deskhand.protocol.base import Value

GAP = 8  # spacings are multiples of this
COLUMN = 780  # the widest that text is set
CJK_FONTS = ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", "Source Han Sans SC"]
MONOSPACE = '"JetBrains Mono", "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace'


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
    danger: str
    danger_soft: str
    mark: str
    code_style: str


LIGHT = Tokens(
    *("#ffffff", "#f5f6f8", "#f8f9fb", "#e9ebf0", "#e0e3ea", "#1b1f27", "#646c7c"),
    *("#2f62d9", "#e8effd", "#ffffff", "#177a4c", "#96600a", "#c03434", "#fdf0f0", "#ffe58a", "friendly"),
)
DARK = Tokens(
    *("#191b20", "#131519", "#21242b", "#2b2f38", "#31353f", "#e6e8ed", "#98a0af"),
    *("#7ea4ff", "#232e48", "#10141c", "#58c793", "#e2b15a", "#f28b8b", "#33211f", "#5f4d12", "github-dark"),
)


def tokens() -> Tokens:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(choice: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = choice == "dark" or (choice == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    colours, role = DARK if dark else LIGHT, QPalette.ColorRole
    if app.styleSheet() and tokens() == colours:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        font.setFamilies([QFontInfo(font).family(), *CJK_FONTS])
        font.setPointSizeF(max(font.pointSizeF(), 10))
        app.setFont(font)
    palette = QPalette(QColor(colours.card), QColor(colours.page))
    for colour, roles in {
        colours.page: (role.Base, role.ToolTipBase),
        colours.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        colours.muted: (role.PlaceholderText,),
        colours.accent: (role.Highlight, role.Link, role.Accent),
        colours.on_accent: (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    app.setStyleSheet(_sheet("window.qss", colours))


def document_css() -> str:
    return _sheet("document.css", tokens())


@cache
def _sheet(name: str, colours: Tokens) -> str:
    folder = files("deskhand_data") / "theme"
    values = asdict(colours) | {"monospace": MONOSPACE, "folder": str(folder).replace("\\", "/")}
    return Template((folder / name).read_text("utf-8")).substitute(values)
