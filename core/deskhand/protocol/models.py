"""Choosing and connecting models."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from deskhand.protocol.base import Command, Event, Text, Value

MAX_TEMPERATURE = 2
Temperature = Annotated[float, Meta(ge=0, le=MAX_TEMPERATURE)]
Effort = Literal["low", "medium", "high"]  # of reasoning
EFFORTS: tuple[Effort, ...] = get_args(Effort)


class ModelInfo(Value):
    id: str  # "builtin:PATH", "ollama:NAME" or "ENDPOINT:NAME"
    name: str
    provider: str
    local: bool


class Endpoint(Value):
    """A provider, or a server of the user's. Its key is in the keyring."""

    name: str
    base_url: str
    preset: str = "Custom"
    local: bool = False  # only the user can say so: a loopback address may be a proxy
    context: int | None = None  # of all its models, in place of what is listed
    models: tuple[str, ...] = ()  # that the user named, beside those that the server lists
    vision: bool = False  # its models take images, though the server may not say so
    removed: tuple[str, ...] = ()  # models that the user took off the list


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
    recent: tuple[ModelInfo, ...] = ()  # the one used last comes first


class EndpointReport(Value):
    streams: bool
    first_token_seconds: float | None
    calls_tools: bool
    context: int | None  # as the server reports it
    sees: bool


class Connected(Value):
    model: ModelInfo  # the one that was named, or else the cheapest
    model_count: int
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
    """Check an endpoint, then save it with all of its chat models. The default model stays as it is."""

    endpoint: Endpoint
    key: str = ""  # empty: the saved one
    model: str = ""  # needed only where the server does not list it


class RefreshEndpoint(Command[int]):
    """Ask an endpoint for its models again. Returns how many there are."""

    name: str


class RefreshStaleEndpoints(Command[None]):
    """Refresh those whose list is missing or a day old. One that cannot be reached keeps its list."""


class RestoreModels(Command[None]):
    """Put the models that were removed back on an endpoint's list."""

    endpoint: str


class ForgetEndpoint(Command[None]):
    """Remove an endpoint with its models and its key."""

    name: str


class ForgetModel(Command[None]):
    """Take a model off the list, and with an endpoint's last one its key. No file is deleted."""

    model: str


class ModelsChanged(Event):
    pass
