"""The library's modules that only workers import. The type checker still sees their functions."""

from typing import TYPE_CHECKING

from deskhand.system.worker import RemoteModule

if TYPE_CHECKING:
    from deskhand.library import reading, viewing
    from deskhand.library.encoders import prepare, runtime
    from deskhand.library.index import search, tables
    from deskhand.library.indexing import watch
else:
    reading = RemoteModule("deskhand.library.reading")
    viewing = RemoteModule("deskhand.library.viewing")
    prepare = RemoteModule("deskhand.library.encoders.prepare")
    runtime = RemoteModule("deskhand.library.encoders.runtime")
    search = RemoteModule("deskhand.library.index.search")
    tables = RemoteModule("deskhand.library.index.tables")
    watch = RemoteModule("deskhand.library.indexing.watch")

__all__ = ["prepare", "reading", "runtime", "search", "tables", "viewing", "watch"]
