"""An endpoint with its key: the way to its models."""

from typing import Any

from deskhand.models.endpoints import listing, providers
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.endpoints.connection import Connection
from deskhand.models.endpoints.listing import ListedModel
from deskhand.protocol.models import Endpoint, Preset
from deskhand.system.http import Http


class Server:
    def __init__(self, http: Http, endpoint: Endpoint, preset: Preset, key: str) -> None:
        self.endpoint = endpoint
        self._provider = providers.provider_at(endpoint.base_url, preset.name)
        self._connection = Connection(http, endpoint, self._provider, key)

    async def models(self) -> list[ListedModel]:
        entries = await self._connection.entries()
        return [listing.described(self._provider, name, entry) for name, entry in entries.items()]

    def backend(self, model: str, known_context: int | None = None) -> EndpointBackend:
        """`known_context` is the size to use if neither the user nor the server gives one."""
        return EndpointBackend(self._connection, model, known_context)

    async def post(self, path: str, body: object) -> Any:
        """For embeddings and reranking."""
        return await self._connection.post(path, body)
