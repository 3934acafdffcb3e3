"""Combines keyword and vector scores, weighing each by how much it can know about the query."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping

from deskhand.system.terms import FUNCTION_WORDS, TOKEN, is_foreign, query_terms

SURE_SHARE, UNSURE_SHARE = 0.2, 0.65  # of the vectors, when a passage has all of the query's words, or none
PAIR_SHARE = 0.2  # of the keyword score, for words that stand together as they do in the query
BLIND_BELOW = 0.25  # keyword coverage under which a match is an accident, such as a figure in another language
MIN_EMBEDDED = 0.5  # the share of passages that must have vectors before these count


def scaled(scores: Mapping[int, float], floor: float | None = None) -> dict[int, float]:
    """From 0 at the floor, by default the lowest score, to 1 at the highest."""
    if not scores:
        return {}
    top, low = max(scores.values()), min(scores.values()) if floor is None else floor
    return {key: max(0, score - low) / (top - low) if top > low else 1.0 for key, score in scores.items()}


def weigh_keywords(query: str, scores: Mapping[int, float], texts: Mapping[int, str]) -> tuple[dict[int, float], float]:
    """Scaled keyword scores with credit for phrases, and the share of the query that the best passage holds.

    `texts` has the indexed terms of the best few passages, best first.
    """
    asked = _stems(" ".join(query_terms(query)))
    if not (asked and texts):
        return scaled(scores, 0), 0
    # Chinese is already indexed as pairs, and only its single characters say how much of it was found.
    pairs = {f" {first} {second} " for first, second in itertools.pairwise(asked) if not is_foreign(first + second)}
    singles = {stem for stem in asked if len(stem) == 1 or not is_foreign(stem)} or set(asked)
    coverage = len(singles.intersection(_stems(next(iter(texts.values()))))) / len(singles)
    stemmed = {key: f" {' '.join(_stems(text))} " for key, text in texts.items()} if pairs else {}
    credit: dict[int, float] = defaultdict(float)
    for pair in pairs:
        for key in (having := [key for key, text in stemmed.items() if pair in text]):
            credit[key] += math.log(1 + 3 * len(stemmed) / len(having))
    phrases = scaled(credit, 0)
    mixed = {
        key: (1 - PAIR_SHARE) * score + PAIR_SHARE * phrases.get(key, 0) for key, score in scaled(scores, 0).items()
    }
    return scaled(mixed, 0), coverage


def _stems(terms: str) -> list[str]:
    return [word[:5] for word in TOKEN.findall(terms) if word not in FUNCTION_WORDS]


def vector_share(coverage: float, known: float, embedded: float) -> float:
    """`coverage`: the share of the query's terms in the best keyword hit. `known`: its share in the embedder's
    vocabulary. `embedded`: the share of passages that have vectors."""
    share = UNSURE_SHARE + (SURE_SHARE - UNSURE_SHARE) * coverage
    keywords = (1 - share) * min(1, max(0.2, coverage / BLIND_BELOW))
    vectors = share * known**6 * max(0, (embedded - MIN_EMBEDDED) / (1 - MIN_EMBEDDED)) ** 2
    return vectors / (keywords + vectors)


def fuse(
    keywords: Mapping[int, float], vectors: Mapping[int, float], share: float, unembedded: frozenset[int]
) -> dict[int, float]:
    """Scaled scores in, one score out. A passage that has no vector yet is judged by its keywords alone."""
    return {
        key: (1 - share) * keywords.get(key, 0) + share * (keywords if key in unembedded else vectors).get(key, 0)
        for key in (*keywords, *vectors)
    }
