"""Asking the user at a terminal: approvals, and servers' forms."""

import asyncio
import contextlib
import json
import sys
import threading
from typing import Any

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.calls import Approval, Decide
from deskhand.protocol.tools import AnswerForm, FormWanted, SignInWanted
from deskhand_desktop.cli.output import say
from deskhand_desktop.wording import UNKNOWN_CALL, arguments_text, visible

_KEYS = {"approve": "y", "edit": "e", "reject": "n", "respond": "r"}


def attended() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def approval_json(approval: Approval) -> dict[str, object]:
    return {
        "id": approval.id,
        "tool": approval.call.requested.tool,
        "arguments": approval.call.arguments,
        "state": approval.state,
    }


def described(approval: Approval) -> str:
    held, call = approval.held, approval.call
    lines = [f"{approval.id} {approval.state}: {visible(str(call.requested.summary))}"]
    if not approval.is_question:
        diff = visible(held.diff) * (call.edited is None)
        lines += [arguments_text(call.arguments) * (not (diff and held.target)), diff]
    lines += [f"“{name}” has text from {source}, not from you." for name, source in held.borrowed.items()]
    return "\n".join(filter(None, [*lines, *map(str, held.warnings), UNKNOWN_CALL * (approval.state == "unknown")]))


async def decide(engine: Engine, approval: Approval) -> bool:
    """False if the user leaves it for later. An empty line never approves."""
    say(described(approval))
    decisions = ("approve", "reject") if approval.state == "unknown" else approval.held.decisions
    options = {_KEYS[decision]: decision for decision in decisions}
    menu = ", ".join(f"{key} {decision}" for key, decision in options.items())
    while key := "r" if approval.is_question else (await _line(f"{menu}, or Enter for later: ")).strip().lower():
        if not (decision := options.get({"yes": "y", "no": "n"}.get(key, key))):
            continue
        try:
            hint = {"edit": "Arguments as JSON: ", "reject": "Reason (optional): ", "respond": "Your answer: "}.get(
                decision
            )
            if not (text := await _line(hint) if hint else "") and approval.is_question:
                return False
            edited = parsed_arguments(text) if decision == "edit" else None
            await engine.call(Decide(approval.id, decision, text, edited, again=approval.state == "unknown"))
            return True
        except DeskhandError as error:
            say(str(error))
    return False


def parsed_arguments(text: str) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            return value
    raise DeskhandError("input", "The arguments must be one JSON object.")


def serve_servers(engine: Engine) -> None:
    forms, one_at_a_time = set[asyncio.Future[None]](), asyncio.Lock()

    async def fill_in(wanted: FormWanted) -> None:
        async with one_at_a_time:
            say(f"The server {wanted.server} asks: {wanted.message}")
            while (key := (await _line("y to answer, n to decline, or Enter to cancel: ")).strip().lower()) == "y":
                try:
                    return await engine.call(AnswerForm(wanted.form, "accept", await _fields(wanted.schema)))
                except DeskhandError as error:
                    say(str(error))
            await engine.call(AnswerForm(wanted.form, "decline" if key == "n" else "cancel"))

    def on_event(event: Event) -> None:
        if isinstance(event, FormWanted):
            forms.add(asyncio.ensure_future(fill_in(event)))
        elif isinstance(event, SignInWanted):
            say(f"To sign in to {event.server}, open {event.url}")

    engine.subscribe(on_event)


async def _fields(schema: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for name, about in (schema.get("properties") or {}).items():
        hints = {
            key: about[key] for key in ("type", "description", "enum", "oneOf", "items", "default") if key in about
        }
        if typed := await _line(f"{about.get('title') or name} {json.dumps(hints, ensure_ascii=False)}: "):
            values[name] = typed
            with contextlib.suppress(ValueError):
                values[name] = typed if about.get("type") == "string" else json.loads(typed)
    return values


async def _line(prompt: str) -> str:
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[str] = loop.create_future()

    def read() -> None:
        line = sys.stdin.readline().rstrip("\r\n")
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: None if answer.done() else answer.set_result(line))

    print(visible(prompt), end="", file=sys.stderr, flush=True)
    threading.Thread(target=read, daemon=True).start()  # not the pool's, which would hold up Ctrl+C
    return await answer
