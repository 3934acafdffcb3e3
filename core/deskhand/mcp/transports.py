"""The SDK's transport for a server's entry. Importing this is slow."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from secrets import token_hex
from typing import Any

import httpx2
from mcp import StdioServerParameters
from mcp.client import oauth
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from deskhand.mcp import program
from deskhand.mcp.config import Server
from deskhand.settings.secrets import Secrets
from deskhand.system.http import CONNECT_SECONDS, is_loopback

_STORE_KEY = "mcp sign-ins"


@contextlib.asynccontextmanager
async def stdio(server: Server, log: program.ErrorLog) -> AsyncIterator[Any]:
    with log.pipe:
        prepared = await asyncio.to_thread(program.prepare, server)
        command, *arguments = prepared.command
        parameters = StdioServerParameters(
            command=command, args=arguments, env=dict(prepared.environment), cwd=prepared.folder
        )
        async with stdio_client(parameters, log.pipe) as streams:
            log.pipe.close()  # so that the log ends when the server does
            yield streams


@contextlib.asynccontextmanager
async def http(server: Server, auth: httpx2.Auth | None) -> AsyncIterator[Any]:
    def client(**_: object) -> httpx2.AsyncClient:
        timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)  # a call's own time limit applies
        return httpx2.AsyncClient(
            headers=server.headers, auth=auth, timeout=timeout, trust_env=not is_loopback(server.url)
        )

    if server.type == "sse":
        async with sse_client(server.url, httpx_client_factory=client) as streams:  # type: ignore[arg-type]
            yield streams
    else:
        http_client = await asyncio.to_thread(client)  # loading the certificate store would stall the window
        async with (
            http_client,
            streamable_http_client(server.url, http_client=http_client, keep_open_on_network_error=True) as streams,
        ):
            yield streams


async def token_store(folder: Path, secrets: Secrets) -> oauth.OAuthStore:
    """Encrypted with a key from the keyring. Without a keyring, sign-ins last until Deskhand quits."""
    key = await secrets.get(_STORE_KEY) or token_hex(32)
    if await secrets.put(_STORE_KEY, key):
        return oauth.FileOAuthStore(folder, encryption_key=key)
    return oauth.InMemoryOAuthStore()


async def authentication(server: Server, store: oauth.OAuthStore, open_url: Callable[[str], Awaitable[None]]) -> Any:
    """OAuth for a server, or None if its entry brings an Authorization header."""
    if any(name.lower() == "authorization" for name in server.headers):
        return None
    configured = server.oauth

    def auth(settings: oauth.ServerSettings) -> oauth.BrowserAuth:
        return oauth.BrowserAuth(
            "Deskhand",
            store=store,
            open_url=open_url,
            client_metadata_url=configured.client_metadata_url or None,
            server_settings={server.url: settings},
            http_client_factory=lambda: httpx2.AsyncClient(trust_env=not is_loopback(server.url)),
        )

    if not configured.client_id:
        return auth(oauth.ServerSettings(scopes=configured.scopes))
    issuer = configured.issuer
    if not issuer:
        discovered = await auth(oauth.ServerSettings()).for_server(server.url).discover()
        issuer = discovered.authorization_server.issuer
    client = oauth.RegisteredClient(
        issuer=issuer, client_id=configured.client_id, client_secret=configured.client_secret or None
    )
    if configured.grant == "client_credentials":
        return auth(oauth.ServerSettings(client=client, grant=oauth.client_credentials, scopes=configured.scopes or ()))
    return auth(oauth.ServerSettings(client=client, scopes=configured.scopes))
