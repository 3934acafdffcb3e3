"""Fewer, better tokens for a model that reads slowly: the best passages, cut down to the lines that matter."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.protocol.library import Hit
from deskhand.system.terms import TOKEN, query_terms, terms
from deskhand.system.text import estimate_tokens

STEM = 5
GAP = "\n…\n"
LABEL_TOKENS = 8
NEIGHBOUR, RANK_DECAY, BASE = 0.6, 0.75, 0.25
_PIECE = re.compile(r".+?(?:[.!?](?=\s+[^a-z\s])\s|[。！？；]|\n|\Z)\s*", re.DOTALL)


def condensed(query: str, hits: Sequence[Hit], room: float) -> list[Hit]:
    if sum(estimate_tokens(hit.label + hit.text) + LABEL_TOKENS for hit in hits) <= room:
        return list(hits)
    pieces = [_PIECE.findall(hit.body) for hit in hits]
    scores, chosen = _scores(query, pieces), [set[int]() for _ in hits]
    order = sorted(
        ((rank, at) for rank, own in enumerate(pieces) for at in range(len(own))),
        key=lambda key: -scores[key[0]][key[1]],
    )
    for rank, at in order:
        new = {at, *_header(pieces[rank], at)} - chosen[rank]
        cost = sum(estimate_tokens(pieces[rank][one]) for one in new)
        cost += 0 if chosen[rank] else estimate_tokens(hits[rank].label + hits[rank].heading) + LABEL_TOKENS
        if cost <= room or not any(chosen):
            chosen[rank] |= new
            room -= cost
    return [replace(hit, body=_joined(own, kept)) for hit, own, kept in zip(hits, pieces, chosen, strict=True) if kept]


def _scores(query: str, pieces: list[list[str]]) -> list[list[float]]:
    """A line counts for the question's rarer words in it and around it, and for its passage's rank."""
    wanted = {term[:STEM] for term in query_terms(query)}
    found = [
        [wanted.intersection(word[:STEM] for word in TOKEN.findall(terms(piece))) for piece in own] for own in pieces
    ]
    spread, count = Counter(word for own in found for words in own for word in words), sum(map(len, pieces))
    own_scores = [[sum(math.log(1 + count / spread[word]) for word in words) for words in own] for own in found]
    best = max((score for own in own_scores for score in own), default=0) or 1
    return [
        [
            RANK_DECAY**rank
            * (BASE + max(score * NEIGHBOUR ** abs(at - other) for other, score in enumerate(own)) / best)
            for at in range(len(own))
        ]
        for rank, own in enumerate(own_scores)
    ]


def _header(pieces: list[str], at: int) -> list[int]:
    """A table's row means nothing without its first row."""
    first = at
    while first and " | " in pieces[first] and " | " in pieces[first - 1]:
        first -= 1
    return [first]


def _joined(pieces: list[str], kept: set[int]) -> str:
    parts = (pieces[at] if at + 1 in kept or at == max(kept) else pieces[at].rstrip() + GAP for at in sorted(kept))
    return "".join(parts).strip()
