"""Which models exist, and turning a model's id into something that answers."""

import asyncio
import os
from pathlib import Path
from typing import Any, Literal

from deskhand.common.messages import message
from deskhand.models import builtin, ollama, ollama_program
from deskhand.models.chat import ChatModel
from deskhand.models.endpoints import providers
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.endpoints.server import Server
from deskhand.models.interface import Backend
from deskhand.models.remote_encoders import Masker, RemoteEncoder
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import Endpoint, ModelInfo, ModelOverview
from deskhand.settings.secrets import Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http, checked_url
from deskhand.system.priority import Foreground

ENVIRONMENT = "Environment"  # the endpoint that LLM_BASE_URL names
MAX_NAMED = 20
RESERVED_NAMES = ("builtin", "ollama", ENVIRONMENT.casefold())


def key_account(endpoint: Endpoint) -> str:
    # With the address in the name, a key is never sent to a server that it was not entered for.
    return f"endpoint {endpoint.name} {endpoint.base_url}"


def describe(endpoint: Endpoint, model: str) -> ModelInfo:
    return ModelInfo(f"{endpoint.name}:{model}", model, endpoint.name, endpoint.local)


class Models:
    def __init__(
        self, home: Path, preferences: Preferences, secrets: Secrets, http: Http, foreground: Foreground
    ) -> None:
        self._preferences = preferences
        self._secrets = secrets
        self._http = http
        self._foreground = foreground
        self.runtime = builtin.Runtime(home, preferences)
        self._ollama_program = ollama_program.OllamaProgram()
        self._remote: dict[tuple[Endpoint, str, str], EndpointBackend] = {}  # each remembers its context size

    async def overview(self) -> ModelOverview:
        ollama_models: list[ModelInfo] = []
        ollama_state: Literal["running", "stopped", "absent"] = "running"
        try:
            ollama_models = await self._ollama().models()
        except DeskhandError:
            ollama_state = "stopped" if ollama_program.installed() else "absent"

        models = [builtin.describe(path) for path in self._preferences.current.model_files]
        models += ollama_models
        for endpoint in self._endpoints():
            models += [describe(endpoint, model) for model in endpoint.models]

        chosen = self._chosen()
        if chosen and chosen.startswith("ollama:") and all(model.id != chosen for model in models):
            models.append(self._ollama().describe(chosen.removeprefix("ollama:"), {}))  # still so while Ollama is down
        if chosen:
            candidates = [model for model in models if model.id == chosen]
        else:
            candidates = [model for model in models if model.local]
        loaded = builtin.describe(self.runtime.loaded).id if self.runtime.loaded else None
        return ModelOverview(tuple(models), candidates[0] if candidates else None, ollama_state, loaded)

    async def open(self, name: str | None = None) -> ChatModel:
        """`name` is an id, a GGUF file or a model's own name; None is the default model."""
        provider, _, model = (await self._resolve(name or self._chosen())).partition(":")
        context = self._preferences.current.local_context
        backend: Backend
        if provider == "builtin":
            info = builtin.describe(model)
            backend = builtin.BuiltIn(self.runtime, model)
        elif provider == "ollama":
            details = await self._show(model)
            info = self._ollama().describe(model, details)
            backend = ollama.OllamaChat(self._ollama(), model, details, context)
        else:
            endpoint = self._endpoint(provider)
            key = await self._key(endpoint)
            fresh = self.server(endpoint, key).backend(model)
            info = describe(endpoint, model)
            backend = self._remote.setdefault((endpoint, key, model), fresh)
        return ChatModel(info, backend, self._foreground)

    async def start_ollama(self) -> ollama.Ollama:
        server = self._ollama()
        await self._ollama_program.start(server)
        return server

    async def encoder(self, name: str, mask: Masker) -> RemoteEncoder:
        provider, _, model = name.partition(":")
        server: ollama.Ollama | Server = self._ollama()
        if provider != "ollama":
            endpoint = self._endpoint(provider)
            server = self.server(endpoint, await self._key(endpoint))
        return RemoteEncoder(server, model, await self.is_local(name), mask)

    async def is_local(self, name: str) -> bool:
        """Of an embedder or reranker on a server."""
        provider, _, model = name.partition(":")
        if provider == "ollama":
            return self._ollama().describe(model, await self._show(model)).local
        return self._endpoint(provider).local

    def server(self, endpoint: Endpoint, key: str) -> Server:
        return Server(self._http, endpoint, providers.preset(endpoint.preset), key.strip())

    async def close(self, keep_state: bool) -> None:
        await asyncio.gather(self.runtime.close(keep_state), self._ollama_program.close())

    async def _show(self, model: str) -> dict[str, Any]:
        try:
            return await self._ollama().show(model)
        except DeskhandError as error:
            if error.problem.kind != "unreachable":
                raise
        return await (await self.start_ollama()).show(model)

    def _chosen(self) -> str | None:
        if os.environ.get("LLM_BASE_URL"):
            return f"{ENVIRONMENT}:{os.environ.get('LLM_MODEL') or 'default'}"
        return self._preferences.current.model

    async def _resolve(self, name: str | None) -> str:
        sources = {"builtin", "ollama", *(endpoint.name for endpoint in self._endpoints())}
        if name and ":" in name and name.partition(":")[0] in sources:
            return name
        if name and (name.lower().endswith(".gguf") or os.path.isfile(name)):
            return f"builtin:{Path(name).absolute()}"
        overview = await self.overview()
        if not name:
            if overview.default:
                return overview.default.id
            raise DeskhandError(
                "no_model",
                message("model.none", "No chat model is set up yet."),
                message("model.choose_one", "Choose one on the Models page."),
            )
        for model in overview.models:
            if name in (model.name, model.id.partition(":")[2]):
                return model.id
        if ENVIRONMENT in sources:
            return f"{ENVIRONMENT}:{name}"
        known = ", ".join(model.name for model in overview.models[:MAX_NAMED]) or message("model.no_models", "none")
        cause = message("model.unknown", "There is no model named “{name}”.", name=name)
        raise DeskhandError("input", cause, message("model.available", "Available: {known}.", known=known))

    def _ollama(self) -> ollama.Ollama:
        return ollama.Ollama(self._http, ollama.address(self._preferences.current.ollama_url))

    def _endpoints(self) -> tuple[Endpoint, ...]:
        saved = self._preferences.current.endpoints
        url = os.environ.get("LLM_BASE_URL")
        if not url:
            return saved
        local = os.environ.get("LLM_LOCATION", "").strip().lower() == "local"
        model = os.environ.get("LLM_MODEL") or "default"
        return (Endpoint(ENVIRONMENT, checked_url(url), local=local, models=(model,)), *saved)

    def _endpoint(self, name: str) -> Endpoint:
        for endpoint in self._endpoints():
            if endpoint.name == name:
                return endpoint
        cause = message("model.unknown_endpoint", "There is no endpoint named “{name}”.", name=name)
        raise DeskhandError("input", cause, message("model.add_endpoint", "Add it on the Models page."))

    async def _key(self, endpoint: Endpoint) -> str:
        if endpoint.name == ENVIRONMENT:
            return os.environ.get("LLM_API_KEY", "")
        key = await self._secrets.get(key_account(endpoint))
        if not key and providers.preset(endpoint.preset).needs_key:
            cause = message("model.no_key", "There is no key for {name}.", name=endpoint.name)
            raise DeskhandError("key", cause, message("model.enter_key", "Enter it on the Models page."))
        return key
