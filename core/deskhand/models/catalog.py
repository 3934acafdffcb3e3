"""The models that Deskhand offers. Nothing here uses the network."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from deskhand.models import fit
from deskhand.models.gguf import Shape
from deskhand.protocol.base import Value
from deskhand.protocol.model_store import CatalogModel, Hardware, ModelFile, Offers
from deskhand.system import resources

CPU_BYTES = 3e9  # of weights: more than this writes too slowly without a GPU
# Below four bits answers suffer, and above eight they gain nothing.
SOUND_QUANTISATIONS = ("Q4", "MXFP4", "Q5", "Q6", "Q8")
USUAL_QUANTISATION = "Q4_K_M"
USUAL_BITS = 5.1  # for each parameter: a 4-bit file keeps some of its tensors at more
PROJECTOR_BITS = 16


class _Entry(Value, forbid_unknown_fields=True):
    """As in models.toml, which explains the fields."""

    name: str
    job: Literal["chat", "vision", "embedding", "reranking"]
    repository: str
    licence: str
    summary: str
    capabilities: tuple[str, ...]
    billions: float = 0
    projector_billions: float = 0
    cache_per_token: int = 0
    megabytes: int = 0
    starter: bool = False


def offers(machine: Hardware, context: int) -> Offers:
    """The catalog, with the largest starter that suits this computer as the recommended one."""
    models = {entry: _estimated(entry, machine, context) for entry in _entries()}
    starters = [model for entry, model in models.items() if entry.starter]
    suiting = [model for model in starters if _suits(model.files[0], machine)]
    recommended = suiting[-1] if suiting else starters[0]
    return Offers(catalog=tuple(models.values()), recommended=recommended, hardware=machine, context=context)


def judged(model: CatalogModel, shape: Shape, machine: Hardware, context: int) -> CatalogModel:
    """With each file's fit and the one to recommend, and what the catalog says of its repository."""
    projector_bytes = model.projector.bytes if model.projector else 0
    context = min(context, shape.trained_context)
    files = []
    for file in model.files:
        sized = replace(shape, weights=file.bytes + projector_bytes)
        files.append(replace(file, fit=fit.estimate(sized, context, machine)))

    entry = _entry_for(model.repository)
    if not entry:
        return replace(model, files=tuple(files), best=files.index(_largest_that_suits(files, machine)))
    return replace(
        model,
        name=entry.name,
        licence=entry.licence,
        summary=entry.summary,
        capabilities=entry.capabilities,
        files=tuple(files),
        best=files.index(_usual(files)),  # the one whose size the catalog showed
    )


def _entries() -> tuple[_Entry, ...]:
    return msgspec.convert(resources.toml("models")["model"], tuple[_Entry, ...])


def _entry_for(repository: str) -> _Entry | None:
    by_repository = {entry.repository.casefold(): entry for entry in _entries()}
    return by_repository.get(repository.casefold())


def _estimated(entry: _Entry, machine: Hardware, context: int) -> CatalogModel:
    model = CatalogModel(
        name=entry.name,
        job=entry.job,
        repository=entry.repository,
        licence=entry.licence,
        summary=entry.summary,
        capabilities=entry.capabilities,
        files=(ModelFile("", label="int8", bytes=entry.megabytes * 10**6),),
    )
    if entry.job in ("embedding", "reranking"):
        return model
    model = replace(model, files=(_estimated_file("4-bit", entry.billions, USUAL_BITS),))
    if entry.projector_billions:
        model = replace(model, projector=_estimated_file("16-bit", entry.projector_billions, PROJECTOR_BITS))
    return judged(model, Shape(weights=0, cache_per_token=entry.cache_per_token), machine, context)


def _estimated_file(label: str, billions: float, bits: float) -> ModelFile:
    return ModelFile("", label=label, bytes=round(billions * 1e9 * bits / 8))


def _largest_that_suits(files: Sequence[ModelFile], machine: Hardware) -> ModelFile:
    suiting = [file for file in _sound(files) if _suits(file, machine)]
    return max(suiting, key=lambda file: file.bytes, default=_usual(files))


def _usual(files: Sequence[ModelFile]) -> ModelFile:
    usual = [file for file in files if USUAL_QUANTISATION in file.label.upper()]
    return (usual or _sound(files) or files)[0]


def _sound(files: Sequence[ModelFile]) -> list[ModelFile]:
    return [file for file in files if any(mark in file.label.upper() for mark in SOUND_QUANTISATIONS)]


def _suits(file: ModelFile, machine: Hardware) -> bool:
    if not (file.fit and file.fit.verdict == "fits"):
        return False
    has_fast_gpu = fit.fits_on_gpu(file.fit, machine) and not machine.integrated
    return has_fast_gpu or file.bytes <= CPU_BYTES
