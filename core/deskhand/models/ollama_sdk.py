"""Ollama's own client. It takes long to import, so `ollama.py` imports this file in a thread, at its first use."""

import contextlib
import functools
import ssl
from collections.abc import AsyncGenerator, Iterator
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx
import httpx2
import ollama

from deskhand.system import http

NAME = "Ollama"
KEY_HOST = ("https", "ollama.com")  # the only one that OLLAMA_API_KEY is meant for
MAX_STREAM_BYTES = 32_000_000


class Client(ollama.AsyncClient):
    """Adds the two requests of which the SDK's own types lose too much."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        super().__init__(
            url,
            auth=(unquote(parts.username), unquote(parts.password or "")) if parts.username else None,
            follow_redirects=False,  # a local model's prompt goes to that address, or nowhere
            timeout=httpx.Timeout(http.READ_SECONDS, connect=http.CONNECT_SECONDS),
            trust_env=not http.is_loopback(url),
            verify=_certificates(),
        )
        if (parts.scheme, parts.hostname) != KEY_HOST:
            self._client.headers.pop("authorization", None)  # the SDK would send the key to any host

    async def show_whole(self, model: str) -> bytes:
        """The JSON of `show`, whose result lacks the thinking levels, and whether the model runs in the cloud."""
        response: httpx.Response = await self._client.post("/api/show", json={"model": model})
        await _raise_for_status(response)
        return response.content

    async def chat_whole(self, body: dict[str, Any]) -> AsyncGenerator[bytes, None]:
        """The JSON of each chunk, up to MAX_STREAM_BYTES.

        `chat` has no `truncate` or `shift`, and drops the ids of calls and all that is nested in a tool's schema.
        It also ends a line at U+0085, which Ollama does not escape.
        """
        async with self._client.stream("POST", "/api/chat", json=body) as response:
            await _raise_for_status(response)
            pending = b""
            async for data in response.aiter_bytes():
                *lines, pending = (pending + data).split(b"\n")
                for line in lines:
                    if line.strip():
                        yield line
                if response.num_bytes_downloaded > MAX_STREAM_BYTES:
                    return


@contextlib.contextmanager
def explained_errors(url: str) -> Iterator[None]:
    """Puts the SDK's errors in the user's terms. It is built on httpx, and the rest of Deskhand on httpx2."""
    with http.explained(NAME, url):
        try:
            yield
        except ollama.ResponseError as error:
            # An error in the middle of a stream has no status.
            status = error.status_code if error.status_code > 0 else HTTPStatus.INTERNAL_SERVER_ERROR.value
            raise http.StatusError(NAME, status, http.error_text(error.error)) from error
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise httpx2.ConnectError(str(error)) from error
        except httpx.TimeoutException as error:
            raise TimeoutError from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise httpx2.TransportError(str(error) or type(error).__name__) from error


async def _raise_for_status(response: httpx.Response) -> None:
    if not response.is_success:
        await response.aread()
        raise http.StatusError(NAME, response.status_code, response.text, response.headers.get("retry-after", ""))


@functools.cache
def _certificates() -> ssl.SSLContext:
    """The same that all other connections trust."""
    return httpx2.create_ssl_context()
