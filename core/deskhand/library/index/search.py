"""Hybrid search over one collection."""

import heapq
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
import numpy as np
from lancedb.query import FullTextOperator, MatchQuery

from deskhand.library.index import fusion
from deskhand.library.index.names import Names, Steer, forget_names, names
from deskhand.library.index.tables import PASSAGES, one_of, select, tables
from deskhand.library.rows import Found, Location, Query
from deskhand.library.terms import terms
from deskhand.protocol.files import is_within
from deskhand.protocol.library import Box, Hit, Method

T = TypeVar("T")

CANDIDATES = 100
STEERING = 1.0  # what being in the named file adds to a score between 0 and 1
EARLIER_WEIGHT = 0.5  # of the previous question's words in a follow-up
MAX_TERMS = 400
_HIT_COLUMNS = ["id", "file", "position", "page", "place", "heading", "body", "boxes"]
_TOKEN = re.compile(r"[^\W_]+")
_NOT_STEERED = Steer({}, frozenset(), frozenset(), ())


def search(location: Location, query: Query) -> Found:
    return _persist(lambda: _Search(location, query).run())


def passages(location: Location, paths: tuple[str, ...], most: int) -> tuple[list[Hit], bool]:
    """Files from start to end, or `most` passages spread evenly over them. Also says whether that is all."""

    def read() -> tuple[list[Hit], bool]:
        known, table = names(location.catalog), tables(location).table(PASSAGES)
        files = [file for file, path in known.paths.items() if any(is_within(path, given) for given in paths)]
        if table is None or not files:
            return [], True
        rows = select(table, ["id", "file", "page", "position"], one_of("file", files))
        ids = rows.sort_by([("file", "ascending"), ("page", "ascending"), ("position", "ascending")])["id"].to_pylist()
        chosen = ids if len(ids) <= most else [ids[at * len(ids) // most] for at in range(most)]
        return _hits(table, known, dict.fromkeys(chosen, 1.0)), len(chosen) == len(ids)

    return _persist(read)


def warm_up(location: Location) -> None:
    search(location, Query("warm", 1, Method()))


def forget() -> None:
    """Drop all that is cached and close every file, so that a collection can be deleted."""
    tables.cache_clear()
    forget_names()


def _persist(read: Callable[[], T]) -> T:
    """A writer removes old versions at once, to erase text. A read that was caught by that starts again."""
    for _ in range(3):
        try:
            return read()
        except (RuntimeError, OSError, ValueError) as error:
            if "not found" not in str(error).lower():
                raise
            tables.cache_clear()
    return read()


class _Search:
    def __init__(self, location: Location, query: Query) -> None:
        self._query, self._names = query, names(location.catalog)
        self._passages = tables(location).table(PASSAGES)
        self._vectors = tables(location).vectors(query.vector.embedder) if query.vector else None
        self._limit = max(CANDIDATES, query.top)
        self._files: dict[int, int] = {}  # of each candidate

    def run(self) -> Found:
        query = self._query
        if self._passages is None or not self._passages.list_indices():
            return Found([])
        steer = self._names.steer(query.text, query.earlier, self._mentions) if query.method.steering else _NOT_STEERED
        wanted, earlier = _tokens(query.text), _tokens(query.earlier)
        keywords = self._keywords(wanted, earlier)
        share, embedded = 0.0, 0.0
        if query.vector and self._vectors is not None:
            embedded = min(1, self._vectors.count_rows() / max(1, self._passages.count_rows()))
            share = fusion.vector_share(self._coverage(wanted, keywords), query.vector.known, embedded)
            share = share if query.method.keywords else 1.0
        scores = self._fused(keywords, share, embedded)
        if steer.strength:
            # Inside the named files the name is no help: every passage there is about it.
            rest = [[token for token in tokens if token not in steer.words] for tokens in (wanted, earlier)]
            inside = one_of("file", steer.strength)
            for key, score in self._fused(self._keywords(*rest, inside), share, embedded, inside).items():
                strength = steer.strength[self._files[key]]
                scores[key] = (1 - strength) * scores.get(key, 0) + strength * (score + STEERING)
        for file in list(steer.exact)[:10]:
            own = [key for key in scores if self._files[key] == file] or self._first_passage(file)
            if own:
                scores[max(own, key=lambda key: scores.get(key, 0))] = 1 + STEERING + 0.1
        live = (key for key in scores if self._files[key] in self._names.paths)
        best = heapq.nlargest(query.top, live, key=scores.__getitem__)
        hits = _hits(self._passages, self._names, {key: scores[key] / (1 + STEERING) for key in best})
        paths = self._names.paths
        named = tuple(paths[file] for file in steer.named if file in paths)
        return Found(hits, named, tuple(paths.values()) if len(paths) == 1 else ())

    def _fused(self, keywords: dict[int, float], share: float, embedded: float, where: Any = None) -> dict[int, float]:
        if share < 0.02:
            return fusion.scaled(keywords, 0)
        unembedded: frozenset[int] = frozenset()
        if embedded < 1 and keywords:
            unembedded = frozenset(keywords) - set(
                select(self._vectors, ["id"], one_of("id", keywords))["id"].to_pylist()
            )
        return fusion.fuse(fusion.scaled(keywords, 0), fusion.scaled(self._nearest(where)), share, unembedded)

    def _keywords(self, wanted: list[str], earlier: list[str], where: Any = None) -> dict[int, float]:
        if not (self._query.method.keywords and (wanted or earlier)):
            return {}
        match: Any = MatchQuery(" ".join(wanted), "terms")
        if earlier:
            match |= MatchQuery(" ".join(earlier), "terms", boost=EARLIER_WEIGHT)
        return self._scores(self._passages.search(match), "_score", where)

    def _nearest(self, where: Any) -> dict[int, float]:
        assert self._query.vector
        nearest = self._vectors.search(np.frombuffer(self._query.vector.data, np.float32)).distance_type("dot")
        return {key: 1 - distance for key, distance in self._scores(nearest.nprobes(16), "_distance", where).items()}

    def _scores(self, search: Any, column: str, where: Any) -> dict[int, float]:
        search = search.select(["id", "file", column]).limit(self._limit)
        rows = (search if where is None else search.where(where)).to_arrow().to_pydict()
        self._files.update(zip(rows["id"], rows["file"], strict=True))
        return dict(zip(rows["id"], rows[column], strict=True))

    def _coverage(self, wanted: list[str], keywords: dict[int, float]) -> float:
        """The share of the query's terms that the best keyword hits hold between them."""
        asked = {token[:5] for token in wanted if _is_indexed(token)}
        if not (asked and keywords):
            return 0
        found = select(self._passages, ["terms"], one_of("id", list(keywords)[:3]))["terms"].to_pylist()
        return len(asked & {token[:5] for token in _TOKEN.findall(" ".join(found))}) / len(asked)

    def _mentions(self, text: str) -> list[int]:
        match = MatchQuery(text, "terms", operator=FullTextOperator.AND)
        return list(self._passages.search(match).select(["file", "_score"]).limit(40).to_arrow()["file"].to_pylist())

    def _first_passage(self, file: int) -> list[int]:
        ids = self._passages.search().select(["id"]).where(one_of("file", [file])).limit(1).to_arrow()["id"].to_pylist()
        self._files.update(dict.fromkeys(ids, file))
        return list(ids)


_STOP = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "did",
        "do",
        "does",
        "for",
        "from",
        "how",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "that",
        "the",
        "to",
        "was",
        "what",
        "when",
        "where",
        "which",
        "who",
        "why",
        "with",
    ]
)


def _is_indexed(token: str) -> bool:
    return token not in _STOP


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(terms(text))[:MAX_TERMS]


def _hits(table: Any, known: Names, scores: dict[int, float]) -> list[Hit]:
    if not scores:
        return []
    rows = {row["id"]: row for row in select(table, _HIT_COLUMNS, one_of("id", scores)).to_pylist()}
    return [
        Hit(path, row["page"], row["body"], round(score, 4), row["heading"], row["place"], _boxes(row["boxes"]))
        for key, score in scores.items()
        if (row := rows.get(key)) and (path := known.paths.get(row["file"]))
    ]


def _boxes(stored: str) -> tuple[Box, ...]:
    return msgspec.json.decode(stored or "[]", type=tuple[Box, ...])
