"""One turn in the transcript: the question, what happened, the answer and its sources."""

from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from deskhand.protocol.base import Problem
from deskhand.protocol.chat import Draft, Streamed, Turn, Working
from deskhand.protocol.records import Answered, Compacted, Noted, Passage, Record
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.link import Link
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.theme import COLUMN, GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine, tr
from deskhand_desktop.wording import count

FRAME_MILLISECONDS = 40
SHOWN_QUESTION = 3000  # characters; Copy and Edit get all of it
SHOWN_CHIPS, SHOWN_PASSAGES = 8, 40
_ACTIVITIES = {
    "attaching": "Reading the attached files…",
    "loading": "Loading the model…",
    "reading": "Reading part {done} of {total}…",
    "searching": "Searching your files…",
    "compacting": "Summarising the earlier conversation…",
    "thinking": "Thinking…",
}


class TurnView(QWidget):
    retry_wanted = Signal(object)
    edit_wanted = Signal(object)
    version_wanted = Signal(int)

    def __init__(self, link: Link, turn: Turn, draft: Draft | None) -> None:
        super().__init__()
        self._link, self.turn = link, turn
        self._steps, self._ending = column(), column()
        self._shown_records = 0
        self._live: _LiveAnswer | None = None
        self._column = column(self._question(), self._steps, self._ending)
        self.setLayout(self._column)
        self.present(turn, draft)

    @property
    def running(self) -> bool:
        return self._live is not None

    def present(self, turn: Turn, draft: Draft | None) -> None:
        """Records only ever get added. `draft` is None unless the turn is being answered."""
        self.turn = turn
        for record in turn.records[self._shown_records :]:
            for widget in self._step(record):
                self._steps.addWidget(widget)
        self._shown_records, self._live = len(turn.records), None
        clear(self._ending)
        if draft:
            self._live = _LiveAnswer(self._answer_view(), draft, self._labels(turn.passages))
            self._ending.addWidget(self._live)
            if turn.passages:  # they can be read while the model is still at work
                self._ending.addWidget(panel(Flow(*map(self._chip, turn.passages[:SHOWN_CHIPS]))))
        else:
            self._add_ending()

    def stream(self, event: Streamed | Working) -> None:
        if self._live:
            self._live.take(event)

    def _question(self) -> QWidget:
        asked, versions = self.turn.question, self.turn.versions
        shown = asked.text if len(asked.text) <= SHOWN_QUESTION else f"{asked.text[:SHOWN_QUESTION]}…"
        text = Label(shown, selectable=True)
        widest = max(map(text.fontMetrics().horizontalAdvance, shown.split("\n")))
        text.setMinimumWidth(1)  # a long address must not widen the page
        bubble = panel(column(text, margins=(14, 9, 14, 9)), "bubble")
        bubble.setMaximumWidth(min(widest + 34, COLUMN * 4 // 5))
        files = [OneLine(f"📎 {PurePath(path).name}", "muted") for path in asked.attachments]
        tools = [
            Button(symbol="copy", look="flat", tip=tr("Copy message"), on=partial(_copy, asked.text)),
            Button(symbol="pencil-simple", look="flat", tip=tr("Edit"), on=lambda: self.edit_wanted.emit(self.turn)),
        ]
        pager = row(gap=0)
        if len(versions) > 1:
            at = versions.index(self.turn.id)
            for step, symbol, tip in ((-1, "caret-left", "Previous version"), (1, "caret-right", "Next version")):
                other = versions[(at + step) % len(versions)]
                button = Button(symbol=symbol, look="flat", tip=tr(tip), on=partial(self.version_wanted.emit, other))
                button.setEnabled(0 <= at + step < len(versions))
                pager.addWidget(button)
            pager.insertWidget(1, Label(f"{at + 1} / {len(versions)}", "muted", wrap=False))
        lines = [row(None, bubble, grow=bubble), *(row(None, file) for file in files), row(None, pager, *tools, gap=0)]
        return panel(column(*lines, gap=2))

    def _step(self, record: Record) -> list[QWidget]:
        match record:
            case Noted():
                return [Label(record.text, "warning", selectable=True)]
            case Compacted():
                if record.summary:
                    return [_folded_text(tr("Earlier messages were summarised to fit the model"), record.summary)]
                return [Label(tr("Passages from earlier questions were set aside to fit the model."), "muted")]
            case Answered():
                (answer := self._answer_view()).present(record.text, self._labels(record.citations))
                return [_folded_text(tr("Reasoning"), record.reasoning), answer] if record.reasoning else [answer]
        return []

    def _add_ending(self) -> None:
        turn, ending = self.turn, self._ending
        retry = partial(self.retry_wanted.emit, turn)
        if not turn.ended:
            ending.addWidget(self._problem(Problem("crash", tr("This answer was interrupted.")), retry))
        elif turn.ended.problem:
            ending.addWidget(self._problem(turn.ended.problem, retry))
        if turn.passages and not turn.answer and turn.ended and turn.ended.problem:
            ending.addWidget(Label(tr("The best passages from your files:"), "muted"))
            ending.addWidget(self._passage_list())
        elif chips := turn.citations or turn.passages[:SHOWN_CHIPS] * bool(turn.answer):
            ending.addWidget(Label(tr("Sources") if turn.citations else tr("Passages given to the model"), "muted"))
            ending.addWidget(panel(Flow(*map(self._chip, chips))))
            if len(chips) < len(turn.passages):
                title = tr("All {} given to the model").format(count(len(turn.passages), "passage"))
                ending.addWidget(Fold(title, self._passage_list))
        if turn.ended and (turn.answer or not turn.ended.problem):
            last = turn.last(Answered)
            about = [f"{last.model.name} · {last.seconds:.1f} s"] if last else []
            if last and last.masked:
                about.append(tr("{} masked").format(count(last.masked, "personal detail")))
            about += [tr("Stopped")] * (turn.ended.outcome == "stopped")
            copy = Button(symbol="copy", look="flat", tip=tr("Copy answer"), on=partial(_copy, turn.answer))
            copy.setEnabled(bool(turn.answer))
            again = Button(symbol="arrow-clockwise", look="flat", tip=tr("Retry"), on=retry)
            label = OneLine("  " + " · ".join(about), "muted")
            ending.addLayout(row(copy, again, label, gap=0, grow=label))

    def _problem(self, problem: Problem, retry: partial[None]) -> QWidget:
        lines = [Label(problem.cause, "heading", selectable=True)] + [Label(problem.advice)] * bool(problem.advice)
        buttons = [Button(tr("Retry"), "arrow-clockwise", on=retry)]
        if problem.kind in ("no_model", "key", "unreachable", "server", "crash", "input") and problem.advice:
            buttons.append(Button(tr("Models"), "cube", on=partial(self._link.page_wanted.emit, "models")))
        look = "card" if problem.kind == "no_model" else "problem"
        return panel(column(*lines, row(*buttons, None), margins=3 * GAP // 2), look)

    def _passage_list(self) -> QWidget:
        passages, query = self.turn.passages[:SHOWN_PASSAGES], self.turn.question.text[:200]
        return panel(column(*(HitCard(self._link, passage.hit, passage.number, query) for passage in passages)))

    def _chip(self, passage: Passage) -> Button:
        label = self.fontMetrics().elidedText(passage.hit.label, Qt.TextElideMode.ElideMiddle, 380)
        show = partial(self._link.source_wanted.emit, passage.hit)
        return Button(f"{passage.number}  {label}", look="chip", tip=passage.hit.path, on=show)

    def _answer_view(self) -> AnswerView:
        view = AnswerView()
        view.cited.connect(self._open_citation)
        return view

    def _open_citation(self, number: int) -> None:
        for passage in (*self.turn.citations, *self.turn.passages):
            if passage.number == number:
                self._link.source_wanted.emit(passage.hit)
                return

    @staticmethod
    def _labels(passages: tuple[Passage, ...]) -> dict[int, str]:
        return {passage.number: passage.hit.label for passage in passages}


class _LiveAnswer(QWidget):
    """What is streaming now. Deltas are gathered and drawn a frame at a time."""

    def __init__(self, view: AnswerView, draft: Draft, labels: dict[int, str]) -> None:
        super().__init__()
        self._view, self._labels, self._text, self._reasoning = view, labels, draft.text, draft.reasoning
        self._status = Label(tr(_ACTIVITIES[draft.activity]).format(done="…", total="…"), "muted")
        self._fold = Fold(tr("Reasoning"), lambda: Label(self._reasoning.strip(), "muted", selectable=True))
        self.setLayout(column(self._fold, self._status, view))
        self._timer = QTimer(self, singleShot=True, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._draw)
        self._draw()

    def take(self, event: Streamed | Working) -> None:
        if isinstance(event, Working):
            self._status.setText(tr(_ACTIVITIES[event.activity]).format(done=event.done, total=event.total))
            return
        self._text += event.text
        self._reasoning += event.reasoning
        if not self._timer.isActive():
            self._timer.start()

    def _draw(self) -> None:
        self._status.setVisible(not self._text)
        self._fold.setVisible(bool(self._reasoning.strip()))
        if isinstance(self._fold.content, Label):
            self._fold.content.setText(self._reasoning.strip())
        if self._text:
            self._view.present(self._text.replace("\r", ""), self._labels, growing=True)


def _folded_text(title: str, text: str) -> Fold:
    return Fold(title, lambda: Label(text, "muted", selectable=True))


def _copy(text: str) -> None:
    QGuiApplication.clipboard().setText(text)
