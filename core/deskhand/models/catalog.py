"""The models and providers that Deskhand offers."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from deskhand.models import fit
from deskhand.models.gguf import Shape
from deskhand.protocol.model_store import CatalogModel, Hardware, ModelFile, Offers
from deskhand.system import resources

CPU_BYTES = 3e9  # of weights: more than this writes too slowly without a GPU
SOUND_QUANTISATIONS = ("Q4", "Q5", "Q6", "Q8")  # below four bits answers suffer, and above eight they gain nothing
USUAL_QUANTISATION = "Q4_K_M"


def entries() -> tuple[CatalogModel, ...]:
    return msgspec.convert(resources.toml("models")["model"], tuple[CatalogModel, ...])


def offers(machine: Hardware, context: int) -> Offers:
    """The catalog, with the largest chat model that suits this computer as the recommended one."""
    models = tuple(judged(model, Shape(0, model.cache_per_token), machine, context) for model in entries())
    chat = [model for model in models if model.job == "chat"]
    suiting = [model for model in chat if _suits(model.files[0], machine)]
    return Offers(models, suiting[-1] if suiting else chat[0], machine, context)


def judged(model: CatalogModel, shape: Shape, machine: Hardware, context: int) -> CatalogModel:
    """With each file's fit, and the one to recommend."""
    if model.job not in ("chat", "vision"):
        return model
    projector_bytes = model.projector.bytes if model.projector else 0
    context = min(context, shape.trained_context)
    files = []
    for file in model.files:
        sized = replace(shape, weights=file.bytes + projector_bytes)
        files.append(replace(file, fit=fit.estimate(sized, context, machine)))
    return replace(model, files=tuple(files), best=files.index(_best(files, machine)))


def _best(files: Sequence[ModelFile], machine: Hardware) -> ModelFile:
    """The largest that suits this computer, or else the usual one."""
    sound = [file for file in files if any(mark in file.label.upper() for mark in SOUND_QUANTISATIONS)]
    if suiting := [file for file in sound if _suits(file, machine)]:
        return max(suiting, key=lambda file: file.bytes)
    usual = [file for file in sound if USUAL_QUANTISATION in file.label.upper()]
    return (usual or sound or files)[0]


def _suits(file: ModelFile, machine: Hardware) -> bool:
    if not (file.fit and file.fit.verdict == "fits"):
        return False
    return fit.fits_on_gpu(file.fit, machine) or file.bytes <= CPU_BYTES
