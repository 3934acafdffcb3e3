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
RELOAD_SECONDS = 0.15  # the least time between two loads of a section


class Tabs(QWidget):
    """`builders` maps each tab's `translatable` title to what builds it, when it is first opened."""

    def __init__(
        self, link: Link, title: str, builders: Mapping[str, Callable[[Link], QWidget]], width: int = COLUMN
    ) -> None:
        super().__init__()
        self._link = link
        self._builders = builders
        self._built: dict[str, QWidget] = {}
        self.names = list(builders)
        self.bar = QTabBar(drawBase=False, expanding=False)
        self.bar.setAccessibleName(title)
        for name in self.names:
            self.bar.addTab(tr(name))
        self._stack = QStackedWidget()
        heading = panel(column(Label(title, "title"), row(self.bar, None)))
        head = centred(heading, margins=(3 * GAP, 3 * GAP, 3 * GAP, 0), width=width)
        self.setLayout(column(head, self._stack, gap=0, grow=self._stack))
        self.setFocusProxy(self.bar)
        self.bar.currentChanged.connect(lambda index: self.open(self.names[index]))
        self.open(self.names[0])

    def open(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = self._builders[name](self._link)
            self._stack.addWidget(self._built[name])
        self._stack.setCurrentWidget(self._built[name])
        self.bar.setCurrentIndex(self.names.index(name))
        return self._built[name]


class Section(Page, Generic[T]):
    """Shows what `fetch` returns, and builds it anew only when that has changed."""

    def __init__(self, link: Link, *events: type[Event], above: tuple[Item, ...] = (), poll: float = 0) -> None:
        self.link = link
        self.content = column(gap=3 * GAP // 2)
        super().__init__(*above, self.content)
        self.is_loaded = False
        self._shown: T | None = None
        self._trigger = link.throttled(self._load, RELOAD_SECONDS)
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
        value = await self.fetch()
        if self.is_loaded and value == self._shown:
            return
        self.is_loaded = True
        self._shown = value
        self._hold_scroll_position()
        clear(self.content)
        for widget in self.build(value):
            self.content.addWidget(widget)

    def _hold_scroll_position(self) -> None:
        """Keeps the page tall enough, since it would jump to the top while it is empty."""
        page = self.widget()
        assert page
        position = self.verticalScrollBar().value()
        page.setMinimumHeight(position + self.viewport().height() if position else 0)


def entry(title: str, detail: str, *tools: Item, lead: Item = None, below: tuple[Item, ...] = ()) -> QWidget:
    """One thing in a list, with its buttons."""
    texts = column(OneLine(title, "heading"), gap=2)
    if detail:
        texts.addWidget(Label(detail, "muted"))
    items = (texts, *tools) if lead is None else (lead, texts, *tools)
    line = row(*items, gap=6, grow=texts)
    return panel(column(line, *below, gap=GAP // 2, margins=(16, 10, 12, 10)), "card")
