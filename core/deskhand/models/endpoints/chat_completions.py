"""The Chat Completions API, which most providers and self-hosted servers speak."""

from collections.abc import Sequence
from typing import Any

import msgspec

from deskhand.models.endpoints import history, tuning
from deskhand.models.endpoints.providers import Json, Rules
from deskhand.models.endpoints.reading import Reader, count
from deskhand.models.endpoints.sdk import DONE
from deskhand.models.interface import ChatMessage, Delta, Request, ToolCall
from deskhand.protocol.records import Usage

_REASONING_FIELDS = ("reasoning_content", "reasoning")
_DETAIL_TEXTS = {"reasoning.text": "text", "reasoning.summary": "summary"}  # these come in pieces


def body(request: Request, model: str, rules: Rules) -> Json:
    reasoning_field = _reasoning_field(request.messages, rules) if request.tools else ""
    messages = history.with_valid_call_ids(request.messages, rules.call_id)
    sent: Json = {
        "model": model,
        "messages": [_message(message, reasoning_field, rules) for message in messages],
        "stream": True,
        **tuning.fields(request, rules),
    }
    if rules.asks_for_usage:
        sent["stream_options"] = {"include_usage": True}
    if request.tools:
        sent["tools"] = [tool.declaration for tool in request.tools]
        if not request.may_call:
            sent["tool_choice"] = "none"
    if request.shape:
        sent["response_format"] = {"type": "json_schema", "json_schema": {"name": "call", "schema": request.shape}}
    return sent


def _reasoning_field(messages: Sequence[ChatMessage], rules: Rules) -> str:
    """Some providers refuse a request without their reasoning, even where it is empty. Others refuse the field."""
    if rules.reasoning_field != "as_received":
        return rules.reasoning_field
    for message in reversed(messages):
        if field := history.state(message).get("reasoning_field"):
            return str(field)
    return ""


def _message(message: ChatMessage, reasoning_field: str, rules: Rules) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.images:
        images = [{"type": "image_url", "image_url": {"url": history.data_url(image)}} for image in message.images]
        sent["content"] = [*images, {"type": "text", "text": message.content}]
    if message.role == "tool":
        sent["tool_call_id"] = message.calls[0].id
    elif message.role == "assistant":
        if message.calls:
            sent["tool_calls"] = _calls(message, rules)
        if details := history.state(message).get("reasoning_details"):
            sent["reasoning_details"] = details
        elif reasoning_field:
            sent[reasoning_field] = message.reasoning
    return sent


def _calls(message: ChatMessage, rules: Rules) -> list[Json]:
    """Gemini signs a message's first call, and wants that back. Other providers refuse the signature."""
    wants_signatures = rules.unsigned_call or history.state(message).get("signed_calls")
    calls = []
    for call in message.calls:
        sent = _call(call)
        if wants_signatures and call.extra:
            sent["extra_content"] = call.extra
        calls.append(sent)
    if rules.unsigned_call:
        calls[0].setdefault("extra_content", rules.unsigned_call)
    return calls


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": msgspec.json.encode(call.arguments).decode()}
    return {"id": call.id, "type": "function", "function": function}


class ChunkReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._reasoning_field = ""
        self._details: list[Json] = []  # OpenRouter's signed or encrypted reasoning

    def provider_data(self) -> Any:
        data = {
            "reasoning_field": self._reasoning_field,
            "reasoning_details": self._details,
            "signed_calls": any(call.extra for call in self.fragments.calls()),
        }
        return {name: value for name, value in data.items() if value}

    def _read(self, event: Json) -> Delta | None:
        if event is DONE:
            self.stop_reason = self.stop_reason or "stop"
            return None
        choice = (event.get("choices") or [None])[0] or {}
        # Kimi and Groq have places of their own for it.
        if usage := event.get("usage") or choice.get("usage") or (event.get("x_groq") or {}).get("usage"):
            self.usage = _usage(usage)
        self.stop_reason = str(choice.get("finish_reason") or self.stop_reason)

        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            self.fragments.add(fragment)
        for detail in delta.get("reasoning_details") or ():
            self._add_detail(detail)
        content = delta.get("content") or delta.get("refusal") or ""
        if isinstance(content, list):
            return _from_parts(content)
        return Delta(content, self._reasoning_of(delta))

    def _reasoning_of(self, delta: Json) -> str:
        for field in _REASONING_FIELDS:
            if delta.get(field):
                self._reasoning_field = field
                return str(delta[field])
        return ""

    def _add_detail(self, detail: Json) -> None:
        text_field = _DETAIL_TEXTS.get(detail.get("type", ""))
        last = self._details[-1] if self._details else {}
        is_same_block = all(last.get(name) == detail.get(name) for name in ("type", "index"))
        if text_field and is_same_block and not last.get("signature"):
            text = (last.get(text_field) or "") + (detail.get(text_field) or "")
            last.update({name: value for name, value in detail.items() if value})
            last[text_field] = text
        else:
            self._details.append(dict(detail))


def _from_parts(parts: list[Json]) -> Delta:
    """Mistral's reasoning models send a list of text and thinking parts."""
    thoughts = [thought for part in parts for thought in part.get("thinking") or ()]
    return Delta(_text_of(parts), _text_of(thoughts))


def _text_of(parts: list[Json]) -> str:
    return "".join(part.get("text") or "" for part in parts)


def _usage(usage: Json) -> Usage:
    prompt = count(usage, "prompt_tokens")
    # Gemini and xAI charge for reasoning, but count it only in the total.
    completion = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    details = usage.get("prompt_tokens_details")
    cached = count(details, "cached_tokens") or count(usage, "prompt_cache_hit_tokens") or count(usage, "cached_tokens")
    return Usage(prompt, completion, cached=cached, cache_written=count(details, "cache_write_tokens"))
