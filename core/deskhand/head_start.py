"""Starts the index worker before the engine is imported, so that both load at once. It must import little itself."""

import contextlib
from collections.abc import AsyncIterator

from deskhand.library import remote
from deskhand.library.index_worker import IndexWorker

__all__ = ["IndexWorker", "index_worker"]


@contextlib.asynccontextmanager
async def index_worker() -> AsyncIterator[IndexWorker]:
    """To be given to `Engine`."""
    worker = IndexWorker()
    try:
        await worker.call_without_waiting(remote.search.forget)  # any call makes it import LanceDB
        yield worker
    finally:
        await worker.close()
