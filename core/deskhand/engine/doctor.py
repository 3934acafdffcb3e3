"""Tries each part that can be missing or broken on a computer, and says what to do about it."""

import asyncio
import contextlib
import os
import platform
import shutil
import sqlite3
import urllib.request
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.common.errors import explain
from deskhand.documents import office
from deskhand.mcp import config, program
from deskhand.models.openai_compatible import OpenAICompatible
from deskhand.models.registry import Models
from deskhand.protocol import activity, agents, library, tools
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import TestModel
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.upkeep import Check
from deskhand.serving.host import Host
from deskhand.settings import secrets
from deskhand.system.http import Http, StatusError
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.library import checkup
    from deskhand.models.runtime import llama
else:
    llama = RemoteModule("deskhand.models.runtime.llama")
    checkup = RemoteModule("deskhand.library.checkup")

LOW_DISK = 1e9
SECONDS = 90


class NoteError(Exception):
    """Something is missing, and Deskhand works without it."""


class Doctor:
    def __init__(self, home: Path, host: Host, models: Models, http: Http) -> None:
        self._home, self._call, self._models, self._http = home, host.call, models, http

    async def examine(self, network: bool) -> tuple[Check, ...]:
        checks: dict[str, Callable[[], Awaitable[str]]] = {
            "Version": lambda: asyncio.to_thread(_version),
            "Data folder": self._folder,
            "Database": self._database,
            "Keyring": self._keyring,
            "Default model": lambda: self._model(network),
            "Built-in runtime": lambda: _in_a_worker(llama.features),
            "Ollama": self._ollama,
            "Search engine": lambda: _in_a_worker(checkup.search),
            "PDF and OCR": lambda: _in_a_worker(checkup.reading),
            "LibreOffice": self._office,
            "Library": self._library,
            "MCP servers": lambda: asyncio.to_thread(self._servers),
            "Agents and skills": self._definitions,
            "Proxy": self._proxy,
        }
        checks |= {"Download source": self._source} if network else {}
        return tuple(await asyncio.gather(*map(_checked, checks, checks.values())))

    async def _folder(self) -> str:
        free = shutil.disk_usage(self._home).free
        if not os.access(self._home, os.W_OK):
            raise DeskhandError("disk", f"{self._home} cannot be written to.", "Check the path and its permissions.")
        if free < LOW_DISK:
            raise NoteError(f"The disk of {self._home} has only {free / 1e6:.0f} MB free.")
        return f"{self._home}, with {free / 1e9:.0f} GB free."

    async def _database(self) -> str:
        def sound() -> bool:
            with contextlib.closing(sqlite3.connect(self._home / "deskhand.db")) as connection:
                return bool(connection.execute("PRAGMA quick_check").fetchone()[0] == "ok")

        if not await asyncio.to_thread(sound):
            raise DeskhandError("disk", "The database is damaged.", "Restore it from a backup.")
        if (verdict := await self._call(activity.VerifyLog())).broken is not None:
            raise DeskhandError("disk", f"The log was altered: event {verdict.broken} does not match its hashes.")
        return "The database and its log are intact."

    async def _keyring(self) -> str:
        if not (name := await asyncio.to_thread(secrets.keyring_name)):
            raise NoteError("There is no system keyring, so keys are kept only until Deskhand quits.")
        return name

    async def _model(self, network: bool) -> str:
        try:
            model = await self._models.open()
        except DeskhandError as error:
            raise NoteError(str(error)) if error.problem.kind == "no_model" else error from None
        if network and isinstance(model.backend, OpenAICompatible):
            await self._call(TestModel(None))
        return f"{model.info.name} ({model.info.provider})"

    async def _ollama(self) -> str:
        if (state := (await self._models.overview()).ollama) != "running":
            raise NoteError("Ollama is installed, and not running." if state == "stopped" else "Ollama was not found.")
        return "Ollama is running."

    async def _office(self) -> str:
        if not (found := await asyncio.to_thread(office.program)):
            raise NoteError("LibreOffice was not found. Only .doc, .ppt and WPS files need it.")
        return found

    async def _library(self) -> str:
        statuses = await self._call(library.ListCollections())
        if problems := [f"{one.collection.name}: {one.progress.problem}" for one in statuses if one.progress.problem]:
            raise DeskhandError("input", "\n".join(problems))
        text = f"Files: {sum(one.files for one in statuses):,}. Passages: {sum(one.passages for one in statuses):,}."
        if unread := sum(one.failed for one in statuses):
            raise NoteError(f"{text} " + f"Not read: {unread:,}. The Library page says why.")
        return text

    def _servers(self) -> str:
        """They are not started: that would run programs."""
        entries, problems = config.read(self._home / "mcp.json")[1], []
        for name, entry in entries.items():
            try:
                if (server := config.server(entry)).command and not (server.disabled or "${" in server.command):
                    program.prepare(server)
            except DeskhandError as error:
                problems.append(f"{name}: {error}")
        if problems:
            raise DeskhandError("input", "\n".join(problems))
        return f"Servers that are set up: {len(entries)}."

    async def _definitions(self) -> str:
        own, skills = await self._call(agents.ListAgents()), await self._call(tools.ListSkills())
        problems = [str(one.problem) for one in own if one.problem] + [
            f"{one.name}: {one.problem}" for one in skills if one.problem
        ]
        if problems:
            raise DeskhandError("input", "\n".join(problems))
        return f"Agents: {len(own)}. Skills: {len(skills)}."

    async def _proxy(self) -> str:
        found = await asyncio.to_thread(urllib.request.getproxies)
        address = found.get("https") or found.get("all") or ""
        return address.rpartition("@")[2] if address and found.get("no") != "*" else "No proxy is used."

    async def _source(self) -> str:
        url = (await self._call(GetSettings())).hub_url or os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        with contextlib.suppress(StatusError):  # any answer shows that it is there
            async with self._http.open("The download source", url, wait=15):
                pass
        return f"{url} can be reached."


async def _checked(name: str, check: Callable[[], Awaitable[str]]) -> Check:
    try:
        return Check(name, "ok", await asyncio.wait_for(check(), SECONDS))
    except NoteError as note:
        return Check(name, "note", str(note))
    except TimeoutError:
        return Check(name, "failed", f"It did not answer in {SECONDS} s.")
    except Exception as error:
        return Check(name, "failed", str(explain(error)))


async def _in_a_worker(function: Callable[[], str]) -> str:
    try:
        return await (worker := Worker("check")).call(function)
    finally:
        await worker.close()


def _version() -> str:
    return f"Deskhand {version('deskhand')}, Python {platform.python_version()}, {platform.platform()}"
