"""Runs in a worker: ranks a few hundred short texts, such as tool descriptions, for a query.

One vector says too little about a short text, so words are also matched one by one, in both directions.
"""

import itertools
import re
from collections import Counter
from functools import lru_cache

import numpy as np

from deskhand.inference.encoders.runtime import Array, Encoder, cores, unit
from deskhand.inference.loading import is_installed, load
from deskhand.inference.model import SmallModel
from deskhand.protocol.base import Value
from deskhand.system.terms import TOKEN, query_terms, terms

MAX_TOKENS = 128
STEM_LENGTH = 5
BM25_K1 = 1.2
BM25_B = 0.75

WHOLE_TEXT_WEIGHT = 0.25
QUERY_WORDS_WEIGHT = 0.75
TEXT_WORDS_WEIGHT = 0.65
KEYWORDS_WEIGHT = 0.12
# Matching words favours narrow texts, whose rare words match strongly. This gives broad ones their due.
BREADTH_WEIGHT = 0.5
KNOWN_EXPONENT = 4  # meanings soon count for nothing when the embedder lacks the query's words

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+")


def rank(model: SmallModel, query: str, texts: list[str], top: int) -> list[int]:
    scores = KEYWORDS_WEIGHT * _standardised(_keyword_index(tuple(texts)).scores(query))
    if is_installed(model):
        encoder: Encoder = load(model)
        trust = encoder.known_share(query) ** KNOWN_EXPONENT
        scores += trust * _meaning_index(model, tuple(texts)).scores(query)
    return [int(position) for position in np.argsort(-scores, kind="stable")[:top]]


def _standardised(scores: Array) -> Array:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-9))


def _split_names(text: str) -> str:
    """With read_file and readFile as two words."""
    return _WORD_BREAK.sub(" ", text)


class _KeywordIndex:
    """BM25 over the beginnings of words."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self._counts = [_stem_counts(text) for text in texts]
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / max(1, lengths.mean()))

    def scores(self, query: str) -> Array:
        total = np.zeros(len(self._counts), np.float32)
        for stem in {word[:STEM_LENGTH] for word in query_terms(query)}:
            frequencies = np.array([counts.get(stem, 0) for counts in self._counts])
            rarity = np.log((len(frequencies) + 1) / (np.count_nonzero(frequencies) + 0.5))
            total += rarity * frequencies / (frequencies + self._damping)
        return total


def _stem_counts(text: str) -> Counter[str]:
    return Counter(word[:STEM_LENGTH] for word in TOKEN.findall(terms(_split_names(text))))


@lru_cache(maxsize=8)
def _keyword_index(texts: tuple[str, ...]) -> _KeywordIndex:
    return _KeywordIndex(texts)


class _Embedding(Value):
    tokens: list[int]
    words: Array  # a unit vector for each token
    whole: Array  # and one for the text


def _embed(model: SmallModel, text: str) -> _Embedding:
    encoder: Encoder = load(model)
    opening, *tokens, closing = encoder.encode(text.strip() or ".")
    tokens = tokens[:MAX_TOKENS] or [closing]
    states = encoder.run([opening, *tokens, closing])
    words = states[1:-1]
    return _Embedding(tokens, words / np.linalg.norm(words, axis=-1, keepdims=True), unit(states.mean(0)))


@lru_cache(maxsize=2000)
def _embed_description(model: SmallModel, text: str) -> _Embedding:
    return _embed(model, _split_names(text))


class _MeaningIndex:
    """The words of all texts lie end to end in one matrix. `_starts` has the first row of each text."""

    def __init__(self, model: SmallModel, texts: tuple[str, ...]) -> None:
        embeddings = list(cores.map(lambda text: _embed_description(model, text), texts))
        tokens_by_text = [embedding.tokens for embedding in embeddings]
        self._model = model
        self._words = np.concatenate([embedding.words for embedding in embeddings])
        self._wholes = np.stack([embedding.whole for embedding in embeddings])
        self._starts = np.cumsum([0, *map(len, tokens_by_text)])[:-1]
        self._texts_with_token: Counter[int] = Counter()
        for tokens in tokens_by_text:
            self._texts_with_token.update(set(tokens))
        self._word_weights = self._rarity(list(itertools.chain.from_iterable(tokens_by_text)))
        self._breadth = _standardised(self._wholes @ self._wholes.mean(0))

    def scores(self, query: str) -> Array:
        embedding = _embed(self._model, query)
        cosines = embedding.words @ self._words.T
        query_words_met = self._rarity(embedding.tokens) @ np.maximum.reduceat(cosines, self._starts, axis=1)
        text_words_met = self._sum_by_text(cosines.max(0) * self._word_weights) / self._sum_by_text(self._word_weights)
        return np.asarray(
            WHOLE_TEXT_WEIGHT * _standardised(self._wholes @ embedding.whole)
            + QUERY_WORDS_WEIGHT * _standardised(query_words_met)
            + TEXT_WORDS_WEIGHT * _standardised(text_words_met)
            + BREADTH_WEIGHT * self._breadth
        )

    def _sum_by_text(self, values: Array) -> Array:
        return np.add.reduceat(values, self._starts)

    def _rarity(self, tokens: list[int]) -> Array:
        counts = np.array([self._texts_with_token[token] for token in tokens], np.float32)
        return np.log((len(self._wholes) + 1) / (counts + 0.5))


@lru_cache(maxsize=4)
def _meaning_index(model: SmallModel, texts: tuple[str, ...]) -> _MeaningIndex:
    return _MeaningIndex(model, texts)
