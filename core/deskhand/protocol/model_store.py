"""Finding, sizing up and downloading local models."""

from typing import Literal

from deskhand.protocol.base import Command, Event, Text, Value
from deskhand.protocol.models import ModelInfo


class Hardware(Value):
    memory: int  # bytes
    gpu: str = ""
    gpu_memory: int = 0  # free, and its own
    offloads: bool = False  # this build of the runtime can use it
    integrated: bool = False  # it is part of the processor, and often no faster
    software: str = ""  # changes with its driver, and with the build of the runtime
    driver_failed: bool = False  # so no GPU is known


class Fit(Value):
    weights_bytes: int
    cache_bytes: int
    total_bytes: int
    verdict: Literal["fits", "tight", "too_large"]


class ModelFile(Value):
    name: str  # empty until the repository has been looked up; the size is an estimate till then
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
    best: int = 0  # the file to recommend

    @property
    def is_looked_up(self) -> bool:
        return bool(self.files[0].name)


class FoundModel(Value):
    name: str
    path: str
    program: str
    bytes: int


class Offers(Value):
    catalog: tuple[CatalogModel, ...]
    recommended: CatalogModel
    hardware: Hardware
    context: int
    gpu_use: Text = ""  # where the user's own models run, and why


class ListOffers(Command[Offers]):
    pass


class InspectRepository(Command[CatalogModel]):
    repository: str  # or a GGUF file's address
    source: str | None = None  # None: the one in Settings


class FitModel(Command[Fit]):
    path: str
    context: int | None = None  # None: the one that it would run with


class FindModelFiles(Command[tuple[FoundModel, ...]]):
    """Those of Ollama and LM Studio that have not been added."""


class DownloadModel(Command[ModelInfo]):
    """Cancel the awaiting task to stop the download."""

    repository: str
    file: str = ""  # empty: the recommended one and its projector are looked up
    projector: str = ""
    source: str | None = None


class DownloadProgress(Event):
    repository: str
    done: int
    total: int
