"""The user's question comes first: background work waits while one is being answered."""

import asyncio
import contextlib
from collections.abc import Iterator


class Foreground:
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
        while self._holders:
            await self._clear.wait()
