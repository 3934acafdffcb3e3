"""The steps of a turn as cards: tool calls, hand-offs, and the work of each team member."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from deskhand.protocol.activity import ShowSent
from deskhand.protocol.calls import ASK_USER, HAND_OFF, Call, UndoCall
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Asked, Compacted, Guarded, Noted, Passage, Record, Requested, Sent
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.live import LiveAnswer
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, code_area, styled
from deskhand_desktop.wording import arguments_text, hit_label, visible

SHOWN_RESULT, SHOWN_TAIL = 200_000, 90  # characters
_OUTCOMES = {
    "ok": ("check-circle", "good", ""),
    "error": ("warning-circle", "danger", "Failed"),
    "rejected": ("prohibit", "muted", "Rejected"),
    "answered": ("chat-circle", "good", "Answered by you"),
    "stopped": ("x-circle", "muted", "Not run"),
    "unknown": ("question", "warning", "Outcome unknown"),
}


class Steps(QWidget):
    """One thread's records. A member's thread is a `Steps` inside the card that began it."""

    def __init__(self, link: Link, thread: str, chip: Callable[[Passage], QWidget]) -> None:
        super().__init__()
        self._link, self._thread, self._chip, self._column = link, thread, chip, column()
        self._shown, self._speaker, self.cards = 0, "", dict[str, _Card]()
        self._live: LiveAnswer | None = None
        self.setLayout(self._column)

    def hold(self, live: LiveAnswer) -> None:
        self._live = live
        self._column.addWidget(live)
        self.show()

    def present(self, turn: Turn, running: bool) -> None:
        """Records only ever get added."""
        if self._live:
            self._column.removeWidget(self._live)
        for record in turn.records[self._shown :]:
            for widget in self._widgets(record, turn):
                self._column.addWidget(widget)
        if self._live:  # no answer took its place
            self._live.hide()
            self._live.deleteLater()
            self._live = None
        self._shown, calls = len(turn.records), turn.calls
        for key, card in self.cards.items():
            card.present(turn, calls.get(key), running)
        self.setVisible(self._column.count() > 0)

    def progress(self, key: str, text: str) -> None:
        for own, card in self.cards.items():
            if own == key or card.holds(key):
                card.progress(key, text)

    def _widgets(self, record: Record, turn: Turn) -> list[QWidget]:
        if (
            isinstance(record, Asked)
            and record.node
            and record.thread.removesuffix(record.node).rpartition("/")[0] == self._thread
        ):
            return [self._card(record.thread)]
        if record.thread != self._thread:
            return []
        match record:
            case Noted():
                return [Label(translated(record.text), "warning", selectable=True)]
            case Guarded(action="redacted" | "masked" | "hashed" | "withheld" | "marked" | "retried" | "switched"):
                return [
                    Label(
                        f"{translated(record.unit)}: {tr(record.action)}. {translated(record.detail)}",
                        "muted",
                        selectable=True,
                    )
                ]
            case Compacted() if record.summary:
                return [_folded_text(tr("Earlier messages were summarised to fit the model"), record.summary)]
            case Compacted():
                return [Label(tr("Passages from earlier questions were set aside to fit the model."), "muted")]
            case Requested():
                return [self._card(record.call)]
            case Answered():
                return self._answer(record)
        return []

    def _answer(self, record: Answered) -> list[QWidget]:
        widgets: list[QWidget] = []
        if record.agent != self._speaker and not self._thread:
            self._speaker = record.agent
            widgets.append(Label(record.agent, "speaker"))
        if record.reasoning and not record.screened:
            widgets.append(_folded_text(tr("Reasoning"), record.reasoning))
        labels = {passage.number: hit_label(passage.hit) for passage in record.citations}
        if record.text and (live := self._live):
            live.settle(record.text, labels)
            self._live = None
            widgets.append(live)
        elif record.text:
            widgets.append(answer := AnswerView())
            answer.present(record.text, labels)
            cited = {passage.number: passage.hit for passage in record.citations}
            answer.cited.connect(lambda number: self._link.source_wanted.emit(cited[number]))
        return widgets

    def _card(self, key: str) -> QWidget:
        self.cards[key] = _Card(self._link, key, self._chip)
        return self.cards[key]


class _Card(QFrame):
    """A call, or a node of a graph. Its details are built only once it is opened."""

    def __init__(self, link: Link, key: str, chip: Callable[[Passage], QWidget]) -> None:
        super().__init__()
        self._link, self._key, self._chip, self._tail = link, key, chip, ""
        self._state: tuple[Turn, Call | None, bool] | None = None
        self._inner: Steps | None = None
        self._filled: object = None
        self._toggle = Button(look="flat", on=self._open)
        self.title, self.status, self._details = OneLine(), OneLine(look="muted"), column()
        self._review = Button(tr("Review…"), look="primary", on=lambda: link.review_wanted.emit(self._waiting()))
        self._undo = Button(tr("Undo"), "arrow-counter-clockwise", "flat", on=self._undo_call)
        self._body = panel(column(self._details, margins=(8, 0, 4, 6)))
        head = row(self._toggle, self.title, None, self.status, self._undo, self._review, gap=6)
        styled(self, "card").setLayout(column(head, self._body, gap=2, margins=(4, 3, 8, 3)))
        self._body.hide()

    def present(self, turn: Turn, call: Call | None, running: bool) -> None:
        self._state, own = (turn, call, running), turn.thread(self._key)
        if call is None and not own.question.agent:  # a tool or a question in a graph
            call = next(iter(own.calls.values()), None)
        symbol, colour, status = self._look(turn, own, call, running)
        self._toggle.present(symbol=symbol, tip=tr("Show the details"), colour=colour)
        self.title.setText(self._title(own, call))
        self.status.setText(status)
        self.status.setMinimumWidth(min(140, self.status.fontMetrics().horizontalAdvance(status) + 2))
        self._review.setVisible(bool(self._waiting()))
        self._undo.setVisible(bool(call and call.finished and call.finished.change and not call.undone))
        if self._body.isVisibleTo(self):
            self._fill(turn, own, call, running)

    def holds(self, key: str) -> bool:
        """Whether a thread or a call lies within this card's."""
        calls = self._state[0].calls if self._state else {}
        while key and key != self._key:
            key = calls[key].requested.thread if key in calls else key.rpartition("/")[0]
        return bool(key)

    def progress(self, key: str, text: str) -> None:
        is_member = bool(self._state and self._state[0].thread(key).records)
        self._tail = (self._tail * is_member + text)[-SHOWN_TAIL:]
        self.status.setText(" ".join(self._tail.split())[-45:])

    def _title(self, own: Turn, call: Call | None) -> str:
        if call is None:
            return f"{own.question.node} · {own.question.agent}".strip(" ·")
        if call.requested.tool == HAND_OFF and call.requested.summary:
            return f"{call.requested.agent} → {call.arguments['agent']}"
        return visible(translated(call.requested.summary, nested=False) or call.requested.tool) + tr(" (edited)") * (
            call.edited is not None
        )

    def _look(self, turn: Turn, own: Turn, call: Call | None, running: bool) -> tuple[str, str, str]:
        if call and call.undone:
            return "arrow-counter-clockwise", "muted", tr("Undone")
        if call and call.finished:
            symbol, colour, word = _OUTCOMES[call.finished.outcome]
            symbol = "arrows-left-right" if call.requested.tool == HAND_OFF and not word else symbol
            seconds = call.finished.seconds
            time = (f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, seconds * 1000):.0f} ms") if call.started else ""
            return symbol, colour, " · ".join(filter(None, (tr(word), time)))
        if call is None and own.final:
            return "check-circle", "good", f"{own.final.seconds:.1f} s"
        if waiting := self._waiting():
            return "hand", "warning", tr("May have run" if turn.calls[waiting].in_flight else "Waits for you")
        return ("hourglass", "accent", tr("Working…")) if running else ("x-circle", "muted", tr("Not finished"))

    def _waiting(self) -> str:
        assert self._state
        turn, _, running = self._state
        own = (call for call in turn.calls.values() if not call.finished and self.holds(call.id))
        return next(
            (
                call.id
                for call in own
                if (not running if call.in_flight else call.held and not (call.decided and running))
            ),
            "",
        )

    def _open(self) -> None:
        assert self._state
        self._body.setVisible(not self._body.isVisibleTo(self))
        self.present(*self._state)

    def _fill(self, turn: Turn, own: Turn, call: Call | None, running: bool) -> None:
        if own.records and own.question.agent:  # a member's thread
            if not self._inner:
                self._inner = Steps(self._link, self._key, self._chip)
                clear(self._details)
                self._details.addWidget(_folded_text(tr("Task"), own.question.text))
                self._details.addWidget(self._inner)
            self._inner.present(turn, running)
        elif call and call != self._filled:
            self._filled = call
            clear(self._details)
            for widget in self._call_details(call):
                self._details.addWidget(widget)

    def _call_details(self, call: Call) -> list[QWidget]:
        by = {"user": tr("decided by you"), "grant": tr("allowed by a grant"), "policy": tr("decided by its policy")}
        about = call.requested.tool + (f" · {by[call.decided.by]}" if call.decided else "")
        widgets: list[QWidget] = [Label(about, "muted")]
        if text := arguments_text(call.arguments) if call.requested.tool != ASK_USER else call.arguments["question"]:
            widgets.append(code_area(text, read_only=True))
        if call.finished and call.finished.text:
            result = (
                call.finished.text if call.finished.outcome in ("ok", "answered") else translated(call.finished.text)
            )
            widgets += [Label(tr("Result"), "muted"), code_area(result[:SHOWN_RESULT], read_only=True)]
        if call.finished and call.finished.passages:
            widgets.append(panel(Flow(*map(self._chip, call.finished.passages))))
        return widgets

    def _undo_call(self) -> None:
        assert self._state
        turn = self._state[0]
        call = self._key if self._key in turn.calls else next(iter(turn.thread(self._key).calls))
        self._link.do(UndoCall(turn.conversation, turn.id, call))


def _folded_text(title: str, text: str) -> Fold:
    return Fold(title, partial(Label, text, "muted", selectable=True))


async def show_sent(parent: QWidget, link: Link, conversation: str, requests: list[Sent]) -> None:
    which = choice(
        [
            (tr("Request {} of {}, to {}").format(at + 1, len(requests), one.provider), at)
            for at, one in enumerate(requests)
        ],
        name=tr("Request"),
    )
    view = code_area("", read_only=True, lines=22)

    async def load() -> None:
        view.setPlainText(await link.call(ShowSent(conversation, requests[which.currentIndex()])))

    which.setCurrentIndex(len(requests) - 1)
    which.currentIndexChanged.connect(lambda: link.spawn(load(), replacing=view))
    await load()
    await dialogs.show(parent, tr("What was sent"), which, view)
