"""An Ollama server and its models."""

import asyncio
import contextlib
import importlib
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from deskhand.common.messages import message
from deskhand.models.interface import broke_off
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.models import ModelInfo
from deskhand.system.http import Http, StatusError, checked_url, parse

if TYPE_CHECKING:
    from deskhand.models.ollama_sdk import Client

T = TypeVar("T")

NAME = "Ollama"
PORT = 11434
GLANCE_SECONDS = 2  # for the questions that only look whether it is there


class Family(Value):
    family: str = ""


class Thinking(Value):
    values: tuple[bool | str, ...] = ()  # that `think` may have


class Details(Value):
    """What Ollama says of a model. Its list has only the first three."""

    name: str = ""
    remote_host: str = ""  # of a cloud model
    details: Family = Family()
    capabilities: tuple[str, ...] | None = None
    model_info: dict[str, Any] | None = None
    template: str = ""
    thinking: Thinking | None = None  # only newer servers say


class _Listing(Value):
    models: tuple[Details, ...] | None = None


def address(setting: str) -> str:
    """Read the way Ollama reads OLLAMA_HOST, where the scheme, host and port may each be missing."""
    given = (setting or os.environ.get("OLLAMA_HOST", "")).strip().replace("0.0.0.0", "127.0.0.1")
    if "://" in given:
        return checked_url(given)
    if not given or given.startswith(":"):
        given = f"127.0.0.1{given}"
    url = checked_url(f"http://{given}")
    return url if urlsplit(url).port else f"{url}:{PORT}"


def checked(reply: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        raise _odd_reply() from error


class Ollama:
    """`models` and `answers` are plain requests: the window lists models at launch, which must not load the SDK."""

    def __init__(self, http: Http, url: str) -> None:
        self._http = http
        self.url = url

    async def models(self) -> list[ModelInfo]:
        """The chat models, newest first."""
        listing = checked(await self._http.json(NAME, f"{self.url}/api/tags", wait=GLANCE_SECONDS), _Listing)
        return [self.describe(model.name, model) for model in listing.models or () if _chats(model)]

    async def answers(self) -> bool:
        with contextlib.suppress(DeskhandError):
            return bool(await self._http.json(NAME, f"{self.url}/api/version", wait=GLANCE_SECONDS))
        return False

    def describe(self, name: str, details: Details) -> ModelInfo:
        is_cloud_model = bool(details.remote_host) or name.endswith(("-cloud", ":cloud"))
        is_cloud_server = (urlsplit(self.url).hostname or "").endswith("ollama.com")
        local = not (is_cloud_model or is_cloud_server)
        return ModelInfo(id=f"ollama:{name}", name=name.removesuffix(":latest"), provider=NAME, local=local)

    async def show(self, model: str) -> Details:
        async with self._client() as client:
            return checked(parse(NAME, await client.show_whole(model)), Details)

    async def pull(self, model: str, report: Callable[[int, int], None]) -> None:
        """`report` gets the bytes that are done, and those in all."""
        done: dict[str | None, int] = {}  # by layer
        total: dict[str | None, int] = {}
        succeeded = False
        try:
            async with self._client() as client:
                async for progress in await client.pull(model, stream=True):
                    succeeded = progress.status == "success"
                    if progress.total:
                        done[progress.digest] = progress.completed or 0
                        total[progress.digest] = progress.total
                        report(sum(done.values()), sum(total.values()))
        except StatusError as error:
            cause = message(
                "ollama.not_pulled", "Ollama could not pull {model}: {reason}.", model=model, reason=error.detail
            )
            raise DeskhandError("download", cause, message("ollama.check_name", "Check the name.")) from error
        if not succeeded:
            raise broke_off(NAME)

    async def delete(self, model: str) -> None:
        async with self._client() as client:
            await client.delete(model)

    async def embed(self, model: str, texts: Sequence[str]) -> tuple[Sequence[Sequence[float]], int]:
        """The vectors, and the number of tokens that were read."""
        async with self._client() as client:
            reply = await client.embed(model, texts)
        return reply.embeddings, reply.prompt_eval_count or 0

    async def chat(self, body: dict[str, Any]) -> AsyncGenerator[Any, None]:
        """The chunks of the answer."""
        async with self._client() as client, contextlib.aclosing(client.chat_whole(body)) as lines:
            async for line in lines:
                yield parse(NAME, line)

    @contextlib.asynccontextmanager
    async def _client(self) -> AsyncIterator["Client"]:
        """A new one each time, so that it goes by the proxy as it is now."""
        sdk = await asyncio.to_thread(importlib.import_module, "deskhand.models.ollama_sdk")
        client: Client = await asyncio.to_thread(sdk.Client, self.url)
        try:
            with sdk.explained_errors(self.url):
                async with client:
                    yield client
        except ValueError as error:  # the SDK could not read the reply
            raise _odd_reply() from error


def _chats(model: Details) -> bool:
    if model.capabilities:
        return "completion" in model.capabilities
    return "bert" not in model.details.family and "embed" not in model.name


def _odd_reply() -> DeskhandError:
    cause = message("ollama.odd_reply", "The server at Ollama's address did not answer as Ollama does.")
    return DeskhandError("server", cause, message("ollama.check_address", "Check Ollama's address in Settings."))
