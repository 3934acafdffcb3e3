"""What a server says of its models. Each provider has field names of its own, and none collides with another's."""

import contextlib
from typing import Any

import msgspec

from deskhand.models.endpoints import providers
from deskhand.models.endpoints.providers import Json, Provider
from deskhand.protocol.base import Value
from deskhand.protocol.guardrails import Price

_CONTEXT_FIELDS = (
    "max_model_len",
    "n_ctx",
    "context_length",
    "context_window",
    "max_context_length",
    "max_input_tokens",
)
_PRICE_FIELDS = {"prompt": "prompt", "completion": "completion", "cached": "input_cache_read"}  # ours: OpenRouter's
_MILLION = 1_000_000


class ListedModel(Value):
    """What a server says of one of its models."""

    name: str
    chats: bool = True  # False for embedders, speech, images and the like
    context: int | None = None
    price: Price | None = None


def described(provider: Provider, name: str, entry: Json) -> ListedModel:
    chats = providers.is_chat_model(provider, name) and _may_chat(entry)
    return ListedModel(name, chats=chats, context=context(entry), price=_price(entry))


def context(entry: Json) -> int | None:
    for field in _CONTEXT_FIELDS:
        size = _at(entry, "meta", field) or entry.get(field)
        if isinstance(size, int) and size > 0:
            return size
    return None


def sees(entry: Json) -> bool:
    return bool(
        _at(entry, "modalities", "vision")
        or _at(entry, "capabilities", "vision")
        or _at(entry, "capabilities", "image_input", "supported")
        or "image" in str(_at(entry, "architecture", "input_modalities"))
    )


def lacks_tools(entry: Json) -> bool:
    parameters = entry.get("supported_parameters")
    if isinstance(parameters, list) and parameters and "tools" not in parameters:
        return True
    # llama.cpp's server drops tools without a word if the model's chat template has no place for them.
    return False in (_at(entry, "chat_template_caps", "supports_tools"), _at(entry, "capabilities", "function_calling"))


def _may_chat(entry: Json) -> bool:
    outputs = _at(entry, "architecture", "output_modalities")
    if isinstance(outputs, list) and "text" not in outputs:
        return False
    if entry.get("lifecycle") == "retired":
        return False
    return False not in (entry.get("active"), _at(entry, "capabilities", "completion_chat"))


def _price(entry: Json) -> Price | None:
    """OpenRouter lists dollars for one token, as text, and -1 where the price depends on the route."""
    listed = {ours: _at(entry, "pricing", theirs) for ours, theirs in _PRICE_FIELDS.items()}
    rates = {name: rate for name, rate in listed.items() if isinstance(rate, str)}
    if "prompt" in rates and "completion" in rates:
        with contextlib.suppress(ValueError):
            return msgspec.convert({name: round(float(rate) * _MILLION, 6) for name, rate in rates.items()}, Price)
    return None


def _at(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
