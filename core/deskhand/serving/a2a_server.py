"""Publishes one agent over A2A: JSON-RPC on loopback, behind a bearer token. Importing this is slow."""

import asyncio
import contextlib
import hmac
import socket
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import uvicorn
from a2a import types
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from deskhand.common.agents import member_name
from deskhand.protocol.agents import AgentSpec, Published
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import ChatSetup
from deskhand.serving.a2a_tasks import Tasks
from deskhand.serving.host import Host
from deskhand.store.database import Database

HOST = "127.0.0.1"
MAX_REQUEST, MAX_CONNECTIONS = 8 << 20, 100
_ASSISTANT = AgentSpec("Deskhand", "Answers questions from its owner's documents, and cites the page.")


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they are the shell's


class AgentServer:
    def __init__(
        self, host: Host, database: Database, setup: ChatSetup, spec: AgentSpec | None, port: int, token: str
    ) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise DeskhandError("input", f"Port {port} cannot be used: {error.strerror}.", "Choose another.") from error
        self.published = Published(f"http://{HOST}:{self._socket.getsockname()[1]}", token, setup.agent)
        self._tasks, card = Tasks(host, database, setup), _card(spec or _ASSISTANT, self.published.url)
        self._handler = DefaultRequestHandler(self._tasks, self._tasks, card)
        self._app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(self._handler, "/")])
        settings: dict[str, Any] = {
            "lifespan": "off",
            "log_config": None,
            "access_log": False,
            "interface": "asgi3",
            "ws": "none",
        }
        self._server = _Server(
            uvicorn.Config(self._guarded, limit_concurrency=MAX_CONNECTIONS, timeout_graceful_shutdown=1, **settings)
        )

    async def start(self) -> None:
        await self._tasks.resume_all()
        self._serving = asyncio.ensure_future(self._server.serve([self._socket]))

    async def close(self) -> None:
        self._server.should_exit = True
        await self._handler.aclose()
        await self._serving
        self._socket.close()

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self.published.token.encode()):
            refusal = JSONResponse({"error": "A bearer token is required."}, 401, {"WWW-Authenticate": "Bearer"})
        elif int(headers.get("content-length") or 0) > MAX_REQUEST:
            refusal = JSONResponse({"error": f"A request may have {MAX_REQUEST >> 20} MB at most."}, 413)
        else:
            return await self._app(scope, receive, send)
        await refusal(scope, receive, send)


def _card(spec: AgentSpec, url: str) -> types.AgentCard:
    about = spec.description or spec.name
    skills = [(spec.name, about), *((member_name(one), getattr(one, "description", "")) for one in spec.members)]
    bearer = types.SecurityScheme(http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="bearer"))
    return types.AgentCard(
        name=spec.name,
        description=about,
        version=version("deskhand"),
        supported_interfaces=[types.AgentInterface(url=f"{url}/", protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=types.AgentCapabilities(streaming=True),
        security_schemes={"bearer": bearer},
        security_requirements=[types.SecurityRequirement(schemes={"bearer": types.StringList()})],
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[
            types.AgentSkill(id=name, name=name, description=text or name, tags=["deskhand"]) for name, text in skills
        ],
    )
