"""The pane that shows a passage in its file."""

from pathlib import PurePath

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from deskhand.common.messages import problem_text, sentences
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Box, Hit, PageView, TextView, ViewBlock, ViewSource
from deskhand.protocol.statements import Quote
from deskhand_desktop.library.source_html import PASSAGE_ANCHOR, source_html
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.rich_text import RichText
from deskhand_desktop.ui.theme import GAP, LIGHT, scaled
from deskhand_desktop.ui.widgets import Button, Label, OneLine, styled, tooltip
from deskhand_desktop.wording import hit_place

ZOOM = 1.7
RERENDER_MILLISECONDS = 200  # after the last resize
PAGE_INSET = 28  # pixels of the pane's width that its margins and the scroll bar take
LEAD_IN = 80  # pixels that stay in view above the passage


class PageCanvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.highlights: tuple[Box, ...] = ()

    def size_at(self, width: int) -> QSize:
        return QSize(width, width * self.image.height() // max(1, self.image.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width(), self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self.image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)  # like a marker pen
            for left, top, right, bottom in self.highlights:
                box = QRectF(left * width, top * height, (right - left) * width, (bottom - top) * height)
                padded = box.adjusted(-2, -1, 2, 1)
                painter.fillRect(padded, QColor(LIGHT.mark))  # a page is white in either theme


class SourcePane(QFrame):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._zoomed = False
        self.hit: Hit | None = None
        self._quotes: tuple[Quote, ...] = ()
        self.view: PageView | TextView | None = None

        self.title = OneLine(look="heading")
        self.location = OneLine(look="muted")
        self._previous = Button(symbol="caret-left", look="flat", tip=tr("Previous page"), on=lambda: self._move_by(-1))
        self._next = Button(symbol="caret-right", look="flat", tip=tr("Next page"), on=lambda: self._move_by(1))
        self._zoom = Button(symbol="magnifying-glass-plus", look="flat", tip=tr("Zoom"), on=self._toggle_zoom)
        reveal = Button(symbol="folder-open", look="flat", tip=tr("Show the folder"), on=self._reveal)
        close = Button(symbol="x", look="flat", tip=tr("Close"), on=self.hide)
        names = column(self.title, self.location, gap=0)
        header = row(names, self._previous, self._next, self._zoom, reveal, close, gap=0, grow=names)
        self.status = Label()

        self.canvas = PageCanvas()
        self._page_area = QScrollArea()
        self._page_area.setWidget(self.canvas)
        self._page_area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._page_area.setAccessibleName(tr("Source"))
        self.text = RichText()
        self.text.document().setDocumentMargin(GAP)
        self.text.setAccessibleName(tr("Source"))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._page_area)
        self._stack.addWidget(self.text)

        styled(self, "side")
        self.setLayout(column(header, self.status, self._stack, margins=(12, 10, 4, 4), grow=self._stack))
        self.setMinimumWidth(scaled(320))
        self.setFocusProxy(close)
        self._rerender_timer = QTimer(self, singleShot=True, interval=RERENDER_MILLISECONDS)
        self._rerender_timer.timeout.connect(self._rerender)

    def present(self, hit: Hit, quotes: tuple[Quote, ...] = ()) -> None:
        """With `quotes`, only those are highlighted."""
        self.hit = hit
        self._quotes = quotes
        self.view = None
        self.title.setText(tr("{} (folder missing)").format(hit.name) if hit.missing else hit.name)
        self.title.setToolTip(tooltip(hit.path))
        self.location.setText(hit_place(hit))
        self._page_area.setAccessibleDescription(hit.body)
        self._link.spawn(self._load(hit, page=None), replacing=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if isinstance(self.view, PageView):
            self._fit_canvas()
            self._rerender_timer.start()

    async def _load(self, hit: Hit, page: int | None) -> None:
        pixels = int(self._page_width() * self.devicePixelRatio())
        try:
            view = await self._link.call(ViewSource(hit, page, width=pixels, quotes=self._quotes))
        except DeskhandError as error:
            fallback = tr("This is the passage as it was indexed:")
            self.status.say(sentences(problem_text(error.problem), fallback), "warning")
            self._show_text(TextView((ViewBlock("text", (hit.body,)),), partial=False))
            return
        if isinstance(view, TextView):
            self.status.say(tr("Showing the part around the passage.") if view.partial else "")
            self._show_text(view)
        else:
            is_lost = view.page == hit.page and not view.highlights
            self.status.say(tr("The passage is no longer on this page.") if is_lost else "", "warning")
            self._show_page(view)

    def _show_text(self, view: TextView) -> None:
        self._switch_to(view)
        self.text.present(source_html(view))
        self.text.scrollToAnchor(PASSAGE_ANCHOR)
        bar = self.text.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - LEAD_IN)

    def _show_page(self, view: PageView) -> None:
        is_same_page = isinstance(self.view, PageView) and self.view.page == view.page
        self._switch_to(view)
        self.location.setText(tr("page {} of {}").format(view.page, view.pages))
        self._previous.setEnabled(view.page > 1)
        self._next.setEnabled(view.page < view.pages)
        self.canvas.image = QImage.fromData(view.image)
        self.canvas.highlights = view.highlights
        self._fit_canvas()
        if not is_same_page:
            passage_top = min((top for _, top, _, _ in view.highlights), default=0)
            self._page_area.verticalScrollBar().setValue(int(passage_top * self.canvas.height()) - LEAD_IN)

    def _switch_to(self, view: PageView | TextView) -> None:
        self.view = view
        has_pages = isinstance(view, PageView)
        for button in (self._previous, self._next, self._zoom):
            button.setVisible(has_pages)
        self._stack.setCurrentWidget(self._page_area if has_pages else self.text)

    def _page_width(self) -> int:
        width = self.width() - PAGE_INSET
        return int(width * ZOOM) if self._zoomed else width

    def _fit_canvas(self) -> None:
        self.canvas.resize(self.canvas.size_at(self._page_width()))
        self.canvas.update()

    def _move_by(self, pages: int) -> None:
        if self.hit and isinstance(self.view, PageView):
            self._link.spawn(self._load(self.hit, self.view.page + pages), replacing=self)

    def _rerender(self) -> None:
        """Fetches the page again at its present width, so that it is sharp."""
        self._move_by(0)

    def _toggle_zoom(self) -> None:
        self._zoomed = not self._zoomed
        symbol = "magnifying-glass-minus" if self._zoomed else "magnifying-glass-plus"
        self._zoom.present(symbol=symbol, tip=tr("Zoom"))
        self._rerender()

    def _reveal(self) -> None:
        # The folder, not the file: opening a script would run it.
        if self.hit:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(PurePath(self.hit.path).parent)))
