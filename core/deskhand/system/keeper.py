"""Runs a program, and ends it with all that it started once Deskhand is gone, even if Deskhand was killed.

Arguments: PARENT_ID PROGRAM ARGUMENT...
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time

from deskhand.system import programs

_EXIT_LINE = "\n[exit code {}]"


def command(*program: str) -> list[str]:
    """Start it in a session of its own, so that the keeper's process group holds nothing else."""
    return [*programs.own(__name__, "-E"), str(os.getpid()), *program]


def outcome(output: str) -> tuple[str, str | None]:
    """What the program printed, and its exit code if it has ended."""
    text, found, code = output.rstrip().rpartition(_EXIT_LINE.partition("{")[0])
    return (text, code[:-1]) if found and code[:-1].lstrip("-").isdecimal() else (output, None)


def end(keeper: int) -> None:
    _end_tree(keeper)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(keeper, signal.SIGKILL)


def _end_tree(root: int) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(root).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()


def main(parent: int, program: list[str]) -> None:
    child = subprocess.Popen(program, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
    import psutil

    def watch() -> None:
        with contextlib.suppress(psutil.Error):
            owner = psutil.Process(parent)
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.3)
        _end_tree(os.getpid())

    signal.signal(signal.SIGTERM, lambda *_: _end_tree(os.getpid()))
    threading.Thread(target=watch, daemon=True).start()
    code = child.wait()
    with contextlib.suppress(OSError):
        print(_EXIT_LINE.format(code), file=sys.stderr, flush=True)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # what the program left running in the background


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
