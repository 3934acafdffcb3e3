"""Starting an Ollama that is installed but not running. It then ends when Deskhand does."""

import asyncio
import contextlib
import os
import shutil
import subprocess

from deskhand.models.ollama import Ollama
from deskhand.protocol.base import DeskhandError
from deskhand.system import keeper
from deskhand.system.http import is_loopback
from deskhand.system.worker import without_secrets

START_SECONDS = 30
_PLACES = (
    "/Applications/Ollama.app/Contents/Resources",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "~/AppData/Local/Programs/Ollama",
)


def installed() -> str | None:
    return shutil.which("ollama") or shutil.which("ollama", path=os.pathsep.join(map(os.path.expanduser, _PLACES)))


class OllamaProgram:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._starting = asyncio.Lock()

    async def start(self, server: Ollama) -> None:
        async with self._starting:
            if await server.answers():
                return
            if not (is_loopback(server.url) and (program := installed())):
                advice = "Start it, then retry." if installed() else "Install it, or choose another model."
                raise DeskhandError("unreachable", f"Ollama cannot be reached at {server.url}.", advice)
            await self.close()
            self._process = process = await asyncio.create_subprocess_exec(
                *keeper.command(program, "serve"),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=without_secrets(online=True) | {"OLLAMA_HOST": server.url},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(START_SECONDS):
                    while process.returncode is None:
                        if await server.answers():
                            return
                        await asyncio.sleep(0.1)
            advice = "Run `ollama serve` to see why."
            raise DeskhandError(
                "unreachable", f"Ollama cannot be reached at {server.url}, and would not start.", advice
            )

    async def close(self) -> None:
        if (process := self._process) and process.returncode is None:
            keeper.end(process.pid)
            await process.wait()
