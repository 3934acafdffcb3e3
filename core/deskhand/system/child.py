"""The inside of a worker process: runs the functions that its parent names."""

import contextlib
import ctypes
import faulthandler
import importlib
import inspect
import os
import pickle
import signal
import struct
import sys
import threading
import traceback
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO, Literal, NamedTuple

from deskhand.common.errors import explain
from deskhand.protocol.base import DeskhandError

HEADER = struct.Struct("<Q")  # the length of the pickle that follows
# Priorities, as nice values.
LOW = 10
LOWEST = 19  # can starve, so it does not suit work with a time limit
_PR_SET_PDEATHSIG = 1
_importing = threading.Lock()

ReplyKind = Literal["item", "result", "error"]


class Request(NamedTuple):
    module: str
    function: str
    arguments: tuple[Any, ...]
    limit: float | None  # in seconds


class Call:
    """The call that a worker thread is running, as seen by the function that was called."""

    _local = threading.local()

    def __init__(self, number: int, pipe: BinaryIO, pipe_lock: threading.Lock) -> None:
        self.cancelled = threading.Event()
        self._number = number
        self._pipe = pipe
        self._pipe_lock = pipe_lock

    @classmethod
    def current(cls) -> "Call":
        call: Call = cls._local.call
        return call

    def run(self, request: Request) -> None:
        Call._local.call = self
        try:
            with _importing:  # two threads entering one package at different modules can see it half imported
                function = getattr(importlib.import_module(request.module), request.function)
            if request.limit:
                # This watchdog needs no GIL, so it also ends native code that hangs after the parent has died.
                faulthandler.dump_traceback_later(request.limit, exit=True)
            result = None if self.cancelled.is_set() else function(*request.arguments)
            if inspect.isgenerator(result):
                self._send_items(result)
                result = None
            self._send("result", result)
        except BaseException as error:  # Rust panics do not derive from Exception
            if not isinstance(error, DeskhandError):
                traceback.print_exc()
            self._send("error", explain(error))
        finally:
            if request.limit:
                faulthandler.cancel_dump_traceback_later()

    def _send_items(self, items: Generator[object, Any, Any]) -> None:
        with contextlib.closing(items):
            for item in items:
                if self.cancelled.is_set():
                    break
                self._send("item", item)

    def _send(self, kind: ReplyKind, value: object) -> None:
        with self._pipe_lock:
            self._pipe.write(frame((self._number, kind, value)))
            self._pipe.flush()


def frame(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(data)) + data


def _lower_priority(nice: int) -> None:
    if sys.platform == "win32":
        import psutil

        priority = psutil.IDLE_PRIORITY_CLASS if nice == LOWEST else psutil.BELOW_NORMAL_PRIORITY_CLASS
        psutil.Process().nice(priority)
    else:
        os.nice(nice)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """The pipes for requests and replies, moved off the standard streams: libraries print, and their programs read."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def main(threads: int, nice: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if nice:
        _lower_priority(nice)
    requests, replies = _take_pipes()
    pool = ThreadPoolExecutor(threads)
    pipe_lock = threading.Lock()
    calls: dict[int, Call] = {}

    def run(number: int, request: Request) -> None:
        calls[number].run(request)
        del calls[number]

    while header := requests.read(HEADER.size):
        (size,) = HEADER.unpack(header)
        number, request = pickle.loads(requests.read(size))
        if request:
            calls[number] = Call(number, replies, pipe_lock)
            pool.submit(run, number, request)
        elif call := calls.get(number):  # a number without a request cancels that call
            call.cancelled.set()
    os._exit(0)  # the parent is gone
