"""Embedding and reranking on Ollama or an OpenAI-compatible server."""

import array
import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from deskhand.models.ollama import Ollama
from deskhand.models.openai_compatible import Server
from deskhand.protocol.base import DeskhandError
from deskhand.system.http import StatusError

T = TypeVar("T")
Masker = Callable[[Sequence[str]], Awaitable[Sequence[str]]]

ATTEMPTS = 6
MAX_WAIT = 60


class RemoteEncoder:
    def __init__(self, server: Ollama | Server, model: str, local: bool, mask: Masker) -> None:
        self._server, self._model, self.local, self._mask = server, model, local, mask

    async def _outgoing(self, texts: Sequence[str]) -> Sequence[str]:
        return texts if self.local else await self._mask(texts)

    async def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Unit vectors, as float32."""

        async def request(batch: Sequence[str]) -> Any:
            body = {"model": self._model, "input": list(batch)}
            if isinstance(self._server, Ollama):
                return (await self._server.post("/api/embed", body))["embeddings"]
            return [row["embedding"] for row in _in_order((await self._server.post("/embeddings", body))["data"])]

        vectors: list[list[float]] = await self._persist(request, await self._outgoing(texts))
        lengths = [math.hypot(*vector) or 1 for vector in vectors]
        return [array.array("f", [x / size for x in row]).tobytes() for row, size in zip(vectors, lengths, strict=True)]

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        query, *texts = await self._outgoing([query, *texts])

        async def request(batch: Sequence[str]) -> Any:
            reply = await self._server.post("/rerank", {"model": self._model, "query": query, "documents": list(batch)})
            rows = reply if isinstance(reply, list) else reply["results"]
            return [float(row["relevance_score" if "relevance_score" in row else "score"]) for row in _in_order(rows)]

        return await self._persist(request, texts)

    async def _persist(self, request: Callable[[Sequence[str]], Awaitable[list[T]]], texts: Sequence[str]) -> list[T]:
        """Split what is too large, and wait out a rate limit."""
        attempt = 0
        while True:
            try:
                results = await request(texts)
                if len(results) != len(texts):
                    raise ValueError("wrong count")
                return results
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                cause = f"The reply for {self._model} was not one result for each text."
                raise DeskhandError("server", cause, "Check that the model can do this job.") from error
            except StatusError as error:
                too_large = error.status == 413 or (error.status == 400 and "batch" in error.detail.lower())
                if too_large and (half := len(texts) // 2):
                    return await self._persist(request, texts[:half]) + await self._persist(request, texts[half:])
                if error.status not in (429, 502, 503) or (attempt := attempt + 1) == ATTEMPTS:
                    raise
                await asyncio.sleep(min(MAX_WAIT, 2**attempt / 4 if error.retry_after is None else error.retry_after))


def _in_order(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(rows, key=lambda row: row.get("index", 0))
