"""Commands for connecting, testing, refreshing and removing endpoints."""

import asyncio
import contextlib
import math
from collections.abc import Callable, Sequence
from http import HTTPStatus
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskhand.common.messages import message, sentences
from deskhand.engine.models import ModelCommands
from deskhand.models import checkup, connected
from deskhand.models.endpoints import providers
from deskhand.models.endpoints.listing import ListedModel
from deskhand.models.endpoints.server import Server
from deskhand.models.interface import ChatMessage, Request
from deskhand.models.registry import Models
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.models import Connected, Endpoint, EndpointReport, ModelsChanged
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import StatusError, checked_url

HELLO = Request((ChatMessage("user", "Say OK."),), max_tokens=256)
RESERVED_NAMES = ("builtin", "ollama", connected.ENVIRONMENT.casefold())


class EndpointCommands:
    def __init__(
        self,
        models: Models,
        settings: ModelCommands,
        preferences: Preferences,
        secrets: Secrets,
        emit: Callable[[Event], None],
    ) -> None:
        self._models = models
        self._endpoints = models.endpoints
        self._settings = settings
        self._preferences = preferences
        self._secrets = secrets
        self._emit = emit
        self._failed_to_list: set[str] = set()  # in this run

    async def presets(self, command: commands.ListPresets) -> tuple[commands.Preset, ...]:
        return providers.presets()

    async def test_endpoint(self, command: commands.TestEndpoint) -> EndpointReport:
        endpoint = _checked(command.endpoint)
        server = self._endpoints.server(endpoint, await self._key(endpoint, command.key))
        name = command.model.strip()
        if not name:
            name = (await _cheapest_first(endpoint, await _listed(server, required=True)))[0]
        return await checkup.check(server.backend(name))

    async def test_model(self, command: commands.TestModel) -> EndpointReport:
        model = await self._models.open(command.model)
        if not isinstance(model.backend, checkup.Testable):
            cause = message("model_setup.not_on_a_server", "Only a model of Ollama or of an endpoint can be tested.")
            raise DeskhandError("input", cause)
        return await checkup.check(model.backend)

    async def connect(self, command: commands.ConnectEndpoint) -> Connected:
        endpoint = _checked(command.endpoint)
        key = await self._key(endpoint, command.key)
        server = self._endpoints.server(endpoint, key)
        named = command.model.strip()
        listed = await _listed(server, required=not named)
        candidates = [named] if named else await _cheapest_first(endpoint, listed)

        warnings: list[Text] = []
        if len(candidates) == 1:
            await _say_hello(server, candidates[0])
        elif key:
            warnings.append(await _prove_key(server, candidates[0]))

        endpoint = await self._save(endpoint, listed, named)
        if command.key and not await self._secrets.put(connected.key_account(endpoint), key.strip()):
            warnings.append(MEMORY_ONLY)
        return Connected(
            model=connected.describe(endpoint, candidates[0]),
            model_count=len(await self._endpoints.models(endpoint)),
            warning=sentences(*warnings) or None,
        )

    async def refresh(self, command: commands.RefreshEndpoint) -> int:
        endpoint = await self._saved(command.name)
        await self._endpoints.refresh(endpoint)
        self._emit(ModelsChanged())
        return len(await self._endpoints.models(endpoint))

    async def refresh_stale(self, command: commands.RefreshStaleEndpoints) -> None:
        await asyncio.gather(*map(self._refresh_if_stale, self._preferences.current.endpoints))

    async def restore(self, command: commands.RestoreModels) -> None:
        await self._settings.save_endpoint(replace(await self._saved(command.endpoint), removed=()))

    async def forget(self, command: commands.ForgetEndpoint) -> None:
        await self._settings.forget_endpoint(await self._saved(command.name))

    async def _refresh_if_stale(self, endpoint: Endpoint) -> None:
        if endpoint.name in self._failed_to_list or not await self._endpoints.is_stale(endpoint):
            return
        try:
            await self._endpoints.refresh(endpoint)
        except DeskhandError:  # the old list serves, and Refresh tells what is wrong
            self._failed_to_list.add(endpoint.name)
        else:
            self._emit(ModelsChanged())

    async def _key(self, endpoint: Endpoint, typed: str) -> str:
        return typed or await self._secrets.get(connected.key_account(endpoint))

    async def _saved(self, name: str) -> Endpoint:
        await self._preferences.load()
        if name == connected.ENVIRONMENT:
            cause = message("model_setup.from_environment", "That endpoint is set by LLM_BASE_URL, and is not saved.")
            raise DeskhandError("input", cause)
        return self._endpoints.named(name)

    async def _save(self, endpoint: Endpoint, listed: Sequence[ListedModel], named: str) -> Endpoint:
        """What the user named or removed under that endpoint's name stays so."""
        await self._preferences.load()
        before = self._endpoints.find(endpoint.name) or endpoint
        if before.base_url != endpoint.base_url:
            await self._endpoints.forget(before)
        models = tuple(name for name in dict.fromkeys([named, *before.models]) if name)
        endpoint = replace(endpoint, models=models, removed=tuple(name for name in before.removed if name != named))
        if listed:
            await self._endpoints.keep_listing(endpoint, listed)
        await self._settings.save_endpoint(endpoint)
        return endpoint


def _checked(endpoint: Endpoint) -> Endpoint:
    """Checks an endpoint as the user typed it."""
    name = endpoint.name.strip()
    if not name or ":" in name or name.casefold() in RESERVED_NAMES:
        cause = message("model_setup.bad_endpoint_name", "“{name}” cannot be an endpoint's name.", name=name)
        advice = message("model_setup.name_without_colon", "Choose another, without a colon.")
        raise DeskhandError("input", cause, advice)
    url = checked_url(endpoint.base_url).removesuffix("/chat/completions")
    if "@" in urlsplit(url).netloc:
        cause = message("model_setup.password_in_address", "The address holds a password.")
        raise DeskhandError("input", cause, message("model_setup.enter_as_key", "Enter it as the key instead."))
    return replace(endpoint, name=name, base_url=url)


async def _listed(server: Server, *, required: bool) -> list[ListedModel]:
    """Some providers have no list, which does no harm where the user names a model."""
    advice = message("model_setup.enter_model", "Check the address, or enter a model's name under More settings.")
    try:
        listed = await server.models()
    except DeskhandError as error:
        if error.problem.kind != "server":
            raise
        if required:
            raise DeskhandError("input", error.problem.cause, advice) from error
        return []
    if required and not any(model.chats for model in listed):
        cause = message("model_setup.no_chat_models", "{server} lists no chat model.", server=server.endpoint.name)
        raise DeskhandError("input", cause, advice)
    return listed


async def _cheapest_first(endpoint: Endpoint, listed: Sequence[ListedModel]) -> list[str]:
    """The chat models. Free ones come last, as they are often busy."""

    def rate(model: ListedModel) -> float:
        return model.price.completion if model.price and model.price.completion else math.inf

    models = await asyncio.to_thread(connected.completed, endpoint, listed)
    return [model.name for model in sorted(models, key=rate) if model.chats]


async def _say_hello(server: Server, model: str) -> None:
    async with contextlib.aclosing(server.backend(model).stream(HELLO)) as reply:
        await anext(reply)


async def _prove_key(server: Server, model: str) -> Text:
    """Some list their models for any key, so only a request proves it. Returns a warning if only this model failed."""
    try:
        await _say_hello(server, model)
    except DeskhandError as error:
        if isinstance(error, StatusError) and error.status == HTTPStatus.UNAUTHORIZED:
            raise
        return message(
            "model_setup.trial_failed",
            "The key is saved, but a test message to {model} failed: {cause}",
            model=model,
            cause=error.problem.cause,
        )
    return ""
