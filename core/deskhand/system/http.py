"""HTTP for model servers, with failures put in the user's terms."""

import asyncio
import contextlib
import ipaddress
import json
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

import msgspec

from deskhand.common.errors import RETRY, RETRY_OR_CHANGE_MODEL
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Problem, Text

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 10
READ_SECONDS = 600  # a local server may load a model and read a long prompt before its first byte
_MAX_DETAIL = 400  # characters
_SHORTEST_REAL_KEY = 8

_Route = Literal["direct", "proxied"]


class StatusError(DeskhandError):
    """A server answered with an error. `server` is its name, which may begin a sentence."""

    def __init__(self, server: Text, status: int, body: str, retry_after: str = "") -> None:
        self.status = status
        self.detail = error_text(body)
        self.code = _error_code(body)
        self.retry_after = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else None
        problem = self._explain(server)
        super().__init__(problem.kind, problem.cause, problem.advice)
        self.args = (server, status, body, retry_after)  # from which pickle makes a copy

    def _explain(self, server: Text) -> Problem:
        detail = self.detail or message("http.no_reason", "no reason given")
        answered = message(
            "http.answered", "{server} answered {status}: {detail}", server=server, status=self.status, detail=detail
        )
        match self.status:
            case HTTPStatus.FORBIDDEN:  # as often a region, a model or a moderation as the key
                advice = message("http.check_access", "Check what the key and its account may use.")
                return Problem("key", answered, advice)
            case HTTPStatus.UNAUTHORIZED:
                cause = message(
                    "http.key_refused", "{server} refused the key ({status}).", server=server, status=self.status
                )
                return Problem("key", cause, message("http.check_key", "Check the key on the Models page."))
            case HTTPStatus.TOO_MANY_REQUESTS:
                cause = message("http.rate_limit", "Rate limit reached. {answered}", answered=answered)
                return Problem("rate_limit", cause, _advice_to_wait(self.retry_after))
            case HTTPStatus.PAYMENT_REQUIRED:
                return Problem("key", answered, message("http.check_balance", "Check the account's balance."))
            case HTTPStatus.NOT_FOUND:
                advice = message("http.check_model", "Check the address and the model's name on the Models page.")
                return Problem("server", answered, advice)
        return Problem("server", answered, RETRY_OR_CHANGE_MODEL)


def _advice_to_wait(seconds: float | None) -> Text:
    if seconds:
        return message("http.wait_seconds", "Wait {seconds:.0f} s and retry, or check your quota.", seconds=seconds)
    return message("http.wait_a_moment", "Wait a moment and retry, or check your quota.")


def error_text(body: Any) -> str:
    """The message inside the many shapes of error body."""
    if isinstance(body, str):
        with contextlib.suppress(ValueError):
            parsed = json.loads(body)
            if isinstance(parsed, dict | list):
                return error_text(parsed)
        return " ".join(body.split())[:_MAX_DETAIL]
    if isinstance(body, dict):
        said = error_text(body.get("error") or body.get("message") or body.get("detail") or body.get("msg"))
        metadata = body.get("metadata")  # where OpenRouter passes on what the model's host said
        passed_on = error_text(metadata.get("raw")) if isinstance(metadata, dict) else ""
        return ": ".join(part for part in (said, passed_on) if part)
    if isinstance(body, list) and body:
        return error_text(body[0])
    return ""


def _error_code(body: str) -> str:
    """The name that OpenAI, and those who follow it, give to the kind of error."""
    with contextlib.suppress(ValueError, LookupError, TypeError):
        return str(json.loads(body)["error"]["code"] or "")
    return ""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with contextlib.suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def checked_url(text: str) -> str:
    """A web address that the user typed, without spaces around it or a slash at its end."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text.strip().rstrip("/")
    raise DeskhandError(
        "input",
        message("http.not_an_address", "“{text}” is not a web address.", text=text),
        message("http.address_form", "It must begin with http:// or https://."),
    )


class Http:
    """Shared connections. A proxy is used for everything but this machine."""

    def __init__(self) -> None:
        self._clients: dict[_Route, asyncio.Future[httpx2.AsyncClient]] = {}
        self._retired: list[asyncio.Future[httpx2.AsyncClient]] = []  # an answer may still be streaming through one

    def reconnect(self) -> None:
        """Make later requests use the proxy as it is now."""
        if "proxied" in self._clients:
            self._retired.append(self._clients.pop("proxied"))

    async def client(self, url: str) -> "httpx2.AsyncClient":
        route: _Route = "direct" if is_loopback(url) else "proxied"
        if route not in self._clients:
            # The import and the certificate store together take long enough to stall the window.
            self._clients[route] = asyncio.ensure_future(asyncio.to_thread(_new_client, route))
        return await asyncio.shield(self._clients[route])

    @contextlib.asynccontextmanager
    async def open(
        self,
        server: Text,
        url: str,
        body: object = None,
        headers: Mapping[str, str] = {},
        wait: float = READ_SECONDS,
    ) -> AsyncIterator["httpx2.Response"]:
        """GET, or send `body` as JSON, and stream the response. `server` names the other side in errors."""
        client = await self.client(url)
        with explained(server, url, wait):
            async with client.stream(
                "GET" if body is None else "POST",
                url,
                content=None if body is None else msgspec.json.encode(body),
                headers={"Content-Type": "application/json", **headers},
                timeout=timeout(wait),
            ) as response:
                if not response.is_success:
                    await response.aread()
                    keys = [value.removeprefix("Bearer ") for value in headers.values()]
                    text = without_keys(response.text, keys)
                    raise StatusError(server, response.status_code, text, response.headers.get("retry-after", ""))
                yield response

    async def json(
        self, server: Text, url: str, body: object = None, headers: Mapping[str, str] = {}, wait: float = READ_SECONDS
    ) -> Any:
        async with self.open(server, url, body=body, headers=headers, wait=wait) as response:
            return parse(server, await response.aread())

    async def close(self) -> None:
        for pending in (*self._clients.values(), *self._retired):
            with contextlib.suppress(ValueError):  # it was never made, because the proxy's address is not valid
                client = await pending
                await client.aclose()


def timeout(wait: float) -> "httpx2.Timeout":
    import httpx2

    return httpx2.Timeout(wait, connect=min(wait, CONNECT_SECONDS))


@contextlib.contextmanager
def explained(server: Text, url: str, wait: float = READ_SECONDS) -> Iterator[None]:
    """Puts a failure of the connection in the user's terms."""
    import httpx2

    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise _unreachable(server, url) from error
    except (httpx2.TimeoutException, TimeoutError) as error:
        cause = message("http.silent", "{server} sent nothing for {seconds:.0f} s.", server=server, seconds=wait)
        raise DeskhandError("unreachable", cause, RETRY) from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        reason = str(error).rstrip(".") or type(error).__name__
        cause = message("http.failed", "The connection to {server} failed: {reason}.", server=server, reason=reason)
        raise DeskhandError("server", cause, RETRY) from error


def parse(server: Text, data: str | bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError as error:
        raise not_json(server) from error


def not_json(server: Text) -> DeskhandError:
    return DeskhandError(
        "server",
        message("http.not_json", "{server} sent something that is not JSON.", server=server),
        message("http.check_api", "Check that the address is the server's API, then retry."),
    )


def without_keys(text: str, keys: Iterable[str]) -> str:
    """Some servers quote the key back in their error."""
    for key in keys:
        if len(key) >= _SHORTEST_REAL_KEY:
            text = text.replace(key, "…").replace(json.dumps(key)[1:-1].replace("/", "\\/"), "…")
        elif key:  # a stand-in such as "x", which is also part of ordinary words
            text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "…", text)
    return text


def _unreachable(server: Text, url: str) -> DeskhandError:
    _, _, host = urlsplit(url).netloc.rpartition("@")  # without a user's name and password
    cause = message("http.unreachable", "{server} cannot be reached at {host}.", server=server, host=host)
    if is_loopback(url):
        return DeskhandError("unreachable", cause, message("http.start_server", "Start the server, then retry."))
    return DeskhandError("unreachable", cause, message("http.check_network", "Check the network, then retry."))


def _new_client(route: _Route) -> "httpx2.AsyncClient":
    import httpx2

    return httpx2.AsyncClient(trust_env=route == "proxied")
