"""Remote agents and their tokens, without the SDK's slow import."""

import asyncio
import importlib
from collections.abc import Callable

from deskhand.peers.reply import Reply
from deskhand.protocol.agents import Card
from deskhand.settings.secrets import Secrets
from deskhand.system.http import checked_url


class Peers:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    async def keep_token(self, url: str, token: str) -> bool:
        """Returns whether the token will outlast this run."""
        return await self._secrets.put(_account(url), token.strip())

    async def card(self, url: str, token: str = "") -> Card:
        """The agent's description of itself. Without a token, the one kept for that address is used."""
        await _import_client()
        from deskhand.peers import client

        token = token.strip() or await self._secrets.get(_account(url))
        return await client.read_card(checked_url(url), token)

    async def send(
        self, url: str, key: str, text: str, task: str, context: str, stream: Callable[[str], None]
    ) -> Reply:
        """Send a message, and wait for the reply. Cancelling this cancels the remote task.

        `key` identifies the message. `task` and `context` are those of an earlier reply, or empty.
        """
        await _import_client()
        from deskhand.peers import client

        token = await self._secrets.get(_account(url))
        return await client.send(checked_url(url), token, key=key, text=text, task=task, context=context, stream=stream)


async def _import_client() -> None:
    """In a thread, because it would stall the window."""
    await asyncio.to_thread(importlib.import_module, "deskhand.peers.client")


def _account(url: str) -> str:
    return f"agent {checked_url(url)}"
