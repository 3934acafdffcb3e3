"""Showing a tool call that waits, and asking about it at a terminal."""

import contextlib
import json

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Approval, Decide
from deskhand.protocol.records import Arguments, Decision
from deskhand_desktop.cli.output import say
from deskhand_desktop.cli.terminal import read_choice, read_line
from deskhand_desktop.wording import UNKNOWN_CALL, arguments_text, visible

_KEYS = {"approve": "y", "edit": "e", "reject": "n", "respond": "r"}
_KEYS_OF_WORDS = {"yes": "y", "no": "n"}
_TEXT_PROMPTS = {"edit": "Arguments as JSON: ", "reject": "Reason (optional): ", "respond": "Your answer: "}


def approval_json(approval: Approval) -> dict[str, object]:
    return {
        "id": approval.id,
        "tool": approval.call.requested.tool,
        "arguments": approval.call.arguments,
        "state": approval.state,
    }


def approval_text(approval: Approval) -> str:
    held = approval.held
    call = approval.call
    lines = [f"{approval.id} {approval.state}: {visible(str(call.requested.summary))}"]
    if not approval.is_question:
        diff = held.diff if call.edited is None else ""  # it was made for the original arguments
        if not (diff and held.target):
            lines.append(arguments_text(call.arguments))
        lines.append(visible(diff))
    lines += [f"“{name}” has text from {source}, not from you." for name, source in held.borrowed.items()]
    lines += [str(warning) for warning in held.warnings]
    if approval.state == "unknown":
        lines.append(UNKNOWN_CALL)
    return "\n".join(line for line in lines if line)


async def ask_for_decision(engine: Engine, approval: Approval) -> bool:
    """Returns False if the user leaves it for later. An empty line never approves."""
    say(approval_text(approval))
    while decision := await _read_decision(approval):
        text = await read_line(_TEXT_PROMPTS[decision]) if decision in _TEXT_PROMPTS else ""
        if approval.is_question and not text:
            return False
        try:
            edited = parse_tool_arguments(text) if decision == "edit" else None
            again = approval.state == "unknown"
            await engine.call(Decide(approval.id, decision, text=text, arguments=edited, again=again))
            return True
        except DeskhandError as error:
            say(str(error))
    return False


async def _read_decision(approval: Approval) -> Decision | None:
    if approval.is_question:
        return "respond"
    decisions: tuple[Decision, ...] = ("approve", "reject") if approval.state == "unknown" else approval.held.decisions
    options = {_KEYS[decision]: decision for decision in decisions}
    menu = ", ".join(f"{key} {decision}" for key, decision in options.items())
    while typed := await read_choice(f"{menu}, or Enter for later: "):
        key = _KEYS_OF_WORDS.get(typed, typed)
        if key in options:
            return options[key]
    return None


def parse_tool_arguments(text: str) -> Arguments:
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(text)
        if isinstance(value, dict):
            return value
    raise DeskhandError("input", "The arguments must be one JSON object.")
