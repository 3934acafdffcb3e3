"""A page with tabs, and the sections in it, which load when they come into view."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from deskhand.protocol.base import Event
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Item, Page, centred, clear, column, panel, row
from deskhand_desktop.ui.theme import COLUMN, GAP
from deskhand_desktop.ui.widgets import Label, OneLine

T = TypeVar("T")


class Tabs(QWidget):
    def __init__(
        self, link: Link, title: str, builders: Mapping[str, Callable[[Link], QWidget]], width: int = COLUMN
    ) -> None:
        super().__init__()
        self._link, self._builders, self._built = link, builders, dict[str, QWidget]()
        self.bar, self._stack = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        for name in builders:
            self.bar.addTab(tr(name))
        head = centred(panel(column(Label(title, "title"), row(self.bar, None))), (3 * GAP, 3 * GAP, 3 * GAP, 0), width)
        self.setLayout(column(head, self._stack, gap=0, grow=self._stack))
        self.bar.setAccessibleName(title)
        self.setFocusProxy(self.bar)
        self.bar.currentChanged.connect(lambda index: self.open(list(builders)[index]))
        self.open(next(iter(builders)))

    def open(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = self._builders[name](self._link)
            self._stack.addWidget(self._built[name])
        self._stack.setCurrentWidget(self._built[name])
        self.bar.setCurrentIndex(list(self._builders).index(name))
        return self._built[name]


class Section(Page, Generic[T]):
    """Shows what `fetch` returns, and builds it anew only when that has changed."""

    def __init__(self, link: Link, *events: type[Event], above: tuple[Item, ...] = (), poll: float = 0) -> None:
        self.link, self.content = link, column(gap=3 * GAP // 2)
        super().__init__(*above, self.content)
        self._shown: list[T] = []
        self._trigger = link.throttled(self._load, 0.15)
        for event in events:
            link.on(event, self.refresh)
        if poll:  # for files that are edited elsewhere
            self.startTimer(int(poll * 1000))

    async def fetch(self) -> T:
        raise NotImplementedError

    def build(self, value: T) -> list[QWidget]:
        raise NotImplementedError

    def refresh(self, *_: object) -> None:
        if self.isVisible():
            self._trigger()

    def showEvent(self, event: QShowEvent) -> None:
        self._trigger()

    def timerEvent(self, event: object) -> None:
        self.refresh()

    async def _load(self) -> None:
        if [value := await self.fetch()] != self._shown:
            self._shown, position = [value], self.verticalScrollBar().value()
            self.widget().setMinimumHeight(position + self.viewport().height() if position else 0)  # type: ignore[union-attr]
            clear(self.content)
            for widget in self.build(value):
                self.content.addWidget(widget)


def entry(title: str, detail: str, *tools: Item, lead: Item = None, below: tuple[Item, ...] = ()) -> QWidget:
    """One thing in a list, with its buttons."""
    texts = column(OneLine(title, "heading"), *[Label(detail, "muted")] * bool(detail), gap=2)
    line = row(*[lead] * bool(lead), texts, *tools, gap=GAP // 2 + 2, grow=texts)
    return panel(column(line, *below, gap=GAP // 2, margins=(16, 10, 12, 10)), "card")
