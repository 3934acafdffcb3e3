"""OpenAI's Responses API. Nothing is stored there, so reasoning comes encrypted and goes back with each request."""

from typing import Any

import msgspec

from deskhand.models.endpoints import history, tuning
from deskhand.models.endpoints.providers import Json, Rules
from deskhand.models.endpoints.reading import Reader, count
from deskhand.models.interface import ChatMessage, Delta, Request, ToolCall, ToolSpec
from deskhand.protocol.records import Usage

_LAYOUT = "output_items"


def body(request: Request, model: str, rules: Rules) -> Json:
    messages = history.with_valid_call_ids(request.messages, rules.call_id)
    sent: Json = {
        "model": model,
        "input": [item for message in messages for item in _items(message)],
        "stream": True,
        "store": False,
        **tuning.fields(request, rules),
    }
    if request.tools:
        sent["tools"] = [_tool(tool) for tool in request.tools]
        if not request.may_call:
            sent["tool_choice"] = "none"
    if request.shape:
        sent["text"] = {"format": {"type": "json_schema", "name": "call", "schema": request.shape, "strict": False}}
    return sent


def _tool(tool: ToolSpec) -> Json:
    # Strict, which is the default here, would make every optional argument a required one.
    return {"type": "function", **tool.declaration["function"], "strict": False}


def _items(message: ChatMessage) -> list[Json]:
    if message.role == "assistant":
        return _output_items(message)
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.calls[0].id, "output": message.content}]
    content: str | list[Json] = message.content
    if message.images:
        images = [
            {"type": "input_image", "image_url": history.data_url(image), "detail": "auto"} for image in message.images
        ]
        content = [*images, {"type": "input_text", "text": message.content}]
    return [{"type": "message", "role": message.role, "content": content}]


def _output_items(message: ChatMessage) -> list[Json]:
    items = []
    for entry, content in history.filled(history.state(message).get(_LAYOUT, ()), message):
        if isinstance(content, ToolCall):
            arguments = msgspec.json.encode(content.arguments).decode()
            call = {"type": "function_call", "call_id": content.id, "name": content.name, "arguments": arguments}
            items.append(entry | call)
        elif content is None:
            items.append(entry)
        else:
            items.append(_text_item(entry, content))
    while items and items[-1]["type"] == "reasoning":  # it is refused without what it led to
        items.pop()
    return items


def _text_item(slot: Json, text: str) -> Json:
    item = slot | {"type": "message", "role": "assistant", "content": text}
    if "id" in slot:
        item |= {"status": "completed", "content": [{"type": "output_text", "text": text, "annotations": []}]}
    return item


class EventReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._layout: list[Json] = []
        self._has_summary = False
        self._has_text = False

    def provider_data(self) -> Any:
        reasoning = [entry for entry in self._layout if entry["type"] == "reasoning"]
        if reasoning and all(entry["encrypted_content"] for entry in reasoning):
            return {_LAYOUT: self._layout}
        # An item's id is refused without the reasoning before it, but a text's phase is still wanted.
        phases = [{"type": history.TEXT_SLOT, "phase": entry["phase"]} for entry in self._layout if "phase" in entry]
        return {_LAYOUT: phases} if phases else None

    def _read(self, event: Json) -> Delta | None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._has_text = True
                return Delta(text=event.get("delta") or "")
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self._has_summary = True
                return Delta(reasoning=event.get("delta") or "")
            case "response.reasoning_summary_part.added" if self._has_summary:
                return Delta(reasoning="\n\n")
            case "response.output_item.added" if self._has_text and event["item"].get("type") == "message":
                return Delta(text="\n\n")
            case "response.output_item.done":
                self._add_item(event["item"])
            case "response.completed" | "response.incomplete":
                self._end(event["response"], status=event["type"].removeprefix("response."))
        return None

    def _add_item(self, item: Json) -> None:
        labels = {name: item[name] for name in ("id", "phase") if item.get(name)}
        match item.get("type"):
            case "reasoning":
                encrypted = item.get("encrypted_content")
                self._layout.append({"type": "reasoning", **labels, "summary": [], "encrypted_content": encrypted})
            case "message":
                self._layout.append({"type": history.TEXT_SLOT, **labels})
            case "function_call":
                self._layout.append({"type": history.CALL_SLOT, **labels})
                self.fragments.add({"index": len(self._layout), "id": item.get("call_id"), "function": item})

    def _end(self, response: Json, status: str) -> None:
        self.stop_reason = str((response.get("incomplete_details") or {}).get("reason") or status)
        usage = response.get("usage") or {}
        details = usage.get("input_tokens_details")
        self.usage = Usage(
            prompt=count(usage, "input_tokens"),
            completion=count(usage, "output_tokens"),
            cached=count(details, "cached_tokens"),
            cache_written=count(details, "cache_write_tokens"),
        )
