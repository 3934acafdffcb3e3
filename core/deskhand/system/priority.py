"""What someone waits for comes first: background work does not start while such a request is under way."""

import asyncio
import contextlib
import enum
from collections.abc import AsyncIterator, Iterator


class Priority(enum.Enum):
    INTERACTIVE = enum.auto()  # someone waits for the result
    BACKGROUND = enum.auto()


class Foreground:
    """Counts the interactive requests that are under way."""

    def __init__(self) -> None:
        self._holders = 0
        self._clear = asyncio.Event()
        self._clear.set()

    @property
    def held(self) -> bool:
        return self._holders > 0

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        self._holders += 1
        self._clear.clear()
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._clear.set()

    async def wait(self) -> None:
        """Return once no interactive request is under way."""
        while self._holders:
            await self._clear.wait()


class Slots:
    """Lets a limited number of requests run at once, the interactive ones first."""

    def __init__(self, count: int, foreground: Foreground) -> None:
        self._free = asyncio.Semaphore(count)
        self._foreground = foreground

    @contextlib.asynccontextmanager
    async def take(self, priority: Priority) -> AsyncIterator[None]:
        if priority is Priority.INTERACTIVE:
            with self._foreground.busy():
                async with self._free:
                    yield
            return
        while True:
            await self._foreground.wait()
            async with self._free:
                # An interactive request that came meanwhile gets the slot, and this one queues again.
                if not self._foreground.held:
                    yield
                    return
