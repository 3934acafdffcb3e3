"""The library's modules that only workers import. The type checker still sees their functions."""

from typing import TYPE_CHECKING

from deskhand.system.worker import RemoteModule

if TYPE_CHECKING:
    from deskhand.library import reading
    from deskhand.library.index import health, search, writing
else:
    health = RemoteModule("deskhand.library.index.health")
    reading = RemoteModule("deskhand.library.reading")
    search = RemoteModule("deskhand.library.index.search")
    writing = RemoteModule("deskhand.library.index.writing")

__all__ = ["health", "reading", "search", "writing"]
