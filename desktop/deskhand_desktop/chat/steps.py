"""The steps of a turn: notices and answers, cards for calls and for each member's work, and what was sent out."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from deskhand.common import guard_actions
from deskhand.common.marked_answers import general_knowledge
from deskhand.protocol.activity import ShowSent
from deskhand.protocol.calls import Call, UndoCall
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Asked, Compacted, Guarded, Noted, Planned, Record, Requested, Sent
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.calls import Status, call_details, call_title, finished_status, waits_for_user
from deskhand_desktop.chat.live import LiveAnswer
from deskhand_desktop.chat.query_result import query_result
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import clear, column, panel, row
from deskhand_desktop.ui.remark import Remark
from deskhand_desktop.ui.theme import scaled
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, code_area, styled

KEPT_PROGRESS = 90  # characters
SHOWN_PROGRESS = 45  # characters, once runs of white space are closed up
STATUS_WIDTH = 140  # up to which a card's status is not shortened for the sake of its title

# What else a guardrail does shows as the turn's problem, or only under Activity.
_SHOWN_GUARD_ACTIONS = ("redacted", "masked", "hashed", "withheld", "marked", "retried", "switched")


class Steps(QWidget):
    """One thread's records. A member's thread is a `Steps` inside the card that began it."""

    def __init__(self, link: Link, thread: str) -> None:
        super().__init__()
        self._link = link
        self._thread = thread
        self._records_shown = 0
        self._speaker = ""
        self._live: LiveAnswer | None = None
        self.cards: dict[str, _Card] = {}
        self._column = column()
        self.setLayout(self._column)

    def hold(self, live: LiveAnswer) -> None:
        """Shows a streaming answer at the end, until the next `present`."""
        self._live = live
        self._column.addWidget(live)
        self.show()

    def present(self, turn: Turn, *, running: bool) -> None:
        """Records only ever get added."""
        if self._live:
            self._column.removeWidget(self._live)
        for record in turn.records[self._records_shown :]:
            for widget in self._widgets(record, turn):
                self._column.addWidget(widget)
        self._records_shown = len(turn.records)
        if self._live:  # no answer took its place
            self._live.hide()
            self._live.deleteLater()
            self._live = None
        calls = turn.calls
        for card in self.cards.values():
            card.present(turn, calls, running=running)
        self.setVisible(self._column.count() > 0)

    def progress(self, key: str, text: str) -> None:
        """Shows what a call or a member's thread reports, on the card that it lies within."""
        for card in self.cards.values():
            if card.contains(key):
                card.progress(key, text)

    def _widgets(self, record: Record, turn: Turn) -> list[QWidget]:
        if isinstance(record, Asked) and record.node:
            graph_thread, _, _ = record.thread.removesuffix(record.node).rpartition("/")
            if graph_thread == self._thread:
                return [self._new_card(record.thread, turn)]
        if record.thread != self._thread:
            return []
        match record:
            case Asked() if record.approach == "general":
                return [Remark("globe", translated(general_knowledge()), look="warning")]
            case Planned() if _was_rewritten(record, turn.thread(self._thread)):
                return [Remark("magnifying-glass", tr("Searched for: {}").format(record.question))]
            case Noted():
                return [Label(translated(record.text), "warning", selectable=True)]
            case Guarded() if record.action in _SHOWN_GUARD_ACTIONS:
                return [Label(translated(guard_actions.describe(record)), "muted", selectable=True)]
            case Compacted() if record.summary:
                return [_folded_text(tr("Earlier messages were summarised to fit the model"), record.summary)]
            case Compacted():
                return [Label(tr("Passages from earlier questions were set aside to fit the model."), "muted")]
            case Requested():
                return [self._new_card(record.call, turn)]
            case Answered():
                return self._answer_widgets(record, turn.thread(self._thread))
        return []

    def _answer_widgets(self, record: Answered, thread: Turn) -> list[QWidget]:
        widgets: list[QWidget] = []
        if record.agent != self._speaker and not self._thread:
            self._speaker = record.agent
            widgets.append(Label(record.agent, "speaker"))
        if record.reasoning and not record.screened:
            widgets.append(_folded_text(tr("Reasoning"), record.reasoning))
        if not record.text:
            return widgets
        annotations = Annotations.of(record, thread)
        if self._live:
            self._live.settle(record.text, annotations)
            widgets.append(self._live)
            self._live = None
        else:
            answer = AnswerView()
            answer.present(record.text, annotations)
            answer.source_wanted.connect(self._link.quotes_wanted)
            widgets.append(answer)
        return widgets

    def _new_card(self, key: str, turn: Turn) -> QWidget:
        self.cards[key] = _Card(self._link, key, turn)
        return self.cards[key]


class _Card(QFrame):
    """A call, or a node of a graph. Its details are built only once it is opened.

    Its key is the call's id or the node's thread. A member who is given a task by a call works in a thread of that id.
    """

    def __init__(self, link: Link, key: str, turn: Turn) -> None:
        super().__init__()
        self._link = link
        self._key = key
        self._turn = turn
        self._turn_calls: dict[str, Call] = {}
        self._running = False
        self._progress = ""
        self._member_steps: Steps | None = None
        self._detailed_call: Call | None = None
        self._toggle = Button(look="flat", on=self._toggle_details)
        self.title = OneLine()
        self.status = OneLine(look="muted")
        self._undo = Button(tr("Undo"), "arrow-counter-clockwise", "flat", on=self._undo_call)
        self._review = Button(tr("Review…"), look="primary", on=self._review_call)
        self._result = column()  # a query's, which shows even while the details are closed
        self._details = column()
        self._body = panel(column(self._details, margins=(8, 0, 4, 6)))
        head = row(self._toggle, self.title, None, self.status, self._undo, self._review, gap=6)
        styled(self, "card").setLayout(column(head, self._result, self._body, gap=2, margins=(4, 3, 8, 3)))
        self._body.hide()

    def present(self, turn: Turn, turn_calls: dict[str, Call], *, running: bool) -> None:
        """`turn_calls` is `turn.calls`, which would be slow to work out again for each card."""
        self._turn = turn
        self._turn_calls = turn_calls
        self._running = running
        self._refresh()

    def contains(self, key: str) -> bool:
        """Whether a thread or a call is this card's, or lies within it."""
        while key and key != self._key:
            if key in self._turn_calls:
                key = self._turn_calls[key].requested.thread
            else:
                key, _, _ = key.rpartition("/")
        return key == self._key

    def progress(self, key: str, text: str) -> None:
        """A member streams pieces of one text, whereas each report of a tool replaces the last."""
        is_member = bool(self._turn.thread(key).records)
        if is_member:
            text = self._progress + text
        self._progress = text[-KEPT_PROGRESS:]
        self.status.setText(" ".join(self._progress.split())[-SHOWN_PROGRESS:])

    def _refresh(self) -> None:
        thread = self._turn.thread(self._key)
        call = self._call(thread)
        waiting = self._waiting_call()
        status = self._status(thread, call, waiting)
        self._toggle.present(symbol=status.symbol, tip=tr("Show the details"), colour=status.colour)
        self.title.setText(
            call_title(call) if call else f"{thread.question.node} · {thread.question.agent}".strip(" ·")
        )
        self.status.setText(status.text)
        status_width = self.status.fontMetrics().horizontalAdvance(status.text) + 2
        self.status.setMinimumWidth(min(scaled(STATUS_WIDTH), status_width))
        self._review.setVisible(waiting is not None)
        self._undo.setVisible(bool(call and call.finished and call.finished.change and not call.undone))
        if call and call.finished and call.finished.table and not self._result.count():
            self._result.addWidget(query_result(self._link, call.finished.table))
        if self._body.isVisibleTo(self):
            self._fill_details(thread, call)

    def _call(self, thread: Turn) -> Call | None:
        """The call that the card stands for. In a graph, a node without an agent makes one: a tool, or a question."""
        if self._key in self._turn_calls:
            return self._turn_calls[self._key]
        calls = list(thread.calls.values())
        return calls[0] if calls and not thread.question.agent else None

    def _waiting_call(self) -> Call | None:
        for call in self._turn_calls.values():
            if waits_for_user(call, running=self._running) and self.contains(call.id):
                return call
        return None

    def _status(self, thread: Turn, call: Call | None, waiting: Call | None) -> Status:
        if call and call.finished:
            return finished_status(call, call.finished)
        if call is None and thread.final:
            return Status("check-circle", "good", f"{thread.final.seconds:.1f} s")
        if waiting:
            return Status("hand", "warning", tr("May have run") if waiting.in_flight else tr("Waits for you"))
        if self._running:
            return Status("hourglass", "accent", tr("Working…"))
        return Status("x-circle", "muted", tr("Not finished"))

    def _fill_details(self, thread: Turn, call: Call | None) -> None:
        if thread.records and thread.question.agent:  # a member's thread
            if not self._member_steps:
                self._member_steps = Steps(self._link, self._key)
                clear(self._details)
                self._details.addWidget(_folded_text(tr("Task"), thread.question.text))
                self._details.addWidget(self._member_steps)
            self._member_steps.present(self._turn, running=self._running)
        elif call and call != self._detailed_call:
            self._detailed_call = call
            clear(self._details)
            for widget in call_details(self._link, call):
                self._details.addWidget(widget)

    def _toggle_details(self) -> None:
        self._body.setVisible(not self._body.isVisibleTo(self))
        self._refresh()

    def _review_call(self) -> None:
        if call := self._waiting_call():
            self._link.review_wanted.emit(call.id)

    def _undo_call(self) -> None:
        if call := self._call(self._turn.thread(self._key)):
            self._link.do(UndoCall(self._turn.conversation, self._turn.id, call.id))


def _was_rewritten(planned: Planned, thread: Turn) -> bool:
    is_searched = planned.need not in ("nothing", "tools")
    return is_searched and planned.question.split() != thread.asked_text.split()


def _folded_text(title: str, text: str) -> Fold:
    return Fold(title, partial(Label, text, "muted", selectable=True))


async def show_sent(parent: QWidget, link: Link, conversation: str, requests: list[Sent]) -> None:
    """A dialog with the exact text of each request that a turn sent to the cloud."""
    options = [
        (tr("Request {} of {}, to {}").format(index + 1, len(requests), request.provider), index)
        for index, request in enumerate(requests)
    ]
    chooser = choice(options, current=len(requests) - 1, name=tr("Request"))
    view = code_area("", read_only=True, lines=22)

    async def load() -> None:
        view.setPlainText(await link.call(ShowSent(conversation, requests[chooser.currentIndex()])))

    chooser.currentIndexChanged.connect(lambda: link.spawn(load(), replacing=view))
    await load()
    await dialogs.show(parent, tr("What was sent"), chooser, view)
