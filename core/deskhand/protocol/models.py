"""Choosing, connecting and downloading models."""

from typing import Any, Literal

from deskhand.protocol.base import Command, Event, Text, Value


class ModelInfo(Value):
    id: str  # "builtin:PATH", "ollama:NAME" or "ENDPOINT:NAME"
    name: str
    provider: str
    local: bool


class Endpoint(Value):
    """An OpenAI-compatible server. Its key is in the keyring."""

    name: str
    base_url: str
    preset: str = "Custom"
    local: bool = False  # only the user can say so: a loopback address may be a proxy
    context: int | None = None
    models: tuple[str, ...] = ()
    vision: bool = False  # its models take images, though the server may not say so


class Preset(Value):
    name: str
    base_url: str
    needs_key: bool = True
    max_tokens_field: str = "max_tokens"
    wants_reasoning: bool = False  # back with every assistant message, once there are tools
    no_thinking: dict[str, Any] = {}  # what a request has to switch reasoning off
    vision: bool = False


class Hardware(Value):
    memory: int  # bytes
    gpu: str = ""
    gpu_memory: int = 0  # free, and its own
    offloads: bool = False  # this build of the runtime can use it


class Fit(Value):
    weights_bytes: int
    cache_bytes: int
    total_bytes: int
    verdict: Literal["fits", "tight", "too_large"]


class ModelFile(Value):
    name: str
    label: str  # its quantisation
    bytes: int
    fit: Fit | None = None


class CatalogModel(Value):
    name: str
    job: Literal["chat", "vision", "embedding", "reranking"]
    repository: str
    licence: str
    summary: str
    files: tuple[ModelFile, ...]
    projector: ModelFile | None = None  # what a vision model needs besides
    capabilities: tuple[str, ...] = ()
    cache_per_token: int = 0
    best: int = 0  # the file to recommend


class FoundModel(Value):
    name: str
    path: str
    program: str
    bytes: int


class ModelOverview(Value):
    models: tuple[ModelInfo, ...]
    default: ModelInfo | None
    ollama: Literal["running", "stopped", "absent"]
    loaded: str | None = None  # the model that the built-in runtime holds


class Offers(Value):
    catalog: tuple[CatalogModel, ...]
    recommended: CatalogModel
    hardware: Hardware
    context: int


class EndpointReport(Value):
    streams: bool
    first_token_seconds: float | None
    calls_tools: bool
    context: int | None  # as the server reports it
    sees: bool


class Connected(Value):
    model: ModelInfo
    warning: Text | None = None


class ListModels(Command[ModelOverview]):
    pass


class ListOffers(Command[Offers]):
    pass


class ListPresets(Command[tuple[Preset, ...]]):
    pass


class InspectRepository(Command[CatalogModel]):
    repository: str  # or a GGUF file's address
    source: str | None = None  # None: the one in Settings


class FitModel(Command[Fit]):
    path: str
    context: int | None = None  # None: the one that it would run with


class FindModelFiles(Command[tuple[FoundModel, ...]]):
    """Those of Ollama and LM Studio that have not been added."""


class FindModel(Command[ModelInfo]):
    model: str


class StartOllama(Command[None]):
    pass


class PullOllamaModel(Command[ModelInfo]):
    name: str


class DeleteOllamaModel(Command[None]):
    name: str


class UnloadModel(Command[None]):
    pass


class TestEndpoint(Command[EndpointReport]):
    """Nothing is saved."""

    endpoint: Endpoint
    key: str
    model: str


class TestModel(Command[EndpointReport]):
    model: str | None


class ChooseModel(Command[ModelInfo]):
    """Make a model the default for new conversations."""

    model: str


class AddModelFile(Command[ModelInfo]):
    path: str


class DownloadModel(Command[ModelInfo]):
    """Cancel the awaiting task to stop the download."""

    repository: str
    file: str
    projector: str = ""
    source: str | None = None


class ConnectEndpoint(Command[Connected]):
    """Check an endpoint, then save it and make its model the default."""

    endpoint: Endpoint
    key: str = ""
    model: str = ""


class ProbeEndpoint(Command[tuple[str, ...]]):
    """The model names that an endpoint lists. Nothing is saved."""

    endpoint: Endpoint
    key: str = ""


class ForgetModel(Command[None]):
    """Take a model off the list, and with an endpoint's last one its key. No file is deleted."""

    model: str


class ModelsChanged(Event):
    pass


class DownloadProgress(Event):
    repository: str
    done: int
    total: int
