"""Anthropic's Messages API, with prompt caching and signed thinking."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from deskhand.models.endpoints import history, tuning
from deskhand.models.endpoints.providers import Json, Rules
from deskhand.models.endpoints.reading import Reader, count
from deskhand.models.interface import ChatMessage, Delta, Request, ToolCall
from deskhand.protocol.records import Usage

MAX_TOKENS = 32_000  # the API needs a limit, and every model takes this one
_LAYOUT = "content_blocks"
_THINKING_BLOCKS = ("thinking", "redacted_thinking")
_THINKING_OFF = ("disabled", "between_tools")
_BREAKPOINT = {"cache_control": {"type": "ephemeral"}}


def body(request: Request, model: str, rules: Rules) -> Json:
    tuned = _tuning(request, rules)
    thinks = tuned.get("thinking", {}).get("type") not in _THINKING_OFF
    messages = history.with_valid_call_ids(request.messages, rules.call_id)
    system = [block for message in messages if message.role == "system" for block in _text(message.content)]
    turns = _turns([message for message in messages if message.role != "system"], with_thinking=thinks)
    if len(messages) > 1:  # a side request is never sent again, and writing to the cache costs extra
        _add_breakpoints(system, turns)

    sent: Json = {"model": model, "messages": turns, "stream": True, "max_tokens": MAX_TOKENS, **tuned}
    if system:
        sent["system"] = system
    if request.tools:
        sent["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in request.tools
        ]
        if not request.may_call:
            sent["tool_choice"] = {"type": "none"}
    if request.shape:
        sent = tuning.with_field(sent, "output_config.format", {"type": "json_schema", "schema": request.shape})
    return sent


def _tuning(request: Request, rules: Rules) -> Json:
    tuned = tuning.fields(request, rules)
    budget = tuned.get("thinking", {}).get("budget_tokens")
    if not budget:
        return tuned
    if _began_without_thinking(request.messages):  # a model with a budget cannot take it up in the middle of a turn
        return tuning.fields(replace(request, think=False), rules)
    if "max_tokens" in tuned:
        tuned["max_tokens"] += budget
    return tuned


def _began_without_thinking(messages: Sequence[ChatMessage]) -> bool:
    """Whether calls are under way whose first message has no signed thinking, as when another model made it."""
    first_with_calls = None
    previous_role = ""
    for message in messages:
        if message.role == "user" and previous_role != "tool":
            first_with_calls = None
        elif message.role == "assistant":
            first_with_calls = (first_with_calls or message) if message.calls else None
        previous_role = message.role
    return first_with_calls is not None and _LAYOUT not in history.state(first_with_calls)


def _turns(messages: Sequence[ChatMessage], with_thinking: bool) -> list[Json]:
    """Roles alternate, and the results of calls are the user's."""
    turns: list[Json] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        blocks = _answer_blocks(message, with_thinking) if role == "assistant" else _user_blocks(message)
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    return turns


def _user_blocks(message: ChatMessage) -> list[Json]:
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.calls[0].id, "content": message.content}]
    sources = [{"type": "base64", "media_type": history.IMAGE_TYPE, "data": image.data} for image in message.images]
    return [*({"type": "image", "source": source} for source in sources), *_text(message.content)]


def _answer_blocks(message: ChatMessage, with_thinking: bool) -> list[Json]:
    layout = history.state(message).get(_LAYOUT, ()) if with_thinking else ()
    blocks = []
    for entry, content in history.filled(layout, message):
        if isinstance(content, ToolCall):
            blocks.append({"type": "tool_use", "id": content.id, "name": content.name, "input": content.arguments})
        elif content is None:
            blocks.append(entry)
        else:
            blocks += _text(content)
    while blocks and blocks[-1]["type"] in _THINKING_BLOCKS:  # a message may not end with one
        blocks.pop()
    return blocks


def _text(text: str) -> list[Json]:
    """A blank block is refused."""
    return [{"type": "text", "text": text}] if text.strip() else []


def _add_breakpoints(system: list[Json], turns: list[Json]) -> None:
    """After the tools and instructions, which chats share; where the last request ended; and where this one ends.

    The second is needed since the cache is searched only 20 blocks back from each.
    """
    user_turns = [turn["content"] for turn in turns if turn["role"] == "user"]
    for blocks in (system, *user_turns[-2:]):
        if blocks:
            blocks[-1] |= _BREAKPOINT


class EventReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._layout: dict[int, Json] = {}  # by the block's index
        self._counts: Json = {}

    def provider_data(self) -> Any:
        layout = [entry for entry in self._layout.values() if entry["type"] != "thinking" or entry["signature"]]
        if any(entry["type"] in _THINKING_BLOCKS for entry in layout):
            return {_LAYOUT: layout}
        return None

    def _read(self, event: Json) -> Delta | None:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                return self._start_block(event["index"], event["content_block"])
            case "content_block_delta":
                return self._add_to_block(event["index"], event["delta"])
            case "message_delta":
                self._count(event.get("usage"))
                self.stop_reason = str(event["delta"].get("stop_reason") or self.stop_reason)
        return None

    def _start_block(self, index: int, block: Json) -> Delta | None:
        match block.get("type"):
            case "text":
                self._layout[index] = {"type": history.TEXT_SLOT}
                return Delta(text=block.get("text") or "")
            case "thinking":
                thinking = block.get("thinking") or ""
                self._layout[index] = {"type": "thinking", "thinking": thinking, "signature": block.get("signature")}
                return Delta(reasoning=thinking)
            case "redacted_thinking":
                self._layout[index] = block
            case "tool_use":
                self._layout[index] = {"type": history.CALL_SLOT}
                function = {"name": block.get("name"), "arguments": block.get("input") or None}
                self.fragments.add({"index": index, "id": block.get("id"), "function": function})
        return None

    def _add_to_block(self, index: int, delta: Json) -> Delta | None:
        match delta.get("type"):
            case "text_delta":
                return Delta(text=delta["text"])
            case "thinking_delta":
                self._layout[index]["thinking"] += delta["thinking"]
                return Delta(reasoning=delta["thinking"])
            case "signature_delta":
                self._layout[index]["signature"] = delta["signature"]
            case "input_json_delta":
                self.fragments.add({"index": index, "function": {"arguments": delta["partial_json"]}})
        return None

    def _count(self, usage: Json | None) -> None:
        """Later counts replace earlier ones. `input_tokens` leaves out the reads and writes of the cache."""
        self._counts |= {name: value for name, value in (usage or {}).items() if value is not None}
        cached = count(self._counts, "cache_read_input_tokens")
        written = count(self._counts, "cache_creation_input_tokens")
        self.usage = Usage(
            prompt=count(self._counts, "input_tokens") + cached + written,
            completion=count(self._counts, "output_tokens"),
            cached=cached,
            cache_written=written,
        )
