"""A conversation as the `messages` and `tools` that a family's template takes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from deskhand.models.formats.families import Family
from deskhand.models.interface import ChatMessage, ToolCall, ToolSpec
from deskhand.system import schemas

NO_TEXT = "…"  # some templates and providers refuse a turn that is empty or missing
_CALL_ID = re.compile(r"[A-Za-z0-9]{9}")  # Mistral's templates take no other


def alternating(messages: Iterable[ChatMessage]) -> list[ChatMessage]:
    """With neighbours of one role joined, as many templates insist. Only the first can be a system message."""
    joined: list[ChatMessage] = []
    for message in messages:
        if message.role == "system" and joined and joined[-1].role != "system":
            message = replace(message, role="user")
        if joined and joined[-1].role == message.role and not joined[-1].calls:
            last = joined.pop()
            content = "\n\n".join(part for part in (last.content, message.content) if part)
            message = replace(message, content=content, images=last.images + message.images)
        joined.append(message)
    return joined


def for_template(messages: Sequence[ChatMessage], family: Family, *, takes_system: bool) -> list[dict[str, Any]]:
    if not takes_system:
        messages = [replace(message, role="user") if message.role == "system" else message for message in messages]
    messages = _with_missing_turns(alternating(messages), family)

    written: list[dict[str, Any]] = []
    for position, message in enumerate(messages):
        if message.role == "assistant" and message.calls:
            written += _step(message, _results(messages[position + 1 :]), family)
        elif message.role == "assistant":
            written.append(_assistant(message.content or NO_TEXT, message.reasoning, family))
        elif message.role != "tool":
            # Mistral's templates find the last question by comparing, and would take an equal one for it.
            written.append({"role": message.role, "content": message.content, "position": position})
    return written


def declaration(tool: ToolSpec, family: Family) -> dict[str, Any]:
    if _has_parameter(tool.schema, family.skipped_parameters):
        tool = _described_in_words(tool)
    return tool.declaration


def simplified(tool: ToolSpec) -> ToolSpec:
    """For a template that fails on the tool's schema."""
    properties = {name: {"type": _simple_type(part)} for name, part in tool.schema.get("properties", {}).items()}
    schema = {"type": "object", "properties": properties, "required": tool.schema.get("required", [])}
    return replace(_described_in_words(tool), schema=schema)


def _with_missing_turns(messages: Sequence[ChatMessage], family: Family) -> list[ChatMessage]:
    complete = []
    previous = "system"
    for message in messages:
        if message.role == "assistant" and previous == "system":
            complete.append(ChatMessage("user", NO_TEXT))
        if message.role == "user" and previous == "tool" and family.answer_after_results:
            complete.append(ChatMessage("assistant", NO_TEXT))
        complete.append(message)
        previous = message.role
    return complete


def _results(following: Sequence[ChatMessage]) -> list[ChatMessage]:
    end = next((index for index, message in enumerate(following) if message.role != "tool"), len(following))
    return list(following[:end])


def _step(message: ChatMessage, results: list[ChatMessage], family: Family) -> list[dict[str, Any]]:
    """A message with calls, and their results."""
    calls = [_call(call, position) for position, call in enumerate(message.calls)]
    answers = [
        {"role": "tool", "name": call.name, "tool_call_id": written["id"], "content": _take_result(call, results)}
        for call, written in zip(message.calls, calls, strict=True)
    ]

    # Where a template has no place for text beside calls, it refuses it or ends the turn with it.
    has_no_place = family.results_in_call_message or (family.reasoning_as == "thinking" and message.reasoning)
    first = _assistant("" if has_no_place else message.content, message.reasoning, family)
    if family.results_in_call_message:
        responses = [{"name": answer["name"], "response": answer["content"]} for answer in answers]
        return [first | {"tool_calls": calls, "tool_responses": responses}]
    if not family.one_call_per_message:
        return [first | {"tool_calls": calls}, *answers]

    steps: list[dict[str, Any]] = []
    for call, answer in zip(calls, answers, strict=True):
        steps += [(_assistant("", "", family) if steps else first) | {"tool_calls": [call]}, answer]
    return steps


def _call(call: ToolCall, position: int) -> dict[str, Any]:
    call_id = call.id if _CALL_ID.fullmatch(call.id) else schemas.digest(call.id, position)[:9]
    return {"type": "function", "id": call_id, "function": {"name": call.name, "arguments": call.arguments}}


def _take_result(call: ToolCall, results: list[ChatMessage]) -> str:
    for result in results:
        if not result.calls or result.calls[0].id == call.id:
            results.remove(result)
            return result.content
    return NO_TEXT


def _assistant(text: str, reasoning: str, family: Family) -> dict[str, Any]:
    if not reasoning:
        return {"role": "assistant", "content": text}
    if family.reasoning_as == "block":
        blocks = [{"type": "thinking", "thinking": reasoning}, {"type": "text", "text": text}]
        return {"role": "assistant", "content": blocks}
    return {"role": "assistant", "content": text, family.reasoning_as: reasoning}


def _has_parameter(schema: Any, names: Sequence[str]) -> bool:
    if not isinstance(schema, dict):
        return False
    properties = schema.get("properties", {})
    nested = [*properties.values(), schema.get("items")]
    return any(name in properties for name in names) or any(_has_parameter(part, names) for part in nested)


def _described_in_words(tool: ToolSpec) -> ToolSpec:
    return replace(tool, description=f"{tool.description} {schemas.signature(tool.schema)}")


def _simple_type(schema: Any) -> str:
    kind = schema.get("type") if isinstance(schema, dict) else None
    return kind if kind in ("number", "integer", "boolean", "object") else "string"
