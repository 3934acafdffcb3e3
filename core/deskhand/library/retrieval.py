"""A search from start to end: the query's vector, each collection's hybrid search, then reranking."""

import asyncio
import contextlib
import statistics
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence

from msgspec.structs import replace

from deskhand.inference.encoders import access
from deskhand.inference.encoders.values import QueryVector
from deskhand.library import remote
from deskhand.library.open_collection import OpenCollection
from deskhand.library.rows import Found, Query, Steering
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit
from deskhand.system import resources
from deskhand.system.terms import is_foreign

RERANKED = 12
RERANK_WEIGHT = 0.6  # against 1 for the fused score
MULTILINGUAL_RERANK_WEIGHT = 1.5  # embedders for many languages are weaker, and keywords may be of no use
MIN_FUSED_SPREAD = 0.02  # so that the reranker still decides between hits that are tied
SAME_PAGE_PENALTY = 0.2
ENCODER_SECONDS = 20  # a search goes on without an embedder or reranker that takes longer
HYPOTHETICAL_ANSWER_TOKENS = 150

Writer = Callable[[str, int], Awaitable[str]]  # a model's reply to a prompt, in at most so many tokens


class Retrieval:
    def __init__(self, encoders: access.Encoders) -> None:
        self._encoders = encoders

    async def search(self, collections: Sequence[OpenCollection], query: Query, write: Writer | None) -> Found:
        wider = replace(query, top=max(query.top + RERANKED, 2 * RERANKED))
        results = await asyncio.gather(*(self._search_one(collection, wider, write) for collection in collections))
        hits: list[Hit] = []
        named: list[str] = []
        for result in results:
            hits += result.hits
            named += result.named
        hits = _without_repeats(_best_first(hits))
        if rerankers := _rerankers(collections, query, hits[:RERANKED]):
            hits[:RERANKED] = await self._rerank(rerankers, _whole_question(query), hits[:RERANKED])
        return Found(_favouring_other_pages(hits)[: query.top], named=tuple(named))

    async def _search_one(self, collection: OpenCollection, query: Query, write: Writer | None) -> Found:
        embedder = await collection.catalog.note("embedder")
        if embedder and query.method.vectors and not collection.definition.options.keywords_only:
            guess = await _hypothetical_answer(collection, query, write)
            steering, vector = await asyncio.gather(
                _steering(collection, query), self._embed(embedder, query.earlier, query.text, guess)
            )
            rest_vector = None
            if vector and steering.strength and steering.rest:
                rest_vector = await self._embed(embedder, query.earlier, steering.rest, guess)
            query = replace(query, steering=steering, vector=vector, rest_vector=rest_vector)
        else:
            query = replace(query, steering=await _steering(collection, query))
        return await collection.call_index(remote.search.search, query)

    async def _embed(self, embedder: str, *parts: str) -> QueryVector | None:
        text = " ".join(part for part in parts if part)
        try:
            return await asyncio.wait_for(self._encoders.embed_query(embedder, text), ENCODER_SECONDS)
        except (DeskhandError, TimeoutError):  # keywords still answer
            return None

    async def _rerank(self, rerankers: list[str], question: str, hits: list[Hit]) -> list[Hit]:
        """By the first of the rerankers that is there and can read the language."""
        if len(hits) < 2:
            return hits
        texts = [hit.text for hit in hits]
        for reranker in rerankers:
            with contextlib.suppress(DeskhandError, TimeoutError):
                if scores := await asyncio.wait_for(self._encoders.score(reranker, question, texts), ENCODER_SECONDS):
                    is_multilingual = reranker == access.default("multilingual_reranker")
                    return _blended(hits, scores, MULTILINGUAL_RERANK_WEIGHT if is_multilingual else RERANK_WEIGHT)
        return hits


async def _steering(collection: OpenCollection, query: Query) -> Steering:
    if not query.method.steering:
        return Steering()
    return await collection.call_index(remote.search.steer, query.text, query.earlier, query.within)


async def _hypothetical_answer(collection: OpenCollection, query: Query, write: Writer | None) -> str:
    """A model's guess at the answer, which is often closer to the passage than the question is (HyDE)."""
    if not _enabled(query.method.hyde, collection.definition.options.hyde):
        return ""
    prompt = resources.prompt("hypothetical_answer", question=_whole_question(query))
    with contextlib.suppress(DeskhandError):
        if write:
            return await write(prompt, HYPOTHETICAL_ANSWER_TOKENS)
        # The prompt holds only the question, and nothing from the collection.
        return await collection.dependencies.complete(prompt, max_tokens=HYPOTHETICAL_ANSWER_TOKENS, cloud_allowed=True)
    return ""


def _rerankers(collections: Sequence[OpenCollection], query: Query, hits: list[Hit]) -> list[str]:
    """Best first. A server gets passages only if every collection in the search chose it."""
    all_options = [collection.definition.options for collection in collections]
    if not any(_enabled(query.method.rerank, options.rerank) for options in all_options):
        return []
    choices = {options.reranker for options in all_options}
    if len(choices) == 1 and (agreed := choices.pop()):
        return [agreed]
    english = access.default("english_reranker")
    if is_foreign(query.text) or any(is_foreign(hit.body) for hit in hits):
        return [access.default("multilingual_reranker"), english]
    return [english]


def _blended(hits: list[Hit], scores: list[float], weight: float) -> list[Hit]:
    """The cross-encoder's order alone is worse than the fused one; the two together are better than either."""
    spread = statistics.pstdev(scores)
    if not spread:
        return hits
    # On the scale of the fused scores, and never below the hits that were not reranked.
    gain = max(statistics.pstdev(hit.score for hit in hits), MIN_FUSED_SPREAD) / spread
    lowest = min(scores)
    return _best_first(
        _with_score(hit, hit.score + (score - lowest) * gain * weight) for hit, score in zip(hits, scores, strict=True)
    )


def _without_repeats(hits: list[Hit]) -> list[Hit]:
    """A file may be in two collections."""
    distinct: dict[tuple[str, int | None, str], Hit] = {}
    for hit in hits:
        distinct.setdefault((hit.path, hit.page, hit.text), hit)
    return list(distinct.values())


def _favouring_other_pages(hits: list[Hit]) -> list[Hit]:
    """Another page is worth more than a second passage from a page that is already there."""
    seen: Counter[tuple[str, int | None]] = Counter()
    rescored = []
    for hit in hits:
        repeats = seen[hit.path, hit.page] if hit.page else 0
        rescored.append(_with_score(hit, max(hit.score / 2, hit.score - SAME_PAGE_PENALTY * repeats)))
        seen[hit.path, hit.page] += 1
    return _best_first(rescored)


def _best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _with_score(hit: Hit, score: float) -> Hit:
    return replace(hit, score=round(score, 4))


def _whole_question(query: Query) -> str:
    return f"{query.earlier} {query.text}".strip()


def _enabled(asked: bool | None, option: bool) -> bool:
    return option if asked is None else asked
