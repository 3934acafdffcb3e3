"""Any server that speaks OpenAI's chat completions."""

import contextlib
import re
from collections.abc import AsyncGenerator
from typing import Any

import msgspec

from deskhand.common.messages import message
from deskhand.models.fragments import CallFragments
from deskhand.models.interface import (
    ChatMessage,
    Delta,
    Finish,
    NoToolsError,
    Request,
    Stream,
    ToolSupport,
    broke_off,
    too_long,
)
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.guardrails import Price
from deskhand.protocol.models import Endpoint, Preset
from deskhand.protocol.records import Usage
from deskhand.system.http import Http, StatusError, error_text, parse

DEFAULT_CONTEXT = 32_768
_TOO_LONG = re.compile(
    r"context.{0,20}(length|size|window|limit)|(prompt|input).{0,30}too (long|large)|too many tokens"
    r"|maximum.{0,30}tokens|token limit|range of input length|exceeds max length",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(
    r"(not|n't) support.{0,30}(tool|function)|(tools?|function.?call\w*).{0,40}(not |un)support|support tool use"
    r"|enable-auto-tool-choice|--jinja|(unknown|unrecogni[sz]ed|unsupported|extra).{0,40}\btools\b",
    re.IGNORECASE,
)


class ListedModel(Value):
    """What a server says of one of its models."""

    name: str
    chats: bool = True  # False for embedders, speech, images and the like
    context: int | None = None
    price: Price | None = None


class Server:
    """One endpoint with its key."""

    def __init__(self, http: Http, endpoint: Endpoint, preset: Preset, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise DeskhandError(
                "key",
                message("model.bad_key", "The key holds characters that no key has."),
                message("model.paste_key", "Copy and paste it again."),
            )
        self.endpoint, self.preset, self._http = endpoint, preset, http
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        if key and preset.name == "Claude":  # its model list wants the native headers
            self._headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}

    async def post(self, path: str, body: object) -> Any:
        return await self._http.json(self.endpoint.name, self.endpoint.base_url + path, body, self._headers)

    def backend(self, model: str) -> "OpenAICompatible":
        return OpenAICompatible(self, model)

    async def models(self) -> list[ListedModel]:
        return [ListedModel(name, context=_context(entry)) for name, entry in (await self.entries()).items()]

    async def entries(self) -> dict[str, dict[str, Any]]:
        """What the server says about each model, by name."""
        listing = await self._http.json(self.endpoint.name, f"{self.endpoint.base_url}/models", None, self._headers, 15)
        entries = listing.get("data") if isinstance(listing, dict) else listing
        if not isinstance(entries, list):
            raise DeskhandError(
                "server",
                message("model.no_list", "{server} sent no list of models.", server=self.endpoint.name),
                message("model.check_address", "Check the address."),
            )
        return {str(entry["id"]): entry for entry in entries if isinstance(entry, dict) and "id" in entry}

    async def properties(self) -> dict[str, Any]:
        """What llama.cpp's server says of its model."""
        url = f"{self.endpoint.base_url.removesuffix('/v1')}/props"
        with contextlib.suppress(DeskhandError, TypeError, ValueError):
            return dict(await self._http.json(self.endpoint.name, url, None, self._headers, 5))
        return {}

    async def chunks(self, body: dict[str, Any]) -> AsyncGenerator[dict[str, Any] | None, None]:
        """The parsed events of a streamed completion; None stands for [DONE]."""
        name, url = self.endpoint.name, f"{self.endpoint.base_url}/chat/completions"
        try:
            async with self._http.open(name, url, body, self._headers) as response:
                import httpx2

                async for event in httpx2.EventSource(response):
                    if event.data.strip() == "[DONE]":
                        yield None
                    elif event.data.strip() and isinstance(chunk := parse(name, event.data), dict):
                        if chunk.get("error"):
                            raise StatusError(name, 500, error_text(chunk))
                        yield chunk
        except StatusError as error:
            if error.status == 413 or (error.status != 429 and _TOO_LONG.search(error.detail)):
                raise too_long(error.detail) from error
            raise


class OpenAICompatible:
    def __init__(self, server: Server, model: str) -> None:
        self._server, self._model = server, model
        self._entry: dict[str, Any] | None = None
        self._refused_tools = False

    async def context_size(self) -> int:
        return self._server.endpoint.context or await self.reported_context() or DEFAULT_CONTEXT

    async def reported_context(self) -> int | None:
        return _context(await self._listed())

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


def _context(entry: dict[str, Any]) -> int | None:
    fields = entry | (entry.get("meta") or {})
    sizes = map(fields.get, ("max_model_len", "n_ctx", "context_length", "context_window", "max_input_tokens"))
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)


def _usage(usage: dict[str, Any]) -> Usage:
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or usage.get("prompt_cache_hit_tokens")
    return Usage(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0, cached or 0)
