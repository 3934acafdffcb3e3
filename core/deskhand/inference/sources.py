"""Where small models come from: a hub to download from, or a server that runs them."""

from collections.abc import Sequence
from typing import Protocol


class RemoteEncoder(Protocol):
    local: bool

    async def embed(self, texts: Sequence[str]) -> list[bytes]: ...

    async def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class ModelSources(Protocol):
    def hub_url(self) -> str: ...

    async def remote_encoder(self, name: str) -> RemoteEncoder: ...
