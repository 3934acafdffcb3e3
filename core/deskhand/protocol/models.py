"""Choosing and connecting models."""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.protocol.base import Command, Event, Text, Value

Temperature = Annotated[float, Meta(ge=0, le=2)]
Effort = Literal["low", "medium", "high"]  # of reasoning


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
    """A provider, as the window offers it."""

    name: str
    base_url: str
    needs_key: bool = True
    vision: bool = False
    price_table: str = ""  # the provider's id in `genai-prices`


class ModelOverview(Value):
    models: tuple[ModelInfo, ...]
    default: ModelInfo | None
    ollama: Literal["running", "stopped", "absent"]
    loaded: str | None = None  # the model that the built-in runtime holds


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


class ListPresets(Command[tuple[Preset, ...]]):
    pass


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
