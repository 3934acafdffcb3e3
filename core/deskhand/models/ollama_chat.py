"""Chatting through Ollama's native API, the only one that can set the context size and forbid truncation."""

import contextlib
import re
from typing import Any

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
    no_effort,
    too_long,
    tool_call,
)
from deskhand.models.ollama import NAME, Details, Ollama, checked
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.protocol.records import Usage
from deskhand.system.http import StatusError, error_text

MAX_REASONING = 4096  # tokens, on top of the answer's
SPARE_CHUNKS = 16  # a few chunks hold no token of their own
_LEVELS_BY_FAMILY = {"gptoss": ("low", "medium", "high")}  # for servers that do not say
_TOO_LONG = ("context length", "context size")  # in the words of Ollama's own runner, and of llama.cpp's


class _Function(Value):
    name: str = ""
    arguments: Any = None


class _Call(Value):
    id: str = ""
    function: _Function = _Function()


class _Written(Value):
    content: str | None = None
    thinking: str | None = None
    tool_calls: tuple[_Call, ...] | None = None


class _Chunk(Value):
    message: _Written | None = None
    error: Any = None
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaChat:
    def __init__(self, server: Ollama, model: str, details: Details, context: int) -> None:
        self._server = server
        self._model = model
        self._capabilities = details.capabilities or ()
        self._think_values = _think_values(details)
        trained = [size for name, size in (details.model_info or {}).items() if name.endswith(".context_length")]
        self._context: int = min([context, *trained])

    async def context_size(self) -> int:
        return self._context

    async def reported_context(self) -> int:
        return self._context

    async def tool_support(self) -> ToolSupport:
        return "native" if "tools" in self._capabilities else "prompted"

    async def sees(self) -> bool:
        return "vision" in self._capabilities

    async def stream(self, request: Request) -> Stream:
        body = self._body(request)
        if request.on_request:
            await request.on_request(body)
        try:
            async with contextlib.aclosing(self._answer(request, body)) as parts:
                async for part in parts:
                    yield part
        except StatusError as error:
            if any(words in error.detail for words in _TOO_LONG):
                raise too_long(error.detail) from error
            if "memory" in error.detail:
                raise _out_of_memory(error.detail) from error
            raise

    async def _answer(self, request: Request, body: dict[str, Any]) -> Stream:
        """A chunk holds at least a token, so counting them ends an answer that runs past either limit."""
        chunks_left = body["options"]["num_predict"] + SPARE_CHUNKS
        text_chunks_left = _answer_tokens(request) + SPARE_CHUNKS
        calls: list[ToolCall] = []
        async with contextlib.aclosing(self._server.chat(body)) as replies:
            async for reply in replies:
                chunk = checked(reply, _Chunk)
                if chunk.error:
                    raise StatusError(NAME, 500, error_text(chunk.error))
                written = chunk.message or _Written()
                for call in written.tool_calls or ():
                    calls.append(tool_call(call.function.name, call.function.arguments, call.id))
                yield Delta(text=written.content or "", reasoning=written.thinking or "")
                if chunk.done:
                    usage = Usage(prompt=chunk.prompt_eval_count, completion=chunk.eval_count)
                    cut_off = chunk.done_reason == "length"
                    yield Finish(usage, cut_off=cut_off, calls=tuple(calls), notes=self._notes(request))
                    return

                chunks_left -= 1
                if written.content:
                    text_chunks_left -= 1
                if not (chunks_left and text_chunks_left):
                    yield Finish(cut_off=True)
                    return
        raise broke_off(NAME)

    def _body(self, request: Request) -> dict[str, Any]:
        options: dict[str, Any] = {"num_ctx": self._context, "num_predict": _answer_tokens(request)}
        if request.temperature is not None:
            options["temperature"] = request.temperature
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [_message(chat_message) for chat_message in request.messages],
            "options": options,
            "truncate": False,
            "shift": False,
        }
        if self._think_values:
            body["think"] = self._think(request)
            if request.max_tokens != 0:  # even with `think` off, since some models ignore that
                options["num_predict"] += MAX_REASONING
        if request.tools:
            body["tools"] = [tool.declaration for tool in request.tools]
        if request.shape:
            body["format"] = request.shape
        return body

    def _notes(self, request: Request) -> tuple[Text, ...]:
        if request.think and request.effort and request.effort not in self._think_values:
            return (no_effort(self._model),)
        return ()

    def _think(self, request: Request) -> bool | str:
        """A model that cannot stop is never told to: Ollama would then pass its reasoning on as the answer."""
        wanted: tuple[bool | str | None, ...] = (request.effort,) if request.think else (False, "low")
        for value in wanted:
            if value is not None and value in self._think_values:
                return value
        return True


def _think_values(details: Details) -> tuple[bool | str, ...]:
    """What `think` may be for this model. Nothing if it does not reason."""
    if details.thinking and details.thinking.values:
        return details.thinking.values if any(details.thinking.values) else ()
    if "thinking" not in (details.capabilities or ()):
        return ()
    if details.details.family in _LEVELS_BY_FAMILY:
        return _LEVELS_BY_FAMILY[details.details.family]
    variables = re.findall(r"\.(Think\w*)", details.template)
    if "Thinking" in variables and "Think" not in variables:  # the template shows reasoning, and never reads the switch
        return (True,)
    return (True, False)


def _answer_tokens(request: Request) -> int:
    if request.max_tokens is None:
        return MAX_ANSWER
    return max(1, request.max_tokens)  # to Ollama, 0 means no limit


def _message(chat_message: ChatMessage) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": chat_message.role, "content": chat_message.content}
    if chat_message.images:
        sent["images"] = [image.data for image in chat_message.images]
    if chat_message.role == "tool":
        (answered,) = chat_message.calls
        sent["tool_name"] = answered.name
        sent["tool_call_id"] = answered.id
    elif chat_message.calls:
        sent["thinking"] = chat_message.reasoning
        sent["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}} for call in chat_message.calls
        ]
    return sent


def _out_of_memory(reason: str) -> DeskhandError:
    cause = message("ollama.not_run", "Ollama could not run the model: {reason}.", reason=reason)
    advice = message("ollama.smaller_model", "Choose a smaller model, or lower the context size in Settings.")
    return DeskhandError("crash", cause, advice)
