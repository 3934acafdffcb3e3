"""What the library needs from the rest of the engine."""

from typing import Protocol

from deskhand.protocol.base import Event


class LibraryDependencies(Protocol):
    english_user: bool

    def emit(self, event: Event) -> None: ...

    async def complete(self, prompt: str, *, max_tokens: int, cloud_allowed: bool) -> str:
        """A short text from the default chat model."""
        ...
