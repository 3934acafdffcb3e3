"""Searching the web, with SearXNG or Brave Search."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.tools import Access
from deskhand.settings.secrets import Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http, StatusError
from deskhand.system.schemas import parameters
from deskhand.system.text import shorten
from deskhand.tools.tool import Preview, Tool

BRAVE = "https://api.search.brave.com/res/v1/web"
BRAVE_ACCOUNT = "web search brave"
RESULTS = 8
SNIPPET_LENGTH = 400
SECONDS = 45


class WebSearch:
    def __init__(self, preferences: Preferences, secrets: Secrets, http: Http) -> None:
        self._preferences = preferences
        self._secrets = secrets
        self._http = http
        self.tool = Tool(
            name="search_web",
            description=message("tool.search_web", "Search the web."),
            schema=parameters("query", query=""),
            access=Access(reads="chat", writes="remote", network="always"),
            run=self._run,
            preview=self._preview,
        )

    @property
    def _provider_url(self) -> str:
        return self._preferences.current.web_search_url or BRAVE

    async def _preview(self, use: ToolUse) -> Preview:
        host = urlsplit(self._provider_url).netloc.rpartition("@")[2]
        query = use.arguments["query"]
        summary = message("tool.search_web.summary", "Send the search “{query}” to {host}", query=query, host=host)
        return Preview(summary, target=host)

    async def _run(self, use: ToolUse) -> Result:
        search = self._brave if self._preferences.current.web_search == "brave" else self._searxng
        try:
            found = await search(use.arguments["query"]) or []
            entries = [_entry(result) for result in found[:RESULTS]]
        except (AttributeError, KeyError, TypeError) as error:
            cause = message("web.no_results_list", "The search provider sent no list of results.")
            raise DeskhandError("server", cause) from error
        return Result("\n\n".join(entries) or "Nothing was found.")

    async def _brave(self, query: str) -> Any:
        headers = {"X-Subscription-Token": await self._secrets.get(BRAVE_ACCOUNT)}
        reply = await self._get({"q": query}, headers, message("web.check_key", "Check the key on the Tools page."))
        return (reply.get("web") or {}).get("results")

    async def _searxng(self, query: str) -> Any:
        advice = message("web.searxng_json", "SearXNG must have json among its search formats.")
        reply = await self._get({"q": query, "format": "json"}, {}, advice)
        return reply.get("results")

    async def _get(self, query: dict[str, str], headers: dict[str, str], advice: Text) -> Any:
        provider = message("web.search_provider", "The search provider")
        url = f"{self._provider_url}/search?{urlencode(query)}"
        try:
            return await self._http.json(provider, url, headers=headers, wait=SECONDS)
        except StatusError as error:
            cause = message("web.search_refused", "The search provider answered {status}.", status=error.status)
            raise DeskhandError("server", cause, advice) from error


def _entry(result: dict[str, Any]) -> str:
    snippet = shorten(result.get("description") or result.get("content") or "", SNIPPET_LENGTH)
    return f"{result.get('title', '')}\n{result['url']}\n{snippet}"
