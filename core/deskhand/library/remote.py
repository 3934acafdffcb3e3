"""The library's modules that only workers import. The type checker still sees their functions."""

from typing import TYPE_CHECKING

from deskhand.system.worker import RemoteModule

if TYPE_CHECKING:
    from deskhand.library import reading
    from deskhand.library.index import search, tables
    from deskhand.library.indexing import watch
else:
    reading = RemoteModule("deskhand.library.reading")
    search = RemoteModule("deskhand.library.index.search")
    tables = RemoteModule("deskhand.library.index.tables")
    watch = RemoteModule("deskhand.library.indexing.watch")

__all__ = ["reading", "search", "tables", "watch"]
