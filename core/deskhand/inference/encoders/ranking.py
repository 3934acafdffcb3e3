"""Runs in a worker: ranks a few hundred short texts, such as tool descriptions, for a query.

One vector says too little about a short text, so words are also matched one by one, in both directions.
"""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from deskhand.inference.encoders import runtime
from deskhand.inference.encoders.runtime import Array
from deskhand.system.terms import TOKEN, query_terms, terms

MAX_TOKENS, STEM = 128, 5
WHOLE, QUERY_WORDS, TEXT_WORDS, KEYWORDS = 0.25, 0.75, 0.65, 0.12
# Matching words favours narrow texts, whose rare words match strongly. This gives broad ones their due.
BREADTH = 0.5
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+")


def rank(embedder: str, query: str, texts: list[str], top: int) -> list[int]:
    scores = KEYWORDS * _scaled(_Keywords.of(tuple(texts)).scores(query))
    if runtime.is_prepared(embedder):
        known = runtime.loaded(embedder).known_share(query)
        scores += known**4 * _Meanings.of(embedder, tuple(texts)).scores(query)
    return [int(at) for at in np.argsort(-scores, kind="stable")[:top]]


def likeness(embedder: str, query: str, texts: list[str]) -> list[float]:
    """Cosines, which unlike ranks can say that nothing fits. All 0 without the embedder, or in a language it lacks."""
    if not runtime.is_prepared(embedder) or runtime.loaded(embedder).known_share(query) < 0.9:
        return [0.0] * len(texts)
    whole = _states.__wrapped__(embedder, query)[2]
    return [float(_states(embedder, _WORD_BREAK.sub(" ", text))[2] @ whole) for text in texts]


def _scaled(scores: Array) -> Array:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-9))


def _rows(matrix: Array) -> Array:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=-1, keepdims=True))


class _Keywords:
    """BM25 over the beginnings of words."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self._counts = [
            Counter(word[:STEM] for word in TOKEN.findall(terms(_WORD_BREAK.sub(" ", text)))) for text in texts
        ]
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = 1.2 * (0.25 + 0.75 * lengths / max(1, lengths.mean()))

    @staticmethod
    @lru_cache(maxsize=8)
    def of(texts: tuple[str, ...]) -> "_Keywords":
        return _Keywords(texts)

    def scores(self, query: str) -> Array:
        total = np.zeros(len(self._counts), np.float32)
        for word in {word[:STEM] for word in query_terms(query)}:
            found = np.array([counts.get(word, 0) for counts in self._counts])
            total += np.log((len(found) + 1) / (np.count_nonzero(found) + 0.5)) * found / (found + self._damping)
        return total


@lru_cache(maxsize=2000)
def _states(embedder: str, text: str) -> tuple[list[int], Array, Array]:
    """The tokens, a unit vector for each, and one for the whole text."""
    first, *inner, last = runtime.loaded(embedder).encode(text.strip() or ".")
    states = runtime.loaded(embedder).run([first, *(inner := inner[:MAX_TOKENS] or [last]), last])
    return inner, _rows(states[1:-1]), runtime.unit(states.mean(0))


class _Meanings:
    def __init__(self, embedder: str, texts: tuple[str, ...]) -> None:
        tokens, words, wholes = zip(
            *runtime.cores.map(lambda text: _states(embedder, _WORD_BREAK.sub(" ", text)), texts), strict=True
        )
        self._embedder, self._words, self._wholes = embedder, np.concatenate(words), np.stack(wholes)
        self._starts = np.cumsum([0, *map(len, tokens)])[:-1]
        self._spread = Counter(token for own in tokens for token in set(own))
        self._weights = self._rarity([token for own in tokens for token in own])
        self._breadth = _scaled(self._wholes @ self._wholes.mean(0))

    @staticmethod
    @lru_cache(maxsize=4)
    def of(embedder: str, texts: tuple[str, ...]) -> "_Meanings":
        return _Meanings(embedder, texts)

    def scores(self, query: str) -> Array:
        tokens, words, whole = _states.__wrapped__(self._embedder, query)
        likeness = words @ self._words.T
        query_met = self._rarity(tokens) @ np.maximum.reduceat(likeness, self._starts, axis=1)
        text_met = np.add.reduceat(likeness.max(0) * self._weights, self._starts) / np.add.reduceat(
            self._weights, self._starts
        )
        parts = (
            WHOLE * _scaled(self._wholes @ whole) + QUERY_WORDS * _scaled(query_met) + TEXT_WORDS * _scaled(text_met)
        )
        return np.asarray(parts + BREADTH * self._breadth)

    def _rarity(self, tokens: list[int]) -> Array:
        return np.log((len(self._wholes) + 1) / (np.array([self._spread[token] for token in tokens], np.float32) + 0.5))
