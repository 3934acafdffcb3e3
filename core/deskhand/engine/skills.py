"""Commands for skills."""

import asyncio
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from deskhand.common.errors import CHOOSE_ANOTHER_NAME
from deskhand.common.messages import message
from deskhand.common.paths import is_link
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
        self._skills = skills
        self._preferences = preferences
        self._emit = emit

    async def find(self, command: commands.ListSkills) -> tuple[SkillInfo, ...]:
        return await self._all()

    async def install(self, command: commands.InstallSkills) -> tuple[str, ...]:
        source = Path(command.path).expanduser().absolute()
        taken = {skill.name.casefold() for skill in await self._all() if skill.own}
        names = await asyncio.to_thread(install.install, source, self._skills.own, taken)
        self._emit(ToolsChanged())
        return names

    async def read(self, command: commands.ReadSkill) -> str:
        skill = catalog.find(await self._all(), command.name)
        return catalog.text_of(catalog.inside(skill, ""))

    async def save(self, command: commands.SaveSkill) -> None:
        """A skill from outside the data folder is copied into it, and changed there."""
        text = storable(command.text)
        skills = await self._all()
        name = parse(text).name
        old = catalog.find(skills, command.name) if command.name else None
        folder = self._folder_for(name, old, skills)
        if old and old.own:
            Path(old.folder).rename(folder)
        elif old:
            await asyncio.to_thread(install.copy, Path(old.folder), folder)
        await asyncio.to_thread(replace_file, catalog.main_file(folder) or folder / FILE, text.encode())
        self._emit(ToolsChanged())

    async def change(self, command: commands.ChangeSkill) -> None:
        skill = catalog.find(await self._all(), command.name)
        if command.change == "remove":
            await asyncio.to_thread(_remove, skill)
        settings = await self._preferences.load()
        switched_off = [name for name in settings.skills_off if name != skill.name]
        if command.change == "disable":
            switched_off.append(skill.name)
        await self._preferences.change(skills_off=switched_off)
        self._emit(ToolsChanged())

    async def _all(self) -> tuple[SkillInfo, ...]:
        return tuple(await asyncio.to_thread(self._skills.all))

    def _folder_for(self, name: str, old: SkillInfo | None, skills: Sequence[SkillInfo]) -> Path:
        """Returns where a skill is saved. Raises if another skill has that name or that folder."""
        old_folder = Path(old.folder) if old and old.own else None
        folder = self._skills.own / name
        if old and old_folder and old.name == name:
            folder = old_folder
        name_is_taken = any(skill.name.casefold() == name.casefold() and skill != old for skill in skills)
        folder_is_taken = folder.exists() and not (old_folder and folder.samefile(old_folder))
        if name_is_taken or folder_is_taken:
            cause = message("skills.name_taken", "A skill named “{name}” exists already.", name=name)
            raise DeskhandError("input", cause, CHOOSE_ANOTHER_NAME)
        return folder


def _remove(skill: SkillInfo) -> None:
    if not skill.own:
        cause = message("skills.not_removable", "Only a skill that was installed here can be removed.")
        raise DeskhandError("input", cause, message("skills.switch_off_instead", "Switch it off instead."))
    folder = Path(skill.folder)
    if is_link(folder):
        folder.unlink()
    else:
        shutil.rmtree(folder)
