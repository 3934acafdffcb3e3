"""Commands for models and settings."""

import asyncio
import os
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models import builtin, gguf, ollama, on_disk
from deskhand.models.registry import Models
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.model_facts import DescribeModels, ModelFacts
from deskhand.protocol.models import Endpoint, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.settings import ChangeSettings, GetSettings, Settings, SettingsChanged
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences
from deskhand.system.http import checked_url

MAX_RECENT = 5
_SETTINGS_OF_MODELS = {"model", "model_files", "endpoints", "ollama_url", "prices", "context_sizes", "currency"}


class ModelCommands:
    def __init__(self, models: Models, preferences: Preferences, ledger: Ledger, emit: Callable[[Event], None]) -> None:
        self._models = models
        self._preferences = preferences
        self._ledger = ledger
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
        overview = await self._models.overview()
        by_id = {model.id: model for model in overview.models}
        recent = [by_id[model_id] for model_id in await self._ledger.recent_models() if model_id in by_id]
        return replace(overview, recent=tuple(recent[:MAX_RECENT]))

    async def describe(self, command: DescribeModels) -> dict[str, ModelFacts]:
        return await self._models.endpoints.facts(command.models)

    async def find(self, command: commands.FindModel) -> ModelInfo:
        return await self._models.find(command.model)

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

    async def forget(self, command: commands.ForgetModel) -> None:
        settings = await self._preferences.load()
        await self._change(
            model=None if settings.model == command.model else settings.model,
            model_files=tuple(path for path in settings.model_files if builtin.describe(path).id != command.model),
        )
        provider, _, name = command.model.partition(":")
        for endpoint in settings.endpoints:
            if endpoint.name == provider:
                await self._remove_from(endpoint, name)

    async def save_endpoint(self, endpoint: Endpoint) -> None:
        """In place of the one with its name, if there is one."""
        by_name = {saved.name: saved for saved in self._preferences.current.endpoints}
        by_name[endpoint.name] = endpoint
        await self._change(endpoints=tuple(by_name.values()))

    async def forget_endpoint(self, endpoint: Endpoint) -> None:
        await self._models.endpoints.forget(endpoint)
        settings = self._preferences.current
        changes: dict[str, Any] = {"endpoints": [saved for saved in settings.endpoints if saved.name != endpoint.name]}
        for setting, model_id in (("model", settings.model), ("fallback_model", settings.fallback_model)):
            if model_id and model_id.startswith(f"{endpoint.name}:"):
                changes[setting] = None
        await self._change(**changes)

    async def _remove_from(self, endpoint: Endpoint, name: str) -> None:
        endpoint = replace(endpoint, removed=tuple(dict.fromkeys([*endpoint.removed, name])))
        if await self._models.endpoints.models(endpoint):
            await self.save_endpoint(endpoint)
        else:
            await self.forget_endpoint(endpoint)

    async def _change(self, **changes: Any) -> Settings:
        settings = await self._preferences.change(**changes)
        self._emit(SettingsChanged(settings))
        if changes.keys() & _SETTINGS_OF_MODELS:
            self._emit(ModelsChanged())
        return settings
