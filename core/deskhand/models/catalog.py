"""The models and providers that Deskhand offers."""

import msgspec

from deskhand.protocol.models import CatalogModel, Offers, Preset
from deskhand.system import resources


def presets() -> tuple[Preset, ...]:
    return msgspec.convert(resources.toml("providers")["preset"], tuple[Preset, ...])


def preset(name: str) -> Preset:
    return next((known for known in presets() if known.name == name), Preset(name, "", needs_key=False))


def offers() -> Offers:
    import psutil

    catalog = msgspec.convert(resources.toml("models")["chat"], tuple[CatalogModel, ...])
    gigabytes = psutil.virtual_memory().total / 1e9
    fitting = [model for model in catalog if model.memory_gigabytes <= gigabytes]
    return Offers(catalog, fitting[-1] if fitting else catalog[0], presets())
