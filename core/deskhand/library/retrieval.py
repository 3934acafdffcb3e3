"""A search from start to end: the query's vector, each collection's hybrid search, then reranking."""

import asyncio
import contextlib
import statistics
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from deskhand.inference.encoders import access
from deskhand.inference.encoders.values import QueryVector
from deskhand.library import remote
from deskhand.library.rows import Found, Query, Steer
from deskhand.library.shelf import Shelf
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit, Method
from deskhand.system import resources

RERANKED = 12
RERANK_WEIGHT = 0.6  # against 1 for the fused score
SAME_PAGE_PENALTY = 0.08
REMOTE_SECONDS = 20  # a search goes on without a server that takes longer

Writer = Callable[[str, int], Awaitable[str]]


class Retrieval:
    def __init__(self, encoders: access.Encoders) -> None:
        self._encoders = encoders

    async def search(
        self, shelves: Sequence[Shelf], text: str, top: int, method: Method, earlier: str, write: Writer | None
    ) -> Found:
        query = Query(text, max(top + RERANKED, 2 * RERANKED), method, earlier)
        results = await asyncio.gather(*(self._search(shelf, query, write) for shelf in shelves))
        merged: dict[tuple[str, int | None, str], Hit] = {}  # a file may be in two collections
        for hit in sorted((hit for found in results for hit in found.hits), key=lambda hit: -hit.score):
            merged.setdefault((hit.path, hit.page, hit.text), hit)
        hits = list(merged.values())
        wanted = [shelf.collection.options for shelf in shelves]
        if rerankers := {options.reranker for options in wanted if _enabled(method.rerank, options.rerank)}:
            # A server gets passages only if every collection in the search chose it.
            agreed = len(rerankers) == 1 and len({options.reranker for options in wanted}) == 1
            name = (rerankers.pop() if agreed else None) or access.default("reranker")
            hits[:RERANKED] = await self._rerank(name, f"{earlier} {text}".strip(), hits[:RERANKED])
        named = tuple(path for found in results for path in found.named)
        return Found(_spread(hits)[:top], named, tuple(path for found in results for path in found.only))

    async def _search(self, shelf: Shelf, query: Query, write: Writer | None) -> Found:
        async def steered() -> Steer:
            if query.method.steering:
                return await shelf.index.call(remote.search.steer, shelf.location, query.text, query.earlier)
            return Steer()

        embedder = await shelf.catalog.note("embedder")
        if not (embedder and query.method.vectors) or shelf.collection.options.keywords_only:
            query = replace(query, steer=await steered())
        else:
            guess = await _hypothetical_answer(shelf, query, write)
            steer, vector = await asyncio.gather(steered(), self._embed(embedder, query.earlier, query.text, guess))
            inside = vector and steer.strength and steer.rest
            rest = await self._embed(embedder, query.earlier, steer.rest, guess) if inside else None
            query = replace(query, vector=vector, steer=steer, rest_vector=rest)
        return await shelf.index.call(remote.search.search, shelf.location, query)

    async def _embed(self, embedder: str, *parts: str) -> QueryVector | None:
        with contextlib.suppress(DeskhandError, TimeoutError):  # keywords still answer
            return await asyncio.wait_for(self._encoders.query(embedder, " ".join(filter(None, parts))), REMOTE_SECONDS)
        return None

    async def _rerank(self, name: str, query: str, hits: list[Hit]) -> list[Hit]:
        """The cross-encoder's order alone is worse than the fused one; the two together are better than either."""
        scores = None
        if len(hits) > 1:
            with contextlib.suppress(DeskhandError, TimeoutError):
                texts = [hit.text for hit in hits]
                scores = await asyncio.wait_for(self._encoders.scores(name, query, texts), REMOTE_SECONDS)
        if not scores or not (spread := statistics.pstdev(scores)):
            return hits
        # On the scale of the fused scores, and never below the hits that were not reranked.
        low, gain = min(scores), max(statistics.pstdev(hit.score for hit in hits), 0.02) / spread
        blended = [
            replace(hit, score=round(hit.score + (score - low) * gain * RERANK_WEIGHT, 4))
            for hit, score in zip(hits, scores, strict=True)
        ]
        return sorted(blended, key=lambda hit: -hit.score)


async def _hypothetical_answer(shelf: Shelf, query: Query, write: Writer | None) -> str:
    if _enabled(query.method.hyde, shelf.collection.options.hyde):
        prompt = resources.prompt("hypothetical_answer", question=f"{query.earlier} {query.text}".strip())
        with contextlib.suppress(DeskhandError):
            return await (write(prompt, 150) if write else shelf.services.write(prompt, 150, True))
    return ""


def _spread(hits: list[Hit]) -> list[Hit]:
    """Another page is worth more than a second passage from a page that is already there."""
    seen: Counter[tuple[str, int | None]] = Counter()
    spread = []
    for hit in hits:
        repeats = seen[hit.path, hit.page] if hit.page else 0
        spread.append(replace(hit, score=round(max(hit.score / 2, hit.score - SAME_PAGE_PENALTY * repeats), 4)))
        seen[hit.path, hit.page] += 1
    return sorted(spread, key=lambda hit: -hit.score)


def _enabled(asked: bool | None, option: bool) -> bool:
    return option if asked is None else asked
