"""A stdio server's program: finding it, its environment, and what it writes to standard error."""

import asyncio
import codecs
import contextlib
import os
import re
import threading
from pathlib import Path

from deskhand.common import command_lines
from deskhand.common.messages import message
from deskhand.mcp.config import Server
from deskhand.protocol.base import DeskhandError
from deskhand.system import keeper, launch

KEPT_CHARACTERS = 20_000
_READ_BYTES = 65536
# The SDK passes on only a few variables. Servers also need these, none of which is a key.
_PASSED = re.compile(
    r"(https?|all|no)_proxy|ssl_cert_(file|dir)|node_extra_ca_certs|requests_ca_bundle|lang|lc_\w+|tz|tmpdir"
    r"|display|wayland_display|xdg_\w+|npm_config_registry|(uv|pip)_(default_)?index(_url)?",
    re.IGNORECASE,
)


def prepare(server: Server) -> launch.Program:
    """What to start for a server. Can block for a few seconds, so call it off the event loop."""
    environment = {name: value for name, value in os.environ.items() if _PASSED.fullmatch(name)} | server.env
    folder = Path(os.path.expanduser(server.cwd)) if server.cwd else None
    typed_name, *arguments = _words(server)
    name = os.path.expanduser(typed_name)
    if folder and os.path.dirname(name):
        name = os.path.join(folder, name)
    program = launch.find(name, path=environment.get("PATH"))
    if not program:
        raise DeskhandError(
            "input",
            message("mcp.command_not_found", "The command “{command}” was not found.", command=typed_name),
            message("mcp.install_command", "Install it, or give its full path."),
        )
    return launch.prepare(launch.Program((program, *arguments), environment, folder))


def _words(server: Server) -> list[str]:
    """The command and its arguments, even if the whole line was typed as the command."""
    command = server.command.strip()
    if not server.args and " " in command and not os.path.exists(command):
        with contextlib.suppress(ValueError):
            return command_lines.split(command)
    return [command, *server.args]


class ErrorLog:
    """The end of a server's standard error, in memory only: servers print their keys."""

    def __init__(self) -> None:
        reading, writing = os.pipe()
        self.pipe = os.fdopen(writing, "w")
        self.text = ""
        self.closed = asyncio.Event()
        threading.Thread(target=self._read, args=(reading, asyncio.get_running_loop()), daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        _, exit_code = keeper.split_exit_code(self.text)
        return exit_code

    def _read(self, reading: int, loop: asyncio.AbstractEventLoop) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            while data := pipe.read(_READ_BYTES):
                self.text = (self.text + decoder.decode(data))[-KEPT_CHARACTERS:]
        with contextlib.suppress(RuntimeError):  # the loop may be gone
            loop.call_soon_threadsafe(self.closed.set)
