"""Combines keyword and vector scores, weighing each by how much it can know about the query."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping

from deskhand.protocol.base import Value
from deskhand.system.terms import is_foreign, query_terms, stems

Scores = dict[int, float]  # by passage

SURE_SHARE = 0.2  # of the vectors, when a passage has all of the query's words
UNSURE_SHARE = 0.65  # and when it has none
PAIR_SHARE = 0.2  # of the keyword score, for words that stand together as they do in the query
PAIR_RARITY_SCALE = 3
BLIND_BELOW = 0.25  # keyword coverage under which a match is an accident, such as a figure in another language
MIN_KEYWORD_TRUST = 0.2
KNOWN_EXPONENT = 6  # vectors soon count for nothing when the embedder lacks the query's words
MIN_EMBEDDED = 0.5  # the share of passages that must have vectors before these count


class KeywordScores(Value):
    scores: Scores
    coverage: float  # the share of the query's terms that the best passage holds


def scaled(scores: Mapping[int, float], floor: float | None = None) -> Scores:
    """From 0 at the floor, by default the lowest score, to 1 at the highest."""
    if not scores:
        return {}
    if floor is None:
        floor = min(scores.values())
    top = max(scores.values())
    if top <= floor:
        return dict.fromkeys(scores, 1.0)
    return {passage: max(0, score - floor) / (top - floor) for passage, score in scores.items()}


def weigh_keywords(query: str, scores: Scores, texts: Mapping[int, str]) -> KeywordScores:
    """Scale BM25's scores, with credit for phrases. `texts` has the terms of the best few passages, best first."""
    scores = scaled(scores, floor=0)
    asked = stems(" ".join(query_terms(query)))
    if not (asked and texts):
        return KeywordScores(scores, coverage=0)
    phrases = scaled(_phrase_credit(asked, texts), floor=0)
    mixed = {
        passage: (1 - PAIR_SHARE) * score + PAIR_SHARE * phrases.get(passage, 0) for passage, score in scores.items()
    }
    best_text, *_ = texts.values()
    return KeywordScores(scaled(mixed, floor=0), _coverage(asked, best_text))


def _coverage(asked: list[str], text: str) -> float:
    # Only the single characters of Chinese say how much of it was found.
    counted = {stem for stem in asked if len(stem) == 1 or not is_foreign(stem)} or set(asked)
    return len(counted.intersection(stems(text))) / len(counted)


def _phrase_credit(asked: list[str], texts: Mapping[int, str]) -> Scores:
    """For each pair of neighbouring words from the query that a passage has, and more for a rare one."""
    # Chinese is already indexed as pairs.
    pairs = {f" {first} {second} " for first, second in itertools.pairwise(asked) if not is_foreign(first + second)}
    if not pairs:
        return {}
    stemmed = {passage: f" {' '.join(stems(text))} " for passage, text in texts.items()}
    credit: Scores = defaultdict(float)
    for pair in pairs:
        having = [passage for passage, text in stemmed.items() if pair in text]
        for passage in having:
            credit[passage] += math.log(1 + PAIR_RARITY_SCALE * len(stemmed) / len(having))
    return credit


def vector_share(coverage: float, known: float, embedded: float) -> float:
    """How much the vectors count, from 0 to 1.

    `coverage` is the share of the query's terms in the best keyword hit, `known` the share of the query in the
    embedder's vocabulary, and `embedded` the share of passages that have vectors.
    """
    share = UNSURE_SHARE + (SURE_SHARE - UNSURE_SHARE) * coverage
    keyword_trust = min(1, max(MIN_KEYWORD_TRUST, coverage / BLIND_BELOW))
    readiness = max(0, (embedded - MIN_EMBEDDED) / (1 - MIN_EMBEDDED)) ** 2
    keywords = (1 - share) * keyword_trust
    vectors = share * known**KNOWN_EXPONENT * readiness
    return vectors / (keywords + vectors)


def fuse(keywords: Scores, vectors: Scores, share: float, unembedded: frozenset[int]) -> Scores:
    """Scaled scores in, one score out. A passage that has no vector yet is judged by its keywords alone."""
    fused = {}
    for passage in (*keywords, *vectors):
        keyword_score = keywords.get(passage, 0)
        vector_score = keyword_score if passage in unembedded else vectors.get(passage, 0)
        fused[passage] = (1 - share) * keyword_score + share * vector_score
    return fused
