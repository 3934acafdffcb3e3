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

from deskhand.system import batch_files, programs, windows_job

# The keeper kills its own process group, so it reports the program's exit code as a last line of standard error.
_EXIT_PREFIX = "\n[exit code "
_POLL_SECONDS = 0.3


def command(*program: str) -> list[str]:
    """Start it in a session of its own, so that the keeper's process group holds nothing else."""
    return [*programs.own(__name__, "-E"), str(os.getpid()), *program]


def split_exit_code(output: str) -> tuple[str, int | None]:
    """What the program printed, and its exit code if it has ended."""
    text, prefix, rest = output.rstrip().rpartition(_EXIT_PREFIX)
    code = rest.removesuffix("]")
    if prefix and rest.endswith("]") and code.removeprefix("-").isdecimal():
        return text, int(code)
    return output, None


def end(keeper_id: int) -> None:
    _kill_descendants(keeper_id)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(keeper_id, signal.SIGKILL)


def _kill_descendants(process_id: int) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(process_id).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()


def _command(program: list[str]) -> list[str] | str:
    if sys.platform == "win32" and batch_files.is_batch_file(program[0]):
        shell = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
        return batch_files.command_line(shell, program)
    return program


def main(parent_id: int, program: list[str]) -> None:
    windows_job.end_descendants_with_this_process()
    # Unless the streams are named, Windows gives a program without a window those of a new, hidden console.
    child = subprocess.Popen(
        _command(program), stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr, creationflags=programs.NO_WINDOW
    )
    import psutil  # while the program starts

    def watch_parent() -> None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        _kill_descendants(os.getpid())

    signal.signal(signal.SIGTERM, lambda *_: _kill_descendants(os.getpid()))
    threading.Thread(target=watch_parent, daemon=True).start()
    code = child.wait()
    with contextlib.suppress(OSError):
        print(f"{_EXIT_PREFIX}{code}]", file=sys.stderr, flush=True)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # what the program left running in the background


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
