"""The providers that Deskhand knows, and how their APIs differ. resources/providers.toml declares and explains it."""

import fnmatch
import functools
import re
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec

from deskhand.protocol.base import Value
from deskhand.protocol.models import Effort, Endpoint, Preset
from deskhand.system import resources

CUSTOM = "Custom"

Api = Literal["chat", "responses", "messages"]
Json = dict[str, Any]


class Rules(Value, forbid_unknown_fields=True):
    """How to talk to one model."""

    api: Api
    headers: dict[str, str]
    asks_for_usage: bool
    max_tokens_field: str
    thinking: Json
    no_thinking: Json
    always_thinks: bool
    effort_field: str
    efforts: dict[Effort, str | int]
    temperature: Literal["always", "without_thinking", "never"]
    max_temperature: float
    reasoning_field: Literal["reasoning_content", "reasoning", "as_received", ""]
    call_id: str
    unsigned_call: Json
    rejected_keywords: tuple[str, ...]
    too_long: str
    refusals: tuple[int, ...]


class Provider(Value, forbid_unknown_fields=True):
    name: str
    base_url: str = ""
    needs_key: bool = True
    vision: bool = False
    price_table: str = ""
    hosts: tuple[str, ...] = ()
    path: str = ""
    owned_by: str = ""
    name_prefix: str = ""
    not_chat: str = ""
    like: str = ""
    rules: Json = {}
    model: tuple[Json, ...] = ()

    def is_at(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        return any(fnmatch.fnmatchcase(host, pattern) for pattern in self.hosts)


@functools.cache
def _providers() -> dict[str, Provider]:
    declared = msgspec.convert(resources.toml("providers")["provider"], tuple[Provider, ...])
    return {provider.name: provider for provider in declared}


def _named(name: str) -> Provider:
    return _providers().get(name) or _providers()[CUSTOM]


def presets() -> tuple[Preset, ...]:
    return tuple(preset(name) for name in _providers())


def preset(name: str) -> Preset:
    return msgspec.convert(_named(name), Preset, from_attributes=True)


def provider_at(url: str, preset_name: str) -> Provider:
    """The provider whose host this is, whichever preset was picked. Elsewhere, the preset's."""
    for provider in _providers().values():
        if provider.is_at(url):
            return provider
    return _named(preset_name)


def price_table(endpoint: Endpoint) -> str:
    """The id of the endpoint's provider in `genai-prices`. Empty if it has none."""
    return provider_at(endpoint.base_url, endpoint.preset).price_table


def rules_for(provider: Provider, model: str, owned_by: str = "") -> Rules:
    """`owned_by` is from the server's list of models, where a self-hosted server names its program."""
    if provider.name == CUSTOM and owned_by:
        provider = next((known for known in _providers().values() if known.owned_by == owned_by), provider)
    fields = dict(resources.toml("providers")["defaults"])
    model_rules = provider.model
    if provider.like:
        fields |= _named(provider.like).rules
        model_rules += _named(provider.like).model
    fields |= provider.rules
    for special in model_rules:
        if re.search(special["match"], model.removeprefix(provider.name_prefix), re.IGNORECASE):
            fields |= {name: value for name, value in special.items() if name != "match"}
            break
    return msgspec.convert(fields, Rules)


def is_chat_model(provider: Provider, model: str) -> bool:
    """As far as its name tells."""
    patterns = (resources.toml("providers")["not_chat"], provider.not_chat)
    return not any(re.search(pattern, model, re.IGNORECASE) for pattern in patterns if pattern)
