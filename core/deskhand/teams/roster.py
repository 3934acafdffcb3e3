"""The agents' files, and the versions that they have had."""

import asyncio
import hashlib
import re
import time
from pathlib import Path

from deskhand.common.decoding import decode
from deskhand.protocol.agents import AgentInfo, AgentSpec, Case, Rollout, Version
from deskhand.protocol.base import DeskhandError, Value
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.system import resources
from deskhand.system.disk import replace_file
from deskhand.teams import definitions


class File(Value):
    info: AgentInfo
    path: Path
    text: str = ""


class Record(Value):
    """What is kept about an agent beside its file, which always holds the live version."""

    versions: tuple[Version, ...] = ()
    rollout: Rollout | None = None
    cases: tuple[Case, ...] = ()

    def number_of(self, text: str) -> int | None:
        return next((version.number for version in self.versions if version.text.strip() == text.strip()), None)

    def text_of(self, number: int) -> str:
        if not 1 <= number <= len(self.versions):
            raise DeskhandError("input", f"The agent has no version {number}.")
        return self.versions[number - 1].text


class Roster:
    def __init__(self, home: Path, database: Database) -> None:
        self._folder, self.records = home / "agents", Items(database, "agent", Record)

    async def files(self) -> dict[str, File]:
        """By name, case-folded. The user's file replaces the example of the same name."""
        return await asyncio.to_thread(self._read)

    async def file(self, name: str) -> File:
        files = await self.files()
        by_stem = {file.path.stem.casefold(): file for file in files.values()}
        if not (found := (by_stem | files).get(name.strip().casefold())):
            known = ", ".join(file.info.name for file in files.values())
            raise DeskhandError("input", f"There is no agent named “{name}”.", f"The agents are: {known}.")
        return found

    async def live(self, name: str) -> tuple[AgentSpec, int, Record]:
        """A file that was changed by hand becomes a version here."""
        file = await self.file(name)
        if not file.info.spec:
            raise DeskhandError("input", file.info.problem, "Mend it on the Agents page.")
        record = await self.records.get(file.info.name.casefold())
        if not (record and record.number_of(file.text)):
            record = await self._add_version(file.info.name, file.text)
        return file.info.spec, record.number_of(file.text) or 0, record

    async def choose(self, name: str, conversation: str, earlier: list[int]) -> tuple[str, int]:
        """The name and the version for a turn. Only a new conversation joins a trial, and then it stays in it."""
        spec, live, record = await self.live(name)
        if not (trial := record.rollout):
            return spec.name, live
        lot = int.from_bytes(hashlib.sha256(f"{conversation} {trial.version}".encode()).digest()[:4]) / 2**32
        return spec.name, trial.version if (earlier[-1] == trial.version if earlier else lot < trial.share) else live

    async def spec(self, name: str, version: int) -> AgentSpec:
        return definitions.parse((await self.records.get(name.casefold()) or Record()).text_of(version), name)

    async def save(self, text: str, replaces: str, trial: bool) -> str:
        spec, files = definitions.parse(text), await self.files()
        key, old = spec.name.casefold(), await self.file(replaces) if replaces else None
        if key in files and files[key] != old:
            raise DeskhandError("input", f"An agent named “{spec.name}” exists already.", "Choose another name.")
        if trial and not (old and old.info.name.casefold() == key):
            raise DeskhandError("input", "A trial is a version of an agent that exists, under the same name.")
        if old and old.info.spec:
            await self.records.put(key, (await self.live(old.info.name))[2])
        await self._add_version(spec.name, text)
        if not trial:
            own = old and not old.info.example
            path = old.path if old and own else self._free_path(spec.name)
            await asyncio.to_thread(replace_file, path, text.encode())
            if old and own and old.info.name.casefold() != key:
                await self.records.delete(old.info.name.casefold())
        return spec.name

    async def delete(self, name: str) -> None:
        file = await self.file(name)
        if file.info.example:
            raise DeskhandError("input", "An example cannot be deleted.")
        file.path.unlink()
        await self.records.delete(file.info.name.casefold())

    async def _add_version(self, name: str, text: str) -> Record:
        def add(old: Record | None) -> Record:
            old = old or Record()
            new = () if old.number_of(text) else (Version(len(old.versions) + 1, time.time(), text),)
            return Record(old.versions + new, old.rollout, old.cases)

        return await self.records.change(name.casefold(), add)

    def _free_path(self, name: str) -> Path:
        stem = re.sub(r"[\W_]+", "-", name).strip("-").lower() or "agent"
        paths = (self._folder / f"{stem}{f'-{at}' * (at > 1)}.yaml" for at in range(1, 10_000))
        return next(path for path in paths if not path.exists())

    def _read(self) -> dict[str, File]:
        files: dict[str, File] = {}
        for folder in (resources.folder("agents"), self._folder):
            for path in sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml")):
                file = _file(path, folder != self._folder)
                if (other := files.get(file.info.name.casefold())) and not other.info.example:
                    problem = f"{path.name} has the same name as {other.path.name}."
                    file = File(AgentInfo(path.name, None, problem), path, file.text)
                files[file.info.name.casefold()] = file
        return files


def _file(path: Path, example: bool) -> File:
    text = ""
    try:
        with path.open("rb") as file:
            text = decode(file.read(4 * definitions.MAX_LENGTH + 4))
        spec = definitions.parse(text, path.name)
        return File(AgentInfo(spec.name, spec, example=example), path, text)
    except (UnicodeError, OSError) as error:
        return File(AgentInfo(path.stem, None, f"{path.name} cannot be read: {error}."), path)
    except DeskhandError as error:
        named = re.search(r"^name: *(\S.*)", text, re.MULTILINE | re.IGNORECASE)
        return File(AgentInfo(named[1].strip(" \"'") if named else path.stem, None, str(error)), path, text)
