"""Keeps one server connected. A single task enters and leaves the SDK's client, as its cancel scopes require."""

import asyncio
import contextlib
import importlib
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from deskhand.mcp import config, vault
from deskhand.mcp.forms import Forms
from deskhand.mcp.limits import Limits
from deskhand.mcp.offer import Offer
from deskhand.mcp.program import ErrorLog
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.tools import AnswerForm, SignInWanted, ToolsChanged
from deskhand.settings.secrets import Secrets
from deskhand.system.tasks import cancel
from deskhand.system.text import shorten

if TYPE_CHECKING:
    from deskhand.mcp.client import Session

T = TypeVar("T")
log = logging.getLogger(__name__)

START_SECONDS = 120  # npx may have to download the server first
SIGN_IN_SECONDS = 600
FIRST_WAIT, RESTARTS = 0.5, 5
STEADY_SECONDS = 60  # a run this long forgives the failures before it
RECONNECT_SECONDS = 15


@dataclass(frozen=True)
class Services:
    secrets: Secrets
    forms: Forms
    emit: Callable[[Event], None]
    token_store: Callable[[], Awaitable[Any]]


class Connection:
    def __init__(self, name: str, entry: config.Entry, services: Services, may_sign_in: bool) -> None:
        """A browser opens only when the user has just asked for this server, or for one of its tools."""
        self.name, self.entry, self._services, self._may_sign_in = name, entry, services, may_sign_in
        self.server, self.offer, self.problem, self.protocol = config.Server(), Offer(), "", ""
        self.state: Literal["off", "starting", "signing_in", "ready", "restarting", "failed"] = "starting"
        self.tried = asyncio.Event()  # the first attempt is over
        self.began, self._limits, self._secrets, self._asking = time.monotonic(), Limits(), list[str](), 0
        self._session: Session | None = None
        self._log: ErrorLog | None = None
        self._deadline: asyncio.Timeout | None = None
        self._leave, self._closing = asyncio.Event(), asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        try:
            self.server = config.server(entry)
        except DeskhandError as error:
            self._become("failed", str(error))
        if self.server.disabled:
            self._become("off")
        elif self.state == "starting":
            self._task = asyncio.ensure_future(self._keep_up())

    @property
    def log(self) -> str:
        return self.scrubbed(self._log.text.strip()) if self._log else ""

    def scrubbed(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    async def request(self, work: Callable[["Session", Callable[[], None]], Awaitable[T]]) -> T:
        """Never retried. `work` calls its second argument when the server shows progress, which buys it time."""
        self._limits.admit()
        session, alive = await self._ready(), time.monotonic()
        from deskhand.mcp import client

        def extend() -> None:
            nonlocal alive
            alive = time.monotonic()

        self._may_sign_in = True
        task = asyncio.ensure_future(work(session, extend))
        try:
            while not (await asyncio.wait([task], timeout=min(1, self.server.timeout / 4)))[0]:
                if self._asking:  # the time that the user takes is not the server's
                    extend()
                if time.monotonic() - alive > self.server.timeout:
                    raise TimeoutError(f"no answer within {self.server.timeout:g} s")
            result = task.result()
        except Exception as error:
            if client.is_refusal(error):
                self._limits.answered()
                raise DeskhandError("server", f"{self.name} refused: {self._reason(error)}") from error
            self._limits.failed()
            if isinstance(error, client.GONE):
                self._session = None
                self._leave.set()
            cause = f"{self.name} failed: {self._reason(error)}"
            raise DeskhandError("server", cause, "It may or may not have done what was asked.") from error
        finally:
            await cancel(task)
        self._limits.answered()
        return result

    async def close(self) -> None:
        self._closing.set()
        self._leave.set()
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(0)
        if self._task:
            await asyncio.wait([self._task])

    async def _ready(self) -> "Session":
        deadline = time.monotonic() + RECONNECT_SECONDS
        while not self._session and self.state not in ("failed", "off") and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        if not self._session:
            raise DeskhandError("unreachable", f"{self.name} is not running. {self.problem}", "See the Tools page.")
        return self._session

    def _become(self, state: Any, problem: str = "") -> None:
        self.state, self.problem = state, problem
        if state not in ("starting", "signing_in"):
            self.tried.set()
        self._services.emit(ToolsChanged())

    async def _keep_up(self) -> None:
        for module in ("client", "transports"):
            await asyncio.to_thread(importlib.import_module, f"deskhand.mcp.{module}")
        failures = 0
        while not self._closing.is_set():
            began, lasting = time.monotonic(), False
            try:
                await self._serve()
                problem = "The connection was lost."
            except Exception as error:
                log.debug("%s failed", self.name, exc_info=True)
                problem, lasting = self._reason(error), isinstance(_cause(error), DeskhandError)
            if self._log and not self._closing.is_set():
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._log.closed.wait(), 1)
                code = self._log.exit_code
                if code is not None and not problem.startswith("no answer"):
                    last = "".join(self.log.splitlines()[:-1][-3:]).strip()
                    problem = f"It exited with code {code}. {shorten(last, 300)}".strip()
            failures = 1 if time.monotonic() - began > STEADY_SECONDS and self.state == "ready" else failures + 1
            if lasting or failures > RESTARTS:
                return self._become("failed", problem)
            self._become("restarting", problem)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), FIRST_WAIT * 2 ** (failures - 1))

    async def _serve(self) -> None:
        from deskhand.mcp import client, transports

        self._leave = asyncio.Event()
        entry, self._secrets = await vault.resolve(self.entry, self._services.secrets)
        server = config.server(entry)
        if server.url:
            auth = await transports.authentication(server, await self._services.token_store(), self._sign_in)
            transport = transports.http(server, auth)
        else:
            self._log = ErrorLog()
            transport = transports.stdio(server, self._log)
        try:
            async with (
                asyncio.timeout(0 if self._closing.is_set() else START_SECONDS) as self._deadline,
                client.connect(self.name, server, transport, self._ask) as session,
            ):
                self.offer, self.protocol = await session.offer(), session.protocol
                self._deadline.reschedule(None)
                self._session, self._deadline = session, None
                self._become("ready")
                await self._attend(session)
        except TimeoutError as error:
            raise TimeoutError(f"no answer within {START_SECONDS} s of starting") from error
        finally:
            self._session, self._deadline = None, None

    async def _attend(self, session: "Session") -> None:
        async def follow_changes() -> None:
            while await session.changed.wait():
                session.changed.clear()
                with contextlib.suppress(Exception):  # the old lists stay
                    self.offer = await session.offer()
                    self._services.emit(ToolsChanged())
                await asyncio.sleep(0.2)

        ends = [asyncio.ensure_future(event.wait()) for event in (self._leave, self._log and self._log.closed) if event]
        helpers = [asyncio.ensure_future(work) for work in (follow_changes(), session.listen())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._session = None
            await cancel(*ends, *helpers)

    async def _ask(self, message: str, schema: dict[str, Any]) -> AnswerForm:
        self._asking += 1
        try:
            return await self._services.forms.ask(self.name, message, schema)
        finally:
            self._asking -= 1

    async def _sign_in(self, url: str) -> None:
        if not (self._may_sign_in and self._services.forms.attended):
            raise DeskhandError("key", "It needs you to sign in.", "Press Restart on the Tools page.")
        if self._deadline:
            self._deadline.reschedule(asyncio.get_running_loop().time() + SIGN_IN_SECONDS)
            self._become("signing_in")
        self._services.emit(SignInWanted(self.name, url))

    def _reason(self, error: BaseException) -> str:
        cause = _cause(error)
        return self.scrubbed(shorten(str(cause), 400) or type(cause).__name__)


def _cause(error: BaseException) -> BaseException:
    """Out of the SDK's exception groups, and out of whatever it wrapped an error of ours in."""
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    inner = error.__cause__ and not isinstance(error, DeskhandError) and _cause(error.__cause__)
    return inner if isinstance(inner, DeskhandError) else error
