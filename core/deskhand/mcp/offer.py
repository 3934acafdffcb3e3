"""What a server offers, without the SDK's types."""

from typing import Any

from deskhand.protocol.base import Value
from deskhand.protocol.tools import ServerPrompt, ServerResource


class RemoteTool(Value):
    name: str
    title: str
    description: str
    schema: dict[str, Any]
    read_only: bool  # both are only the server's claims
    open_world: bool


class Offer(Value):
    tools: tuple[RemoteTool, ...] = ()
    prompts: tuple[ServerPrompt, ...] = ()
    resources: tuple[ServerResource, ...] = ()
