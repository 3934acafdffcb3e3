"""Commands for finding, sizing up and getting local models."""

import asyncio
import os
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.engine.models import ModelCommands
from deskhand.models import catalog, fit, gguf, offload, on_disk, repositories
from deskhand.models.gpu_trials import Trials
from deskhand.models.registry import Models
from deskhand.protocol import model_store
from deskhand.protocol import models as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.model_store import CatalogModel, DownloadProgress, Fit, FoundModel, Hardware, Offers
from deskhand.protocol.models import ModelInfo, ModelsChanged
from deskhand.store.preferences import Preferences
from deskhand.system import downloads
from deskhand.system.http import checked_url

MAX_CONTEXT = 1 << 24


class ModelStoreCommands:
    def __init__(
        self,
        home: Path,
        models: Models,
        settings: ModelCommands,
        preferences: Preferences,
        emit: Callable[[Event], None],
    ) -> None:
        self._home = home
        self._models = models
        self._settings = settings
        self._preferences = preferences
        self._emit = emit
        self._hardware: Hardware | None = None

    async def offers(self, command: model_store.ListOffers) -> Offers:
        machine = await self._machine()
        settings = self._preferences.current
        gpu_use = await asyncio.to_thread(Trials(self._home).explain, settings.model_files, machine)
        return replace(catalog.offers(machine, settings.local_context), gpu_use=gpu_use)

    async def inspect(self, command: model_store.InspectRepository) -> CatalogModel:
        repository = _repository_or_file(command.repository)
        source = self._source(command.source)
        hardware = await self._machine()
        return await repositories.inspect(repository, source, hardware, self._preferences.current.local_context)

    async def estimate(self, command: model_store.FitModel) -> Fit:
        if command.context is not None and not 0 < command.context <= MAX_CONTEXT:
            cause = message(
                "model_setup.bad_context", "The context must be from 1 to {most:,} tokens.", most=MAX_CONTEXT
            )
            raise DeskhandError("input", cause)
        path = os.path.abspath(os.path.expanduser(command.path))
        shape = await asyncio.to_thread(gguf.read_file, path)
        if projector := on_disk.projector_of(path, shape):
            shape = replace(shape, weights=shape.weights + os.path.getsize(projector))
        context = command.context or min(self._preferences.current.local_context, shape.trained_context)
        return fit.estimate(shape, context, await self._machine())

    async def on_this_computer(self, command: model_store.FindModelFiles) -> tuple[FoundModel, ...]:
        added = self._preferences.current.model_files
        return tuple(model for model in await asyncio.to_thread(on_disk.found) if model.path not in added)

    async def download(self, command: model_store.DownloadModel) -> ModelInfo:
        if not command.file:
            command = await self._with_recommended_files(command)
        names = list(gguf.parts(command.file))
        if command.projector:
            names.append(command.projector)
        paths = await downloads.download(
            _repository_or_file(command.repository),
            [[name] for name in names],  # each file has no alternative
            self._source(command.source),
            self._reporter(command.repository),
        )
        for name in names:
            if name not in paths:
                cause = message(
                    "model_setup.file_missing",
                    "{repository} has no file {file}.",
                    repository=command.repository,
                    file=name,
                )
                raise DeskhandError("download", cause, message("model_setup.choose_another", "Choose another model."))
        return await self._settings.add_file(commands.AddModelFile(paths[names[0]]))

    async def start_ollama(self, command: commands.StartOllama) -> None:
        await self._models.start_ollama()
        self._emit(ModelsChanged())

    async def pull(self, command: commands.PullOllamaModel) -> ModelInfo:
        name = command.name.strip().removeprefix("ollama:")
        if not name:
            raise DeskhandError("input", message("model_setup.name_a_model", "Name a model, such as qwen3:4b."))
        ollama = await self._models.start_ollama()
        await ollama.pull(name, self._reporter(name))
        return await self._settings.choose(commands.ChooseModel(_ollama_id(name)))

    async def delete(self, command: commands.DeleteOllamaModel) -> None:
        name = command.name.removeprefix("ollama:")
        ollama = await self._models.start_ollama()
        await ollama.delete(name)
        await self._settings.forget(commands.ForgetModel(_ollama_id(name)))

    async def unload(self, command: commands.UnloadModel) -> None:
        await self._models.runtime.unload()
        self._emit(ModelsChanged())

    async def _with_recommended_files(self, command: model_store.DownloadModel) -> model_store.DownloadModel:
        model = await self.inspect(model_store.InspectRepository(command.repository, command.source))
        projector = model.projector.name if model.projector else ""
        return replace(command, file=model.files[model.best].name, projector=projector)

    async def _machine(self) -> Hardware:
        if not self._hardware:
            self._hardware = await offload.probe_hardware(self._home)
        return self._hardware

    def _source(self, given: str | None) -> str:
        """Returns the address to download from. Empty stands for the default one."""
        if given is None:
            return self._preferences.current.hub_url
        return checked_url(given) if given else ""

    def _reporter(self, name: str) -> Callable[[int, int], None]:
        return lambda done, total: self._emit(DownloadProgress(name, done, total))


def _repository_or_file(text: str) -> str:
    """Returns a repository's name, or the address from which a GGUF file can be downloaded."""
    without_query = re.sub(r"[?#].*", "", text.strip())
    if "://" in text and without_query.lower().endswith(".gguf"):
        return checked_url(text).replace("/blob/", "/resolve/")
    return repositories.name_of(text)


def _ollama_id(name: str) -> str:
    tagged = name if ":" in name else f"{name}:latest"
    return f"ollama:{tagged}"
