"""Ranking metrics, defined as trec_eval defines them."""

import math
from collections.abc import Iterable, Mapping, Sequence


def measure(ranking: Sequence[str], grades: Mapping[str, float], k: int) -> dict[str, float]:
    """`ranking` lists each document once, best first. A document is relevant if its grade is above 0."""
    gains = [max(0, grades.get(document, 0)) for document in ranking[:k]]
    ideal_gains = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
    relevant_ranks = [rank for rank, gain in enumerate(gains, 1) if gain > 0]
    return {
        f"NDCG@{k}": _discounted(gains) / _discounted(ideal_gains[:k]) if ideal_gains else 0.0,
        f"RR@{k}": 1 / relevant_ranks[0] if relevant_ranks else 0.0,
        f"Recall@{k}": len(relevant_ranks) / len(ideal_gains) if ideal_gains else 0.0,
        f"Precision@{k}": len(relevant_ranks) / k,
    }


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
