"""One process that watches the folders of all collections, and tells each of its own changes."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING

from deskhand.common.messages import message
from deskhand.common.paths import is_within
from deskhand.protocol.base import DeskhandError
from deskhand.system.tasks import cancel
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.library.indexing import watch
else:
    watch = RemoteModule("deskhand.library.indexing.watch")

GATHER_SECONDS = 0.2  # collections start one after another, and the watches are set up once for them all
RESTART_SECONDS = 5

log = logging.getLogger(__name__)


class _Subscriber:
    def __init__(self, roots: tuple[str, ...]) -> None:
        self.roots = roots
        self.changed: set[str] = set()
        self.has_news = asyncio.Event()

    def offer(self, paths: list[str]) -> None:
        self.changed.update(path for path in paths if any(is_within(path, root) for root in self.roots))
        if self.changed:
            self.has_news.set()


class Watcher:
    def __init__(self) -> None:
        self._worker = Worker(message("library.folder_watcher", "folder watcher"), idle=RESTART_SECONDS)
        self._subscribers: set[_Subscriber] = set()
        self._task: asyncio.Task[None] | None = None

    async def changes(self, roots: tuple[str, ...]) -> AsyncGenerator[list[str], None]:
        """The paths that changed. The roots themselves come whenever the watches have been set up anew."""
        subscriber = _Subscriber(roots)
        self._subscribers.add(subscriber)
        self._restart()
        try:
            while True:
                await subscriber.has_news.wait()
                subscriber.has_news.clear()
                paths = list(subscriber.changed)
                subscriber.changed.clear()
                yield paths
        finally:
            self._subscribers.remove(subscriber)
            self._restart()  # a watch on a folder can keep its drive from being ejected

    async def close(self) -> None:
        await cancel(self._task)
        await self._worker.close()

    def _restart(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = asyncio.ensure_future(self._watch()) if self._subscribers else None

    async def _watch(self) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        roots = tuple({root for subscriber in self._subscribers for root in subscriber.roots})
        while True:
            try:
                async with contextlib.aclosing(self._worker.stream(watch.changes, roots)) as changes:
                    async for paths in changes:
                        for subscriber in self._subscribers:
                            subscriber.offer(paths)
            except DeskhandError:
                log.warning("The folder watcher failed", exc_info=True)
            await asyncio.sleep(RESTART_SECONDS)
