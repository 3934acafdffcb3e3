"""Commands for finding, sizing up and getting local models."""

import asyncio
import os
from collections.abc import Callable

from msgspec.structs import replace

from deskhand.engine.models import ModelCommands
from deskhand.models import catalog, fit, gguf, on_disk, repositories
from deskhand.models.registry import Models
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.models import (
    CatalogModel,
    DownloadProgress,
    Fit,
    FoundModel,
    Hardware,
    ModelInfo,
    ModelsChanged,
    Offers,
)
from deskhand.store.preferences import Preferences
from deskhand.system import downloads
from deskhand.system.http import checked_url

MAX_CONTEXT = 1 << 24


class ModelStoreCommands:
    def __init__(
        self, models: Models, settings: ModelCommands, preferences: Preferences, emit: Callable[[Event], None]
    ) -> None:
        self._models, self._settings, self._preferences, self._emit = models, settings, preferences, emit
        self._hardware: Hardware | None = None

    async def offers(self, command: commands.ListOffers) -> Offers:
        return catalog.offers(await self._machine(), self._preferences.current.local_context)

    async def inspect(self, command: commands.InspectRepository) -> CatalogModel:
        repository, source = _place(command.repository), self._source(command.source)
        return await repositories.inspect(
            repository, source, await self._machine(), self._preferences.current.local_context
        )

    async def estimate(self, command: commands.FitModel) -> Fit:
        if command.context is not None and not 0 < command.context <= MAX_CONTEXT:
            raise DeskhandError("input", f"The context must be from 1 to {MAX_CONTEXT:,} tokens.")
        shape = gguf.read_file(path := os.path.abspath(os.path.expanduser(command.path)))
        if projector := on_disk.projector_of(path, shape):
            shape = replace(shape, weights=shape.weights + os.path.getsize(projector))
        context = command.context or min(self._preferences.current.local_context, shape.trained_context)
        return fit.estimate(shape, context, await self._machine())

    async def on_this_computer(self, command: commands.FindModelFiles) -> tuple[FoundModel, ...]:
        added = self._preferences.current.model_files
        return tuple(model for model in await asyncio.to_thread(on_disk.found) if model.path not in added)

    async def download(self, command: commands.DownloadModel) -> ModelInfo:
        def report(done: int, total: int) -> None:
            self._emit(DownloadProgress(command.repository, done, total))

        names = [*gguf.parts(command.file), *[command.projector] * bool(command.projector)]
        paths = await downloads.download(
            _place(command.repository), [[name] for name in names], self._source(command.source), report
        )
        if missing := next((name for name in names if name not in paths), None):
            raise DeskhandError("download", f"{command.repository} has no file {missing}.", "Choose another model.")
        return await self._settings.add_file(commands.AddModelFile(paths[names[0]]))

    async def start_ollama(self, command: commands.StartOllama) -> None:
        await self._models.start_ollama()
        self._emit(ModelsChanged())

    async def pull(self, command: commands.PullOllamaModel) -> ModelInfo:
        if not (name := command.name.strip().removeprefix("ollama:")):
            raise DeskhandError("input", "Name a model, such as qwen3:4b.")
        await (await self._models.start_ollama()).pull(
            name, lambda done, total: self._emit(DownloadProgress(name, done, total))
        )
        return await self._settings.choose(commands.ChooseModel(f"ollama:{name if ':' in name else f'{name}:latest'}"))

    async def delete(self, command: commands.DeleteOllamaModel) -> None:
        await (await self._models.start_ollama()).delete(name := command.name.removeprefix("ollama:"))
        await self._settings.forget(commands.ForgetModel(f"ollama:{name if ':' in name else f'{name}:latest'}"))

    async def unload(self, command: commands.UnloadModel) -> None:
        await self._models.runtime.unload()
        self._emit(ModelsChanged())

    async def _machine(self) -> Hardware:
        self._hardware = self._hardware or await self._models.runtime.hardware()
        return self._hardware

    def _source(self, given: str | None) -> str:
        return self._preferences.current.hub_url if given is None else given and checked_url(given)


def _place(text: str) -> str:
    """A file's address, or a repository's name."""
    is_file = "://" in text and text.strip().partition("#")[0].partition("?")[0].lower().endswith(".gguf")
    return checked_url(text).replace("/blob/", "/resolve/") if is_file else repositories.name_of(text)
