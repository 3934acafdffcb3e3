"""HTTP for model servers, with failures put in the user's terms."""

import asyncio
import contextlib
import ipaddress
import json
from collections.abc import AsyncIterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from deskhand.protocol.base import DeskhandError

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 10
READ_SECONDS = 600  # a local server may load a model and read a long prompt before its first byte


class StatusError(DeskhandError):
    def __init__(self, server: str, status: int, body: str, retry_after: str = "") -> None:
        self.status, self.detail = status, error_text(body)
        self.retry_after = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else None
        said = f"{server} answered {status}: {self.detail or 'no reason given'}"
        if status in (401, 403):
            super().__init__("key", f"{server} refused the key ({status}).", "Check the key on the Models page.")
        elif status == 429:
            wait = f"{self.retry_after:.0f} s" if self.retry_after else "a moment"
            super().__init__(
                "rate_limit", f"Rate limit reached. {said}", f"Wait {wait} and retry, or check your quota."
            )
        elif status == 402:
            super().__init__("key", said, "Check the account's balance.")
        elif status == 404:
            super().__init__("server", said, "Check the address and the model's name on the Models page.")
        else:
            super().__init__("server", said, "Retry, or choose another model.")


def error_text(body: Any) -> str:
    """The message inside the many shapes of error body."""
    if isinstance(body, str):
        with contextlib.suppress(ValueError):
            if isinstance(parsed := json.loads(body), dict | list):
                return error_text(parsed)
        return " ".join(body.split())[:400]
    if isinstance(body, dict):
        return error_text(body.get("error") or body.get("message") or body.get("detail") or "")
    return error_text(body[0]) if isinstance(body, list) and body else ""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with contextlib.suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def checked_url(text: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text.strip().rstrip("/")
    raise DeskhandError("input", f"“{text}” is not a web address.", "It must begin with http:// or https://.")


class Http:
    """Shared connections. A proxy is used for everything but this machine."""

    def __init__(self) -> None:
        self._clients: dict[bool, asyncio.Future[httpx2.AsyncClient]] = {}
        self._retired: list[asyncio.Future[httpx2.AsyncClient]] = []  # an answer may still be streaming through one

    def reconnect(self) -> None:
        """The proxy has changed."""
        if True in self._clients:
            self._retired.append(self._clients.pop(True))

    async def client(self, url: str) -> "httpx2.AsyncClient":
        proxied = not is_loopback(url)
        if proxied not in self._clients:
            # The import and the certificate store together take long enough to stall the window.
            self._clients[proxied] = asyncio.ensure_future(asyncio.to_thread(_new_client, proxied))
        return await asyncio.shield(self._clients[proxied])

    @contextlib.asynccontextmanager
    async def open(
        self,
        server: str,
        url: str,
        body: object = None,
        headers: Mapping[str, str] = {},
        wait: float = READ_SECONDS,
        method: str = "POST",
    ) -> AsyncIterator["httpx2.Response"]:
        """GET, or POST `body` as JSON, and stream the response."""
        client = await self.client(url)
        import httpx2

        timeout = httpx2.Timeout(wait, connect=min(wait, CONNECT_SECONDS))
        try:
            method = "GET" if body is None else method
            content, sent = (
                None if body is None else msgspec.json.encode(body),
                {"Content-Type": "application/json", **headers},
            )
            async with client.stream(method, url, content=content, headers=sent, timeout=timeout) as response:
                if not response.is_success:
                    text = (await response.aread()).decode(errors="replace")
                    for value in headers.values():  # some servers quote the key back
                        text = text.replace(value.split()[-1], "…") if value.strip() else text
                    raise StatusError(server, response.status_code, text, response.headers.get("retry-after", ""))
                yield response
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            advice = "Start the server, then retry." if is_loopback(url) else "Check the network, then retry."
            where = urlsplit(url).netloc.rpartition("@")[2]
            raise DeskhandError("unreachable", f"{server} cannot be reached at {where}.", advice) from error
        except httpx2.TimeoutException as error:
            raise DeskhandError("unreachable", f"{server} sent nothing for {wait:.0f} s.", "Retry.") from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            reason = str(error).rstrip(".") or type(error).__name__
            raise DeskhandError("server", f"The connection to {server} failed: {reason}.", "Retry.") from error

    async def json(
        self, server: str, url: str, body: object = None, headers: Mapping[str, str] = {}, wait: float = READ_SECONDS
    ) -> Any:
        async with self.open(server, url, body, headers, wait) as response:
            return parse(server, await response.aread())

    async def close(self) -> None:
        for client in (*self._clients.values(), *self._retired):
            with contextlib.suppress(ValueError):  # it was never made, because the proxy's address is not valid
                await (await client).aclose()


def parse(server: str, data: str | bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError as error:
        advice = "Check that the address is the server's API, then retry."
        raise DeskhandError("server", f"{server} sent something that is not JSON.", advice) from error


def _new_client(proxied: bool) -> "httpx2.AsyncClient":
    import httpx2

    return httpx2.AsyncClient(trust_env=proxied)
