"""Streaming through the `openai` and `anthropic` SDKs, which are imported only when a model is about to be asked."""

import asyncio
import contextlib
import gc
import importlib
import json
import sys
from collections.abc import AsyncGenerator, Iterator, Mapping
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

import msgspec

from deskhand.models.endpoints.event_lines import EventLines
from deskhand.models.endpoints.providers import Api, Json
from deskhand.system import http
from deskhand.system.http import Http, StatusError

if TYPE_CHECKING:
    import httpx2

DONE = {"type": "[DONE]"}  # stands for the line with which Chat Completions ends
_PATHS: dict[Api, str] = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}
# An SDK would also describe this computer, and add the headers that its variables in the environment name.
_KEPT_HEADERS = ("accept", "content-type", "user-agent", "anthropic-version", "authorization")
_ERROR_STATUSES = range(400, 600)
_STATUS_OF_ERROR = {
    "invalid_request_error": HTTPStatus.BAD_REQUEST,
    "invalid_prompt": HTTPStatus.BAD_REQUEST,
    "insufficient_quota": HTTPStatus.PAYMENT_REQUIRED,
    "rate_limit_error": HTTPStatus.TOO_MANY_REQUESTS,
    "rate_limit_exceeded": HTTPStatus.TOO_MANY_REQUESTS,
    "overloaded_error": HTTPStatus.SERVICE_UNAVAILABLE,
}


def _package(api: Api) -> str:
    return "anthropic" if api == "messages" else "openai"


def start_loading(api: Api) -> None:
    """The import is slow, and can go on while the turn's passages are being found."""
    if _package(api) not in sys.modules:
        asyncio.get_running_loop().run_in_executor(None, _load, _package(api))


def _load(package: str) -> None:
    importlib.import_module(package)
    gc.freeze()  # or each full collection, and the exit, would go through its thousands of classes


class Sdk:
    """One API of one server. The two SDKs have the same shape in all that is used here."""

    def __init__(self, shared: Http, api: Api, server: str, base_url: str, key: str) -> None:
        self._http = shared
        self._api = api
        self._server = server
        self._base_url = base_url
        self._key = key
        self._transport: httpx2.AsyncClient | None = None
        self._package: Any = None
        self._client: Any = None
        self._headers: dict[str, Any] = {}

    async def events(self, body: Json, headers: Mapping[str, str]) -> AsyncGenerator[Json, None]:
        """The events of the reply. An error among them is raised."""
        await self._connect()
        with http.explained(self._server, self._base_url), self._unwrapped():
            # The typed methods would walk through every message again, which makes each step of a long chat slower.
            response = await self._client.post(
                _PATHS[self._api],
                content=msgspec.json.encode(body),
                options={"headers": self._headers | dict(headers)},
                cast_to=_response_class(),
                stream=True,
            )
            async with contextlib.aclosing(response), contextlib.aclosing(self._parsed(response)) as events:
                async for event in events:
                    yield event

    async def _parsed(self, response: "httpx2.Response") -> AsyncGenerator[Json, None]:
        lines = EventLines(self._server, fields=(b"event", b"data") if self._api == "messages" else (b"data",))
        checked = _response_class()(HTTPStatus.OK, content=lines.read(response.aiter_bytes()), request=response.request)
        is_empty = True
        async with self._package.AsyncStream(cast_to=object, response=checked, client=self._client) as stream:
            while True:
                async with asyncio.timeout(http.READ_SECONDS):  # keep-alive lines do not count as an answer
                    event = await anext(stream, DONE)
                if event is DONE:
                    break
                is_empty = False
                if isinstance(event, dict):
                    yield self._unless_error(event)
        if lines.said_done:
            yield DONE
        elif is_empty and "event-stream" not in response.headers.get("content-type", ""):
            raise self._error(response.status_code, lines.opening.decode(errors="replace"))

    async def _connect(self) -> None:
        transport = await self._http.client(self._base_url)
        if transport is not self._transport:  # it is another one once the proxy has changed
            await asyncio.to_thread(self._make_client, transport)
            self._transport = transport

    def _make_client(self, transport: "httpx2.AsyncClient") -> None:
        options: dict[str, Any] = {
            "api_key": self._key or "none",  # without one, it would look in the environment
            "base_url": self._base_url,
            "http_client": transport,
            "timeout": http.timeout(http.READ_SECONDS),
            "max_retries": 0,  # the middleware retries, and tells the user
        }
        if self._api == "messages":
            import anthropic

            self._package = anthropic
            self._client = anthropic.AsyncAnthropic(**options, open_telemetry=False)
        else:
            import openai

            self._package = openai
            self._client = openai.AsyncOpenAI(**options)

        omit = self._package.Omit()
        unwanted = {name: omit for name in self._client.default_headers if name.lower() not in _KEPT_HEADERS}
        self._headers = unwanted | {"Authorization": f"Bearer {self._key}" if self._key else omit}

    @contextlib.contextmanager
    def _unwrapped(self) -> Iterator[None]:
        """Raises our own errors for the SDK's, which are not chained since they may quote the key."""
        try:
            yield
        except self._package.APIConnectionError as error:
            raise (error.__cause__ or error) from None
        except self._package.APIError as error:
            response = getattr(error, "response", None)
            if response is None or response.is_success:
                raise self._error_in_stream(error.body) from None
            retry_after = response.headers.get("retry-after", "")
            raise self._error(response.status_code, response.text, retry_after) from None
        except (json.JSONDecodeError, RecursionError):
            raise http.not_json(self._server) from None

    def _unless_error(self, event: Json) -> Json:
        """The Responses API has two events for errors, which its SDK passes on like any other."""
        if event.get("type") == "error":
            raise self._error_in_stream(event)
        if event.get("type") == "response.failed":
            raise self._error_in_stream(event.get("response"))
        return event

    def _error_in_stream(self, body: Any) -> StatusError:
        """An error that came after the status 200, with the status that it would have had."""
        error = body
        if isinstance(body, dict) and body.get("error"):
            error = body["error"]
        status: int = HTTPStatus.INTERNAL_SERVER_ERROR
        if isinstance(error, dict):
            code = error.get("code")
            if isinstance(code, int) and code in _ERROR_STATUSES:
                status = code
            else:
                status = _STATUS_OF_ERROR.get(str(code)) or _STATUS_OF_ERROR.get(str(error.get("type"))) or status
        return self._error(int(status), json.dumps({"error": error}))

    def _error(self, status: int, body: str, retry_after: str = "") -> StatusError:
        return StatusError(self._server, status, http.without_keys(body, [self._key]), retry_after)


def _response_class() -> "type[httpx2.Response]":
    import httpx2

    return httpx2.Response
