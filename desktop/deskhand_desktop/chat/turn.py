"""One turn in the transcript: the question, what happened, the answer and its sources."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QBoxLayout, QWidget

from deskhand.common.marked_answers import marked_answer
from deskhand.protocol.agents import CheckAgent, ReadAgent
from deskhand.protocol.base import DeskhandError, Problem
from deskhand.protocol.calls import CallProgress
from deskhand.protocol.chat import Draft, MemberStreamed, Rate, Turn
from deskhand.protocol.records import Answered, Approach, Assigned, Ended, Passage, Rated, Sent
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.chat import gaps
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.check_result import check_result
from deskhand_desktop.chat.controller import ChatController, StreamEvent
from deskhand_desktop.chat.live import LiveAnswer
from deskhand_desktop.chat.passages import passage_chips
from deskhand_desktop.chat.question import question_view
from deskhand_desktop.chat.steps import Steps, show_sent
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import clear, column, panel, row
from deskhand_desktop.ui.remark import Remark
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine, copy_to_clipboard
from deskhand_desktop.wording import count

SHOWN_CHIPS = 8
SHOWN_PASSAGES = 40
_MENDED_ON_THE_MODELS_PAGE = ("no_model", "key", "unreachable", "server", "crash", "input")


class TurnView(QWidget):
    def __init__(self, link: Link, controller: ChatController, turn: Turn, draft: Draft | None) -> None:
        super().__init__()
        self._link = link
        self._controller = controller
        self.turn = turn
        self.steps = Steps(link, thread="")
        self.diagram: Diagram | None = None
        self._live: LiveAnswer | None = None
        self._partly_read: gaps.PartlyRead | None = None
        self._ending = column()
        question = question_view(turn, edit=self._edit, show_version=self._show_version)
        self._column = column(question, self.steps, self._ending)
        self.setLayout(self._column)
        self.present(turn, draft)
        controller.state_changed.connect(self._refresh_offer)

    @property
    def running(self) -> bool:
        return self._live is not None

    def present(self, turn: Turn, draft: Draft | None) -> None:
        """Records only ever get added. `draft` is None unless the turn is being answered."""
        self.turn = turn
        self.steps.present(turn, running=draft is not None)
        if self.diagram:
            self.diagram.follow(turn, draft is not None)
        elif assigned := turn.last(Assigned):
            self.diagram = Diagram()
            self._link.spawn(self._draw_team(self.diagram, assigned))
        self._live = None
        self._partly_read = None
        clear(self._ending)
        if draft:
            self._add_live_answer(draft)
        else:
            self._add_ending()

    def stream(self, event: StreamEvent) -> None:
        if isinstance(event, MemberStreamed):
            self.steps.progress(event.thread, event.text)
        elif isinstance(event, CallProgress):
            self.steps.progress(event.call, event.text)
        elif self._live:
            self._live.take(event)

    async def _draw_team(self, diagram: Diagram, assigned: Assigned) -> None:
        with contextlib.suppress(DeskhandError, RuntimeError):  # the agent may have been deleted, or this view
            source = await self._link.call(ReadAgent(assigned.agent, assigned.version))
            spec = await self._link.call(CheckAgent(source))
            if spec.team:
                diagram.present(spec)
                diagram.follow(self.turn, self.running)
                self._column.insertWidget(1, diagram)

    def _add_live_answer(self, draft: Draft) -> None:
        answer = AnswerView()
        answer.source_wanted.connect(self._link.quotes_wanted)
        passages = self.turn.passages
        self._live = LiveAnswer(answer, draft, Annotations(self.turn.given, look="pending"))
        self.steps.hold(self._live)
        if passages:  # they can be read while the model is still at work
            self._ending.addWidget(passage_chips(self._link, passages[:SHOWN_CHIPS]))

    def _add_ending(self) -> None:
        if self.turn.waiting:
            stop = Button(tr("End this turn"), look="flat", on=self._controller.stop)
            self._ending.addLayout(row(Label(tr("Waiting for your decision."), "muted", wrap=False), stop, None))
            return
        ended = self.turn.ended
        problem = ended.problem if ended else None
        if not ended:
            interrupted = Problem("crash", tr("This answer was interrupted."))
            resume = Button(tr("Continue"), "play", on=self._controller.resume)
            self._ending.addWidget(self._problem_card(interrupted, first_buttons=[resume]))
        elif problem:
            self._ending.addWidget(self._problem_card(problem))

        failed_without_answer = problem is not None and problem.kind != "blocked" and not self.turn.answer
        if failed_without_answer and self.turn.passages:
            self._ending.addWidget(Label(tr("The best passages from your files:"), "muted"))
            self._ending.addWidget(self._passage_list())
        elif self.turn.answer:
            self._add_basis()

        if ended and (self.turn.answer or not problem):
            self._ending.addLayout(self._footer(ended))

    def _problem_card(self, problem: Problem, first_buttons: Sequence[Button] = ()) -> QWidget:
        lines = [Label(translated(problem.cause), "heading", selectable=True)]
        buttons = [*first_buttons, Button(tr("Retry"), "arrow-clockwise", on=self._retry)]
        if problem.advice:
            lines.append(Label(translated(problem.advice)))
            if problem.kind in _MENDED_ON_THE_MODELS_PAGE:
                buttons.append(Button(tr("Models"), "cube", on=partial(self._link.page_wanted.emit, "models")))
        look = "card" if problem.kind == "no_model" else "problem"
        return panel(column(*lines, row(*buttons, None), margins=3 * GAP // 2), look)

    def _add_basis(self) -> None:
        """What the answer rests on, and what it lacks."""
        turn = self.turn
        for widget in check_result(self._link, turn):
            self._ending.addWidget(widget)
        if turn.found is False:
            self._ending.addWidget(gaps.not_found(self._link, turn, self._ask_again))
        elif gaps.is_not_from_files(turn):
            self._ending.addWidget(Remark("info", tr("This answer is not from your files.")))
        if turn.retrieved and turn.retrieved.unread:
            self._partly_read = gaps.PartlyRead(turn, turn.retrieved, self._ask_again)
            self._ending.addWidget(self._partly_read)
            self._refresh_offer()

        listed: Sequence[Passage] = ()
        if turn.citations:
            listed = turn.citations
            self._add_chips(tr("Sources"), listed)
        elif turn.passages and turn.found is not False and not gaps.is_not_from_files(turn):
            listed = turn.passages[:SHOWN_CHIPS]
            self._add_chips(tr("Passages given to the model"), listed)
        if {passage.number for passage in turn.given} - {passage.number for passage in listed}:
            fold_title = count(len(turn.given), "passage")
            if not (turn.final and turn.final.is_direct):
                fold_title = tr("{} given to the model").format(fold_title)
            self._ending.addWidget(Fold(fold_title, self._passage_list))

    def _add_chips(self, title: str, passages: Sequence[Passage]) -> None:
        quotes = [quote for statement in self.turn.statements for quote in statement.cited_quotes]
        self._ending.addWidget(Label(title, "muted"))
        self._ending.addWidget(passage_chips(self._link, passages, quotes))

    def _passage_list(self) -> QWidget:
        passages = self.turn.given[:SHOWN_PASSAGES]
        cards = [HitCard(self._link, passage.hit, passage.number, self.turn.question.text) for passage in passages]
        return panel(column(*cards))

    def _refresh_offer(self) -> None:
        """Only the last turn's unread files can be read next."""
        if self._partly_read:
            last_turn = self._controller.last_turn
            self._partly_read.offer.setVisible(last_turn is not None and last_turn.id == self.turn.id)

    def _footer(self, ended: Ended) -> QBoxLayout:
        answer = marked_answer(self.turn, translated)
        copy = Button(symbol="copy", look="flat", tip=tr("Copy answer"), on=partial(copy_to_clipboard, answer))
        copy.setEnabled(bool(answer))
        buttons = [copy, Button(symbol="arrow-clockwise", look="flat", tip=tr("Retry"), on=self._retry)]
        if self.turn.last(Assigned):
            buttons.append(self._rating_button(1, "thumbs-up", tr("Good answer")))
            buttons.append(self._rating_button(-1, "thumbs-down", tr("Bad answer")))
        if self.turn.all(Sent):
            buttons.append(Button(symbol="paper-plane-tilt", look="flat", tip=tr("What was sent"), on=self._show_sent))
        facts = OneLine("  " + " · ".join(self._facts(ended)), "muted")
        return row(*buttons, facts, gap=0, grow=facts)

    def _facts(self, ended: Ended) -> list[str]:
        facts = []
        if answered := self.turn.last(Answered):
            writer = "Deskhand" if answered.is_direct else answered.model.name
            facts.append(f"{writer} · {answered.seconds:.1f} s")
            if answered.masked:
                facts.append(tr("{} masked").format(count(answered.masked, "personal detail")))
        if ended.outcome == "stopped":
            facts.append(tr("Stopped"))
        return facts

    def _rating_button(self, rating: Literal[-1, 1], symbol: str, tip: str) -> Button:
        """A second click takes the rating back."""
        rated = self.turn.last(Rated)
        is_given = rated is not None and rated.rating == rating
        rate = partial(self._link.do, Rate(self.turn.conversation, self.turn.id, 0 if is_given else rating))
        return Button(symbol=f"{symbol}-fill" if is_given else symbol, look="flat", tip=tip, on=rate)

    def _retry(self) -> None:
        self._link.spawn(self._controller.retry(self.turn))

    def _ask_again(self, approach: Approach) -> None:
        self._link.spawn(self._controller.ask_again(self.turn, approach))

    def _edit(self) -> None:
        self._controller.start_edit(self.turn)

    def _show_version(self, version: int) -> None:
        self._link.spawn(self._controller.show_version(self.turn, version))

    def _show_sent(self) -> None:
        self._link.spawn(show_sent(self, self._link, self.turn.conversation, self.turn.all(Sent)))
