"""One endpoint with its key: where its requests go."""

import contextlib
import re
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

from deskhand.common.messages import message
from deskhand.models.endpoints.providers import Api, Json, Provider, Rules
from deskhand.models.endpoints.sdk import Sdk
from deskhand.models.interface import too_long
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import Endpoint
from deskhand.system.http import READ_SECONDS, Http, StatusError

LIST_SECONDS = 15
PROPERTIES_SECONDS = 5
MAX_PAGES = 50
ANTHROPIC_VERSION = "2023-06-01"


class Connection:
    """Answers go through an SDK. Lists and embeddings do not, so that finding passages never waits for its import."""

    def __init__(self, http: Http, endpoint: Endpoint, provider: Provider, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise DeskhandError(
                "key",
                message("model.bad_key", "The key holds characters that no key has."),
                message("model.paste_key", "Copy and paste it again."),
            )
        self.endpoint = endpoint
        self.provider = provider
        self._http = http
        self._key = key
        self._base_url = endpoint.base_url
        if provider.path and provider.is_at(endpoint.base_url):
            self._base_url = urlsplit(endpoint.base_url)._replace(path=provider.path, query="").geturl()
        self._sdks: dict[Api, Sdk] = {}

    async def events(self, rules: Rules, body: Json) -> AsyncGenerator[Json, None]:
        """The events of a streamed answer."""
        if rules.api not in self._sdks:
            self._sdks[rules.api] = Sdk(self._http, rules.api, self.endpoint.name, self._base_url, self._key)
        try:
            async with contextlib.aclosing(self._sdks[rules.api].events(body, rules.headers)) as events:
                async for event in events:
                    yield event
        except StatusError as error:
            if _says_too_long(error, rules):
                raise too_long(error.detail) from error
            raise

    async def entries(self) -> dict[str, Json]:
        """What the server says about each model, by name."""
        entries: dict[str, Json] = {}
        query = ""
        for _ in range(MAX_PAGES):
            page = await self._json(f"{self._base_url}/models{query}", wait=LIST_SECONDS)
            known = len(entries)
            for entry in self._entries_of(page):
                entries[str(entry["id"]).removeprefix(self.provider.name_prefix)] = entry
            if not (isinstance(page, dict) and page.get("has_more") and len(entries) > known):
                break
            query = "?" + urlencode({"after_id": page.get("last_id")})
        return entries

    async def properties(self) -> Json:
        """What llama.cpp's server says of its model."""
        with contextlib.suppress(DeskhandError, TypeError, ValueError):
            return dict(await self._json(f"{self._base_url.removesuffix('/v1')}/props", wait=PROPERTIES_SECONDS))
        return {}

    async def post(self, path: str, body: object) -> Any:
        return await self._json(self._base_url + path, body=body)

    async def _json(self, url: str, body: object = None, wait: float = READ_SECONDS) -> Any:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if self.provider.rules.get("api") == "messages":
            headers["anthropic-version"] = ANTHROPIC_VERSION
        return await self._http.json(self.endpoint.name, url, body=body, headers=headers, wait=wait)

    def _entries_of(self, page: Any) -> list[Json]:
        entries = page.get("data") if isinstance(page, dict) else page
        if not isinstance(entries, list):
            raise DeskhandError(
                "server",
                message("model.no_list", "{server} sent no list of models.", server=self.endpoint.name),
                message("model.check_address", "Check the address."),
            )
        return [entry for entry in entries if isinstance(entry, dict) and "id" in entry]


def _says_too_long(error: StatusError, rules: Rules) -> bool:
    if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return True
    if error.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN):
        return False  # a limit of the account, which is often given in tokens too
    return bool(re.search(rules.too_long, f"{error.code}\n{error.detail}", re.IGNORECASE))
