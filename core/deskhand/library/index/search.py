"""Hybrid search over one collection."""

import heapq
import operator
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any, TypeVar

import msgspec
import numpy as np
from lancedb.query import FullTextOperator, MatchQuery

from deskhand.common.paths import is_within
from deskhand.inference.encoders.values import QueryVector
from deskhand.library.index import fusion
from deskhand.library.index.names import Names, forget_names, names
from deskhand.library.index.tables import PASSAGES, one_of, select, tables
from deskhand.library.rows import Found, Location, Query, Steer
from deskhand.protocol.library import Box, Hit, Method
from deskhand.system.terms import identifiers, query_terms

T = TypeVar("T")

CANDIDATES = 100
PHRASE_CANDIDATES = 50
MENTIONS = 40
PROBES = 12
MIN_VECTOR_SHARE = 0.05
STEERING = 1.0  # what being in the named file adds to a score between 0 and 1
IDENTIFIER_WEIGHT = 2
EARLIER_WEIGHT = 0.5  # of the previous question's words in a follow-up
_HIT_COLUMNS = ["id", "file", "position", "page", "place", "heading", "body", "boxes"]
_beside = ThreadPoolExecutor(2)  # LanceDB releases the GIL, so both sides of a search run at once


def search(location: Location, query: Query) -> Found:
    return _persist(lambda: _Search(location, query).run())


def steer(location: Location, question: str, earlier: str) -> Steer:
    def mentions(text: str) -> list[int]:
        match = MatchQuery(text, "terms", operator=FullTextOperator.AND)
        found = tables(location).table(PASSAGES).search(match).select(["file", "_score"]).limit(MENTIONS)
        return list(found.to_arrow()["file"].to_pylist())

    return _persist(lambda: names(location.catalog).steer(question, earlier, mentions))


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
        self._vectors: Any = tables(location).vectors(query.vector.embedder) if query.vector else None
        self._limit = max(CANDIDATES, query.top)
        self._files: dict[int, int] = {}  # of each candidate

    def run(self) -> Found:
        query = self._query
        if self._passages is None or not self._passages.list_indices():
            return Found([])
        steer = query.steer
        scores = self._fused(query.text, query.vector)
        if steer.strength:
            # Inside the named files the name is no help: every passage there is about it.
            rest = steer.rest if query_terms(steer.rest) else query.text
            inside = self._fused(rest, query.rest_vector or query.vector, one_of("file", steer.strength))
            for key, score in inside.items():
                strength = steer.strength[self._files[key]]
                scores[key] = (1 - strength) * scores.get(key, 0) + strength * (score + STEERING)
        for file in steer.exact[:10]:
            own = [key for key in scores if self._files[key] == file] or self._first_passage(file)
            if own:
                scores[max(own, key=lambda key: scores.get(key, 0))] = 1 + STEERING + 0.1
        live = (key for key in scores if self._files[key] in self._names.paths)
        best = heapq.nlargest(query.top, live, key=scores.__getitem__)
        hits = _hits(self._passages, self._names, {key: scores[key] / (1 + STEERING) for key in best})
        paths = self._names.paths
        return Found(hits, steer.named, tuple(paths.values()) if len(paths) == 1 else ())

    def _fused(self, text: str, vector: QueryVector | None, where: Any = None) -> dict[int, float]:
        if not vector or self._vectors is None:
            return self._keywords(text, where)[0]
        nearest = _beside.submit(self._nearest, vector, where)
        keywords, coverage = self._keywords(text, where)
        embedded = min(1, self._vectors.count_rows() / max(1, self._passages.count_rows()))
        share = fusion.vector_share(coverage, vector.known, embedded) if self._query.method.keywords else 1
        if share < MIN_VECTOR_SHARE:
            return keywords
        unembedded: frozenset[int] = frozenset()
        if embedded < 1:
            unembedded = frozenset(keywords) - set(
                select(self._vectors, ["id"], one_of("id", keywords))["id"].to_pylist()
            )
        return fusion.fuse(keywords, fusion.scaled(nearest.result()), share, unembedded)

    def _keywords(self, text: str, where: Any) -> tuple[dict[int, float], float]:
        groups = (
            (query_terms(text), 1),
            (identifiers(text), IDENTIFIER_WEIGHT),
            (query_terms(self._query.earlier), EARLIER_WEIGHT),
        )
        matches = [MatchQuery(" ".join(words), "terms", boost=weight) for words, weight in groups if words]
        if not (self._query.method.keywords and matches):
            return {}, 0
        rows = self._best(self._passages.search(reduce(operator.or_, matches)), where, "_score", "terms")
        texts = dict(zip(rows["id"][:PHRASE_CANDIDATES], rows["terms"], strict=False))
        return fusion.weigh_keywords(text, dict(zip(rows["id"], rows["_score"], strict=True)), texts)

    def _nearest(self, vector: QueryVector, where: Any) -> dict[int, float]:
        nearest = self._vectors.search(np.frombuffer(vector.data, np.float32)).distance_type("dot").nprobes(PROBES)
        rows = self._best(nearest, where, "_distance")
        return {key: 1 - distance for key, distance in zip(rows["id"], rows["_distance"], strict=True)}

    def _best(self, search: Any, where: Any, *columns: str) -> dict[str, list[Any]]:
        search = search.select(["id", "file", *columns]).limit(self._limit)
        rows: dict[str, list[Any]] = (search if where is None else search.where(where)).to_arrow().to_pydict()
        self._files.update(zip(rows["id"], rows["file"], strict=True))
        return rows

    def _first_passage(self, file: int) -> list[int]:
        ids = self._passages.search().select(["id"]).where(one_of("file", [file])).limit(1).to_arrow()["id"].to_pylist()
        self._files.update(dict.fromkeys(ids, file))
        return list(ids)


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
