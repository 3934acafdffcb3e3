"""Keeps one server connected. A single task enters and leaves the SDK's client, as its cancel scopes require."""

import asyncio
import contextlib
import importlib
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from deskhand.common.messages import message, problem_text, sentences
from deskhand.mcp import config, vault
from deskhand.mcp.forms import Forms
from deskhand.mcp.limits import Limits
from deskhand.mcp.offer import Offer
from deskhand.mcp.program import ErrorLog
from deskhand.protocol.base import DeskhandError, Event, Text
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
FIRST_WAIT = 0.5  # seconds before a restart, doubled for each further one
RESTARTS = 5
STEADY_SECONDS = 60  # a run this long forgives the failures before it
RECONNECT_SECONDS = 15
_POLL_SECONDS = 0.05
_LOG_SECONDS = 1  # that the last words of a program may take to arrive
_RELIST_SECONDS = 0.2  # at least, between two readings of the lists
_MAX_REASON = 400  # characters
_MAX_LAST_WORDS = 300

State = Literal["off", "starting", "signing_in", "ready", "restarting", "failed"]


@dataclass(frozen=True)
class ConnectionDependencies:
    """What every connection needs from the rest of Deskhand."""

    secrets: Secrets
    forms: Forms
    emit: Callable[[Event], None]
    token_store: Callable[[], Awaitable[Any]]


class _NoAnswerError(TimeoutError):
    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


class Connection:
    def __init__(
        self, name: str, entry: config.Entry, dependencies: ConnectionDependencies, *, may_sign_in: bool
    ) -> None:
        """A browser opens only when the user has just asked for this server, or for one of its tools."""
        self.name = name
        self.entry = entry
        self.server = config.Server()
        self.offer = Offer()
        self.protocol = ""
        self.state: State = "starting"
        self.problem: Text = ""
        self.began = time.monotonic()
        self.tried = asyncio.Event()  # the first attempt is over
        self._dependencies = dependencies
        self._may_sign_in = may_sign_in
        self._limits = Limits()
        self._secrets: list[str] = []
        self._open_forms = 0
        self._session: Session | None = None
        self._log: ErrorLog | None = None
        self._start_deadline: asyncio.Timeout | None = None
        self._end_session = asyncio.Event()
        self._closing = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        try:
            self.server = config.server(entry)
        except DeskhandError as error:
            self._set_state("failed", problem_text(error.problem))
            return
        if self.server.disabled:
            self._set_state("off")
        else:
            self._task = asyncio.ensure_future(self._keep_connected())

    @property
    def log(self) -> str:
        return self.scrubbed(self._log.text.strip()) if self._log else ""

    def scrubbed(self, text: str) -> str:
        """Without the secrets of this server's entry."""
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    async def request(self, work: Callable[["Session", Callable[[], None]], Awaitable[T]]) -> T:
        """Run `work` once, with no retry. It calls its second argument when the server shows progress, to gain time."""
        self._limits.admit()
        session = await self._ready_session()
        from deskhand.mcp import client

        self._may_sign_in = True
        try:
            result = await self._within_time_limit(work, session)
        except Exception as error:
            reason = self._reason(error)
            if client.is_refusal(error):
                self._limits.answered()
                cause = message("mcp.refused", "{server} refused: {reason}", server=self.name, reason=reason)
                raise DeskhandError("server", cause) from error
            self._limits.failed()
            if isinstance(error, client.GONE):
                self._session = None
                self._end_session.set()
            raise DeskhandError(
                "server",
                message("mcp.failed", "{server} failed: {reason}", server=self.name, reason=reason),
                message("mcp.outcome_unknown", "It may or may not have done what was asked."),
            ) from error
        self._limits.answered()
        return result

    async def close(self) -> None:
        self._closing.set()
        self._end_session.set()
        if self._start_deadline and not self._start_deadline.expired():
            self._start_deadline.reschedule(0)
        if self._task:
            await asyncio.wait([self._task])

    async def _within_time_limit(
        self, work: Callable[["Session", Callable[[], None]], Awaitable[T]], session: "Session"
    ) -> T:
        limit = self.server.timeout
        last_progress = time.monotonic()

        def extend() -> None:
            nonlocal last_progress
            last_progress = time.monotonic()

        task = asyncio.ensure_future(work(session, extend))
        try:
            while True:
                await asyncio.wait([task], timeout=min(1, limit / 4))
                if task.done():
                    return task.result()
                if self._open_forms:  # the time that the user takes is not the server's
                    extend()
                if time.monotonic() - last_progress > limit:
                    raise _NoAnswerError(message("mcp.no_answer", "no answer within {seconds:g} s", seconds=limit))
        finally:
            await cancel(task)

    async def _ready_session(self) -> "Session":
        deadline = time.monotonic() + RECONNECT_SECONDS
        while not self._session and self.state not in ("failed", "off") and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        if not self._session:
            raise DeskhandError(
                "unreachable",
                message(
                    "mcp.not_running", "{server} is not running. {problem}", server=self.name, problem=self.problem
                ),
                message("mcp.see_tools_page", "See the Tools page."),
            )
        return self._session

    def _set_state(self, state: State, problem: Text = "") -> None:
        self.state = state
        self.problem = problem
        if state not in ("starting", "signing_in"):
            self.tried.set()
        self._dependencies.emit(ToolsChanged())

    async def _keep_connected(self) -> None:
        for module in ("client", "transports"):
            await asyncio.to_thread(importlib.import_module, f"deskhand.mcp.{module}")
        failures = 0
        while not self._closing.is_set():
            began = time.monotonic()
            failure: BaseException | None = None
            try:
                await self._run_session()
            except Exception as error:
                log.debug("%s failed", self.name, exc_info=True)
                failure = _root_cause(error)
            problem = await self._why_it_ended(failure)
            if self.state == "ready" and time.monotonic() - began > STEADY_SECONDS:
                failures = 0
            failures += 1
            # Deskhand's own errors, such as a missing command, do not go away with a restart.
            if isinstance(failure, DeskhandError) or failures > RESTARTS:
                self._set_state("failed", problem)
                return
            self._set_state("restarting", problem)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), FIRST_WAIT * 2 ** (failures - 1))

    async def _why_it_ended(self, failure: BaseException | None) -> Text:
        """A program's exit code and last words say more than the SDK's error, unless Deskhand gave up on it."""
        if self._log and not self._closing.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._log.closed.wait(), _LOG_SECONDS)
            code = self._log.exit_code
            if code is not None and not isinstance(failure, _NoAnswerError):
                *lines, _exit_line = self.log.splitlines()
                last_words = shorten("".join(lines[-3:]), _MAX_LAST_WORDS)
                return sentences(message("mcp.exited", "It exited with code {code}.", code=code), last_words)
        if failure:
            return self._reason(failure)
        return message("mcp.connection_lost", "The connection was lost.")

    async def _run_session(self) -> None:
        """Connect, and stay connected until the session ends."""
        from deskhand.mcp import client, transports

        self._end_session = asyncio.Event()
        entry, self._secrets = await vault.resolve(self.entry, self._dependencies.secrets)
        server = config.server(entry)
        if server.url:
            store = await self._dependencies.token_store()
            transport = transports.http(server, await transports.authentication(server, store, self._sign_in))
        else:
            self._log = ErrorLog()
            transport = transports.stdio(server, self._log)
        try:
            async with (
                asyncio.timeout(0 if self._closing.is_set() else START_SECONDS) as self._start_deadline,
                client.connect(self.name, server, transport, self._ask) as session,
            ):
                self.offer = await session.offer()
                self.protocol = session.protocol
                self._start_deadline.reschedule(None)
                self._start_deadline = None
                self._session = session
                self._set_state("ready")
                await self._wait_for_end(session)
        except TimeoutError as error:
            reason = message(
                "mcp.no_answer_at_start", "no answer within {seconds} s of starting", seconds=START_SECONDS
            )
            raise _NoAnswerError(reason) from error
        finally:
            self._session = None
            self._start_deadline = None

    async def _wait_for_end(self, session: "Session") -> None:
        """Keep the offer up to date until the session is ended, or the server's program exits."""
        ends = [asyncio.ensure_future(self._end_session.wait())]
        if self._log:
            ends.append(asyncio.ensure_future(self._log.closed.wait()))
        following = asyncio.ensure_future(self._follow_changes(session))
        listening = asyncio.ensure_future(session.listen())
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._session = None
            await cancel(*ends, following, listening)

    async def _follow_changes(self, session: "Session") -> None:
        while True:
            await session.changed.wait()
            session.changed.clear()
            with contextlib.suppress(Exception):  # the old lists stay
                self.offer = await session.offer()
                self._dependencies.emit(ToolsChanged())
            await asyncio.sleep(_RELIST_SECONDS)

    async def _ask(self, question: str, schema: dict[str, Any]) -> AnswerForm:
        self._open_forms += 1
        try:
            return await self._dependencies.forms.ask(self.name, question, schema)
        finally:
            self._open_forms -= 1

    async def _sign_in(self, url: str) -> None:
        if not (self._may_sign_in and self._dependencies.forms.attended):
            raise DeskhandError(
                "key",
                message("mcp.sign_in_needed", "It needs you to sign in."),
                message("mcp.press_restart", "Press Restart on the Tools page."),
            )
        if self._start_deadline:
            self._start_deadline.reschedule(asyncio.get_running_loop().time() + SIGN_IN_SECONDS)
            self._set_state("signing_in")
        self._dependencies.emit(SignInWanted(self.name, url))

    def _reason(self, error: BaseException) -> Text:
        """Short, and without secrets."""
        cause = _root_cause(error)
        if isinstance(cause, _NoAnswerError):
            return cause.reason
        safe = shorten(self.scrubbed(str(cause)), _MAX_REASON)
        # A message also holds its arguments, so it is kept only if nothing had to be taken out.
        if isinstance(cause, DeskhandError) and safe == str(cause):
            return problem_text(cause.problem)
        return safe or type(cause).__name__


def _root_cause(error: BaseException) -> BaseException:
    """The error inside the SDK's exception groups, or one of Deskhand's that the SDK wrapped."""
    if isinstance(error, BaseExceptionGroup):
        return _root_cause(error.exceptions[0])
    if error.__cause__ and not isinstance(error, DeskhandError):
        wrapped = _root_cause(error.__cause__)
        if isinstance(wrapped, DeskhandError):
            return wrapped
    return error
