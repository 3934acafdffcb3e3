"""Embedding and reranking on Ollama or an OpenAI-compatible server."""

import array
import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from deskhand.common.messages import message
from deskhand.models.endpoints.server import Server
from deskhand.models.ollama import Ollama
from deskhand.protocol.base import DeskhandError
from deskhand.system.http import StatusError

T = TypeVar("T")
Masker = Callable[[Sequence[str]], Awaitable[Sequence[str]]]

ATTEMPTS = 6
FIRST_WAIT = 0.5  # seconds, doubled for each further attempt
MAX_WAIT = 60
_BUSY_STATUSES = (429, 502, 503)


class RemoteEncoder:
    def __init__(self, server: Ollama | Server, model: str, local: bool, mask: Masker) -> None:
        self.local = local
        self._server = server
        self._model = model
        self._mask = mask

    async def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Unit vectors, as float32."""

        async def request(batch: Sequence[str]) -> Any:
            body = {"model": self._model, "input": list(batch)}
            if isinstance(self._server, Ollama):
                reply = await self._server.post("/api/embed", body)
                return reply["embeddings"]
            reply = await self._server.post("/embeddings", body)
            return [row["embedding"] for row in _in_order(reply["data"])]

        vectors: list[list[float]] = await self._send(request, await self._outgoing(texts))
        return [_unit_bytes(vector) for vector in vectors]

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        query, *texts = await self._outgoing([query, *texts])

        async def request(batch: Sequence[str]) -> Any:
            reply = await self._server.post("/rerank", {"model": self._model, "query": query, "documents": list(batch)})
            rows = reply if isinstance(reply, list) else reply["results"]
            return [float(row["relevance_score" if "relevance_score" in row else "score"]) for row in _in_order(rows)]

        return await self._send(request, texts)

    async def _outgoing(self, texts: Sequence[str]) -> Sequence[str]:
        return texts if self.local else await self._mask(texts)

    async def _send(self, request: Callable[[Sequence[str]], Awaitable[list[T]]], texts: Sequence[str]) -> list[T]:
        """One result for each text. Splits a batch that is too large, and waits out a rate limit."""
        retries = 0
        while True:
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
    return error.status == 413 or (error.status == 400 and "batch" in error.detail.lower())


def _unit_bytes(vector: list[float]) -> bytes:
    length = math.hypot(*vector) or 1
    return array.array("f", [value / length for value in vector]).tobytes()


def _in_order(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(rows, key=lambda row: row.get("index", 0))
