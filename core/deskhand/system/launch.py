"""The one way to start a program on the user's behalf: approved code, an MCP server or LibreOffice.

Each runs under the keeper, with the PATH of the user's login shell after its own.
"""

import asyncio
import contextlib
import functools
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from deskhand.protocol.base import Value
from deskhand.system import keeper, programs

Limit = Literal["time", "output"]

_LOGIN_SHELL_SECONDS = 5
_EXIT_SECONDS = 2
_READ_BYTES = 65536
_asking_shell = threading.Lock()


class Program(Value):
    command: tuple[str, ...]  # the program's path, then its arguments
    environment: Mapping[str, str]
    folder: Path | None = None


class Outcome(Value):
    output: str  # standard output and standard error together
    exit_code: int | None  # None if the program did not end by itself
    stopped_for: Limit | None = None


def find(name: str, *, path: str | None = None, folders: Iterable[str] = ()) -> str | None:
    """The full path of a program, from `path` (by default the PATH), `folders` or the login shell's PATH.

    Can block for a few seconds, so call it off the event loop.
    """
    usual = _joined(path or os.environ.get("PATH", ""), *folders)
    program = programs.which(name, usual) or programs.which(name, login_path())
    return os.path.abspath(program) if program else None


def prepare(program: Program) -> Program:
    """What to start in place of `program`, for a caller that talks to it. Start it in a session of its own.

    Can block for a few seconds, so call it off the event loop.
    """
    path = _joined(program.environment.get("PATH") or os.environ.get("PATH", ""), login_path())
    return Program(
        command=tuple(keeper.command(*program.command)),
        environment={**program.environment, "PATH": path},
        folder=program.folder,
    )


async def run(program: Program, *, seconds: float, max_output: int) -> Outcome:
    """Run a program without input, until it ends or passes a limit. All that it started ends with it."""
    prepared = await asyncio.to_thread(prepare, program)
    process = await asyncio.create_subprocess_exec(
        *prepared.command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=prepared.folder,
        env=prepared.environment,
        start_new_session=True,
        creationflags=programs.NO_WINDOW,
    )
    try:
        assert process.stdout
        output, stopped_for = await _read(process.stdout, seconds, max_output)
    finally:
        keeper.end(process.pid)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), _EXIT_SECONDS)
    text, exit_code = keeper.split_exit_code(output.decode(errors="replace"))
    return Outcome(output=text, exit_code=exit_code, stopped_for=stopped_for)


def login_path() -> str:
    """The PATH that the user's shell sets up, which Deskhand lacks when the Dock or a launcher starts it."""
    shell = os.environ.get("SHELL")
    if sys.platform == "win32" or not shell:
        return ""
    with _asking_shell:  # servers start together, and the shell is asked only once
        return _path_of(shell)


@functools.cache
def _path_of(shell: str) -> str:
    try:
        variables = subprocess.run(
            [shell, "-ilc", "env"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_LOGIN_SHELL_SECONDS,
            start_new_session=True,
        ).stdout
    except subprocess.TimeoutExpired as error:  # a profile may leave an agent running, which holds the pipe open
        variables = error.stdout or b""
    except OSError:
        return ""
    paths: list[str] = re.findall(r"^PATH=(.*)", os.fsdecode(variables), re.MULTILINE)
    return paths[-1] if paths else ""


def _joined(*paths: str) -> str:
    """One search path from several, with each folder once."""
    folders = os.pathsep.join(paths).split(os.pathsep)
    return os.pathsep.join(folder for folder in dict.fromkeys(folders) if folder)


async def _read(stream: asyncio.StreamReader, seconds: float, max_output: int) -> tuple[bytes, Limit | None]:
    """The output, and the limit that was passed, if any."""
    output = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while piece := await stream.read(_READ_BYTES):
                output += piece
                if len(output) > max_output:
                    return bytes(output), "output"
    except TimeoutError:
        return bytes(output), "time"
    return bytes(output), None
