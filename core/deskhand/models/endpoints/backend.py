"""One model of an endpoint."""

import contextlib
import re
from typing import Any

import msgspec

from deskhand.common.messages import message
from deskhand.models.endpoints.connection import Connection
from deskhand.models.endpoints.fragments import CallFragments
from deskhand.models.endpoints.listing import context_of
from deskhand.models.interface import (
    ChatMessage,
    Delta,
    Finish,
    NoToolsError,
    Request,
    Stream,
    ToolSupport,
    broke_off,
)
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Usage
from deskhand.system.http import StatusError

DEFAULT_CONTEXT = 32_768
_NO_TOOLS = re.compile(
    r"(not|n't) support.{0,30}(tool|function)|(tools?|function.?call\w*).{0,40}(not |un)support|support tool use"
    r"|enable-auto-tool-choice|--jinja|(unknown|unrecogni[sz]ed|unsupported|extra).{0,40}\btools\b",
    re.IGNORECASE,
)


class EndpointBackend:
    def __init__(self, server: Connection, model: str, known_context: int | None) -> None:
        self._server, self._model = server, model
        self._entry: dict[str, Any] | None = None
        self._refused_tools = False
        self._known_context = known_context

    async def context_size(self) -> int:
        return self._server.endpoint.context or await self.reported_context() or self._known_context or DEFAULT_CONTEXT

    async def reported_context(self) -> int | None:
        return context_of(await self._listed())

    async def tool_support(self) -> ToolSupport:
        # llama.cpp's server drops tools without a word if the model's chat template has no place for them.
        dropped = ((await self._listed()).get("chat_template_caps") or {}).get("supports_tools") is False
        return "prompted" if dropped or self._refused_tools else "native"

    async def sees(self) -> bool:
        about = await self._listed()
        said = (about.get("modalities") or {}).get("vision") if "chat_template_caps" in about else None
        return bool(
            said
            or self._server.endpoint.vision
            or "image" in str((about.get("architecture") or {}).get("input_modalities"))
        )

    async def stream(self, request: Request) -> Stream:
        body = self._body(request)
        if request.on_request:
            await request.on_request(body)
        usage, reason, done, fragments = Usage(), None, False, CallFragments()
        try:
            async with contextlib.aclosing(self._server.chunks(body)) as chunks:
                async for chunk in chunks:
                    if chunk is None:
                        done = True
                        continue
                    usage = _usage(chunk["usage"]) if chunk.get("usage") else usage
                    choice = (chunk.get("choices") or [None])[0] or {}
                    delta, reason = choice.get("delta") or {}, choice.get("finish_reason") or reason
                    for fragment in delta.get("tool_calls") or ():
                        fragments.add(fragment)
                    text = delta.get("content") or delta.get("refusal") or ""
                    yield Delta(text, delta.get("reasoning_content") or delta.get("reasoning") or "")
        except StatusError as error:
            if request.tools and _NO_TOOLS.search(error.detail):
                self._refused_tools = True
                raise NoToolsError from error
            raise
        if not (done or reason):
            raise broke_off(self._server.endpoint.name)
        if reason == "content_filter":
            raise DeskhandError(
                "server",
                message("model.filtered", "The provider's content filter stopped the answer."),
                message("model.reword", "Reword the question."),
            )
        yield Finish(usage, cut_off=reason == "length", calls=fragments.calls())

    async def _listed(self) -> dict[str, Any]:
        if self._entry is None:
            listed = {}
            with contextlib.suppress(DeskhandError):  # many servers have no list; the chat request tells what is wrong
                listed = await self._server.entries()
            self._entry = listed.get(self._model) or (next(iter(listed.values())) if len(listed) == 1 else {})
            if self._entry.get("owned_by") == "llamacpp":
                self._entry |= await self._server.properties()
        return self._entry

    def _body(self, request: Request) -> dict[str, Any]:
        # Some providers refuse a request without their reasoning, even where it is empty; others refuse the field.
        reasons = bool(request.tools) and (
            self._server.preset.wants_reasoning or any(chat_message.reasoning for chat_message in request.messages)
        )
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [_message(chat_message, reasons) for chat_message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if request.max_tokens:
            body[self._server.preset.max_tokens_field] = request.max_tokens
        if request.tools:
            body["tools"] = [tool.declaration for tool in request.tools]
            if not request.may_call:
                body["tool_choice"] = "none"
        if not request.think:
            llama = self._entry and "chat_template_caps" in self._entry
            body |= {"chat_template_kwargs": {"enable_thinking": False}} if llama else self._server.preset.no_thinking
        if request.shape:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "call", "schema": request.shape}}
        return body


def _message(chat_message: ChatMessage, with_reasoning: bool) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": chat_message.role, "content": chat_message.content}
    if chat_message.images:
        urls = (f"data:image/jpeg;base64,{image.data}" for image in chat_message.images)
        sent["content"] = [
            *({"type": "image_url", "image_url": {"url": url}} for url in urls),
            {"type": "text", "text": chat_message.content},
        ]
    if chat_message.role == "tool":
        sent["tool_call_id"] = chat_message.calls[0].id
    elif chat_message.calls:
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": msgspec.json.encode(call.arguments).decode()},
            }
            | ({"extra_content": call.extra} if call.extra else {})
            for call in chat_message.calls
        ]
    if with_reasoning and chat_message.role == "assistant":
        sent["reasoning_content"] = chat_message.reasoning
    return sent


def _usage(usage: dict[str, Any]) -> Usage:
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or usage.get("prompt_cache_hit_tokens")
    return Usage(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0, cached or 0)
