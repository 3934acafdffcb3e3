"""Remote agents and their tokens, without the SDK's slow import."""

import asyncio
import importlib
from collections.abc import Callable

from deskhand.protocol.agents import Card
from deskhand.protocol.base import Value
from deskhand.settings.secrets import Secrets
from deskhand.system.http import checked_url


class Reply(Value):
    state: str  # A2A's, in lower case: "completed", "input_required", "failed"…
    text: str
    task: str
    context: str


class Peers:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    async def keep_token(self, url: str, token: str) -> bool:
        return await self._secrets.put(_account(url), token.strip())

    async def card(self, url: str, token: str = "") -> Card:
        await asyncio.to_thread(importlib.import_module, "deskhand.peers.client")
        from deskhand.peers import client

        return await client.read_card(checked_url(url), token.strip() or await self._secrets.get(_account(url)))

    async def send(
        self, url: str, key: str, text: str, task: str, context: str, stream: Callable[[str], None]
    ) -> Reply:
        await asyncio.to_thread(importlib.import_module, "deskhand.peers.client")
        from deskhand.peers import client

        return await client.send(
            checked_url(url), await self._secrets.get(_account(url)), key, text, task, context, stream
        )


def _account(url: str) -> str:
    return f"agent {checked_url(url)}"
