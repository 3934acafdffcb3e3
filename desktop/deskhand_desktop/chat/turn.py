"""One turn in the transcript: the question, what happened, the answer and its sources."""

import contextlib
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from deskhand.protocol.agents import CheckAgent, ReadAgent
from deskhand.protocol.base import DeskhandError, Problem
from deskhand.protocol.calls import CallProgress
from deskhand.protocol.chat import Draft, MemberStreamed, Rate, Resume, Stop, Streamed, Turn, Working
from deskhand.protocol.records import Answered, Assigned, Passage, Rated, Sent
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.live import LiveAnswer
from deskhand_desktop.chat.steps import Steps, show_sent
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.theme import COLUMN, GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine
from deskhand_desktop.wording import count, hit_label

SHOWN_QUESTION = 3000  # characters; Copy and Edit get all of it
SHOWN_CHIPS, SHOWN_PASSAGES = 8, 40


class TurnView(QWidget):
    retry_wanted = Signal(object)
    edit_wanted = Signal(object)
    version_wanted = Signal(int)

    def __init__(self, link: Link, turn: Turn, draft: Draft | None) -> None:
        super().__init__()
        self._link, self.turn = link, turn
        self.steps, self._ending = Steps(link, "", self._chip), column()
        self.diagram: Diagram | None = None
        self._live: LiveAnswer | None = None
        self._column = column(self._question(), self.steps, self._ending)
        self.setLayout(self._column)
        self.present(turn, draft)

    @property
    def running(self) -> bool:
        return self._live is not None

    def present(self, turn: Turn, draft: Draft | None) -> None:
        """Records only ever get added. `draft` is None unless the turn is being answered."""
        self.turn = turn
        self.steps.present(turn, running=bool(draft))
        if self.diagram:
            self.diagram.follow(turn, bool(draft))
        elif assigned := turn.last(Assigned):
            self.diagram = Diagram()
            self._link.spawn(self._draw_team(self.diagram, assigned))
        self._live = None
        clear(self._ending)
        if draft:
            self._live = LiveAnswer(self._answer_view(), draft, self._labels(turn.passages))
            self.steps.hold(self._live)
            if turn.passages:  # they can be read while the model is still at work
                self._ending.addWidget(panel(Flow(*map(self._chip, turn.passages[:SHOWN_CHIPS]))))
        else:
            self._add_ending()

    def stream(self, event: Streamed | Working | MemberStreamed | CallProgress) -> None:
        if isinstance(event, MemberStreamed | CallProgress):
            self.steps.progress(event.thread if isinstance(event, MemberStreamed) else event.call, event.text)
        elif self._live:
            self._live.take(event)

    async def _draw_team(self, diagram: Diagram, assigned: Assigned) -> None:
        with contextlib.suppress(DeskhandError, RuntimeError):  # the agent may have been deleted, or this view
            spec = await self._link.call(CheckAgent(await self._link.call(ReadAgent(assigned.agent, assigned.version))))
            if spec.team:
                diagram.present(spec)
                diagram.follow(self.turn, self.running)
                self._column.insertWidget(1, diagram)

    def _question(self) -> QWidget:
        asked, versions = self.turn.question, self.turn.versions
        shown = asked.text if len(asked.text) <= SHOWN_QUESTION else f"{asked.text[:SHOWN_QUESTION]}…"
        text = Label(shown, selectable=True)
        widest = max(map(text.fontMetrics().horizontalAdvance, shown.split("\n")))
        text.setMinimumWidth(1)  # a long address must not widen the page
        bubble = panel(column(text, margins=(14, 9, 14, 9)), "bubble")
        bubble.setMaximumWidth(min(widest + 34, COLUMN * 4 // 5))
        names = [*(PurePath(path).name for path in asked.attachments), *(one.name for one in asked.resources)]
        files = [OneLine(f"📎 {name}", "muted") for name in names]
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

    def _add_ending(self) -> None:
        turn, ending = self.turn, self._ending
        retry = partial(self.retry_wanted.emit, turn)
        if turn.waiting:
            stop = Button(tr("End this turn"), look="flat", on=partial(self._link.do, Stop(turn.conversation)))
            ending.addLayout(row(Label(tr("Waiting for your decision."), "muted", wrap=False), stop, None))
            return
        if not turn.ended:
            go_on = Button(tr("Continue"), "play", on=partial(self._link.do, Resume(turn.conversation)))
            ending.addWidget(self._problem(Problem("crash", tr("This answer was interrupted.")), retry, go_on))
        elif turn.ended.problem:
            ending.addWidget(self._problem(turn.ended.problem, retry))
        if (
            turn.passages
            and not turn.answer
            and turn.ended
            and turn.ended.problem
            and turn.ended.problem.kind != "blocked"
        ):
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
            ending.addLayout(row(copy, again, *self._extras(), label, gap=0, grow=label))

    def _extras(self) -> list[Button]:
        turn, link, buttons = self.turn, self._link, []
        rating = rated.rating if (rated := turn.last(Rated)) else 0
        for value, symbol, tip in ((1, "thumbs-up", "Good answer"), (-1, "thumbs-down", "Bad answer")) * bool(
            turn.last(Assigned)
        ):
            rate = partial(link.do, Rate(turn.conversation, turn.id, 0 if rating == value else value))  # type: ignore[arg-type]
            buttons.append(Button(symbol=symbol + "-fill" * (rating == value), look="flat", tip=tr(tip), on=rate))
        if sent := turn.all(Sent):
            show = partial(show_sent, self, link, turn.conversation, sent)
            buttons.append(
                Button(symbol="paper-plane-tilt", look="flat", tip=tr("What was sent"), on=lambda: link.spawn(show()))
            )
        return buttons

    def _problem(self, problem: Problem, retry: partial[None], *more: Button) -> QWidget:
        lines = [Label(translated(problem.cause), "heading", selectable=True)] + [
            Label(translated(problem.advice))
        ] * bool(problem.advice)
        buttons = [*more, Button(tr("Retry"), "arrow-clockwise", on=retry)]
        if problem.kind in ("no_model", "key", "unreachable", "server", "crash", "input") and problem.advice:
            buttons.append(Button(tr("Models"), "cube", on=partial(self._link.page_wanted.emit, "models")))
        look = "card" if problem.kind == "no_model" else "problem"
        return panel(column(*lines, row(*buttons, None), margins=3 * GAP // 2), look)

    def _passage_list(self) -> QWidget:
        passages, query = self.turn.passages[:SHOWN_PASSAGES], self.turn.question.text[:200]
        return panel(column(*(HitCard(self._link, passage.hit, passage.number, query) for passage in passages)))

    def _chip(self, passage: Passage) -> Button:
        label = self.fontMetrics().elidedText(hit_label(passage.hit), Qt.TextElideMode.ElideMiddle, 380)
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
        return {passage.number: hit_label(passage.hit) for passage in passages}


def _copy(text: str) -> None:
    QGuiApplication.clipboard().setText(text)
