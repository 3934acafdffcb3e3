"""Commands for skills."""

import asyncio
import shutil
from collections.abc import Callable
from pathlib import Path

from deskhand.protocol import tools as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.tools import SkillInfo, ToolsChanged
from deskhand.skills import catalog, install
from deskhand.skills.catalog import Skills
from deskhand.skills.format import FILE, parse
from deskhand.store.preferences import Preferences
from deskhand.system.disk import replace_file
from deskhand.system.text import storable


class SkillCommands:
    def __init__(self, skills: Skills, preferences: Preferences, emit: Callable[[Event], None]) -> None:
        self._skills, self._preferences, self._emit = skills, preferences, emit

    async def find(self, command: commands.ListSkills) -> tuple[SkillInfo, ...]:
        return tuple(await asyncio.to_thread(self._skills.all))

    async def install(self, command: commands.InstallSkills) -> tuple[str, ...]:
        taken = {skill.name.casefold() for skill in await self.find(commands.ListSkills()) if skill.own}
        names = await asyncio.to_thread(
            install.install, Path(command.path).expanduser().absolute(), self._skills.own, taken
        )
        self._emit(ToolsChanged())
        return names

    async def read(self, command: commands.ReadSkill) -> str:
        return catalog.text_of(catalog.inside(await self._named(command.name), ""))

    async def save(self, command: commands.SaveSkill) -> None:
        text, skills = storable(command.text), await self.find(commands.ListSkills())
        name, old = parse(text).name, catalog.find(skills, command.name) if command.name else None
        folder = Path(old.folder) if old and old.own and old.name == name else self._skills.own / name
        clash = any(skill.name.casefold() == name.casefold() and skill != old for skill in skills)
        if clash or (folder.exists() and not (old and old.own and folder.samefile(old.folder))):
            raise DeskhandError("input", f"A skill named “{name}” exists already.", "Choose another name.")
        if old and old.own:
            Path(old.folder).rename(folder)
        elif old:
            await asyncio.to_thread(install.copy, Path(old.folder), folder)
        replace_file(catalog.main_file(folder) or folder / FILE, text.encode())
        self._emit(ToolsChanged())

    async def change(self, command: commands.ChangeSkill) -> None:
        skill = await self._named(command.name)
        if command.change == "remove":
            if not skill.own:
                raise DeskhandError(
                    "input", "Only a skill that was installed here can be removed.", "Switch it off instead."
                )
            folder = Path(skill.folder)
            await asyncio.to_thread(folder.unlink if folder.is_symlink() else lambda: shutil.rmtree(folder))
        others = [name for name in (await self._preferences.load()).skills_off if name != skill.name]
        await self._preferences.change(skills_off=others + [skill.name] * (command.change == "disable"))
        self._emit(ToolsChanged())

    async def _named(self, name: str) -> SkillInfo:
        return catalog.find(await self.find(commands.ListSkills()), name)
