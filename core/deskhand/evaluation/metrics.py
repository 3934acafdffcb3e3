"""Ranking metrics, defined as trec_eval defines them."""

import math
from collections.abc import Iterable, Mapping, Sequence


def measure(ranking: Sequence[str], grades: Mapping[str, float], k: int) -> dict[str, float]:
    """`ranking` lists each document once, best first. A document is relevant if its grade is above 0."""
    gains = [max(0, grades.get(document, 0)) for document in ranking[:k]]
    ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
    found = sum(gain > 0 for gain in gains)
    return {
        f"NDCG@{k}": _discounted(gains) / _discounted(ideal[:k]) if ideal else 0.0,
        f"RR@{k}": next((1 / rank for rank, gain in enumerate(gains, 1) if gain > 0), 0.0),
        f"Recall@{k}": found / len(ideal) if ideal else 0.0,
        f"Precision@{k}": found / k,
    }


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
