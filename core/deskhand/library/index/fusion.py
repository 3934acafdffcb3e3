"""Combines keyword and vector scores, weighing each by how much it can know about the query."""

from collections.abc import Mapping

VECTOR_SHARE = 0.5  # when both sides see the query equally well
BLIND_BELOW = 0.15  # keyword coverage under which a match is an accident, such as a figure in another language
SURE_ABOVE = 0.5
MIN_EMBEDDED = 0.5  # the share of passages that must have vectors before these count


def scaled(scores: Mapping[int, float], floor: float | None = None) -> dict[int, float]:
    """From 0 at the floor, by default the lowest score, to 1 at the highest."""
    if not scores:
        return {}
    top, low = max(scores.values()), min(scores.values()) if floor is None else floor
    return {key: max(0, score - low) / (top - low) if top > low else 1.0 for key, score in scores.items()}


def vector_share(coverage: float, known: float, embedded: float) -> float:
    """`coverage`: the share of the query's terms in the best keyword hit. `known`: its share in the embedder's
    vocabulary. `embedded`: the share of passages that have vectors."""
    keywords = (1 - VECTOR_SHARE) * min(1, max(0.05, (coverage - BLIND_BELOW) / (SURE_ABOVE - BLIND_BELOW)))
    vectors = VECTOR_SHARE * known**6 * max(0, (embedded - MIN_EMBEDDED) / (1 - MIN_EMBEDDED)) ** 2
    return vectors / (keywords + vectors)


def fuse(
    keywords: Mapping[int, float], vectors: Mapping[int, float], share: float, unembedded: frozenset[int]
) -> dict[int, float]:
    """Scaled scores in, one score out. A passage that has no vector yet is judged by its keywords alone."""
    return {
        key: (1 - share) * keywords.get(key, 0) + share * (keywords if key in unembedded else vectors).get(key, 0)
        for key in (*keywords, *vectors)
    }
