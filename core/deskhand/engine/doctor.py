"""Tries each part that can be missing or broken on a computer, and says what to do about it."""

import asyncio
import contextlib
import os
import platform
import shutil
import sqlite3
import urllib.request
from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.common.errors import CHECK_PATH, explain
from deskhand.common.messages import lines, message, problem_text, sentences
from deskhand.documents import office
from deskhand.library.indexing.repair import HOW_TO_FINISH, rebuilding
from deskhand.mcp import config, program
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.registry import Models
from deskhand.protocol import activity, agents, library, model_store, tools
from deskhand.protocol.base import DeskhandError, Message, Problem, Text
from deskhand.protocol.models import TestModel
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.upkeep import Check
from deskhand.serving.host import Host
from deskhand.settings import secrets
from deskhand.store.database import is_sound
from deskhand.system.http import Http, StatusError
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.library import checkup
    from deskhand.models.runtime import devices
else:
    devices = RemoteModule("deskhand.models.runtime.devices")
    checkup = RemoteModule("deskhand.library.checkup")

MEGABYTE = 1e6
GIGABYTE = 1e9
LOW_DISK = 1 * GIGABYTE
CHECK_SECONDS = 90
SOURCE_SECONDS = 15


class NoteError(Exception):
    """Something is missing, and Deskhand works without it."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text


class Doctor:
    """Each check returns what it found, or raises: a NoteError for a note, and anything else for a failure."""

    def __init__(self, home: Path, host: Host, models: Models, http: Http) -> None:
        self._home = home
        self._call = host.call
        self._models = models
        self._http = http

    async def examine(self, network: bool) -> tuple[Check, ...]:
        checks = [
            _run(message("doctor.version", "Version"), asyncio.to_thread(_version)),
            _run(message("doctor.data_folder", "Data folder"), self._folder()),
            _run(message("doctor.database", "Database"), self._database()),
            _run(message("doctor.keyring", "Keyring"), self._keyring()),
            _run(message("doctor.default_model", "Default model"), self._model(network)),
            _run(message("doctor.runtime", "Built-in runtime"), _in_a_worker(devices.features)),
            _run("GPU", self._gpu()),
            _run("Ollama", self._ollama()),
            _run(message("doctor.search_engine", "Search engine"), _in_a_worker(checkup.search)),
            _run(message("doctor.pdf_and_ocr", "PDF and OCR"), _in_a_worker(checkup.reading)),
            _run("LibreOffice", self._office()),
            _run(message("doctor.library", "Library"), self._library()),
            _run(message("doctor.mcp_servers", "MCP servers"), asyncio.to_thread(self._servers)),
            _run(message("doctor.agents_and_skills", "Agents and skills"), self._agents_and_skills()),
            _run(message("doctor.proxy", "Proxy"), self._proxy()),
        ]
        if network:
            checks.append(_run(message("doctor.download_source", "Download source"), self._download_source()))
        return tuple(await asyncio.gather(*checks))

    async def _folder(self) -> Text:
        home = self._home
        free = shutil.disk_usage(home).free
        if not os.access(home, os.W_OK):
            cause = message("doctor.not_writable", "{folder} cannot be written to.", folder=home)
            raise DeskhandError("disk", cause, CHECK_PATH)
        if free < LOW_DISK:
            raise NoteError(
                message(
                    "doctor.low_disk",
                    "The disk of {folder} has only {megabytes:.0f} MB free.",
                    folder=home,
                    megabytes=free / MEGABYTE,
                )
            )
        return message(
            "doctor.free_space", "{folder}, with {gigabytes:.0f} GB free.", folder=home, gigabytes=free / GIGABYTE
        )

    async def _database(self) -> Text:
        if not await asyncio.to_thread(_is_sound, self._home / "deskhand.db"):
            cause = message("doctor.database_damaged", "The database is damaged.")
            raise DeskhandError("disk", cause, message("doctor.restore", "Restore it from a backup."))
        verdict = await self._call(activity.VerifyLog())
        if verdict.broken is not None:
            cause = message(
                "doctor.log_altered",
                "The log was altered: event {event} does not match its hashes.",
                event=verdict.broken,
            )
            raise DeskhandError("disk", cause)
        return message("doctor.database_intact", "The database and its log are intact.")

    async def _keyring(self) -> Text:
        if name := await asyncio.to_thread(secrets.keyring_name):
            return name
        raise NoteError(
            message("doctor.no_keyring", "There is no system keyring, so keys are kept only until Deskhand quits.")
        )

    async def _model(self, network: bool) -> Text:
        try:
            model = await self._models.open()
        except DeskhandError as error:
            if error.problem.kind == "no_model":
                raise NoteError(problem_text(error.problem)) from None
            raise
        if network and isinstance(model.backend, EndpointBackend):
            await self._call(TestModel(model=None))
        return f"{model.info.name} ({model.info.provider})"

    async def _gpu(self) -> Text:
        offers = await self._call(model_store.ListOffers())
        if offers.hardware.driver_failed:
            raise NoteError(offers.gpu_use)
        if offers.hardware.offloads:
            return _about(offers.hardware.gpu, offers.gpu_use)
        return offers.gpu_use

    async def _ollama(self) -> Text:
        overview = await self._models.overview()
        match overview.ollama:
            case "running":
                return message("doctor.ollama_running", "Ollama is running.")
            case "stopped":
                raise NoteError(message("doctor.ollama_stopped", "Ollama is installed, and not running."))
            case "absent":
                raise NoteError(message("doctor.ollama_absent", "Ollama was not found."))

    async def _office(self) -> Text:
        if path := await asyncio.to_thread(office.program):
            return path
        raise NoteError(
            message("doctor.no_office", "LibreOffice was not found. Only .doc, .ppt and WPS files need it.")
        )

    async def _library(self) -> Text:
        notes = []
        for status in await self._call(library.ListCollections()):
            collection = status.collection
            if not status.progress.problem and await self._call(library.CheckIndex(collection.id)):
                notes.append(
                    message("doctor.index_repaired", "The index of “{name}” was repaired.", name=collection.name)
                )
        statuses = await self._call(library.ListCollections())
        problems: list[Text] = []
        for status in statuses:
            if status.progress.problem:
                problems.append(_about(status.collection.name, status.progress.problem))
            elif status.rebuilding:
                problems.append(sentences(rebuilding(status.collection.name), HOW_TO_FINISH))
        _raise_if_any(problems)
        totals = message(
            "doctor.library_totals",
            "Files: {files:,}. Passages: {passages:,}.",
            files=sum(status.files for status in statuses),
            passages=sum(status.passages for status in statuses),
        )
        if failed := sum(status.failed for status in statuses):
            unread = message("doctor.unread_files", "Not read: {count:,}. The Library page says why.", count=failed)
            notes.append(unread)
        for status in statuses:
            notes += [message("doctor.missing_folder", "{path} is missing.", path=path) for path in status.missing]
        if notes:
            raise NoteError(sentences(totals, *notes))
        return totals

    def _servers(self) -> Text:
        """They are not started: that would run programs."""
        _, entries = config.read(self._home / "mcp.json")
        problems = []
        for name, entry in entries.items():
            try:
                server = config.server(entry)
                if server.command and not server.disabled and "${" not in server.command:
                    program.prepare(server)
            except DeskhandError as error:
                problems.append(_about(name, error.problem))
        _raise_if_any(problems)
        return message("doctor.server_count", "Servers that are set up: {count}.", count=len(entries))

    async def _agents_and_skills(self) -> Text:
        all_agents = await self._call(agents.ListAgents())
        skills = await self._call(tools.ListSkills())
        problems = [agent.problem for agent in all_agents if agent.problem]  # these name their file
        problems += [_about(skill.name, skill.problem) for skill in skills if skill.problem]
        _raise_if_any(problems)
        return message(
            "doctor.agent_and_skill_count",
            "Agents: {agents}. Skills: {skills}.",
            agents=len(all_agents),
            skills=len(skills),
        )

    async def _proxy(self) -> Text:
        proxies = await asyncio.to_thread(urllib.request.getproxies)
        address = proxies.get("https") or proxies.get("all")
        if not address or proxies.get("no") == "*":
            return message("doctor.no_proxy", "No proxy is used.")
        _credentials, _, host = address.rpartition("@")
        return host

    async def _download_source(self) -> Text:
        settings = await self._call(GetSettings())
        url = settings.hub_url or os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        server = message("doctor.the_download_source", "The download source")
        with contextlib.suppress(StatusError):  # any answer shows that it is there
            async with self._http.open(server, url, wait=SOURCE_SECONDS):
                pass
        return message("doctor.reachable", "{url} can be reached.", url=url)


async def _run(name: Text, check: Awaitable[Text]) -> Check:
    try:
        return Check(name, "ok", await asyncio.wait_for(check, CHECK_SECONDS))
    except NoteError as note:
        return Check(name, "note", note.text)
    except TimeoutError:
        detail = message("doctor.timed_out", "It did not answer in {seconds} s.", seconds=CHECK_SECONDS)
        return Check(name, "failed", detail)
    except Exception as error:
        return Check(name, "failed", problem_text(explain(error)))


async def _in_a_worker(function: Callable[[], Text]) -> Text:
    worker = Worker("check")
    try:
        return await worker.call(function)
    finally:
        await worker.close()


def _about(name: str, problem: Problem | Text) -> Message:
    return message("doctor.named_problem", "{name}: {problem}", name=name, problem=problem)


def _raise_if_any(problems: Sequence[Text]) -> None:
    if problems:
        raise DeskhandError("input", lines(problems))


def _is_sound(database: Path) -> bool:
    with contextlib.closing(sqlite3.connect(database)) as connection:
        return is_sound(connection)


def _version() -> str:
    return f"Deskhand {version('deskhand')}, Python {platform.python_version()}, {platform.platform()}"
