"""The pane that shows a passage in its file."""

import html
import itertools
from pathlib import PurePath

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Box, Hit, PageView, TextView, ViewBlock, ViewSource
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.rich_text import RichText
from deskhand_desktop.ui.theme import GAP, LIGHT
from deskhand_desktop.ui.widgets import Button, Label, OneLine, styled, tooltip
from deskhand_desktop.wording import hit_place

ZOOM = 1.7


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
                painter.fillRect(box.adjusted(-2, -1, 2, 1), QColor(LIGHT.mark))


class SourcePane(QFrame):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._zoom = link, 1.0
        self.hit: Hit | None = None
        self.view: PageView | TextView | None = None
        self.title, self.place, self.status = OneLine(look="heading"), OneLine(look="muted"), Label()
        self.canvas, self.text, self._scroll, self._stack = PageCanvas(), RichText(), QScrollArea(), QStackedWidget()
        self._scroll.setWidget(self.canvas)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.text.document().setDocumentMargin(GAP)
        self._stack.addWidget(self._scroll)
        self._stack.addWidget(self.text)
        self._back = Button(symbol="caret-left", look="flat", tip=tr("Previous page"), on=lambda: self._turn(-1))
        self._next = Button(symbol="caret-right", look="flat", tip=tr("Next page"), on=lambda: self._turn(1))
        self._magnify = Button(symbol="magnifying-glass-plus", look="flat", tip=tr("Zoom"), on=self._toggle_zoom)
        reveal = Button(symbol="folder-open", look="flat", tip=tr("Show the folder"), on=self._reveal)
        close = Button(symbol="x", look="flat", tip=tr("Close"), on=self.hide)
        names = column(self.title, self.place, gap=0)
        header = row(names, self._back, self._next, self._magnify, reveal, close, gap=0, grow=names)
        styled(self, "side").setLayout(
            column(header, self.status, self._stack, margins=(12, 10, 4, 4), grow=self._stack)
        )
        self.setMinimumWidth(320)
        self.setFocusProxy(close)
        self.text.setAccessibleName(tr("Source"))
        self._scroll.setAccessibleName(tr("Source"))
        self._sharpen = QTimer(self, singleShot=True, interval=200)
        self._sharpen.timeout.connect(lambda: self._turn(0))

    def present(self, hit: Hit) -> None:
        self.hit, self.view = hit, None
        self.title.setText(hit.name)
        self._scroll.setAccessibleDescription(hit.body)
        self.title.setToolTip(tooltip(hit.path))
        self.place.setText(hit_place(hit))
        self._link.spawn(self._load(hit, None), replacing=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if isinstance(self.view, PageView):
            self._fit()
            self._sharpen.start()

    async def _load(self, hit: Hit, page: int | None) -> None:
        old, note = self.view, ""
        try:
            self.view = await self._link.call(ViewSource(hit, page, int(self._width() * self.devicePixelRatio())))
        except DeskhandError as error:
            self.view = TextView((ViewBlock("text", (hit.body,)),), partial=False)
            note = f"{translated(error)} {tr('This is the passage as it was indexed:')}"
        view, paged = self.view, isinstance(self.view, PageView)
        for button in (self._back, self._next, self._magnify):
            button.setVisible(paged)
        self._stack.setCurrentWidget(self._scroll if paged else self.text)
        if isinstance(view, TextView):
            self.status.say(
                note or tr("Showing the part around the passage.") * view.partial, "warning" if note else "muted"
            )
            self.text.present(_html(view))
            self.text.scrollToAnchor("passage")
            bar = self.text.verticalScrollBar()
            bar.setValue(bar.value() - (80 if bar.value() < bar.maximum() else 0))
            return
        lost = view.page == hit.page and not view.highlights
        self.status.say(tr("The passage is no longer on this page.") * lost, "warning")
        self.place.setText(tr("page {} of {}").format(view.page, view.pages))
        self._back.setEnabled(view.page > 1)
        self._next.setEnabled(view.page < view.pages)
        self.canvas.image, self.canvas.highlights = QImage.fromData(view.image), view.highlights
        self._fit()
        if not (isinstance(old, PageView) and old.page == view.page):
            top = min((box[1] for box in view.highlights), default=0)
            self._scroll.verticalScrollBar().setValue(int(top * self.canvas.height()) - 80)

    def _width(self) -> int:
        return int((self.width() - 28) * self._zoom)

    def _fit(self) -> None:
        self.canvas.resize(self.canvas.size_at(self._width()))
        self.canvas.update()

    def _turn(self, step: int) -> None:
        if self.hit and isinstance(self.view, PageView):
            self._link.spawn(self._load(self.hit, self.view.page + step), replacing=self)

    def _toggle_zoom(self) -> None:
        self._zoom = ZOOM / self._zoom
        self._magnify.present(symbol=f"magnifying-glass-{'minus' if self._zoom > 1 else 'plus'}", tip=tr("Zoom"))
        self._turn(0)

    def _reveal(self) -> None:
        # The folder, not the file: opening a script would run it.
        if self.hit:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(PurePath(self.hit.path).parent)))


def _html(view: TextView) -> str:
    parts = []
    for kind, run in itertools.groupby(view.blocks, lambda block: block.kind.replace("header", "row")):
        if kind == "row":
            rows = ((("th" if block.kind == "header" else "td"), _cells(block)) for block in run)
            lines = ("".join(f"<{tag}>{cell}</{tag}>" for cell in cells) for tag, cells in rows)
            parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")
        elif kind == "code":
            parts.append("<pre>" + "\n".join(_cells(block)[0] for block in run) + "</pre>")
        else:
            tag = "h3" if kind == "heading" else "p"
            parts += [f'<{tag} class="plain">{_cells(block)[0]}</{tag}>' for block in run]
    return "".join(parts).replace('<span class="mark">', '<a name="passage"></a><span class="mark">', 1)


def _cells(block: ViewBlock) -> list[str]:
    cells = [html.escape(cell) for cell in block.cells]
    for index, start, end in block.highlights:
        before, inside, after = map(
            html.escape, (block.cells[index][a:b] for a, b in ((0, start), (start, end), (end, None)))
        )
        cells[index] = f'{before}<span class="mark">{inside}</span>{after}'
    return cells
