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
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from deskhand.common.errors import explain
from deskhand.protocol.base import DeskhandError

HEADER = struct.Struct("<Q")
LOW, LOWEST = 10, 19  # priorities. The lowest can starve, so it does not suit work with a time limit
_PR_SET_PDEATHSIG = 1
_importing = threading.Lock()


class Call:
    """The call that a worker thread is running, as seen by the function that was called."""

    _local = threading.local()

    def __init__(self, number: int, pipe: BinaryIO, pipe_lock: threading.Lock) -> None:
        self.cancelled = threading.Event()
        self._number, self._pipe, self._pipe_lock = number, pipe, pipe_lock

    @classmethod
    def current(cls) -> "Call":
        call: Call = cls._local.call
        return call

    def send(self, kind: str, value: object) -> None:
        with self._pipe_lock:
            self._pipe.write(frame((self._number, kind, value)))
            self._pipe.flush()

    def run(self, module: str, name: str, arguments: tuple[Any, ...], limit: float | None) -> None:
        Call._local.call = self
        try:
            with _importing:  # two threads entering one package at different modules can see it half imported
                function = getattr(importlib.import_module(module), name)
            if limit:
                # This watchdog needs no GIL, so it also ends native code that hangs after the parent has died.
                faulthandler.dump_traceback_later(limit, exit=True)
            result = None if self.cancelled.is_set() else function(*arguments)
            if inspect.isgenerator(result):
                with contextlib.closing(result):
                    for item in result:
                        if self.cancelled.is_set():
                            break
                        self.send("item", item)
                result = None
            self.send("result", result)
        except BaseException as error:  # Rust panics do not derive from Exception
            if not isinstance(error, DeskhandError):
                traceback.print_exc()
            self.send("error", explain(error))
        finally:
            if limit:
                faulthandler.cancel_dump_traceback_later()


def frame(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(data)) + data


def _lower_priority(nice: int) -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if nice == LOWEST else psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(nice)


def main(threads: int, nice: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if nice:
        _lower_priority(nice)
    # Libraries print, and programs that they start read: both are kept away from the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    pool, pipe_lock = ThreadPoolExecutor(threads), threading.Lock()
    calls: dict[int, Call] = {}

    def run(number: int, request: tuple[str, str, tuple[Any, ...], float | None]) -> None:
        calls[number].run(*request)
        del calls[number]

    while header := requests.read(HEADER.size):
        number, request = pickle.loads(requests.read(*HEADER.unpack(header)))
        if request:
            calls[number] = Call(number, replies, pipe_lock)
            pool.submit(run, number, request)
        elif call := calls.get(number):
            call.cancelled.set()
    os._exit(0)  # the parent is gone
