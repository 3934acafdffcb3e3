"""The part of the engine that the servers and triggers use. They cannot import it, as it imports them."""

from collections.abc import Callable
from typing import Protocol

from deskhand.protocol.base import Command, Event, Result


class Host(Protocol):
    async def call(self, command: Command[Result]) -> Result: ...

    def subscribe(self, subscriber: Callable[[Event], None]) -> Callable[[], None]: ...
