"""The window's connection to the engine."""

import asyncio
import logging
import sys
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from deskhand.common.errors import explain
from deskhand.engine import Engine
from deskhand.protocol.base import Command, DeskhandError, Event

E = TypeVar("E", bound=Event)
log = logging.getLogger(__name__)


class Link(QObject):
    """One for each window. Its signals let any widget ask something of that window."""

    failed = Signal(object)  # a Problem that no page showed itself
    told = Signal(str)  # a short message for the user
    source_wanted = Signal(object)  # a Hit
    quotes_wanted = Signal(object, object)  # a Hit, and the quotes to highlight in place of all of it
    page_wanted = Signal(str)
    chat_wanted = Signal(str)  # a conversation
    agent_wanted = Signal(str)  # for a new chat
    review_wanted = Signal(str)  # a call
    restore_wanted = Signal(object)  # a backup's path

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.call = engine.call
        self.home = engine.home
        self.loop = asyncio.get_running_loop()
        self._listeners: list[tuple[type[Event], Callable[[Any], object]]] = []
        self._tasks: set[asyncio.Task[Any]] = set()
        self._latest: dict[object, asyncio.Task[Any]] = {}
        self._is_closed = False
        # qasync lacks this hook, which closes a stream that was left halfway, as Stop leaves one.
        sys.set_asyncgen_hooks(finalizer=self._finalise)
        self._unsubscribe = engine.subscribe(self._dispatch)

    def on(self, kind: type[E], listener: Callable[[E], object]) -> Callable[[], None]:
        """Returns the function that stops listening."""
        self._listeners.append((kind, listener))
        return lambda: self._listeners.remove((kind, listener))

    def do(self, command: Command[Any]) -> None:
        """Runs a command in the background. A failure is reported through `failed`."""
        self.spawn(self.call(command))

    def spawn(self, work: Coroutine[Any, Any, Any], replacing: object = None) -> asyncio.Task[Any]:
        """Run in the background. Work with the same `replacing` key is cancelled, so stale results never show."""
        task = self._start(work)
        if self._is_closed:  # a widget's timer can still fire, and must not start a worker in an engine that stops
            task.cancel()
        if replacing is not None:
            self.cancel(replacing)
            self._latest[replacing] = task
        return task

    def cancel(self, key: object) -> None:
        if task := self._latest.pop(key, None):
            task.cancel()

    def throttled(self, work: Callable[[], Coroutine[Any, Any, Any]], seconds: float) -> Callable[..., None]:
        """A trigger that runs `work` at once, and then at most every `seconds` while it keeps being pulled."""
        wanted = False
        running = False

        async def run() -> None:
            nonlocal wanted, running
            try:
                while wanted:
                    wanted = False
                    await work()
                    await asyncio.sleep(seconds)
            finally:
                running = False

        def trigger(*_: object) -> None:
            nonlocal wanted, running
            wanted = True
            if not running:
                running = True
                self.spawn(run())

        return trigger

    async def close(self) -> None:
        self._is_closed = True
        self._unsubscribe()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finalise(self, stream: AsyncGenerator[Any, Any]) -> None:
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._start, stream.aclose())

    def _dispatch(self, event: Event) -> None:
        for kind, listener in list(self._listeners):
            if isinstance(event, kind):
                listener(event)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is None:
            return
        if not isinstance(error, DeskhandError):
            log.error("The window failed", exc_info=error)
        self.failed.emit(explain(error))
