"""The scrolling list of turns. Only the latest are built; earlier ones load as the user scrolls up."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractSlider

from deskhand.protocol.chat import Draft, Turn
from deskhand_desktop.chat.turn import TurnView
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Page
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button

LIVE_TURNS = 15
AT_A_TIME = 6000  # characters of answers, which is more than a screen holds


def _latest(turns: Sequence[Turn]) -> Sequence[Turn]:
    sizes = accumulate(len(turn.answer) for turn in reversed(turns))
    return turns[-next((number for number, size in enumerate(sizes, 1) if size > AT_A_TIME), len(turns)) :]


class Transcript(Page):
    earlier_wanted = Signal()

    def __init__(self, build: Callable[[Turn, Draft | None], TurnView]) -> None:
        self._earlier = Button(tr("Earlier messages"), "arrow-up", "flat", on=lambda: self.earlier_wanted.emit())
        super().__init__(self._earlier, gap=2 * GAP)
        self._earlier.hide()
        self._build = build
        self.views: list[TurnView] = []
        self._from_bottom: int | None = 0  # the distance to keep while the content grows; None leaves the view alone
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._keep_place)
        bar.actionTriggered.connect(self._scrolled)

    def present(self, turns: Sequence[Turn], more: bool, draft: Draft | None) -> None:
        self.remove(self.views)
        shown = _latest(turns)
        self._earlier.setVisible(more or len(shown) < len(turns))
        for turn in shown:
            self.add(turn, draft if draft and draft.turn == turn.id else None)

    def add(self, turn: Turn, draft: Draft | None) -> None:
        self.views.append(view := self._build(turn, draft))
        self.body.addWidget(view)
        if len(self.views) > LIVE_TURNS:
            self.remove(self.views[:-LIVE_TURNS])
            self._earlier.show()
        self._from_bottom = 0
        self._keep_place()

    def prepend(self, turns: Sequence[Turn], more: bool) -> None:
        bar = self.verticalScrollBar()
        self._from_bottom = bar.maximum() - bar.value()
        self.views[:0] = views = [self._build(turn, None) for turn in _latest(turns)]
        self._earlier.setVisible(more or len(views) < len(turns))
        for position, view in enumerate(views, 1):
            self.body.insertWidget(position, view)

    def page(self, direction: int) -> None:
        steps = QAbstractSlider.SliderAction
        self.verticalScrollBar().triggerAction(steps.SliderPageStepAdd if direction > 0 else steps.SliderPageStepSub)

    def remove(self, views: Sequence[TurnView]) -> None:
        for view in list(views):
            self.views.remove(view)
            self.body.removeWidget(view)
            view.hide()
            view.deleteLater()

    def _keep_place(self) -> None:
        if self._from_bottom is not None:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() - self._from_bottom)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._from_bottom = 0 if bar.sliderPosition() >= bar.maximum() - 4 else None
        if bar.sliderPosition() <= 0 and not bar.isSliderDown() and self._earlier.isVisible():
            self.earlier_wanted.emit()
