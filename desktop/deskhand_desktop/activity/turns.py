"""The latest turns, each with its timeline."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskhand.protocol.activity import ListTurns, Moment, ShowTimeline, TurnOutcome, TurnSummary
from deskhand_desktop.activity.audit import event_title
from deskhand_desktop.chat.steps import show_sent
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.layouts import column, fill, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import moment

_OUTCOMES: dict[TurnOutcome, str] = {
    "open": translatable("open"),
    "done": translatable("done"),
    "stopped": translatable("stopped"),
    "failed": translatable("failed"),
}


class TurnsTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.turns: Table[TurnSummary] = Table(
            Column(tr("When"), lambda turn: moment(turn.time), width=150),
            Column(tr("Question"), lambda turn: turn.question),
            Column(tr("Took"), lambda turn: f"{turn.seconds:.1f} s", width=90),
            Column(tr("Outcome"), _outcome_text, width=100, colour=_outcome_colour),
            empty=tr("Each question that you ask appears here, with all that happened to answer it."),
        )
        self.timeline: Table[Moment] = Table(
            Column(tr("At"), lambda step: f"{step.at:.2f} s", width=90),
            Column(tr("Step"), lambda step: event_title(step.kind), width=130),
            Column(tr("Who"), lambda step: translated(step.who), width=130),
            Column(tr("Tool"), lambda step: step.tool, width=140),
            Column(tr("What"), lambda step: translated(step.text)),
        )
        self._open_button = Button(tr("Open the chat"), on=self._open_chat)
        self._sent_button = Button(tr("What was sent"), on=lambda: link.spawn(self._show_sent()))
        heading = row(Label(tr("Timeline"), "heading"), None, self._sent_button, self._open_button)
        fill(self, column(self.turns, heading, self.timeline))
        self.turns.selectionModel().selectionChanged.connect(
            lambda: link.spawn(self._load_timeline(), replacing=self.timeline)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    async def _load(self) -> None:
        self.turns.present(await self._link.call(ListTurns()), key=lambda turn: turn.id)
        if not self.turns.selected():
            self.turns.selectRow(0)
        await self._load_timeline()

    async def _load_timeline(self) -> None:
        selected = self.turns.selected()
        self._open_button.setEnabled(bool(selected))
        steps = await self._link.call(ShowTimeline(selected[0].id)) if selected else ()
        self.timeline.present(steps)
        self._sent_button.setEnabled(any(step.sent for step in steps))

    def _open_chat(self) -> None:
        self._link.chat_wanted.emit(self.turns.selected()[0].conversation)

    async def _show_sent(self) -> None:
        requests = [step.sent for step in self.timeline.rows if step.sent]
        await show_sent(self, self._link, self.turns.selected()[0].conversation, requests)


def _outcome_text(turn: TurnSummary) -> str:
    return tr(_OUTCOMES[turn.outcome])


def _outcome_colour(turn: TurnSummary) -> str:
    return "danger" if turn.outcome == "failed" else "muted"
