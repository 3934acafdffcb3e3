"""Ollama through its native API, the only one that can set the context size and forbid truncation."""

import contextlib
import os
from collections.abc import AsyncGenerator, Callable
from typing import Any
from urllib.parse import urlsplit

from deskhand.common.messages import message
from deskhand.models.interface import (
    MAX_ANSWER,
    ChatMessage,
    Delta,
    Finish,
    Request,
    Stream,
    ToolCall,
    ToolSupport,
    broke_off,
    too_long,
    tool_call,
)
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Usage
from deskhand.system.http import Http, StatusError, checked_url, parse

NAME = "Ollama"
PORT = 11434


def address(setting: str) -> str:
    """Read the way Ollama reads OLLAMA_HOST, where the scheme, host and port may each be missing."""
    given = (setting or os.environ.get("OLLAMA_HOST", "")).strip().replace("0.0.0.0", "127.0.0.1")
    if "://" in given:
        return checked_url(given)
    url = checked_url(f"http://{'127.0.0.1' if given[:1] in ('', ':') else ''}{given}")
    return url if urlsplit(url).port else f"{url}:{PORT}"


class Ollama:
    def __init__(self, http: Http, url: str) -> None:
        self.http, self.url = http, url

    async def post(self, path: str, body: object) -> Any:
        return await self.http.json(NAME, self.url + path, body)

    async def models(self) -> list[ModelInfo]:
        """The chat models, newest first."""
        listing = await self.http.json(NAME, f"{self.url}/api/tags", wait=2)
        return [
            self.describe(entry["name"], entry)
            for entry in listing.get("models") or ()
            if "bert" not in (entry.get("details") or {}).get("family", "") and "embed" not in entry["name"]
        ]

    async def answers(self) -> bool:
        with contextlib.suppress(DeskhandError):
            return bool(await self.http.json(NAME, f"{self.url}/api/version", wait=2))
        return False

    async def pull(self, model: str, report: Callable[[int, int], None]) -> None:
        layers: dict[str, tuple[int, int]] = {}
        try:
            async for line in self.lines("/api/pull", {"model": model}):
                if line.get("status") == "success":
                    return
                if line.get("total"):
                    layers[line.get("digest", "")] = (line.get("completed", 0), line["total"])
                    report(*map(sum, zip(*layers.values(), strict=True)))
        except StatusError as error:
            raise DeskhandError(
                "download",
                message(
                    "ollama.not_pulled", "Ollama could not pull {model}: {reason}.", model=model, reason=error.detail
                ),
                message("ollama.check_name", "Check the name."),
            ) from error
        raise broke_off(NAME)

    async def delete(self, model: str) -> None:
        async with self.http.open(NAME, f"{self.url}/api/delete", {"model": model}, method="DELETE"):
            pass

    async def lines(self, path: str, body: object) -> AsyncGenerator[dict[str, Any], None]:
        async with self.http.open(NAME, self.url + path, body) as response:
            pending = b""
            # Split on bytes: a text line iterator would also break at U+2028 inside a string.
            async for data in response.aiter_bytes():
                *whole, pending = (pending + data).split(b"\n")
                for chunk in (parse(NAME, line) for line in whole if line.strip()):
                    if chunk.get("error"):
                        raise StatusError(NAME, 500, chunk["error"])
                    yield chunk

    async def show(self, model: str) -> dict[str, Any]:
        details: dict[str, Any] = await self.post("/api/show", {"model": model})
        return details

    def describe(self, name: str, details: dict[str, Any]) -> ModelInfo:
        cloud = details.get("remote_host") or name.endswith(("-cloud", ":cloud"))
        hosted = (urlsplit(self.url).hostname or "").endswith("ollama.com")
        return ModelInfo(f"ollama:{name}", name.removesuffix(":latest"), NAME, local=not (cloud or hosted))


class OllamaChat:
    def __init__(self, server: Ollama, model: str, details: dict[str, Any], context: int) -> None:
        self._server, self._model = server, model
        self._capabilities = details.get("capabilities") or ()
        trained = [size for name, size in (details.get("model_info") or {}).items() if name.endswith(".context_length")]
        self._context: int = min([context, *trained])

    async def context_size(self) -> int:
        return self._context

    async def tool_support(self) -> ToolSupport:
        return "native" if "tools" in self._capabilities else "prompted"

    async def sees(self) -> bool:
        return "vision" in self._capabilities

    async def stream(self, request: Request) -> Stream:
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [_message(chat_message) for chat_message in request.messages],
            "options": {
                "num_ctx": self._context,
                "num_predict": MAX_ANSWER if request.max_tokens is None else max(1, request.max_tokens),
            },
            "truncate": False,
            "shift": False,
        }
        if "thinking" in self._capabilities:
            body["think"] = request.think
        if request.tools:
            body["tools"] = [tool.declaration for tool in request.tools]
        if request.shape:
            body["format"] = request.shape
        if request.on_request:
            await request.on_request(body)
        calls: list[ToolCall] = []
        try:
            async with contextlib.aclosing(self._server.lines("/api/chat", body)) as chunks:
                async for chunk in chunks:
                    chat_message = chunk.get("message") or {}
                    for call in chat_message.get("tool_calls") or ():
                        function = call.get("function") or {}
                        calls.append(tool_call(function.get("name"), function.get("arguments"), call.get("id", "")))
                    yield Delta(chat_message.get("content") or "", chat_message.get("thinking") or "")
                    if chunk.get("done"):
                        usage = Usage(chunk.get("prompt_eval_count", 0), chunk.get("eval_count", 0))
                        yield Finish(usage, cut_off=chunk.get("done_reason") == "length", calls=tuple(calls))
                        return
        except StatusError as error:
            if "context length" in error.detail:
                raise too_long(error.detail) from error
            if "memory" in error.detail:
                cause = message("ollama.not_run", "Ollama could not run the model: {reason}.", reason=error.detail)
                advice = message(
                    "ollama.smaller_model", "Choose a smaller model, or lower the context size in Settings."
                )
                raise DeskhandError("crash", cause, advice) from error
            raise
        raise broke_off(NAME)


def _message(chat_message: ChatMessage) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": chat_message.role, "content": chat_message.content}
    if chat_message.images:
        sent["images"] = [image.data for image in chat_message.images]
    if chat_message.role == "tool":
        sent |= {"tool_name": chat_message.calls[0].name, "tool_call_id": chat_message.calls[0].id}
    elif chat_message.calls:
        calls = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}} for call in chat_message.calls
        ]
        sent |= {"tool_calls": calls, "thinking": chat_message.reasoning}
    return sent
