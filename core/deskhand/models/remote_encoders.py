"""Embedding and reranking on Ollama or an OpenAI-compatible server."""

import array
import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any, Protocol, TypeVar

from deskhand.common.messages import message
from deskhand.models.endpoints.server import Server
from deskhand.models.ollama import Ollama
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Usage
from deskhand.system.http import StatusError
from deskhand.system.text import estimate_tokens

T = TypeVar("T")
Masker = Callable[[Sequence[str]], Awaitable[Sequence[str]]]

ATTEMPTS = 6
FIRST_WAIT = 0.5  # seconds, doubled for each further attempt
MAX_WAIT = 60
_BUSY_STATUSES = (429, 502, 503)


class Meter(Protocol):
    async def check(self, model: ModelInfo) -> None:
        """Raises if no more may be spent on this model."""

    async def count(self, model: ModelInfo, usage: Usage) -> None: ...


class RemoteEncoder:
    def __init__(self, server: Ollama | Server, info: ModelInfo, mask: Masker, meter: Meter) -> None:
        self.local = info.local
        self._server = server
        self._info = info
        _, _, self._model = info.id.partition(":")
        self._mask = mask
        self._meter = meter

    async def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Unit vectors, as float32."""
        return await self._send(self._embed_batch, await self._outgoing(texts))

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        query, *texts = await self._outgoing([query, *texts])
        return await self._send(partial(self._score_batch, query), texts)

    async def _embed_batch(self, texts: Sequence[str]) -> list[bytes]:
        if isinstance(self._server, Ollama):
            vectors, tokens = await self._server.embed(self._model, texts)
        else:
            reply = await self._server.post("/embeddings", {"model": self._model, "input": list(texts)})
            vectors = [row["embedding"] for row in _in_order(reply["data"])]
            tokens = _reported_tokens(reply)
        await self._count(tokens, texts)
        return [_unit_bytes(vector) for vector in vectors]

    async def _score_batch(self, query: str, texts: Sequence[str]) -> list[float]:
        if isinstance(self._server, Ollama):
            raise self._bad_reply()  # it has no such API
        reply = await self._server.post("/rerank", {"model": self._model, "query": query, "documents": list(texts)})
        await self._count(_reported_tokens(reply), [f"{query} {text}" for text in texts])
        rows = reply if isinstance(reply, list) else reply["results"]
        return [float(row["relevance_score" if "relevance_score" in row else "score"]) for row in _in_order(rows)]

    async def _count(self, reported_tokens: int, texts: Sequence[str]) -> None:
        tokens = reported_tokens or math.ceil(sum(map(estimate_tokens, texts)))
        await self._meter.count(self._info, Usage(prompt=tokens))

    async def _outgoing(self, texts: Sequence[str]) -> Sequence[str]:
        return texts if self.local else await self._mask(texts)

    async def _send(self, request: Callable[[Sequence[str]], Awaitable[list[T]]], texts: Sequence[str]) -> list[T]:
        """One result for each text. Splits a batch that is too large, and waits out a rate limit."""
        retries = 0
        while True:
            await self._meter.check(self._info)
            try:
                results = await request(texts)
                if len(results) != len(texts):
                    raise ValueError("wrong count")
                return results
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise self._bad_reply() from error
            except StatusError as error:
                if _is_too_large(error) and len(texts) > 1:
                    half = len(texts) // 2
                    return await self._send(request, texts[:half]) + await self._send(request, texts[half:])
                if error.status not in _BUSY_STATUSES or retries + 1 == ATTEMPTS:
                    raise
                wait = FIRST_WAIT * 2**retries if error.retry_after is None else error.retry_after
                await asyncio.sleep(min(wait, MAX_WAIT))
                retries += 1

    def _bad_reply(self) -> DeskhandError:
        return DeskhandError(
            "server",
            message(
                "inference.bad_reply", "The reply for {model} was not one result for each text.", model=self._model
            ),
            message("inference.check_model_job", "Check that the model can do this job."),
        )


def _is_too_large(error: StatusError) -> bool:
    if error.status == HTTPStatus.BAD_REQUEST:
        return "batch" in error.detail.lower()
    return error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE


def _reported_tokens(reply: Any) -> int:
    """0 if the server does not say."""
    match reply:
        case {"usage": {"total_tokens": int(tokens)}} | {"usage": {"prompt_tokens": int(tokens)}}:
            return tokens
    return 0


def _unit_bytes(vector: Sequence[float]) -> bytes:
    length = math.hypot(*vector) or 1
    return array.array("f", [value / length for value in vector]).tobytes()


def _in_order(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(rows, key=lambda row: row.get("index", 0))
