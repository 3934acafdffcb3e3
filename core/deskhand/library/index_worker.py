"""The process that holds LanceDB, for all collections."""

import asyncio

from deskhand.common.messages import message
from deskhand.system.worker import Worker

# It is the largest process, so it does not outlast its work by long. After a search, more are likely to follow.
IDLE_SECONDS_AFTER_INDEXING = 20
IDLE_SECONDS_AFTER_SEARCH = 300
_ENVIRONMENT = {
    "LANCEDB_LOG": "error",
    "LANCE_FTS_PARTITION_SIZE": "16",  # MB of the text index that are built in memory at once
    "PYDANTIC_DISABLE_PLUGINS": "__all__",  # or importing LanceDB looks through every installed package for them
    # Building the text index takes large blocks for a moment. By default the allocators keep them, in every thread.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "2",
    "MIMALLOC_PURGE_DELAY": "0",
}


class IndexWorker(Worker):
    def __init__(self) -> None:
        name = message("index.worker", "index")
        super().__init__(name, threads=4, idle=IDLE_SECONDS_AFTER_INDEXING, environment=_ENVIRONMENT, online=True)
        self._searches_over: asyncio.TimerHandle | None = None

    def expect_searches(self) -> None:
        if self._searches_over:
            self._searches_over.cancel()
        self.idle = IDLE_SECONDS_AFTER_SEARCH
        self._searches_over = asyncio.get_running_loop().call_later(IDLE_SECONDS_AFTER_SEARCH, self._expect_none)

    def _expect_none(self) -> None:
        self.idle = IDLE_SECONDS_AFTER_INDEXING
