"""What a server says of its models."""

from typing import Any

from deskhand.protocol.base import Value
from deskhand.protocol.guardrails import Price


class ListedModel(Value):
    """What a server says of one of its models."""

    name: str
    chats: bool = True  # False for embedders, speech, images and the like
    context: int | None = None
    price: Price | None = None


def context_of(entry: dict[str, Any]) -> int | None:
    fields = entry | (entry.get("meta") or {})
    sizes = map(fields.get, ("max_model_len", "n_ctx", "context_length", "context_window", "max_input_tokens"))
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)
