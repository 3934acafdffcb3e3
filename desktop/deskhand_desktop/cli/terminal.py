"""Reading what the user types at a terminal."""

import asyncio
import contextlib
import ctypes
import sys
import threading
from typing import TextIO

from deskhand_desktop.wording import visible


def is_attended() -> bool:
    """Whether there is a terminal at which someone can be asked."""
    return sys.stdin is not None and _is_terminal(sys.stdin) and _is_terminal(sys.stderr)


def _is_terminal(stream: TextIO) -> bool:
    if not stream.isatty():
        return False
    if sys.platform == "win32":  # where NUL passes for one too
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_uint32())))
    return True


async def read_line(prompt: str) -> str:
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[str] = loop.create_future()

    def deliver(line: str) -> None:
        if not answer.done():
            answer.set_result(line)

    def read() -> None:
        line = sys.stdin.readline().rstrip("\r\n")
        with contextlib.suppress(RuntimeError):  # the loop has closed meanwhile
            loop.call_soon_threadsafe(deliver, line)

    print(visible(prompt), end="", file=sys.stderr, flush=True)
    threading.Thread(target=read, daemon=True).start()  # a thread of the pool would hold up Ctrl+C
    return await answer


async def read_choice(prompt: str) -> str:
    line = await read_line(prompt)
    return line.strip().lower()
