"""Following a turn to its end, and printing its answer."""

import sys
from collections.abc import Sequence

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.base import Event, Problem
from deskhand.protocol.calls import Approval, ListApprovals
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Compacted, Finished, Noted
from deskhand_desktop.cli.answer_json import answer_json
from deskhand_desktop.cli.answer_text import offers, show_answer
from deskhand_desktop.cli.approval_prompt import approval_json, approval_text, ask_for_decision
from deskhand_desktop.cli.output import hit_json, say, show, show_hits, show_json
from deskhand_desktop.cli.terminal import is_attended

EXIT_WAITING = 3


class TurnFollower:
    """Make it before the turn runs. On a terminal the answer streams; a pipe gets it once, with checked citations."""

    def __init__(self, engine: Engine, *, as_json: bool, temporary: bool = False) -> None:
        self._engine = engine
        self._as_json = as_json
        self._temporary = temporary
        self._streamed = ""
        self._streams = sys.stdout.isatty() and not as_json
        self._line_is_open = False
        self._records_seen = 0
        engine.subscribe(self._on_event)

    async def finish(self, conversation: str) -> int:
        """Waits for the answer and prints it, asking for approvals if there is a terminal. Returns the exit code."""
        while True:
            turn = await self._engine.call(chat.WaitForAnswer(conversation))
            if turn.ended:
                return self._report(turn, turn.ended.problem)
            self._end_line()
            waiting = await self._engine.call(ListApprovals(conversation))
            decided = False
            if waiting and is_attended():
                decided = await ask_for_decision(self._engine, waiting[0])
            if not decided:
                self._report_waiting(turn, waiting)
                return EXIT_WAITING

    def _on_event(self, event: Event) -> None:
        if isinstance(event, chat.Streamed) and self._streams and event.text:
            self._line_is_open = True
            self._streamed += event.text
            show(event.text, end="")
        elif isinstance(event, chat.TurnChanged):
            if self._records_seen:  # what the first event holds happened before this command
                self._report_new_calls(event.turn)
            self._records_seen = len(event.turn.records)

    def _report_new_calls(self, turn: Turn) -> None:
        for record in turn.records[self._records_seen :]:
            if isinstance(record, Finished):
                self._end_line()
                requested = turn.calls[record.call].requested
                say(f"· {requested.summary or requested.tool}: {record.outcome}, {record.seconds:.2f} s")

    def _end_line(self) -> None:
        if self._line_is_open:
            self._line_is_open = False
            show("")

    def _report_waiting(self, turn: Turn, waiting: Sequence[Approval]) -> None:
        for approval in waiting:
            say(approval_text(approval))
        if self._temporary:
            say("Nothing was run, and a temporary chat cannot wait for approval.")
        else:
            say("Waiting for you. Go on with: deskhand approvals approve ID, or reject ID")
        if self._as_json:
            approvals = [approval_json(approval) for approval in waiting]
            show_json(self._json(turn) | {"approvals": approvals})

    def _report(self, turn: Turn, problem: Problem | None) -> int:
        if problem and not turn.answer:
            passages = turn.passages
            self._show_passages_instead(turn, problem)
        else:
            passages = turn.citations
            self._show_answer(turn)
        for note in turn.all(Noted):
            say(note.text)
        for remark in _query_remarks(turn):
            say(remark)
        if turn.all(Compacted):
            say("Earlier parts of the conversation were shortened to fit the model's context.")
        if not problem:
            return 0
        say(f"deskhand: {problem}")
        return 0 if problem.kind == "no_model" and passages else 1

    def _show_passages_instead(self, turn: Turn, problem: Problem) -> None:
        hits = [passage.hit for passage in turn.passages]
        if self._as_json:
            answer = f"{problem.cause} These are the best passages." if hits else problem.cause
            show_json(self._json(turn) | {"answer": answer, "citations": [hit_json(hit) for hit in hits]})
        else:
            show_hits(hits)

    def _show_answer(self, turn: Turn) -> None:
        if self._as_json:
            show_json(self._json(turn))
            return
        self._end_line()
        show_answer(turn, streamed=self._streamed)
        self._streamed = ""
        for offer in offers(turn, temporary=self._temporary):
            say(offer)

    def _json(self, turn: Turn) -> dict[str, object]:
        return answer_json(turn, temporary=self._temporary)


def _query_remarks(turn: Turn) -> list[str]:
    """What the turn's queries left out, assumed or have to ask, and where their rows are."""
    remarks = []
    for finished in turn.all(Finished):
        if result := finished.table:
            remarks += [f"Open question: {question.text}" for question in result.questions]
            remarks += [f"Note: {note}" for note in result.notes]
            remarks += [f"From: {hit.label}" for hit in result.sources]
    return list(dict.fromkeys(remarks))
