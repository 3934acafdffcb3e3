"""What MCP servers ask of the user at a terminal: to fill in a form, or to sign in."""

import asyncio
import json
from typing import Any

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.tools import AnswerForm, FormWanted, SignInWanted
from deskhand_desktop.cli.output import say
from deskhand_desktop.cli.terminal import read_choice, read_line

_SHOWN_SCHEMA_KEYS = ("type", "description", "enum", "oneOf", "items", "default")


def relay_server_requests(engine: Engine) -> None:
    tasks: set[asyncio.Future[None]] = set()  # the event loop keeps only weak references to them
    one_at_a_time = asyncio.Lock()

    async def ask_in_turn(form: FormWanted) -> None:
        async with one_at_a_time:
            await _ask(engine, form)

    def on_event(event: Event) -> None:
        if isinstance(event, FormWanted):
            tasks.add(asyncio.ensure_future(ask_in_turn(event)))
        elif isinstance(event, SignInWanted):
            say(f"To sign in to {event.server}, open {event.url}")

    engine.subscribe(on_event)


async def _ask(engine: Engine, request: FormWanted) -> None:
    say(f"The server {request.server} asks: {request.message}")
    while True:
        key = await read_choice("y to answer, n to decline, or Enter to cancel: ")
        if key != "y":
            await engine.call(AnswerForm(request.form, "decline" if key == "n" else "cancel"))
            return
        values = await _read_fields(request.schema)
        try:
            await engine.call(AnswerForm(request.form, "accept", values))
            return
        except DeskhandError as error:
            say(str(error))


async def _read_fields(schema: dict[str, Any]) -> dict[str, Any]:
    values = {}
    properties = schema.get("properties") or {}
    for name, field in properties.items():
        title = field.get("title") or name
        hints = {key: field[key] for key in _SHOWN_SCHEMA_KEYS if key in field}
        if typed := await read_line(f"{title} {json.dumps(hints, ensure_ascii=False)}: "):
            values[name] = typed if field.get("type") == "string" else _json_or_text(typed)
    return values


def _json_or_text(typed: str) -> Any:
    try:
        return json.loads(typed)
    except ValueError:
        return typed
