"""Starting an Ollama that is installed but not running. It then ends when Deskhand does."""

import asyncio
import contextlib
import os
import subprocess

from deskhand.common.messages import message
from deskhand.models.ollama import Ollama
from deskhand.protocol.base import DeskhandError
from deskhand.system import keeper, launch, programs
from deskhand.system.http import is_loopback
from deskhand.system.worker import without_secrets

START_SECONDS = 30
POLL_SECONDS = 0.1
_USUAL_FOLDERS = (
    "/Applications/Ollama.app/Contents/Resources",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "~/AppData/Local/Programs/Ollama",
)


def installed() -> str | None:
    """Asked whenever models are listed, so it does not wait for the login shell as `launch.find` would."""
    usual = os.pathsep.join(map(os.path.expanduser, _USUAL_FOLDERS))
    return programs.which("ollama") or programs.which("ollama", path=usual)


class OllamaProgram:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._starting = asyncio.Lock()

    async def start(self, server: Ollama) -> None:
        async with self._starting:
            if await server.answers():
                return
            program = installed()
            if not (program and is_loopback(server.url)):
                cause = message("ollama.unreachable", "Ollama cannot be reached at {url}.", url=server.url)
                if program:
                    raise DeskhandError("unreachable", cause, message("ollama.start_it", "Start it, then retry."))
                advice = message("ollama.install_it", "Install it, or choose another model.")
                raise DeskhandError("unreachable", cause, advice)

            await self.close()
            self._process = await _serve(program, server.url)
            if not await _comes_up(self._process, server):
                cause = message(
                    "ollama.would_not_start", "Ollama cannot be reached at {url}, and would not start.", url=server.url
                )
                raise DeskhandError("unreachable", cause, message("ollama.see_why", "Run `ollama serve` to see why."))

    async def close(self) -> None:
        if self._process and self._process.returncode is None:
            keeper.end(self._process.pid)
            await self._process.wait()


async def _serve(program: str, url: str) -> asyncio.subprocess.Process:
    environment = without_secrets(online=True) | {"OLLAMA_HOST": url}
    prepared = await asyncio.to_thread(launch.prepare, launch.Program((program, "serve"), environment))
    return await asyncio.create_subprocess_exec(
        *prepared.command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=prepared.environment,
        start_new_session=True,
        creationflags=programs.NO_WINDOW,
    )


async def _comes_up(process: asyncio.subprocess.Process, server: Ollama) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(START_SECONDS):
            while process.returncode is None:
                if await server.answers():
                    return True
                await asyncio.sleep(POLL_SECONDS)
    return False
