"""Searching the web, and fetching a page from a public address."""

import asyncio
import ipaddress
import socket
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urljoin, urlsplit

from deskhand.documents.reader import DocumentReader
from deskhand.middleware.base import Result
from deskhand.protocol.base import DeskhandError
from deskhand.settings.secrets import Secrets
from deskhand.store.preferences import Preferences
from deskhand.system.http import Http, StatusError, checked_url
from deskhand.system.schemas import parameters
from deskhand.system.text import shorten
from deskhand.tools.tool import Preview, Tool, Use

if TYPE_CHECKING:
    import httpx2

BRAVE, BRAVE_ACCOUNT = "https://api.search.brave.com/res/v1/web", "web search brave"
RESULTS, MAX_BYTES, MAX_REDIRECTS, SECONDS = 8, 20 << 20, 5, 45
_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


async def resolve(host: str) -> list[str]:
    return [
        str(found[4][0]) for found in await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    ]


def new_client() -> "httpx2.AsyncClient":
    """One for each page, so that no cookie or connection is shared between sites."""
    import httpx2

    return httpx2.AsyncClient(timeout=SECONDS, headers={"User-Agent": "Mozilla/5.0 (compatible; Deskhand)"})


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):  # which can wrap an IPv4 address in several ways
        inner = (
            ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 or int(address) >> 32 == 0 else None
        )
        address = address.ipv4_mapped or address.sixtofour or inner or address
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


class Web:
    def __init__(self, preferences: Preferences, secrets: Secrets, http: Http, reader: DocumentReader) -> None:
        self._preferences, self._secrets, self._http, self._reader = preferences, secrets, http, reader
        about = ("fetch_page", "Read a web page.", parameters("url", url=""))
        self.fetch = Tool(*about, self._fetch, self._preview_fetch, "send", leaves=True)
        about = ("search_web", "Search the web.", parameters("query", query=""))
        self.search = Tool(*about, self._search, self._preview_search, "send", leaves=True)

    @property
    def _provider(self) -> str:
        settings = self._preferences.current
        return settings.web_search_url or BRAVE

    async def _preview_search(self, use: Use) -> Preview:
        host = urlsplit(self._provider).netloc.rpartition("@")[2]
        return Preview(f"Send the search “{use.arguments['query']}” to {host}", host)

    async def _search(self, use: Use) -> Result:
        brave, query = self._preferences.current.web_search == "brave", {"q": use.arguments["query"]}
        headers = {"X-Subscription-Token": await self._secrets.get(BRAVE_ACCOUNT)} if brave else {}
        url = f"{self._provider}/search?{urlencode(query if brave else query | {'format': 'json'})}"
        try:
            reply: Any = await self._http.json("The search provider", url, None, headers, SECONDS)
            found = ((reply.get("web") or {}) if brave else reply).get("results") or ()
            about = [shorten(one.get("description") or one.get("content") or "", 400) for one in found[:RESULTS]]
            lines = [f"{one.get('title', '')}\n{one['url']}\n{text}" for one, text in zip(found, about, strict=False)]
        except StatusError as error:
            advice = "Check the key on the Tools page." if brave else "SearXNG must have json among its search formats."
            raise DeskhandError("server", f"The search provider answered {error.status}.", advice) from error
        except (AttributeError, KeyError, TypeError) as error:
            raise DeskhandError("server", "The search provider sent no list of results.") from error
        return Result("\n\n".join(lines) or "Nothing was found.")

    async def _preview_fetch(self, use: Use) -> Preview:
        """The name is not resolved yet: that alone would send it out."""
        url = _parsed(use.arguments["url"])
        return Preview(f"Fetch a page from {url.raw_host.decode()}: {url}", url.netloc.decode())

    async def _fetch(self, use: Use) -> Result:
        import httpx2

        url = _parsed(use.arguments["url"])
        try:
            async with asyncio.timeout(SECONDS), await asyncio.to_thread(new_client) as client:
                for _ in range(MAX_REDIRECTS):
                    response, body = await _get(client, url)
                    if not response.has_redirect_location:
                        return await self._page(response, body)
                    target = _parsed(urljoin(str(url), response.headers["location"]))
                    if target.netloc.removeprefix(b"www.") != url.netloc.removeprefix(b"www."):  # approval is by site
                        return Result(f"The page has moved to another site. Fetch that, if it is wanted: {target}")
                    url = target
        except (httpx2.HTTPError, OSError) as error:
            raise DeskhandError(
                "unreachable", f"{url.host} could not be read: {error or type(error).__name__}."
            ) from error
        raise DeskhandError("server", f"The page redirects more than {MAX_REDIRECTS} times.")

    async def _page(self, response: "httpx2.Response", body: bytes) -> Result:
        if not response.is_success:
            return Result(f"The site answered {response.status_code}.", ok=False)
        kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
        with tempfile.TemporaryDirectory(prefix="deskhand-") as folder:
            await asyncio.to_thread((path := Path(folder, "page" + _SUFFIXES.get(kind, ".txt"))).write_bytes, body)
            return Result(await self._reader.text(str(path)))


def _parsed(text: str) -> "httpx2.URL":
    import httpx2

    try:
        url = httpx2.URL(checked_url(text if "://" in text else f"https://{text.strip()}") + "/" * text.endswith("/"))
    except httpx2.InvalidURL as error:
        raise DeskhandError("input", f"“{text}” is not a web address.") from error
    if url.userinfo:
        raise DeskhandError("input", "An address with a name or password in it is not fetched.")
    return url


async def _get(client: "httpx2.AsyncClient", url: "httpx2.URL") -> tuple["httpx2.Response", bytes]:
    """Connects to the address that was checked, so the name cannot point elsewhere in between."""
    host = url.raw_host.decode()
    addresses = await resolve(host)
    if not addresses or not all(map(is_public, addresses)):
        raise DeskhandError("blocked", f"{host} is a private address, and those are never fetched.")
    pinned, body = url.copy_with(host=min(addresses, key=lambda address: ":" in address)), bytearray()
    headers = {"Host": url.netloc.decode()}
    async with client.stream("GET", pinned, headers=headers, extensions={"sni_hostname": host}) as response:
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) > MAX_BYTES:
                raise DeskhandError("input", f"The page is larger than {MAX_BYTES >> 20} MB.")
    return response, bytes(body)
