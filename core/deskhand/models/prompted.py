"""Tool calls for a model or server that has none of its own: described in the prompt, and read from the text.

A call that is not valid is written again under a grammar, so only then does decoding pay for the constraint.
"""

import asyncio
import contextlib
import difflib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, Stream, ToolCall, ToolSpec, tool_call
from deskhand.models.thinking import held_back
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Usage
from deskhand.system import resources, schemas

OPEN, CLOSE = "<tool_call>", "</tool_call>"
CALL_TOKENS = 300  # beyond what a faulty attempt took
_BARE_STARTS = ('{"name"', '```json{"name"', '```{"name"')  # compared without white space
_NAME = re.compile(r'"name"\s*:\s*"([^"]{1,200})')
_AFTER_CALL = re.compile(rf"{CLOSE}\s*(?=\S)(?!{OPEN}).{{{len(OPEN)}}}", re.DOTALL)


def as_text(request: Request, example: bool = False) -> Request:
    """The same request without tools or tool messages."""
    messages: list[ChatMessage] = []
    for chat_message in request.messages:
        if chat_message.role == "tool":
            text = f"<tool_response>\n{chat_message.content}\n</tool_response>"
            chat_message = ChatMessage("user", text)
        elif chat_message.calls:
            written = (f"{OPEN}\n{_json(call.name, call.arguments)}\n{CLOSE}" for call in chat_message.calls)
            chat_message = ChatMessage("assistant", "\n".join(filter(None, (chat_message.content, *written))))
        if messages and messages[-1].role == chat_message.role:  # many templates insist that roles alternate
            last = messages.pop()
            chat_message = replace(
                chat_message,
                content=f"{last.content}\n{chat_message.content}",
                images=last.images + chat_message.images,
            )
        messages.append(chat_message)
    if request.tools:
        guide = resources.prompt("tools", tools="\n".join(tool.line for tool in request.tools))
        system = messages.pop(0).content if messages[0].role == "system" else ""
        shown = [ChatMessage(*pair) for pair in resources.toml("prompts")["tool_example"] * example]
        messages[:0] = [ChatMessage("system", f"{guide}\n\n{system}".strip()), *shown]
        request = replace(request, shared=request.shared and request.shared + len(shown))
    return replace(request, messages=tuple(messages), tools=())


def _without_calls(request: Request) -> Request:
    """Nothing is left to imitate. It has no owner, so that the conversation's cached prompt stays."""
    kept = (replace(one, calls=()) for one in request.messages if one.content or one.role != "assistant")
    return as_text(replace(request, messages=tuple(kept), tools=(), owner=""))


def _json(name: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)


class CallSplitter:
    """Lets text through until a call begins: at the tag, or at a reply that opens as a call without one."""

    def __init__(self, names: Sequence[str]) -> None:
        self._starts = (*_BARE_STARTS, *(name + bracket for name in names for bracket in "({"))
        self._names, self._pending, self._opening = names, "", True
        self.written: str | None = None  # from the first call on

    def feed(self, piece: str) -> str:
        if self.written is not None:
            self.written += piece
            return ""
        text, self._pending = self._pending + piece, ""
        if self._opening:
            squeezed = "".join(text.split())
            if squeezed.startswith(self._starts):
                self.written = text
                return ""
            if any(start.startswith(squeezed) for start in self._starts):
                self._pending = text
                return ""
            self._opening = False
        before, opened, after = text.partition(OPEN)
        if opened:
            self.written = opened + after
        elif size := held_back(text, OPEN):
            before, self._pending = text[:-size], text[-size:]
        return before

    @property
    def complete(self) -> bool:
        """The model has gone on past its calls, usually to make up their results."""
        tail = (self.written or "")[-200:]
        return bool(_AFTER_CALL.search(tail)) and (self.written or "").rfind(CLOSE) > (self.written or "").rfind(OPEN)

    def finish(self) -> tuple[str, list[str]]:
        """The text that was held back, and each call as it was written."""
        if self.written is None:
            return self._pending, []
        if not self.written.startswith(OPEN) and not any(name in self.written for name in self._names):
            return self.written, []  # JSON that merely has a "name"
        return "", [part for part in self.written.split(OPEN) if part.strip()]


def parsed(written: str) -> ToolCall:
    try:
        value = json.JSONDecoder(strict=False).raw_decode(written, written.index("{"))[0]
        return tool_call(value["name"], value.get("arguments", value.get("parameters")))
    except (ValueError, KeyError, RecursionError):
        return ToolCall(
            "", {}, fault=message("model.call_not_json", "The call is not one JSON object with a name and arguments.")
        )


def shape(tools: Sequence[ToolSpec]) -> dict[str, Any]:
    options = [
        schemas.parameters("name", "arguments", name={"enum": [tool.name]}, arguments=schemas.for_decoding(tool.schema))
        for tool in tools
    ]
    return options[0] if len(options) == 1 else {"anyOf": options}


async def stream(source: Callable[[Request], Stream], request: Request, example: bool = False) -> Stream:
    tools, plain = {tool.name: tool for tool in request.tools}, as_text(request, example)
    splitter, finish, spoke = CallSplitter(list(tools)), Finish(), False
    async with contextlib.aclosing(source(plain)) as parts:
        async for part in parts:
            if isinstance(part, Finish):
                finish = part
            else:
                yield Delta(said := splitter.feed(part.text), part.reasoning)
                spoke = spoke or bool(said.strip())
                if splitter.complete:
                    break
    rest, written = splitter.finish()
    yield Delta(rest)
    # An untrained model copies the example with a tool of its own invention. A grammar would make that any tool at all.
    attempts = [text for text in written if not example or _meant(text, tools)]
    if written and not attempts and not spoke:
        async with contextlib.aclosing(source(_without_calls(request))) as parts:
            async for part in parts:
                yield part
        return
    calls = []
    for text in dict.fromkeys(attempts) if request.may_call else ():
        call = parsed(text)
        if await _is_faulty(call, tools) and not (finish.cut_off and call.fault):
            call, usage = await _rewritten(source, plain, text, tools) or (call, Usage())
            total = Usage(finish.usage.prompt, finish.usage.completion + usage.completion, finish.usage.cached)
            finish = replace(finish, usage=total)
        calls.append(call)
    yield replace(finish, calls=tuple(calls))


async def _is_faulty(call: ToolCall, tools: dict[str, ToolSpec]) -> bool:
    tool = tools.get(call.name)
    return not tool or bool(call.fault or await asyncio.to_thread(schemas.fault, tool.schema, call.arguments))


def _meant(written: str, tools: dict[str, ToolSpec]) -> list[ToolSpec]:
    """The tools that a call names, or nearly."""
    names = [name for name in tools if name in written]
    if not names and (given := _NAME.search(written)):
        names = difflib.get_close_matches(given[1], tools, cutoff=0.75)
    return [tools[name] for name in names]


async def _rewritten(
    source: Callable[[Request], Stream], request: Request, written: str, tools: dict[str, ToolSpec]
) -> tuple[ToolCall, Usage] | None:
    meant = _meant(written, tools) or list(tools.values())
    draft = ChatMessage("assistant", written.partition(CLOSE)[0].strip())
    messages = (*request.messages, draft, ChatMessage("user", resources.prompt("repair_call")))
    return await _constrained(source, replace(request, messages=messages), meant, len(draft.content) // 2)


async def _constrained(
    source: Callable[[Request], Stream], request: Request, tools: Sequence[ToolSpec], extra_tokens: int = 0
) -> tuple[ToolCall, Usage] | None:
    again = replace(request, max_tokens=CALL_TOKENS + extra_tokens, think=False, shape=shape(tools))
    try:
        parts = [part async for part in source(again)]
    except DeskhandError:  # a server without constrained decoding: the fault goes back to the model instead
        return None
    call = parsed("".join(part.text for part in parts if isinstance(part, Delta)))
    usage = next((part.usage for part in parts if isinstance(part, Finish)), Usage())
    return None if await _is_faulty(call, {tool.name: tool for tool in tools}) else (call, usage)
