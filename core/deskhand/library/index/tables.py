"""The two kinds of table in a collection: its passages, and their vectors for each embedder."""

import hashlib
import threading
from collections.abc import Iterable
from datetime import timedelta
from functools import cache, lru_cache
from typing import Any

import lancedb
from lancedb.expr import col

from deskhand.library.rows import PASSAGES, Location


@cache
def _session() -> lancedb.Session:
    return lancedb.Session(index_cache_size_bytes=384 << 20, metadata_cache_size_bytes=64 << 20)


class Tables:
    """Other processes may write too, so each use checks for the latest version."""

    def __init__(self, location: Location) -> None:
        self.database = lancedb.connect(
            location.uri,
            read_consistency_interval=timedelta(0),
            storage_options=dict(location.storage) or None,
            session=_session(),
        )
        self._open: dict[str, Any] = {}
        self._opening = threading.Lock()

    def names(self) -> list[str]:
        return list(self.database.list_tables().tables)

    def passages(self) -> Any:
        """None if nothing was ever stored."""
        return self._table(PASSAGES)

    def vectors(self, embedder: str) -> Any:
        """None if this embedder has stored nothing."""
        return self._table(vector_table_name(embedder))

    def all_vectors(self) -> list[Any]:
        return [self._table(name) for name in self.names() if name != PASSAGES]

    def drop(self, name: str) -> None:
        self._open.pop(name, None)
        self.database.drop_table(name)

    def _table(self, name: str) -> Any:
        with self._opening:
            if name not in self._open and name in self.names():
                self._open[name] = self.database.open_table(name)
            return self._open.get(name)


@lru_cache(maxsize=32)
def tables_at(location: Location) -> Tables:
    return Tables(location)


def forget_tables() -> None:
    """Close every table, and drop all that was cached of them."""
    tables_at.cache_clear()
    _session.cache_clear()


def vector_table_name(embedder: str) -> str:
    return f"vectors_{hashlib.sha256(embedder.encode()).hexdigest()[:12]}"


def one_of(column: str, values: Iterable[int]) -> Any:
    """A filter. SQL has no empty list, and no id is negative."""
    return col(column).isin([int(value) for value in values] or [-1])


def select(table: Any, columns: list[str], where: Any = None) -> Any:
    """All matching rows, as an Arrow table."""
    query = table.search().select(columns).limit(None)
    if where is not None:
        query = query.where(where)
    return query.to_arrow()
