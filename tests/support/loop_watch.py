"""Notices when Deskhand blocks the event loop, by waiting on it or by computing on it for long.

It never reads the wall clock, so a busy machine does not fail a test. A test's own code may block as it likes.
"""

import asyncio
import contextlib
import functools
import gc
import inspect
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from deskhand.engine import Engine

CPU_LIMIT = 0.25  # seconds of the loop thread's own processor time, without giving way
ROOT = Path(__file__).resolve().parents[2]
TESTS = str(ROOT / "tests")
PRODUCT = (str(ROOT / "core"), str(ROOT / "desktop"))

WAITING_CALLS = (
    (time, "sleep"),  # also a file lock that waits
    (threading.Condition, "wait"),  # also events, queues and futures
    (threading.Thread, "join"),
    (subprocess.Popen, "communicate"),
    (subprocess.Popen, "wait"),
    (socket, "getaddrinfo"),
    (socket, "create_connection"),
    (sqlite3, "connect"),
)
# These wait only until a new thread runs.
_STARTING_THREADS = (threading.Thread.start.__code__, ThreadPoolExecutor.submit.__code__)


class LoopWatch:
    """Watches the loops of the thread that enters it. Leaving its `with` block fails the test if one was blocked."""

    def __init__(self, cpu_limit=CPU_LIMIT):
        self.blocks = []
        self._cpu_limit = cpu_limit
        self._thread = threading.get_ident()
        self._patches = pytest.MonkeyPatch()
        self._collecting = 0.0  # seconds that the garbage collector has used on this thread
        self._collection_began = 0.0

    def __enter__(self):
        for owner, name in WAITING_CALLS:
            self._watch_waiting_call(owner, name)
        self._watch_callbacks()
        self._watch_commands()
        gc.callbacks.append(self._time_collection)
        return self

    def __exit__(self, error_type, *_):
        gc.callbacks.remove(self._time_collection)
        self._patches.undo()
        if self.blocks and error_type is None:
            raise AssertionError("\n".join(["The event loop was blocked.", *dict.fromkeys(self.blocks)]))

    def _watch_waiting_call(self, owner, name):
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(*arguments, **options):
            if threading.get_ident() == self._thread and asyncio._get_running_loop():
                caller = _product_caller(sys._getframe(1))
                if caller:
                    self.blocks.append(f"{caller} waited in {owner.__name__}.{name}")
            return original(*arguments, **options)

        self._patches.setattr(owner, name, watched)

    def _watch_callbacks(self):
        run = asyncio.Handle._run

        def watched(handle):
            code = _task_code(handle)
            if threading.get_ident() != self._thread or (code and code.co_filename.startswith(TESTS)):
                run(handle)
                return
            with self._timed(code.co_qualname if code else handle._callback):
                run(handle)

        self._patches.setattr(asyncio.Handle, "_run", watched)

    def _watch_commands(self):
        """A command runs in its caller's task, which is often the test's own, so it is timed by itself."""
        call = Engine.call

        async def watched(engine, command):
            return await self._step_through(call(engine, command), type(command).__name__)

        self._patches.setattr(Engine, "call", watched)

    @types.coroutine
    def _step_through(self, coroutine, name):
        """Awaits a coroutine, and times each stretch between two of its pauses."""
        resume = functools.partial(coroutine.send, None)
        while True:
            with self._timed(name):
                try:
                    awaited = resume()
                except StopIteration as stop:
                    return stop.value
            try:
                resume = functools.partial(coroutine.send, (yield awaited))
            except BaseException as error:
                resume = functools.partial(coroutine.throw, error)

    @contextlib.contextmanager
    def _timed(self, name):
        """Leaves out imports and garbage collection, whose cost depends on the tests that ran before."""
        modules = len(sys.modules)
        began = time.thread_time() - self._collecting
        try:
            yield
        finally:
            seconds = time.thread_time() - self._collecting - began
            if seconds > self._cpu_limit and len(sys.modules) == modules:
                self.blocks.append(f"{name} computed for {seconds:.2f} s")

    def _time_collection(self, phase, _info):
        if threading.get_ident() != self._thread:
            return
        if phase == "start":
            self._collection_began = time.thread_time()
        else:
            self._collecting += time.thread_time() - self._collection_began


def _task_code(handle):
    """Returns the code of the task that a callback resumes, or None for a plain callback."""
    task = getattr(handle._callback, "__self__", None)
    if isinstance(task, asyncio.Task):
        return getattr(task.get_coro(), "cr_code", None)
    return None


def _product_caller(frame):
    """Returns the function of Deskhand that led to a call, or None if a test or a library's own work did."""
    product = []
    while frame and not frame.f_code.co_filename.startswith(TESTS):
        if frame.f_code in _STARTING_THREADS or frame.f_code.co_filename.startswith("<frozen importlib"):
            return None
        if frame.f_code.co_filename.startswith(PRODUCT):
            product.append(frame)
        if frame.f_code.co_filename == asyncio.events.__file__:  # the loop, which ran this callback
            return _name(product[0]) if product else None
        frame = frame.f_back
    # A test that calls a plain function has chosen to wait for it.
    if any(caller.f_code.co_flags & inspect.CO_COROUTINE for caller in product):
        return _name(product[0])
    return None


def _name(frame):
    return f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"
