"""Shows HTML that Deskhand built itself. Nothing is ever loaded from the text."""

import math
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QSize, QSizeF, Qt, QUrl, Signal
from PySide6.QtGui import QCursor, QDesktopServices, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from deskhand_desktop.ui.theme import document_css
from deskhand_desktop.ui.widgets import tooltip

SAFE_SCHEMES = ("http", "https", "mailto")


class RichText(QTextBrowser):
    cited = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._html = ""
        self.labels: dict[int, str] = {}  # of citations, for their tooltips
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(0)
        self.document().setDefaultStyleSheet(document_css())
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._hint)

    def present(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.setHtml(html)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return QByteArray()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and (css := document_css()) != self.document().defaultStyleSheet():
            self.document().setDefaultStyleSheet(css)
            self.setHtml(self._html)
        super().changeEvent(event)

    def _follow(self, url: QUrl) -> None:
        if url.scheme() == "cite" and url.path().isdecimal():
            self.cited.emit(int(url.path()))
        elif url.scheme() in SAFE_SCHEMES:
            QDesktopServices.openUrl(url)

    def _hint(self, url: QUrl) -> None:
        citation = url.scheme() == "cite" and url.path().isdecimal()
        QToolTip.showText(QCursor.pos(), tooltip(self.labels.get(int(url.path()), "") if citation else url.toString()))


class FittedText(RichText):
    """As tall as its content, for use inside a page that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().x():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _fit(self, size: QSizeF) -> None:
        bar = self.horizontalScrollBar().sizeHint().height() if size.width() > self.viewport().width() + 1 else 0
        self.setFixedHeight(math.ceil(size.height()) + bar)
