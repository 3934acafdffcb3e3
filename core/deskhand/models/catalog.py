"""The models and providers that Deskhand offers."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from deskhand.models import fit
from deskhand.models.gguf import Shape
from deskhand.protocol.models import CatalogModel, Hardware, ModelFile, Offers, Preset
from deskhand.system import resources

CPU_BYTES = 3e9  # of weights: more than this writes too slowly without a GPU


def presets() -> tuple[Preset, ...]:
    return msgspec.convert(resources.toml("providers")["preset"], tuple[Preset, ...])


def preset(name: str) -> Preset:
    return next((known for known in presets() if known.name == name), Preset(name, "", needs_key=False))


def entries() -> tuple[CatalogModel, ...]:
    return msgspec.convert(resources.toml("models")["model"], tuple[CatalogModel, ...])


def offers(machine: Hardware, context: int) -> Offers:
    models = tuple(judged(model, Shape(0, model.cache_per_token), machine, context) for model in entries())
    chat = [model for model in models if model.job == "chat"]
    good = [model for model in chat if _suits(model.files[0], machine)]
    return Offers(models, good[-1] if good else chat[0], machine, context)


def judged(model: CatalogModel, shape: Shape, machine: Hardware, context: int) -> CatalogModel:
    """With each file's fit, and the one to recommend: the largest that suits this computer."""
    if model.job not in ("chat", "vision"):
        return model
    extra, context = model.projector.bytes if model.projector else 0, min(context, shape.trained_context)
    files = [
        replace(one, fit=fit.estimate(replace(shape, weights=one.bytes + extra), context, machine))
        for one in model.files
    ]
    return replace(model, files=tuple(files), best=_best(files, machine))


def _best(files: Sequence[ModelFile], machine: Hardware) -> int:
    # Below four bits answers suffer, and above eight they gain nothing.
    sound = [at for at, one in enumerate(files) if any(mark in one.label.upper() for mark in ("Q4", "Q5", "Q6", "Q8"))]
    suiting = [at for at in sound if _suits(files[at], machine)]
    usual = next((at for at in sound if "Q4_K_M" in files[at].label.upper()), sound[0] if sound else 0)
    return max(suiting, key=lambda at: files[at].bytes) if suiting else usual


def _suits(file: ModelFile, machine: Hardware) -> bool:
    if not (file.fit and file.fit.verdict == "fits"):
        return False
    on_gpu = machine.offloads and (not machine.gpu_memory or file.fit.total_bytes <= fit.GPU_SHARE * machine.gpu_memory)
    return on_gpu or file.bytes <= CPU_BYTES
