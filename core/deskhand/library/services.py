"""What the library needs from the rest of the engine."""

from collections.abc import Sequence
from typing import Protocol

from deskhand.protocol.base import Event


class RemoteEncoder(Protocol):
    local: bool

    async def embed(self, texts: Sequence[str]) -> list[bytes]: ...

    async def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class Services(Protocol):
    english_user: bool

    def emit(self, event: Event) -> None: ...

    def hub_url(self) -> str: ...

    async def remote_encoder(self, name: str) -> RemoteEncoder: ...

    async def write(self, prompt: str, max_tokens: int, cloud_allowed: bool) -> str:
        """A short text from the default chat model."""
        ...
