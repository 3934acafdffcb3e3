"""The providers that Deskhand knows, as resources/providers.toml declares them."""

import functools
from typing import Any
from urllib.parse import urlsplit

import msgspec

from deskhand.protocol.models import Endpoint, Preset
from deskhand.system import resources


class Provider(Preset):
    max_tokens_field: str = "max_tokens"
    wants_reasoning: bool = False
    no_thinking: dict[str, Any] = {}


@functools.cache
def _providers() -> tuple[Provider, ...]:
    return msgspec.convert(resources.toml("providers")["preset"], tuple[Provider, ...])


def named(name: str) -> Provider:
    by_name = {known.name: known for known in _providers()}
    return by_name.get(name) or Provider(name, base_url="", needs_key=False)


def presets() -> tuple[Preset, ...]:
    return tuple(preset(known.name) for known in _providers())


def preset(name: str) -> Preset:
    return msgspec.convert(msgspec.structs.asdict(named(name)), Preset)


def price_table(endpoint: Endpoint) -> str:
    """The id in `genai-prices` of the endpoint's provider, known by its preset or else by its host. May be empty."""
    host = urlsplit(endpoint.base_url).hostname
    at_host = (known.price_table for known in _providers() if urlsplit(known.base_url).hostname == host)
    return named(endpoint.preset).price_table or next(at_host, "")
