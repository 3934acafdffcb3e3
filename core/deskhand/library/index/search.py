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
from msgspec.structs import replace

from deskhand.common.paths import is_within
from deskhand.inference.encoders.values import QueryVector
from deskhand.library.index import fusion
from deskhand.library.index.fusion import KeywordScores, Scores
from deskhand.library.index.names import FileNames, file_names, forget_names
from deskhand.library.index.table_clues import TITLE_CREDIT, YEAR_CREDIT, TableClues
from deskhand.library.index.tables import forget_tables, one_of, select, tables_at
from deskhand.library.rows import Found, Location, Query, Steering
from deskhand.protocol.library import Box, Hit, Method
from deskhand.system.terms import identifiers, query_terms

T = TypeVar("T")

CANDIDATES = 100
CANDIDATES_IN_NAMED_FILES = 400
READ_CANDIDATES = 100  # among which a table for a year is looked for
PHRASE_CANDIDATES = 50
MENTIONS = 40
PROBES = 12
MIN_VECTOR_SHARE = 0.05
STEERING = 1.0  # what being in the named file adds to a score between 0 and 1
EXACT_NAME_SCORE = 1 + STEERING + YEAR_CREDIT + TITLE_CREDIT + 0.1  # above any other
MAX_EXACT_NAMES = 10
IDENTIFIER_WEIGHT = 2
EARLIER_WEIGHT = 0.5  # of the previous question's words in a follow-up
READ_RETRIES = 3
_HIT_COLUMNS = ["id", "file", "position", "page", "place", "heading", "body", "boxes"]
_vector_threads = ThreadPoolExecutor(2)  # LanceDB releases the GIL, so both sides of a search run at once


def search(location: Location, query: Query) -> Found:
    return _retrying(lambda: _Search(location, query).run())


def steer(location: Location, question: str, earlier: str, within: frozenset[str] | None) -> Steering:
    def mentions(text: str) -> list[int]:
        match = MatchQuery(text, "terms", operator=FullTextOperator.AND)
        rows = tables_at(location).passages().search(match).select(["file", "_score"]).limit(MENTIONS).to_arrow()
        return list(rows["file"].to_pylist())

    def read() -> Steering:
        names = file_names(location.catalog)
        steering = names.steer(question, earlier, mentions)
        if within is None:
            return steering
        files = {file for file, path in names.paths.items() if path in within}
        return replace(
            steering,
            strength={file: strength for file, strength in steering.strength.items() if file in files},
            exact=tuple(file for file in steering.exact if file in files),
            named=tuple(path for path in steering.named if path in within),
        )

    return _retrying(read)


def passages(location: Location, paths: tuple[str, ...], most: int) -> tuple[list[Hit], bool]:
    """Files from start to end, or `most` passages spread evenly over them. Also says whether that is all."""

    def read() -> tuple[list[Hit], bool]:
        names = file_names(location.catalog)
        table = tables_at(location).passages()
        files = [file for file, path in names.paths.items() if any(is_within(path, given) for given in paths)]
        if table is None or not files:
            return [], True
        rows = select(table, ["id", "file", "page", "position"], one_of("file", files))
        ids = rows.sort_by([("file", "ascending"), ("page", "ascending"), ("position", "ascending")])["id"].to_pylist()
        complete = len(ids) <= most
        if not complete:
            ids = [ids[step * len(ids) // most] for step in range(most)]
        return _hits(table, names, dict.fromkeys(ids, 1.0)), complete

    return _retrying(read)


def warm_up(location: Location) -> None:
    search(location, Query("warm", top=1, method=Method()))


def forget() -> None:
    """Drop all that is cached and close every file, so that a collection can be deleted."""
    forget_tables()
    forget_names()


def _retrying(read: Callable[[], T]) -> T:
    """A writer removes old versions at once, to erase text. A read that was caught by that starts again."""
    for _ in range(READ_RETRIES):
        try:
            return read()
        except (RuntimeError, OSError, ValueError) as error:
            if "not found" not in str(error).lower():  # LanceDB has no error type for it
                raise
            tables_at.cache_clear()
    return read()


class _Search:
    def __init__(self, location: Location, query: Query) -> None:
        self._query = query
        self._names = file_names(location.catalog)
        tables = tables_at(location)
        self._passages = tables.passages()
        self._vectors: Any = tables.vectors(query.vector.embedder) if query.vector else None
        self._file_of: dict[int, int] = {}  # for each candidate passage

    def run(self) -> Found:
        if self._passages is None or not self._passages.list_indices():
            return Found([])
        query = self._query
        paths = self._names.paths
        where = None
        if query.within is not None:
            where = one_of("file", [file for file, path in paths.items() if path in query.within])
        scores = self._fused(query.text, query.vector, where)
        if query.steering.strength:
            self._favour_named_files(scores)
        for file in query.steering.exact[:MAX_EXACT_NAMES]:
            self._put_first(file, scores)
        current = [passage for passage in scores if self._file_of[passage] in paths]
        clues = TableClues(query.text)
        count = max(query.top, READ_CANDIDATES) if clues.years else query.top
        best = heapq.nlargest(count, current, key=lambda passage: scores[passage])
        hits = _hits(self._passages, self._names, {passage: scores[passage] / (1 + STEERING) for passage in best})
        hits = [replace(hit, score=round(hit.score + clues.credit(hit.text) / (1 + STEERING), 4)) for hit in hits]
        hits = heapq.nlargest(query.top, hits, key=lambda hit: hit.score)
        return Found(hits, named=query.steering.named)

    def _favour_named_files(self, scores: Scores) -> None:
        query = self._query
        steering = query.steering
        # Inside the named files the name is no help: every passage there is about it.
        text = steering.rest if query_terms(steering.rest) else query.text
        inside = self._fused(text, query.rest_vector or query.vector, one_of("file", steering.strength))
        for passage, score in inside.items():
            strength = steering.strength[self._file_of[passage]]
            scores[passage] = (1 - strength) * scores.get(passage, 0) + strength * (score + STEERING)

    def _put_first(self, file: int, scores: Scores) -> None:
        """Give a file's best passage the top score, or any of its passages if none matched."""
        candidates = [passage for passage in scores if self._file_of[passage] == file]
        if not candidates:
            rows = self._passages.search().select(["id"]).where(one_of("file", [file])).limit(1).to_arrow()
            candidates = rows["id"].to_pylist()
        if candidates:
            best = max(candidates, key=lambda passage: scores.get(passage, 0))
            self._file_of[best] = file
            scores[best] = EXACT_NAME_SCORE

    def _fused(self, text: str, vector: QueryVector | None, where: Any = None) -> Scores:
        if not vector or self._vectors is None:
            return self._keywords(text, where).scores
        nearest = _vector_threads.submit(self._nearest, vector, where)
        keywords = self._keywords(text, where)
        embedded = min(1, self._vectors.count_rows() / max(1, self._passages.count_rows()))
        share = 1.0
        if self._query.method.keywords:
            share = fusion.vector_share(coverage=keywords.coverage, known=vector.known, embedded=embedded)
        if share < MIN_VECTOR_SHARE:
            return keywords.scores
        unembedded: frozenset[int] = frozenset()
        if embedded < 1:
            with_vectors = select(self._vectors, ["id"], one_of("id", keywords.scores))["id"].to_pylist()
            unembedded = frozenset(keywords.scores).difference(with_vectors)
        return fusion.fuse(keywords.scores, fusion.scaled(nearest.result()), share, unembedded)

    def _keywords(self, text: str, where: Any) -> KeywordScores:
        groups = (
            (query_terms(text), 1),
            (identifiers(text), IDENTIFIER_WEIGHT),
            (query_terms(self._query.earlier), EARLIER_WEIGHT),
        )
        matches = [MatchQuery(" ".join(words), "terms", boost=weight) for words, weight in groups if words]
        if not (self._query.method.keywords and matches):
            return KeywordScores({}, coverage=0)
        rows = self._candidates(self._passages.search(reduce(operator.or_, matches)), where, "_score", "terms")
        scores = dict(zip(rows["id"], rows["_score"], strict=True))
        texts = dict(zip(rows["id"][:PHRASE_CANDIDATES], rows["terms"], strict=False))
        return fusion.weigh_keywords(text, scores, texts)

    def _nearest(self, vector: QueryVector, where: Any) -> Scores:
        search = self._vectors.search(np.frombuffer(vector.data, np.float32)).distance_type("dot").nprobes(PROBES)
        rows = self._candidates(search, where, "_distance")
        return {passage: 1 - distance for passage, distance in zip(rows["id"], rows["_distance"], strict=True)}

    def _candidates(self, search: Any, where: Any, *columns: str) -> dict[str, list[Any]]:
        """The best rows of a search, by column."""
        limit = CANDIDATES if where is None else CANDIDATES_IN_NAMED_FILES
        search = search.select(["id", "file", *columns]).limit(max(limit, self._query.top))
        if where is not None:
            search = search.where(where)
        rows: dict[str, list[Any]] = search.to_arrow().to_pydict()
        self._file_of.update(zip(rows["id"], rows["file"], strict=True))
        return rows


def _hits(table: Any, names: FileNames, scores: Scores) -> list[Hit]:
    """In the order of `scores`, without passages or files that have gone meanwhile."""
    if not scores:
        return []
    rows = {row["id"]: row for row in select(table, _HIT_COLUMNS, one_of("id", scores)).to_pylist()}
    paths = names.paths
    hits = []
    for passage, score in scores.items():
        row = rows.get(passage)
        if row and row["file"] in paths:
            hit = Hit(
                path=paths[row["file"]],
                page=row["page"],
                body=row["body"],
                score=round(score, 4),
                heading=row["heading"],
                place=row["place"],
                boxes=msgspec.json.decode(row["boxes"] or "[]", type=tuple[Box, ...]),
            )
            hits.append(hit)
    return hits
