"""Choosing, connecting and downloading models."""

from typing import Literal

from deskhand.protocol.base import Command, Event, Value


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


class Preset(Value):
    name: str
    base_url: str
    needs_key: bool = True
    max_tokens_field: str = "max_tokens"
    wants_reasoning: bool = False  # back with every assistant message, once there are tools


class CatalogModel(Value):
    name: str
    repository: str
    file: str
    gigabytes: float
    memory_gigabytes: int  # installed memory from which it runs comfortably
    licence: str
    summary: str


class ModelOverview(Value):
    models: tuple[ModelInfo, ...]
    default: ModelInfo | None
    ollama: Literal["running", "absent"]


class Offers(Value):
    catalog: tuple[CatalogModel, ...]
    recommended: CatalogModel
    presets: tuple[Preset, ...]


class Connected(Value):
    model: ModelInfo
    warning: str | None = None


class ListModels(Command[ModelOverview]):
    pass


class ListOffers(Command[Offers]):
    pass


class ChooseModel(Command[ModelInfo]):
    """Make a model the default for new conversations."""

    model: str


class AddModelFile(Command[ModelInfo]):
    path: str


class DownloadModel(Command[ModelInfo]):
    """Cancel the awaiting task to stop the download."""

    repository: str
    file: str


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


class WarmUp(Command[None]):
    """The user has started typing: load what the question will need."""

    model: str | None
    collections: tuple[str, ...]


class ModelsChanged(Event):
    pass


class DownloadProgress(Event):
    repository: str
    done: int
    total: int
