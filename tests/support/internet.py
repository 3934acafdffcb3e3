"""A resolver and a transport for the page fetcher. Nothing connects anywhere."""

import httpx2

from deskhand.tools import web


class Internet:
    PUBLIC = "93.184.216.34"

    def __init__(self, monkeypatch):
        self.pages = {}  # a text or a response, by host and path
        self.addresses = {}  # by host
        self.requests = []
        self.resolved = []
        monkeypatch.setattr(web, "resolve", self._resolve)
        monkeypatch.setattr(web, "new_client", self._new_client)

    def _new_client(self):
        return httpx2.AsyncClient(transport=httpx2.MockTransport(self._answer), trust_env=False)

    async def _resolve(self, host):
        self.resolved.append(host)
        return self.addresses.get(host, [self.PUBLIC])

    def _answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.headers["host"] + request.url.path, "A page.")
        return httpx2.Response(200, text=page) if isinstance(page, str) else page
