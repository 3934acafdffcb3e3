"""Which models exist, and turning a model's id into something that answers."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from deskhand.common.messages import message
from deskhand.models import builtin, connected, ollama, ollama_program
from deskhand.models.chat import ChatModel
from deskhand.models.connected import ENVIRONMENT, ConnectedEndpoints
from deskhand.models.endpoints.server import Server
from deskhand.models.interface import Backend
from deskhand.models.ollama_chat import OllamaChat
from deskhand.models.remote_encoders import Masker, Meter, RemoteEncoder
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ModelInfo, ModelOverview
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http
from deskhand.system.priority import Foreground

MAX_NAMED = 20


class Models:
    def __init__(
        self, home: Path, preferences: Preferences, endpoints: ConnectedEndpoints, http: Http, foreground: Foreground
    ) -> None:
        self._preferences = preferences
        self._http = http
        self._foreground = foreground
        self.endpoints = endpoints
        self.runtime = builtin.Runtime(home, preferences)
        self._ollama_program = ollama_program.OllamaProgram()
        self._last_in_ollama: list[ModelInfo] = []  # spares asking for the list at each turn

    async def overview(self) -> ModelOverview:
        ollama_state: Literal["running", "stopped", "absent"] = "running"
        try:
            self._last_in_ollama = await self._ollama().models()
        except DeskhandError:
            self._last_in_ollama = []
            ollama_state = "stopped" if ollama_program.installed() else "absent"

        models = [*self._model_files(), *self._last_in_ollama]
        default = _first_local(models)  # an endpoint's model is the default only once it is chosen
        for endpoint in self.endpoints.all():
            models += await self.endpoints.models(endpoint)

        if chosen := self._chosen():
            default = next((model for model in models if model.id == chosen), None) or self._unlisted(chosen)
        if default and default not in models:
            models.append(default)
        loaded = builtin.describe(self.runtime.loaded).id if self.runtime.loaded else None
        return ModelOverview(tuple(models), default=default, ollama=ollama_state, loaded=loaded)

    async def open(self, name: str | None = None) -> ChatModel:
        """`name` is an id, a GGUF file or a model's own name; None is the default model."""
        name = name or self._chosen()
        if name and self._is_id(name):
            return await self._open(name)
        if name and (name.lower().endswith(".gguf") or os.path.isfile(name)):
            return await self._open(f"builtin:{Path(name).absolute()}")
        return await self._open_last_seen(name) or await self._open(await self._look_up(name))

    async def find(self, name: str) -> ModelInfo:
        """Like `open`, but a model on the list needs no key and no server."""
        overview = await self.overview()
        by_id = {model.id: model for model in overview.models}
        return by_id.get(name) or self._by_name(name, overview) or (await self.open(name)).info

    async def start_ollama(self) -> ollama.Ollama:
        server = self._ollama()
        await self._ollama_program.start(server)
        return server

    async def encoder(self, model_id: str, mask: Masker, meter: Meter) -> RemoteEncoder:
        provider, _, _ = model_id.partition(":")
        server: ollama.Ollama | Server = self._ollama()
        if provider != "ollama":
            endpoint = self.endpoints.named(provider)
            server = self.endpoints.server(endpoint, await self.endpoints.key(endpoint))
        return RemoteEncoder(server, await self._describe_encoder(model_id), mask, meter)

    async def is_local(self, model_id: str) -> bool:
        """Of an embedder or reranker on a server."""
        return (await self._describe_encoder(model_id)).local

    async def close(self, keep_state: bool) -> None:
        await asyncio.gather(self.runtime.close(keep_state), self._ollama_program.close())

    async def _open(self, model_id: str) -> ChatModel:
        provider, _, model = model_id.partition(":")
        backend: Backend
        if provider == "builtin":
            info = builtin.describe(model)
            backend = builtin.BuiltIn(self.runtime, model)
        elif provider == "ollama":
            details = await self._show(model)
            info = self._ollama().describe(model, details)
            backend = OllamaChat(self._ollama(), model, details, self._preferences.current.local_context)
        else:
            endpoint = self.endpoints.named(provider)
            info = connected.describe(endpoint, model)
            backend = await self.endpoints.backend(endpoint, model)
        return ChatModel(info, backend, self._foreground)

    async def _open_last_seen(self, name: str | None) -> ChatModel | None:
        """Goes by Ollama's last list. None if that has no such model, or is out of date."""
        models = [*self._model_files(), *self._last_in_ollama]
        expected = _named(name, models) if name else _first_local(models)
        if expected:
            with contextlib.suppress(DeskhandError):
                model = await self._open(expected.id)
                if model.info == expected:
                    return model
        return None

    async def _look_up(self, name: str | None) -> str:
        """The id of the model with that name, or of the default one."""
        overview = await self.overview()
        if not name:
            if overview.default:
                return overview.default.id
            cause = message("model.none", "No chat model is set up yet.")
            raise DeskhandError("no_model", cause, message("model.choose_one", "Choose one on the Models page."))
        if model := self._by_name(name, overview):
            return model.id
        if self.endpoints.find(ENVIRONMENT):
            return f"{ENVIRONMENT}:{name}"
        known = ", ".join(model.name for model in overview.models[:MAX_NAMED]) or message("model.no_models", "none")
        cause = message("model.unknown", "There is no model named “{name}”.", name=name)
        raise DeskhandError("input", cause, message("model.available", "Available: {known}.", known=known))

    def _by_name(self, name: str, overview: ModelOverview) -> ModelInfo | None:
        """Of several with that name, a local one, and then one that the user named or chose."""
        own = [model for model in overview.models if model.local or self._is_users_choice(model)]
        if model := _named(name, own):
            return model
        model = _named(name, overview.models)
        uses_ollama = overview.ollama == "stopped" or bool(self._preferences.current.ollama_url)
        if model is None or overview.ollama == "running" or not uses_ollama:
            return model
        # Providers list the same open models that Ollama runs, and a question for one must not reach the other.
        cause = message(
            "model.may_be_ollamas",
            "Ollama is not running, so “{name}” may be one of its models, or {provider}'s.",
            name=model.name,
            provider=model.provider,
        )
        advice = message("model.write_id", "Write ollama:{name} or {id}.", name=model.name, id=model.id)
        raise DeskhandError("input", cause, advice)

    def _is_users_choice(self, model: ModelInfo) -> bool:
        endpoint = self.endpoints.find(model.provider)
        return endpoint is None or model.name in endpoint.models or model.id == self._chosen()

    async def _describe_encoder(self, model_id: str) -> ModelInfo:
        provider, _, model = model_id.partition(":")
        if provider == "ollama":
            return self._ollama().describe(model, await self._show(model))
        return connected.describe(self.endpoints.named(provider), model)

    async def _show(self, model: str) -> ollama.Details:
        try:
            return await self._ollama().show(model)
        except DeskhandError as error:
            if error.problem.kind != "unreachable":
                raise
        server = await self.start_ollama()
        return await server.show(model)

    def _chosen(self) -> str | None:
        if model := connected.environment_model():
            return f"{ENVIRONMENT}:{model}"
        return self._preferences.current.model

    def _unlisted(self, model_id: str) -> ModelInfo | None:
        """The chosen model stays the default while its server is down, or leaves it off its list."""
        provider, _, model = model_id.partition(":")
        if provider == "ollama":
            return self._ollama().describe(model, ollama.Details())
        endpoint = self.endpoints.find(provider)
        return connected.describe(endpoint, model) if endpoint else None

    def _is_id(self, name: str) -> bool:
        provider, colon, _ = name.partition(":")
        return bool(colon) and (provider in ("builtin", "ollama") or self.endpoints.find(provider) is not None)

    def _model_files(self) -> list[ModelInfo]:
        return [builtin.describe(path) for path in self._preferences.current.model_files]

    def _ollama(self) -> ollama.Ollama:
        return ollama.Ollama(self._http, ollama.address(self._preferences.current.ollama_url))


def _first_local(models: Sequence[ModelInfo]) -> ModelInfo | None:
    return next((model for model in models if model.local), None)


def _named(name: str, models: Sequence[ModelInfo]) -> ModelInfo | None:
    """Of several with that name, a local one."""
    matches = [model for model in models if name in (model.name, model.id.partition(":")[2])]
    return _first_local(matches) or next(iter(matches), None)
