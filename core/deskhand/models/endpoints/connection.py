"""One endpoint with its key."""

import contextlib
import re
from collections.abc import AsyncGenerator
from typing import Any

from deskhand.common.messages import message
from deskhand.models.endpoints.providers import Provider
from deskhand.models.interface import (
    too_long,
)
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import Endpoint
from deskhand.system.http import Http, StatusError, error_text, parse

_TOO_LONG = re.compile(
    r"context.{0,20}(length|size|window|limit)|(prompt|input).{0,30}too (long|large)|too many tokens"
    r"|maximum.{0,30}tokens|token limit|range of input length|exceeds max length",
    re.IGNORECASE,
)


class Connection:
    """One endpoint with its key."""

    def __init__(self, http: Http, endpoint: Endpoint, preset: Provider, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise DeskhandError(
                "key",
                message("model.bad_key", "The key holds characters that no key has."),
                message("model.paste_key", "Copy and paste it again."),
            )
        self.endpoint, self.preset, self._http = endpoint, preset, http
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        if key and preset.name == "Claude":  # its model list wants the native headers
            self._headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}

    async def post(self, path: str, body: object) -> Any:
        return await self._http.json(self.endpoint.name, self.endpoint.base_url + path, body, self._headers)

    async def entries(self) -> dict[str, dict[str, Any]]:
        """What the server says about each model, by name."""
        listing = await self._http.json(self.endpoint.name, f"{self.endpoint.base_url}/models", None, self._headers, 15)
        entries = listing.get("data") if isinstance(listing, dict) else listing
        if not isinstance(entries, list):
            raise DeskhandError(
                "server",
                message("model.no_list", "{server} sent no list of models.", server=self.endpoint.name),
                message("model.check_address", "Check the address."),
            )
        return {str(entry["id"]): entry for entry in entries if isinstance(entry, dict) and "id" in entry}

    async def properties(self) -> dict[str, Any]:
        """What llama.cpp's server says of its model."""
        url = f"{self.endpoint.base_url.removesuffix('/v1')}/props"
        with contextlib.suppress(DeskhandError, TypeError, ValueError):
            return dict(await self._http.json(self.endpoint.name, url, None, self._headers, 5))
        return {}

    async def chunks(self, body: dict[str, Any]) -> AsyncGenerator[dict[str, Any] | None, None]:
        """The parsed events of a streamed completion; None stands for [DONE]."""
        name, url = self.endpoint.name, f"{self.endpoint.base_url}/chat/completions"
        try:
            async with self._http.open(name, url, body, self._headers) as response:
                import httpx2

                async for event in httpx2.EventSource(response):
                    if event.data.strip() == "[DONE]":
                        yield None
                    elif event.data.strip() and isinstance(chunk := parse(name, event.data), dict):
                        if chunk.get("error"):
                            raise StatusError(name, 500, error_text(chunk))
                        yield chunk
        except StatusError as error:
            if error.status == 413 or (error.status != 429 and _TOO_LONG.search(error.detail)):
                raise too_long(error.detail) from error
            raise
