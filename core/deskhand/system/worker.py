"""A child process for native code that can crash, hang or take long to import."""

import asyncio
import contextlib
import itertools
import logging
import os
import pickle
import subprocess
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text
from deskhand.system import programs
from deskhand.system.child import HEADER, Request, frame
from deskhand.system.text import is_secret_name

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

log = logging.getLogger(__name__)

_PIPE_BUFFER_BYTES = 4 << 20
_READ_BYTES = 65536


class WorkerDiedError(DeskhandError):
    def __init__(self, name: Text, code: int | None, timed_out: bool) -> None:
        cause = message(
            "system.worker_died", "The {name} stopped unexpectedly (exit code {code}).", name=name, code=code
        )
        super().__init__("crash", cause, message("system.try_again", "Try again."))
        self.timed_out = timed_out
        self.args = (name, code, timed_out)  # from which pickle makes a copy


class _Function(NamedTuple):
    module: str
    name: str


class RemoteModule:
    """Stands in for a module that only a worker imports, so that the parent can name its functions."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> _Function:
        return _Function(self._module, name)


class _Process:
    """One run of the child, with the calls that wait on it."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.calls: dict[int, asyncio.Queue[tuple[str, Any]]] = {}
        self.finished = asyncio.gather(self._read_replies(), self._read_errors())

    def send(self, number: int, request: Request | None) -> None:
        """Without a request, the call with that number is cancelled."""
        assert self.process.stdin
        if not self.process.stdin.is_closing():
            self.process.stdin.write(frame((number, request)))

    async def _read_replies(self) -> None:
        assert self.process.stdout
        with contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                (size,) = HEADER.unpack(await self.process.stdout.readexactly(HEADER.size))
                number, kind, value = pickle.loads(await self.process.stdout.readexactly(size))
                if number in self.calls:
                    self.calls[number].put_nowait((kind, value))
        code = await self.process.wait()
        for replies in self.calls.values():
            replies.put_nowait(("died", code))

    async def _read_errors(self) -> None:
        assert self.process.stderr
        while output := await self.process.stderr.read(_READ_BYTES):
            log.debug("worker %d: %s", self.process.pid, output.decode(errors="replace").rstrip())


class Worker:
    """Starts on the first call, starts again after a crash, and exits after `idle` seconds without work.

    `limit` is the seconds that one call may take, and needs `threads` to be 1. Only a worker that is `online` learns
    of the proxy.
    """

    def __init__(
        self,
        name: Text,
        *,
        threads: int = 1,
        nice: int = 0,
        idle: float = 300,
        limit: float | None = None,
        environment: Mapping[str, str] = {},
        online: bool = False,
    ) -> None:
        self.idle = idle
        self._name = name
        self._limit = limit
        self._environment = environment
        self._online = online
        self._command = [*programs.own("deskhand.system.start_child"), str(threads), str(nice)]
        self._numbers = itertools.count()
        self._starting = asyncio.Lock()
        self._running: _Process | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._exits: set[asyncio.Future[Any]] = set()

    @property
    def running(self) -> bool:
        return self._running is not None and self._running.process.returncode is None

    async def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        async with contextlib.aclosing(self._exchange(function, arguments)) as replies:
            async for kind, value in replies:
                if kind == "result":
                    result: T = value
        return result

    async def call_without_waiting(self, function: Callable[[], object]) -> None:
        """Returns once the call is sent. Its result, or its failure, is dropped."""
        running = await self._start()
        running.send(next(self._numbers), Request(*_named(function), arguments=(), limit=self._limit))

    async def stream(
        self, function: Callable[[*Arguments], Iterator[T]], *arguments: *Arguments
    ) -> AsyncGenerator[T, None]:
        """The items of a generator function. Closing the stream early cancels it in the child."""
        async with contextlib.aclosing(self._exchange(function, arguments)) as replies:
            async for kind, value in replies:
                if kind == "item":
                    yield value

    def kill(self) -> None:
        running = self._running
        self._running = None
        if self._idle_timer:
            self._idle_timer.cancel()
        if running and running.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                running.process.kill()

    async def close(self) -> None:
        async with self._starting:
            self.kill()
        await asyncio.gather(*self._exits)

    async def _start(self) -> _Process:
        async with self._starting:
            if self._running is None or self._running.process.returncode is not None:
                defaults = {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
                process = await asyncio.create_subprocess_exec(
                    *self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env={**without_secrets(online=self._online), **defaults, **self._environment},
                    limit=_PIPE_BUFFER_BYTES,
                    creationflags=programs.NO_WINDOW,
                )
                self._running = _Process(process)
                self._exits.add(self._running.finished)
                self._running.finished.add_done_callback(self._exits.discard)
            return self._running

    async def _exchange(self, function: Any, arguments: tuple[Any, ...]) -> AsyncGenerator[tuple[str, Any], None]:
        """The kind and value of each reply to one call: any items, then the result."""
        running = await self._start()
        if self._idle_timer:
            self._idle_timer.cancel()
        number = next(self._numbers)
        replies: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
        running.calls[number] = replies
        started = time.monotonic()
        finished = False
        try:
            running.send(number, Request(*_named(function), arguments=arguments, limit=self._limit))
            while not finished:
                kind, value = await replies.get()
                finished = kind != "item"
                if kind == "error":
                    raise DeskhandError(value.kind, value.cause, value.advice)
                if kind == "died":
                    timed_out = self._limit is not None and time.monotonic() - started >= self._limit
                    raise WorkerDiedError(self._name, code=value, timed_out=timed_out)
                yield kind, value
        finally:
            del running.calls[number]
            if not finished:
                running.send(number, None)
            if not running.calls and running is self._running:
                self._idle_timer = asyncio.get_running_loop().call_later(self.idle, self.kill)


def _named(function: Any) -> _Function:
    return function if isinstance(function, _Function) else _Function(function.__module__, function.__name__)


def without_secrets(online: bool) -> dict[str, str]:
    """The environment for a child. A proxy's address can hold a password, so only one that goes `online` gets it."""
    environment = {name: value for name, value in os.environ.items() if not is_secret_name(name)}
    if online:
        return environment
    return {name: value for name, value in environment.items() if not name.lower().endswith("_proxy")}


def usable_cores() -> int:
    """The physical cores, or fewer if this process may not use them all."""
    import psutil

    allowed = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        allowed = len(os.sched_getaffinity(0))
    return min(allowed, psutil.cpu_count(logical=False) or allowed)
