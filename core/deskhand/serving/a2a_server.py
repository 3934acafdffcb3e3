"""Publishes one agent over A2A: JSON-RPC on loopback, behind a bearer token. Importing this is slow."""

import asyncio
import contextlib
import hmac
import socket
from collections.abc import Iterator
from http import HTTPStatus
from importlib.metadata import version

import uvicorn
from a2a import types
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from deskhand.common.agents import member_name
from deskhand.common.messages import message
from deskhand.protocol.agents import AgentSpec, Published
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import ChatSetup
from deskhand.serving.a2a_tasks import AgentTasks
from deskhand.serving.host import Host
from deskhand.store.database import Database

HOST = "127.0.0.1"
MAX_REQUEST_MEGABYTES = 8
MAX_CONNECTIONS = 100
_ASSISTANT = AgentSpec("Deskhand", "Answers questions from its owner's documents, and cites the page.")


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # signals are for the window or the command line to handle


class AgentServer:
    def __init__(
        self, host: Host, database: Database, setup: ChatSetup, spec: AgentSpec | None, port: int, token: str
    ) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise DeskhandError(
                "input",
                message("a2a.port_unusable", "Port {port} cannot be used: {reason}.", port=port, reason=error.strerror),
                message("a2a.choose_another_port", "Choose another."),
            ) from error
        _, bound_port = self._socket.getsockname()  # the system chooses one if `port` is 0
        self.published = Published(url=f"http://{HOST}:{bound_port}", token=token, agent=setup.agent)
        card = _card(spec or _ASSISTANT, self.published.url)
        self._tasks = AgentTasks(host, database, setup)
        self._handler = DefaultRequestHandler(agent_executor=self._tasks, task_store=self._tasks, agent_card=card)
        self._app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(self._handler, "/")])
        config = uvicorn.Config(
            self._guarded_app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        self._server = _Server(config)

    async def start(self) -> None:
        await self._tasks.resume_all()
        self._serving = asyncio.ensure_future(self._server.serve([self._socket]))

    async def close(self) -> None:
        self._server.should_exit = True
        await self._handler.aclose()
        await self._serving
        self._socket.close()

    async def _guarded_app(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope))
        if refusal:
            await refusal(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self.published.token.encode()):
            body = {"error": "A bearer token is required."}
            return JSONResponse(body, HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length") or 0) > MAX_REQUEST_MEGABYTES << 20:
            body = {"error": f"A request may have {MAX_REQUEST_MEGABYTES} MB at most."}
            return JSONResponse(body, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return None


def _card(spec: AgentSpec, url: str) -> types.AgentCard:
    skills = [_skill(spec.name, spec.description)]
    for member in spec.members:
        description = member.description if isinstance(member, AgentSpec) else ""
        skills.append(_skill(member_name(member), description))
    bearer = types.SecurityScheme(http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="bearer"))
    return types.AgentCard(
        name=spec.name,
        description=spec.description or spec.name,
        version=version("deskhand"),
        supported_interfaces=[types.AgentInterface(url=f"{url}/", protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=types.AgentCapabilities(streaming=True),
        security_schemes={"bearer": bearer},
        security_requirements=[types.SecurityRequirement(schemes={"bearer": types.StringList()})],
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=skills,
    )


def _skill(name: str, description: str) -> types.AgentSkill:
    return types.AgentSkill(id=name, name=name, description=description or name, tags=["deskhand"])
