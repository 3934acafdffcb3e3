"""Fetching a page from a public address."""

import asyncio
import ipaddress
import socket
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from deskhand.common.messages import message
from deskhand.documents.reader import DocumentReader
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import Access
from deskhand.system.http import checked_url
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Preview, Tool

if TYPE_CHECKING:
    import httpx2

MAX_MB = 20
MAX_REDIRECTS = 5
SECONDS = 45
_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}
# IPv6 addresses whose last 32 bits are an IPv4 address.
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")


async def resolve(host: str) -> list[str]:
    found = await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


def new_client() -> "httpx2.AsyncClient":
    """One for each page, so that no cookie or connection is shared between sites."""
    import httpx2

    return httpx2.AsyncClient(timeout=SECONDS, headers={"User-Agent": "Mozilla/5.0 (compatible; Deskhand)"})


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        address = _wrapped_ipv4(address) or address
    return address.is_global and not address.is_multicast


class PageFetcher:
    def __init__(self, reader: DocumentReader) -> None:
        self._reader = reader
        self.tool = Tool(
            name="fetch_page",
            description=message("tool.fetch_page", "Read a web page."),
            schema=parameters("url", url=""),
            access=Access(reads="chat", writes="remote", network="always"),
            run=self._run,
            preview=self._preview,
        )

    async def _preview(self, use: ToolUse) -> Preview:
        """The name is not resolved yet: that alone would send it out."""
        url = await asyncio.to_thread(_parsed, use.arguments["url"])
        host = url.raw_host.decode()
        summary = message("tool.fetch_page.summary", "Fetch a page from {host}: {url}", host=host, url=url)
        return Preview(summary, target=url.netloc.decode())

    async def _run(self, use: ToolUse) -> Result:
        url = await asyncio.to_thread(_parsed, use.arguments["url"])
        import httpx2  # by now it has been loaded, off the event loop

        try:
            async with asyncio.timeout(SECONDS), await asyncio.to_thread(new_client) as client:
                for _ in range(MAX_REDIRECTS):
                    response, body = await _get(client, url)
                    if not response.has_redirect_location:
                        return await self._page(response, body)
                    target = _parsed(urljoin(str(url), response.headers["location"]))
                    if _site(target) != _site(url):  # the approval was for one site
                        return Result(f"The page has moved to another site. Fetch that, if it is wanted: {target}")
                    url = target
        except (httpx2.HTTPError, OSError) as error:
            reason = str(error) or type(error).__name__
            cause = message("web.unreachable", "{host} could not be read: {reason}.", host=url.host, reason=reason)
            raise DeskhandError("unreachable", cause) from error
        cause = message("web.redirects", "The page redirects more than {count} times.", count=MAX_REDIRECTS)
        raise DeskhandError("server", cause)

    async def _page(self, response: "httpx2.Response", body: bytes) -> Result:
        if not response.is_success:
            cause = message("web.refused", "The site answered {status}.", status=response.status_code)
            return Result.failure(cause, untrusted=True)
        media_type = response.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
        with tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, "page" + _SUFFIXES.get(media_type, ".txt"))
            await asyncio.to_thread(path.write_bytes, body)
            return Result(await self._reader.text(str(path), response.charset_encoding))


def _wrapped_ipv4(address: ipaddress.IPv6Address) -> ipaddress.IPv4Address | None:
    if address in _NAT64 or address in _IPV4_COMPATIBLE:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def _parsed(text: str) -> "httpx2.URL":
    import httpx2

    address = checked_url(text if "://" in text else f"https://{text.strip()}")
    if text.endswith("/"):  # which matters to a page, and was taken off
        address += "/"
    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL as error:
        raise DeskhandError(
            "input", message("web.not_an_address", "“{text}” is not a web address.", text=text)
        ) from error
    if url.userinfo:
        cause = message("web.has_password", "An address with a name or password in it is not fetched.")
        raise DeskhandError("input", cause)
    return url


def _site(url: "httpx2.URL") -> bytes:
    return url.netloc.removeprefix(b"www.")


async def _get(client: "httpx2.AsyncClient", url: "httpx2.URL") -> tuple["httpx2.Response", bytes]:
    """Connects to the address that was checked, so the name cannot point elsewhere in between."""
    host = url.raw_host.decode()
    addresses = await resolve(host)
    if not addresses or not all(map(is_public, addresses)):
        cause = message("web.private_address", "{host} is a private address, and those are never fetched.", host=host)
        raise DeskhandError("blocked", cause)

    ipv4_first = sorted(addresses, key=lambda address: ":" in address)
    pinned = url.copy_with(host=ipv4_first[0])
    headers = {"Host": url.netloc.decode()}
    body = bytearray()
    async with client.stream("GET", pinned, headers=headers, extensions={"sni_hostname": host}) as response:
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) > MAX_MB << 20:
                raise DeskhandError(
                    "input", message("web.too_large", "The page is larger than {size} MB.", size=MAX_MB)
                )
    return response, bytes(body)
