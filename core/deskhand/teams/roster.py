"""The agents' files, and the versions that they have had."""

import asyncio
import hashlib
import re
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.common.decoding import decode
from deskhand.common.errors import CHOOSE_ANOTHER_NAME
from deskhand.common.messages import message, problem_text
from deskhand.common.paths import is_device_name
from deskhand.protocol.agents import AgentInfo, AgentSpec, Case, Rollout, Version
from deskhand.protocol.base import DeskhandError, Value
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.system import resources
from deskhand.system.disk import replace_file
from deskhand.teams import definitions

# Enough for one character too many, in any encoding.
MAX_BYTES = 4 * (definitions.MAX_LENGTH + 1)


class AgentFile(Value):
    info: AgentInfo
    path: Path
    text: str = ""

    @property
    def key(self) -> str:
        return self.info.name.casefold()


class AgentRecord(Value):
    """What is kept about an agent beside its file, which always holds the live version."""

    versions: tuple[Version, ...] = ()
    rollout: Rollout | None = None
    cases: tuple[Case, ...] = ()

    def number_of(self, text: str) -> int | None:
        for version in self.versions:
            if version.text.strip() == text.strip():
                return version.number
        return None

    def text_of(self, number: int) -> str:
        if not 1 <= number <= len(self.versions):
            cause = message("agents.no_version", "The agent has no version {number}.", number=number)
            raise DeskhandError("input", cause)
        return self.versions[number - 1].text


class LiveAgent(NamedTuple):
    spec: AgentSpec
    version: int
    record: AgentRecord


class Roster:
    def __init__(self, home: Path, database: Database) -> None:
        self._folder = home / "agents"
        self.records = Items(database, "agent", AgentRecord)

    async def files(self) -> dict[str, AgentFile]:
        """By name, case-folded. The user's file replaces the example of the same name."""
        return await asyncio.to_thread(self._read_all)

    async def file(self, name: str) -> AgentFile:
        """Finds an agent by its own name, or else by its file's."""
        files = await self.files()
        by_stem = {file.path.stem.casefold(): file for file in files.values()}
        key = name.strip().casefold()
        if file := files.get(key) or by_stem.get(key):
            return file
        known = ", ".join(file.info.name for file in files.values())
        cause = message("agents.unknown", "There is no agent named “{name}”.", name=name)
        raise DeskhandError("input", cause, message("agents.known", "The agents are: {names}.", names=known))

    async def live(self, name: str) -> LiveAgent:
        """Returns what an agent's file defines. A file that was changed by hand becomes a version here."""
        file = await self.file(name)
        if not file.info.spec:
            raise DeskhandError("input", file.info.problem, message("agents.mend_it", "Mend it on the Agents page."))
        record = await self.records.get(file.key)
        if not record or not record.number_of(file.text):
            record = await self._add_version(file.key, file.text)
        version = record.number_of(file.text)
        assert version
        return LiveAgent(file.info.spec, version, record)

    async def choose(self, name: str, conversation: str, earlier: list[int]) -> tuple[str, int]:
        """Returns the name and the version for a turn. `earlier` are the versions that answered the turns before."""
        live = await self.live(name)
        trial = live.record.rollout
        if trial and _takes_part(trial, conversation, earlier):
            return live.spec.name, trial.version
        return live.spec.name, live.version

    async def spec(self, name: str, version: int) -> AgentSpec:
        record = await self.records.get(name.casefold()) or AgentRecord()
        return definitions.parse(record.text_of(version), name)

    async def save(self, text: str, replaces: str, trial: bool) -> str:
        """Returns the agent's name. A trial becomes a version, and leaves the file as it is."""
        name = definitions.parse(text).name
        key = name.casefold()
        files = await self.files()
        old = await self.file(replaces) if replaces else None
        if key in files and files[key] != old:
            cause = message("agents.exists", "An agent named “{name}” exists already.", name=name)
            raise DeskhandError("input", cause, CHOOSE_ANOTHER_NAME)
        if trial and (not old or old.key != key):
            cause = message("agents.bad_trial", "A trial is a version of an agent that exists, under the same name.")
            raise DeskhandError("input", cause)
        if old and old.info.spec:  # its versions and cases follow a change of name
            live = await self.live(old.info.name)
            await self.records.put(key, live.record)
        await self._add_version(key, text)
        if not trial:
            await self._write(name, text, old)
        return name

    async def delete(self, name: str) -> None:
        file = await self.file(name)
        if file.info.example:
            raise DeskhandError("input", message("agents.example_stays", "An example cannot be deleted."))
        file.path.unlink()
        await self.records.delete(file.key)

    async def _write(self, name: str, text: str, old: AgentFile | None) -> None:
        if not old or old.info.example:
            await asyncio.to_thread(replace_file, self._free_path(name), text.encode())
            return
        await asyncio.to_thread(replace_file, old.path, text.encode())
        if old.key != name.casefold():
            await self.records.delete(old.key)

    async def _add_version(self, key: str, text: str) -> AgentRecord:
        def add(stored: AgentRecord | None) -> AgentRecord:
            record = stored or AgentRecord()
            if record.number_of(text):
                return record
            version = Version(number=len(record.versions) + 1, time=time.time(), text=text)
            return replace(record, versions=(*record.versions, version))

        return await self.records.change(key, add)

    def _free_path(self, name: str) -> Path:
        stem = re.sub(r"[\W_]+", "-", name).strip("-").lower() or "agent"
        path = self._folder / f"{stem}.yaml"
        number = 1
        while is_device_name(path.name) or path.exists():
            number += 1
            path = self._folder / f"{stem}-{number}.yaml"
        return path

    def _read_all(self) -> dict[str, AgentFile]:
        files: dict[str, AgentFile] = {}
        for folder in (resources.folder("agents"), self._folder):
            for path in _yaml_files(folder):
                file = _read(path, example=folder != self._folder)
                other = files.get(file.key)
                if other and not other.info.example:
                    file = _name_clash(file, other)
                files[file.key] = file
        return files


def _takes_part(trial: Rollout, conversation: str, earlier: list[int]) -> bool:
    """Only a new conversation joins a trial, and then it stays in it."""
    if earlier:
        return earlier[-1] == trial.version
    digest = hashlib.sha256(f"{conversation} {trial.version}".encode()).digest()
    lot = int.from_bytes(digest[:4]) / 2**32  # from 0 to 1, and the same each time
    return lot < trial.share


def _yaml_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


def _read(path: Path, example: bool) -> AgentFile:
    try:
        with path.open("rb") as file:
            text = decode(file.read(MAX_BYTES))
    except (UnicodeError, OSError) as error:
        problem = message("agents.unreadable", "{file} cannot be read: {error}.", file=path.name, error=error)
        return AgentFile(AgentInfo(path.stem, spec=None, problem=problem), path)
    try:
        spec = definitions.parse(text, path.name)
    except DeskhandError as error:
        info = AgentInfo(_apparent_name(text) or path.stem, spec=None, problem=problem_text(error.problem))
        return AgentFile(info, path, text)
    return AgentFile(AgentInfo(spec.name, spec, example=example), path, text)


def _apparent_name(text: str) -> str:
    """Returns the name in a text that does not parse, or nothing."""
    line = re.search(r"^name: *(\S.*)", text, re.MULTILINE | re.IGNORECASE)
    return line[1].strip(" \"'") if line else ""


def _name_clash(file: AgentFile, other: AgentFile) -> AgentFile:
    problem = message(
        "agents.same_name", "{file} has the same name as {other}.", file=file.path.name, other=other.path.name
    )
    return replace(file, info=AgentInfo(file.path.name, spec=None, problem=problem))
