"""The endpoints that the user has connected: their keys, their models, and what is known of each model.

A context size or a price is the user's own, else the one in the server's list, else the one in the price table.
"""

import asyncio
import os
import time
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models import price_table
from deskhand.models.endpoints import providers
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.endpoints.listing import ListedModel
from deskhand.models.endpoints.server import Server
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.model_facts import ModelFacts
from deskhand.protocol.models import Endpoint, ModelInfo
from deskhand.protocol.records import Usage
from deskhand.settings.secrets import Secrets
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http, checked_url

ENVIRONMENT = "Environment"  # the endpoint that LLM_BASE_URL names
FRESH_SECONDS = 24 * 60 * 60  # for which a server's list is not asked for again


class _Listing(Value):
    time: float = 0
    models: tuple[ListedModel, ...] = ()


def key_account(endpoint: Endpoint) -> str:
    # With the address in the name, a key is never sent to a server that it was not entered for.
    return f"endpoint {endpoint.name} {endpoint.base_url}"


def describe(endpoint: Endpoint, model: str) -> ModelInfo:
    return ModelInfo(id=f"{endpoint.name}:{model}", name=model, provider=endpoint.name, local=endpoint.local)


def environment_model() -> str | None:
    """The model that the environment selects, by its own name."""
    if not os.environ.get("LLM_BASE_URL"):
        return None
    return os.environ.get("LLM_MODEL") or "default"


def completed(endpoint: Endpoint, models: Iterable[ListedModel]) -> list[ListedModel]:
    """With what the server left out filled in from the price table. Call it in a thread."""
    table = _table_of(endpoint)
    return [
        replace(
            model,
            context=model.context or price_table.context(table, model.name),
            price=model.price or price_table.price(table, model.name),
        )
        for model in models
    ]


class ConnectedEndpoints:
    def __init__(self, database: Database, preferences: Preferences, secrets: Secrets, http: Http) -> None:
        self._listings = Items(database, "model_listing", _Listing)
        self._preferences = preferences
        self._secrets = secrets
        self._http = http
        self._backends: dict[tuple[Endpoint, str, str], EndpointBackend] = {}  # each remembers what it has learnt

    def all(self) -> tuple[Endpoint, ...]:
        saved = self._preferences.current.endpoints
        model = environment_model()
        if not model:
            return saved
        url = checked_url(os.environ["LLM_BASE_URL"])
        local = os.environ.get("LLM_LOCATION", "").strip().lower() == "local"
        return (Endpoint(ENVIRONMENT, url, local=local, models=(model,)), *saved)

    def find(self, name: str) -> Endpoint | None:
        return next((endpoint for endpoint in self.all() if endpoint.name == name), None)

    def named(self, name: str) -> Endpoint:
        if endpoint := self.find(name):
            return endpoint
        cause = message("model.unknown_endpoint", "There is no endpoint named “{name}”.", name=name)
        raise DeskhandError("input", cause, message("model.add_endpoint", "Add it on the Models page."))

    # Reaching a server

    def server(self, endpoint: Endpoint, key: str) -> Server:
        return Server(self._http, endpoint, providers.preset(endpoint.preset), key.strip())

    async def key(self, endpoint: Endpoint) -> str:
        if endpoint.name == ENVIRONMENT:
            return os.environ.get("LLM_API_KEY", "")
        key = await self._secrets.get(key_account(endpoint))
        if not key and providers.preset(endpoint.preset).needs_key:
            cause = message("model.no_key", "There is no key for {name}.", name=endpoint.name)
            raise DeskhandError("key", cause, message("model.enter_key", "Enter it on the Models page."))
        return key

    async def backend(self, endpoint: Endpoint, model: str) -> EndpointBackend:
        key = await self.key(endpoint)
        model_id = describe(endpoint, model).id
        facts = (await self.facts([model_id]))[model_id]
        endpoint = replace(endpoint, context=facts.own_context or endpoint.context)
        fresh = self.server(endpoint, key).backend(model, known_context=facts.listed_context)
        return self._backends.setdefault((endpoint, key, model), fresh)

    # Its models

    async def models(self, endpoint: Endpoint) -> list[ModelInfo]:
        """The chat models that the user named or the server listed, without those that the user removed."""
        listed = sorted(model.name for model in (await self._listing(endpoint)).models if model.chats)
        names = dict.fromkeys([*endpoint.models, *listed])
        return [describe(endpoint, name) for name in names if name not in endpoint.removed]

    async def is_stale(self, endpoint: Endpoint) -> bool:
        return time.time() - (await self._listing(endpoint)).time > FRESH_SECONDS

    async def refresh(self, endpoint: Endpoint) -> None:
        server = self.server(endpoint, await self.key(endpoint))
        listed = await server.models()
        now = self.find(endpoint.name)
        if now and now.base_url == endpoint.base_url:  # it may have been changed or removed meanwhile
            await self.keep_listing(endpoint, listed)

    async def keep_listing(self, endpoint: Endpoint, models: Sequence[ListedModel]) -> None:
        await self._listings.put(endpoint.name, _Listing(time.time(), tuple(models)))

    async def forget(self, endpoint: Endpoint) -> None:
        """Deletes its key and its list."""
        await self._secrets.delete(key_account(endpoint))
        await self._listings.delete(endpoint.name)

    # Context sizes and prices

    async def facts(self, model_ids: Sequence[str]) -> dict[str, ModelFacts]:
        """By id. Of a model that is not an endpoint's, only the user's own price is known."""
        listed: dict[str, ModelFacts] = {}
        for endpoint in self.all():
            listed |= await self._listed_facts(endpoint, model_ids)
        settings = self._preferences.current
        return {
            model_id: replace(
                listed.get(model_id, ModelFacts()),
                own_context=settings.context_sizes.get(model_id),
                own_price=settings.prices.get(model_id),
            )
            for model_id in model_ids
        }

    async def dollars(self, model_id: str, usage: Usage) -> float:
        """What a request has just cost at the listed price. 0 if there is none."""
        provider, _, name = model_id.partition(":")
        endpoint = self.find(provider)
        if endpoint is None or endpoint.local:
            return 0
        (listed,) = await self._as_listed(endpoint, [name])
        if listed.price:
            return listed.price.cost(usage.prompt, usage.completion, usage.cached)
        return await asyncio.to_thread(price_table.cost, _table_of(endpoint), name, usage)

    async def _listed_facts(self, endpoint: Endpoint, model_ids: Sequence[str]) -> dict[str, ModelFacts]:
        prefix = f"{endpoint.name}:"
        names = [model_id.removeprefix(prefix) for model_id in model_ids if model_id.startswith(prefix)]
        if not names:
            return {}
        models = await asyncio.to_thread(completed, endpoint, await self._as_listed(endpoint, names))
        return {
            prefix + model.name: ModelFacts(
                listed_context=endpoint.context or model.context,
                listed_price=None if endpoint.local else model.price,
            )
            for model in models
        }

    async def _as_listed(self, endpoint: Endpoint, names: Sequence[str]) -> list[ListedModel]:
        by_name = {model.name: model for model in (await self._listing(endpoint)).models}
        return [by_name.get(name) or ListedModel(name) for name in names]

    async def _listing(self, endpoint: Endpoint) -> _Listing:
        return await self._listings.get(endpoint.name) or _Listing()


def _table_of(endpoint: Endpoint) -> str:
    return "" if endpoint.local else providers.price_table(endpoint)
