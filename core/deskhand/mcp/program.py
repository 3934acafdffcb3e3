"""A stdio server's program: finding it, its environment, and what it writes to standard error."""

import asyncio
import codecs
import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from functools import cache

from deskhand.mcp.config import Server
from deskhand.protocol.base import DeskhandError
from deskhand.system import keeper

KEPT_CHARACTERS = 20_000
# The SDK passes on only a few variables. Servers also need these, none of which is a key.
_PASSED = re.compile(
    r"(https?|all|no)_proxy|ssl_cert_(file|dir)|node_extra_ca_certs|requests_ca_bundle|lang|lc_\w+|tz|tmpdir"
    r"|display|wayland_display|xdg_\w+|npm_config_registry|(uv|pip)_(default_)?index(_url)?",
    re.IGNORECASE,
)


@cache
def _login_path() -> str:
    """Started from the Dock or a launcher, a program lacks the PATH that the user's shell sets up."""
    if sys.platform != "win32" and (shell := os.environ.get("SHELL")):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            quiet = subprocess.DEVNULL
            listed = subprocess.run(
                [shell, "-ilc", "env"],
                stdin=quiet,
                stdout=subprocess.PIPE,
                stderr=quiet,
                timeout=5,
                start_new_session=True,
            )
            return "".join(re.findall(r"^PATH=(.*)", os.fsdecode(listed.stdout), re.MULTILINE)[-1:])
    return ""


def command_line(server: Server) -> tuple[list[str], dict[str, str]]:
    """May block for a few seconds."""
    environment = {name: value for name, value in os.environ.items() if _PASSED.fullmatch(name)} | server.env
    path, words = environment.get("PATH") or os.environ.get("PATH", ""), [server.command.strip(), *server.args]
    if not server.args and " " in words[0] and not os.path.exists(words[0]):  # the whole line was typed as the command
        with contextlib.suppress(ValueError):
            words = shlex.split(words[0], posix=sys.platform != "win32")
    name = os.path.expanduser(words[0])
    name = os.path.join(os.path.expanduser(server.cwd), name) if server.cwd and os.path.dirname(name) else name
    if not shutil.which(name, path=path):
        path = os.pathsep.join(filter(None, (path, _login_path())))
    if not (program := shutil.which(name, path=path)):
        raise DeskhandError("input", f"The command “{words[0]}” was not found.", "Install it, or give its full path.")
    return keeper.command(os.path.abspath(program), *words[1:]), environment | {"PATH": path}


class ErrorLog:
    """The end of a server's standard error, in memory only: servers print their keys."""

    def __init__(self) -> None:
        reading, writing = os.pipe()
        self.pipe, self.text, self.closed = os.fdopen(writing, "w"), "", asyncio.Event()
        threading.Thread(target=self._read, args=(reading, asyncio.get_running_loop()), daemon=True).start()

    @property
    def exit_code(self) -> str | None:
        return keeper.outcome(self.text)[1]

    def _read(self, reading: int, loop: asyncio.AbstractEventLoop) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            while data := pipe.read(65536):
                self.text = (self.text + decoder.decode(data))[-KEPT_CHARACTERS:]
        with contextlib.suppress(RuntimeError):  # the loop may be gone
            loop.call_soon_threadsafe(self.closed.set)
