"""Shows HTML that Deskhand built itself. Nothing is ever loaded from the text."""

import math
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QTextBrowser, QToolTip, QWidget

from deskhand_desktop.ui.theme import document_css
from deskhand_desktop.ui.widgets import SQUEEZED_WIDTH, tooltip

SAFE_SCHEMES = ("http", "https", "mailto")


class RichText(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._html = ""
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(0)
        self.document().setDefaultStyleSheet(document_css())
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._show_hint)

    def present(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.setHtml(html)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return QByteArray()

    def hint(self, url: QUrl) -> str:
        """What to show while the pointer, or the keyboard's focus, is on a link."""
        return url.toString()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab goes from link to link, and each shows its hint."""
        has_moved = super().focusNextPrevChild(forwards)
        if has_moved and self.textCursor().hasSelection():
            link = self.textCursor()
            link.setPosition(link.selectionEnd())
            point = self.cursorRect(link).center()
            _scroll_into_view(self.viewport(), point)
            place = self.viewport().mapToGlobal(point)
            QToolTip.showText(place, tooltip(self.hint(QUrl(link.charFormat().anchorHref()))))
        return has_moved

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and document_css() != self.document().defaultStyleSheet():
            self.document().setDefaultStyleSheet(document_css())
            self.setHtml(self._html)
        super().changeEvent(event)

    def _follow(self, url: QUrl) -> None:
        if url.scheme() in SAFE_SCHEMES:
            QDesktopServices.openUrl(url)

    def _show_hint(self, url: QUrl) -> None:
        QToolTip.showText(QCursor.pos(), tooltip(self.hint(url)))


def _scroll_into_view(widget: QWidget, point: QPoint) -> None:
    """Of the page that the widget lies in, if that scrolls."""
    page = widget.parentWidget()
    while page and not isinstance(page, QScrollArea):
        page = page.parentWidget()
    if isinstance(page, QScrollArea) and (content := page.widget()):
        page.ensureVisible(0, widget.mapTo(content, point).y())


class FittedText(RichText):
    """As tall as its content, for use inside a page that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * SQUEEZED_WIDTH, 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().x():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _fit(self, size: QSizeF) -> None:
        height = math.ceil(size.height())
        if size.width() > self.viewport().width() + 1:
            height += self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(height)
