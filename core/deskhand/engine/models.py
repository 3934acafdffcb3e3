"""Commands for models, endpoints and settings."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models import builtin, checkup, gguf, ollama, on_disk, registry
from deskhand.models.endpoints import providers
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.endpoints.server import Server
from deskhand.models.interface import ChatMessage, Request
from deskhand.models.registry import Models
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.models import Connected, Endpoint, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url

HELLO = Request((ChatMessage("user", "Say OK."),), max_tokens=256)
_SETTINGS_THAT_NAME_MODELS = {"model", "model_files", "endpoints", "ollama_url"}


class ModelCommands:
    def __init__(
        self, models: Models, preferences: Preferences, secrets: Secrets, emit: Callable[[Event], None]
    ) -> None:
        self._models = models
        self._preferences = preferences
        self._secrets = secrets
        self._emit = emit

    async def get_settings(self, command: GetSettings) -> Settings:
        return await self._preferences.load()

    async def change_settings(self, command: ChangeSettings) -> Settings:
        changes = dict(command.changes)
        if changes.get("hub_url"):
            changes["hub_url"] = checked_url(changes["hub_url"])
        if changes.get("ollama_url"):
            changes["ollama_url"] = ollama.address(changes["ollama_url"])
        settings = await self._change(**changes)
        if "prompt_cache_gigabytes" in changes:
            await self._models.runtime.trim()
        return settings

    async def list_models(self, command: commands.ListModels) -> ModelOverview:
        return await self._models.overview()

    async def presets(self, command: commands.ListPresets) -> tuple[commands.Preset, ...]:
        return providers.presets()

    async def find(self, command: commands.FindModel) -> ModelInfo:
        overview = await self._models.overview()
        for listed in overview.models:
            if command.model in (listed.id, listed.name):
                return listed
        model = await self._models.open(command.model)
        return model.info

    async def choose(self, command: commands.ChooseModel) -> ModelInfo:
        model = await self._models.open(command.model)
        await self._change(model=model.info.id)
        return model.info

    async def add_file(self, command: commands.AddModelFile) -> ModelInfo:
        path = gguf.parts(os.path.abspath(command.path))[0]
        if not on_disk.is_chat_model(await asyncio.to_thread(gguf.read_file, path)):
            cause = message("model_setup.not_a_chat_model", "{file} is not a chat model.", file=os.path.basename(path))
            advice = message("model_setup.choose_main_file", "Choose the model's main file.")
            raise DeskhandError("input", cause, advice)
        info = builtin.describe(path)
        model = await self._models.open(info.id)
        await model.context_size()  # a file that will not load is never the default
        files = (await self._preferences.load()).model_files
        if path not in files:
            files = (*files, path)
        await self._change(model=info.id, model_files=files)
        return info

    async def test_endpoint(self, command: commands.TestEndpoint) -> commands.EndpointReport:
        server = await self._server(command.endpoint, command.key)
        model = command.model.strip()
        if not model:
            listed = [listed.name for listed in await server.models()]
            model = listed[0] if listed else ""
        return await checkup.check(server.backend(model))

    async def test_model(self, command: commands.TestModel) -> commands.EndpointReport:
        model = await self._models.open(command.model)
        if not isinstance(model.backend, EndpointBackend):
            cause = message("model_setup.not_testable", "Only an endpoint's model can be tested.")
            raise DeskhandError("input", cause)
        return await checkup.check(model.backend)

    async def probe(self, command: commands.ProbeEndpoint) -> tuple[str, ...]:
        server = await self._server(command.endpoint, command.key)
        return tuple(listed.name for listed in await server.models())

    async def connect(self, command: commands.ConnectEndpoint) -> Connected:
        server = await self._server(command.endpoint, command.key)
        model = await _model_to_connect(server, command.model)
        # Some list their models for any key, so only a real request proves it.
        async with contextlib.aclosing(server.backend(model).stream(HELLO)) as reply:
            await anext(reply)
        models = [model]
        others = []
        for saved in (await self._preferences.load()).endpoints:
            if saved.name == server.endpoint.name:
                models += [name for name in saved.models if name != model]
            else:
                others.append(saved)
        endpoint = replace(server.endpoint, models=tuple(models))
        in_keyring = True
        if command.key:
            in_keyring = await self._secrets.put(registry.key_account(endpoint), command.key.strip())
        info = registry.describe(endpoint, model)
        await self._change(model=info.id, endpoints=(*others, endpoint))
        return Connected(info, warning=None if in_keyring else MEMORY_ONLY)

    async def forget(self, command: commands.ForgetModel) -> None:
        settings = await self._preferences.load()
        endpoints = []
        for endpoint in settings.endpoints:
            if remaining := tuple(model for model in endpoint.models if f"{endpoint.name}:{model}" != command.model):
                endpoints.append(replace(endpoint, models=remaining))
            else:
                await self._secrets.delete(registry.key_account(endpoint))
        await self._change(
            model=None if settings.model == command.model else settings.model,
            model_files=tuple(path for path in settings.model_files if builtin.describe(path).id != command.model),
            endpoints=endpoints,
        )

    async def _server(self, endpoint: Endpoint, key: str) -> Server:
        """Checks an endpoint as the user typed it. Without a key, the stored one is used."""
        name = endpoint.name.strip()
        if not name or ":" in name or name.casefold() in registry.RESERVED_NAMES:
            cause = message("model_setup.bad_endpoint_name", "“{name}” cannot be an endpoint's name.", name=name)
            advice = message("model_setup.name_without_colon", "Choose another, without a colon.")
            raise DeskhandError("input", cause, advice)
        url = checked_url(endpoint.base_url).removesuffix("/chat/completions")
        if "@" in urlsplit(url).netloc:
            cause = message("model_setup.password_in_address", "The address holds a password.")
            raise DeskhandError("input", cause, message("model_setup.enter_as_key", "Enter it as the key instead."))
        endpoint = replace(endpoint, name=name, base_url=url)
        return self._models.server(endpoint, key or await self._secrets.get(registry.key_account(endpoint)))

    async def _change(self, **changes: Any) -> Settings:
        settings = await self._preferences.change(**changes)
        self._emit(SettingsChanged(settings))
        if changes.keys() & _SETTINGS_THAT_NAME_MODELS:
            self._emit(ModelsChanged())
        return settings


async def _model_to_connect(server: Server, wanted: str) -> str:
    """Returns the model that the user named, or else the only one that the server lists."""
    try:
        listed = [listed.name for listed in await server.models()]
    except DeskhandError as error:
        if not wanted or error.problem.kind != "server":  # some providers have no list
            raise
        listed = []
    if wanted.strip():
        return wanted.strip()
    if len(listed) == 1:
        return listed[0]
    raise DeskhandError("input", message("model_setup.choose_a_model", "Choose one of the endpoint's models."))
