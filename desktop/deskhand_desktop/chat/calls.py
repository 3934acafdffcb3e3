"""What a card says about a tool call: its title, its status and its details."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from deskhand.protocol.calls import ASK_USER, HAND_OFF, Call
from deskhand.protocol.records import Finished, Outcome
from deskhand_desktop.chat.passages import passage_chips
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.widgets import Label, code_area
from deskhand_desktop.wording import arguments_text, visible

SHOWN_RESULT = 200_000  # characters


class Status(NamedTuple):
    symbol: str
    colour: str  # a token's name
    text: str


_OUTCOMES: dict[Outcome, Status] = {
    "ok": Status("check-circle", "good", ""),
    "error": Status("warning-circle", "danger", translatable("Failed")),
    "rejected": Status("prohibit", "muted", translatable("Rejected")),
    "answered": Status("chat-circle", "good", translatable("Answered by you")),
    "stopped": Status("x-circle", "muted", translatable("Not run")),
    "unknown": Status("question", "warning", translatable("Outcome unknown")),
}
_DECIDED_BY = {
    "user": translatable("decided by you"),
    "grant": translatable("allowed by a grant"),
    "policy": translatable("decided by its policy"),
}


def call_title(call: Call) -> str:
    requested = call.requested
    if requested.tool == HAND_OFF and requested.summary:
        return f"{requested.agent} → {call.arguments['agent']}"
    title = visible(translated(requested.summary) or requested.tool)
    return title if call.edited is None else title + tr(" (edited)")


def finished_status(call: Call, finished: Finished) -> Status:
    if call.undone:
        return Status("arrow-counter-clockwise", "muted", tr("Undone"))
    outcome = _OUTCOMES[finished.outcome]
    is_handed_off = call.requested.tool == HAND_OFF and finished.outcome == "ok"
    words = [tr(outcome.text)] if outcome.text else []
    if call.started:
        words.append(_time_taken(finished.seconds))
    return Status("arrows-left-right" if is_handed_off else outcome.symbol, outcome.colour, " · ".join(words))


def waits_for_user(call: Call, *, running: bool) -> bool:
    """`running` says whether the call's turn is being answered."""
    if call.finished:
        return False
    if call.in_flight:
        return not running  # then nobody knows whether it took effect
    is_about_to_run = running and call.decided is not None
    return call.held is not None and not is_about_to_run


def call_details(link: Link, call: Call) -> list[QWidget]:
    heading = call.requested.tool
    if call.decided:
        heading += f" · {tr(_DECIDED_BY[call.decided.by])}"
    widgets: list[QWidget] = [Label(heading, "muted")]
    arguments = call.arguments["question"] if call.requested.tool == ASK_USER else arguments_text(call.arguments)
    if arguments:
        widgets.append(code_area(arguments, read_only=True))
    if finished := call.finished:
        if result := translated(finished.message or finished.text):
            widgets += [Label(tr("Result"), "muted"), code_area(result[:SHOWN_RESULT], read_only=True)]
        if finished.passages:
            widgets.append(passage_chips(link, finished.passages))
    return widgets


def _time_taken(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, seconds * 1000):.0f} ms"
