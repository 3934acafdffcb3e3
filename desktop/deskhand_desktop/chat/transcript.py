"""The scrolling list of turns. Only the latest are built; earlier ones load as the user scrolls up."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractSlider

from deskhand.protocol.chat import Draft, Transcript, Turn, TurnChanged
from deskhand_desktop.chat.controller import StreamEvent
from deskhand_desktop.chat.turn import TurnView
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Page
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button

LIVE_TURNS = 15
AT_A_TIME = 6000  # characters of answers, which is more than a screen holds
NEAR_BOTTOM = 4  # pixels


def _latest(turns: Sequence[Turn]) -> Sequence[Turn]:
    """As many of the last turns as it takes to fill the screen."""
    characters = 0
    for index in reversed(range(len(turns))):
        characters += len(turns[index].answer)
        if characters > AT_A_TIME:
            return turns[index:]
    return turns


class TranscriptView(Page):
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

    def clear(self) -> None:
        self._remove(self.views)
        self._earlier.hide()

    def present(self, transcript: Transcript) -> None:
        self.clear()
        shown = _latest(transcript.turns)
        self._earlier.setVisible(transcript.more or len(shown) < len(transcript.turns))
        draft = transcript.draft
        for turn in shown:
            self._add(turn, draft if draft and draft.turn == turn.id else None)

    def prepend(self, earlier: Transcript) -> None:
        bar = self.verticalScrollBar()
        self._from_bottom = bar.maximum() - bar.value()
        shown = _latest(earlier.turns)
        self._earlier.setVisible(earlier.more or len(shown) < len(earlier.turns))
        for index, turn in enumerate(shown):
            view = self._build(turn, None)
            self.views.insert(index, view)
            self.body.insertWidget(index + 1, view)  # below the button

    def update_turn(self, event: TurnChanged) -> None:
        """Redraws a turn that is shown, or adds one that has begun to run."""
        for view in self.views:
            if view.turn.id == event.turn.id:
                view.present(event.turn, event.draft)
                return
        if event.draft:
            self._remove_other_branch(event.turn)
            self._add(event.turn, event.draft)

    def stream(self, event: StreamEvent) -> None:
        if self.views:
            self.views[-1].stream(event)

    def page(self, direction: int) -> None:
        steps = QAbstractSlider.SliderAction
        self.verticalScrollBar().triggerAction(steps.SliderPageStepAdd if direction > 0 else steps.SliderPageStepSub)

    def _add(self, turn: Turn, draft: Draft | None) -> None:
        view = self._build(turn, draft)
        self.views.append(view)
        self.body.addWidget(view)
        if len(self.views) > LIVE_TURNS:
            self._remove(self.views[:-LIVE_TURNS])
            self._earlier.show()
        self._from_bottom = 0
        self._keep_place()

    def _remove_other_branch(self, turn: Turn) -> None:
        """After an edit or a retry: the turn's old version, and all that followed it."""
        for index, view in enumerate(self.views):
            if view.turn.id in turn.versions:
                self._remove(self.views[index:])
                return

    def _remove(self, views: Sequence[TurnView]) -> None:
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
        self._from_bottom = 0 if bar.sliderPosition() >= bar.maximum() - NEAR_BOTTOM else None
        if bar.sliderPosition() <= 0 and not bar.isSliderDown() and self._earlier.isVisible():
            self.earlier_wanted.emit()
