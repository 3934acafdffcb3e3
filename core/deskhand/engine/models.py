"""Commands for models, endpoints and settings."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from deskhand.models import builtin, catalog, checkup, gguf, ollama, on_disk, registry
from deskhand.models.interface import ChatMessage, Request
from deskhand.models.openai_compatible import OpenAICompatible, Server
from deskhand.models.registry import Models
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.models import Connected, Endpoint, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url


class ModelCommands:
    def __init__(
        self, models: Models, preferences: Preferences, secrets: Secrets, emit: Callable[[Event], None]
    ) -> None:
        self._models, self._preferences, self._secrets, self._emit = models, preferences, secrets, emit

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
        return catalog.presets()

    async def find(self, command: commands.FindModel) -> ModelInfo:
        known = (model for model in (await self._models.overview()).models if command.model in (model.id, model.name))
        return next(known, None) or (await self._models.open(command.model)).info

    async def choose(self, command: commands.ChooseModel) -> ModelInfo:
        info = (await self._models.open(command.model)).info
        await self._change(model=info.id)
        return info

    async def add_file(self, command: commands.AddModelFile) -> ModelInfo:
        path = gguf.parts(os.path.abspath(command.path))[0]
        if not on_disk.is_chat_model(gguf.read_file(path)):
            raise DeskhandError(
                "input", f"{os.path.basename(path)} is not a chat model.", "Choose the model's main file."
            )
        info = builtin.describe(path)
        await (await self._models.open(info.id)).context_size()  # a file that will not load is never the default
        files = (await self._preferences.load()).model_files
        await self._change(model=info.id, model_files=tuple(dict.fromkeys((*files, path))))
        return info

    async def test_endpoint(self, command: commands.TestEndpoint) -> commands.EndpointReport:
        server = await self._server(command.endpoint, command.key)
        return await checkup.check(
            OpenAICompatible(server, command.model.strip() or next(iter(await server.models()), ""))
        )

    async def test_model(self, command: commands.TestModel) -> commands.EndpointReport:
        if not isinstance(backend := (await self._models.open(command.model)).backend, OpenAICompatible):
            raise DeskhandError("input", "Only an endpoint's model can be tested.")
        return await checkup.check(backend)

    async def probe(self, command: commands.ProbeEndpoint) -> tuple[str, ...]:
        return tuple(await (await self._server(command.endpoint, command.key)).models())

    async def connect(self, command: commands.ConnectEndpoint) -> Connected:
        server = await self._server(command.endpoint, command.key)
        try:
            listed = list(await server.models())
        except DeskhandError as error:
            if not command.model or error.problem.kind != "server":  # some providers have no list
                raise
            listed = []
        if not (model := command.model.strip() or (listed[0] if len(listed) == 1 else "")):
            raise DeskhandError("input", "Choose one of the endpoint's models.")
        # Some list their models for any key, so only a real request proves it.
        hello = Request((ChatMessage("user", "Say OK."),), max_tokens=256)
        async with contextlib.aclosing(OpenAICompatible(server, model).stream(hello)) as reply:
            await anext(reply)
        saved = (await self._preferences.load()).endpoints
        known = [name for old in saved if old.name == server.endpoint.name for name in old.models]
        endpoint = replace(server.endpoint, models=tuple(dict.fromkeys((model, *known))))
        kept = not command.key or await self._secrets.put(registry.key_account(endpoint), command.key.strip())
        info = registry.describe(endpoint, model)
        await self._change(model=info.id, endpoints=(*(old for old in saved if old.name != endpoint.name), endpoint))
        return Connected(info, None if kept else MEMORY_ONLY)

    async def forget(self, command: commands.ForgetModel) -> None:
        provider, _, name = command.model.partition(":")
        settings, endpoints = await self._preferences.load(), []
        for endpoint in settings.endpoints:
            if left := tuple(model for model in endpoint.models if (endpoint.name, model) != (provider, name)):
                endpoints.append(replace(endpoint, models=left))
            else:
                await self._secrets.delete(registry.key_account(endpoint))
        await self._change(
            model=None if settings.model == command.model else settings.model,
            model_files=tuple(path for path in settings.model_files if builtin.describe(path).id != command.model),
            endpoints=endpoints,
        )

    async def _server(self, endpoint: Endpoint, key: str) -> Server:
        name = endpoint.name.strip()
        if not name or ":" in name or name.casefold() in registry.RESERVED_NAMES:
            raise DeskhandError("input", f"“{name}” cannot be an endpoint's name.", "Choose another, without a colon.")
        url = checked_url(endpoint.base_url).removesuffix("/chat/completions")
        if "@" in url.split("/")[2]:
            raise DeskhandError("input", "The address holds a password.", "Enter it as the key instead.")
        endpoint = replace(endpoint, name=name, base_url=url)
        return self._models.server(endpoint, key or await self._secrets.get(registry.key_account(endpoint)))

    async def _change(self, **changes: Any) -> Settings:
        settings = await self._preferences.change(**changes)
        self._emit(SettingsChanged(settings))
        if changes.keys() & {"model", "model_files", "endpoints", "ollama_url"}:
            self._emit(ModelsChanged())
        return settings
