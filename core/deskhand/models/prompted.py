"""Tool calls for a model or server that has none of its own: described in the prompt, and read from the text.

A call that does not fit its tool is written again under a grammar, so only then does decoding pay for the constraint.
"""

import asyncio
import contextlib
import difflib
import json
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from deskhand.models.formats import history
from deskhand.models.formats.calls import Attempt
from deskhand.models.formats.families import PROMPTED
from deskhand.models.formats.markers import Markers
from deskhand.models.formats.parser import Parser
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, Stream, ToolCall, ToolSpec
from deskhand.models.reminders import with_reminders
from deskhand.protocol.base import DeskhandError
from deskhand.system import resources, schemas

Source = Callable[[Request], Stream]

CALL_TOKENS = 300  # beyond what a faulty attempt took
LIKENESS = 0.75  # of a misspelt name to its tool's
_MARKERS = Markers(PROMPTED.markers)


def as_text(request: Request) -> Request:
    """The same request without tools or tool messages."""
    messages = list(request.messages)
    if not request.may_call:  # a small model that sees tools or calls makes another, whatever it is told
        messages = [replace(message, calls=()) for message in messages]
        messages = [message for message in messages if message.content or message.role != "assistant"]
    elif request.tools:
        system = messages.pop(0).content if messages[0].role == "system" else ""
        guide = resources.prompt("tools", tools="\n".join(tool.line for tool in request.tools), system=system)
        messages = [ChatMessage("system", guide), *with_reminders(messages)]
    messages = [_without_tool_parts(message) for message in messages]
    return replace(request, messages=tuple(history.alternating(messages)), tools=())


def parser(tools: Sequence[ToolSpec]) -> Parser:
    return Parser(PROMPTED, tools, _MARKERS)


def shape(tool: ToolSpec) -> schemas.Schema:
    """Of a call of this tool."""
    arguments = schemas.for_decoding(tool.schema)
    return schemas.parameters("name", "arguments", name={"enum": [tool.name]}, arguments=arguments)


async def stream(source: Source, request: Request) -> Stream:
    plain = as_text(request)
    reply = parser(request.tools)
    finish = Finish()
    async with contextlib.aclosing(source(plain)) as parts:
        async for part in parts:
            if isinstance(part, Finish):
                finish = part
                continue
            yield Delta(reply.feed(part.text).text, part.reasoning)
            if reply.done:
                break
    rest, _ = reply.finish()
    yield rest

    calls: list[ToolCall] = []
    for attempt in reply.attempts if request.may_call else ():
        call = attempt.call
        tool = _meant(call, request.tools)
        is_unfinished = bool(call.fault) and (finish.cut_off or finish.looped)  # its end would be made up
        if tool and not is_unfinished and not await _fits(call, tool):
            call, tokens = await _written_again(source, plain, attempt, tool)
            finish = replace(finish, usage=replace(finish.usage, completion=finish.usage.completion + tokens))
        call = replace(call, id="")  # none was asked for
        if call not in calls:  # small models repeat themselves
            calls.append(call)
    yield replace(finish, calls=tuple(calls))


def _without_tool_parts(message: ChatMessage) -> ChatMessage:
    if message.role == "tool":
        return ChatMessage("user", f"<tool_response>\n{message.content}\n</tool_response>")
    if message.calls:
        written = [f"<tool_call>{_as_json(call)}</tool_call>" for call in message.calls]
        return ChatMessage("assistant", "\n".join([message.content, *written]).lstrip())
    return message


def _as_json(call: ToolCall) -> str:
    return json.dumps({"name": call.name, "arguments": call.arguments}, ensure_ascii=False)


def _meant(call: ToolCall, tools: Sequence[ToolSpec]) -> ToolSpec | None:
    """The tool that a call names, or nearly. A grammar would turn a tool of the model's invention into any other."""
    by_name = {tool.name: tool for tool in tools}
    closest = difflib.get_close_matches(call.name, by_name, n=1, cutoff=LIKENESS)
    return by_name[closest[0]] if closest else None


async def _fits(call: ToolCall, tool: ToolSpec) -> bool:
    if call.fault or call.name != tool.name:
        return False
    return not await asyncio.to_thread(schemas.fault, tool.schema, call.arguments)


async def _written_again(source: Source, request: Request, attempt: Attempt, tool: ToolSpec) -> tuple[ToolCall, int]:
    """The call, and the tokens that it took. If it still does not fit, the first one stays, and its fault is told."""
    draft = attempt.written.partition("</tool_call>")[0].strip() if attempt.call.fault else _as_json(attempt.call)
    repair = (ChatMessage("assistant", draft), ChatMessage("user", resources.prompt("repair_call")))
    again = replace(
        request,
        messages=request.messages + repair,
        max_tokens=CALL_TOKENS + len(draft),
        think=False,
        shape=shape(tool),
    )
    reply = parser([tool])
    tokens = 0
    with contextlib.suppress(DeskhandError):  # a server without constrained decoding
        async for part in source(again):
            if isinstance(part, Finish):
                tokens = part.usage.completion
            else:
                reply.feed(part.text)
    _, calls = reply.finish()
    if calls and await _fits(calls[0], tool):
        return calls[0], tokens
    return attempt.call, tokens
