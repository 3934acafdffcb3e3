"""The skills in the user's folders and those that ship with Deskhand. A changed file is read again."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.decoding import decode
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import SkillInfo
from deskhand.skills.format import FILE, Skill, normal, parse
from deskhand.store.preferences import Preferences
from deskhand.system import resources

MAX_FILE_BYTES = 2 << 20
MAX_LISTED = 100


class Skills:
    def __init__(self, home: Path, preferences: Preferences) -> None:
        self.own, self._preferences = home / "skills", preferences
        shared = [] if os.environ.get("DESKHAND_HOME") else [Path("~/.agents/skills").expanduser()]
        self._places = (resources.folder("skills"), *shared, self.own)  # a later one wins

    def all(self) -> list[SkillInfo]:
        off, found = self._preferences.current.skills_off, {}
        for place in self._places:
            for file in filter(None, map(main_file, sorted(place.glob("[!.]*")))):
                info = SkillInfo(file.parent.name, "", str(file.parent), place == self.own)
                try:
                    skill = _load(file, _stamp(file))
                    info = replace(info, name=skill.name, description=skill.description, warning=skill.warning)
                except DeskhandError as error:
                    info = replace(info, problem=str(error))
                found[info.name.casefold()] = replace(info, enabled=info.name not in off)
        return sorted(found.values(), key=lambda info: info.name)


def find(skills: Sequence[SkillInfo], name: str) -> SkillInfo:
    for skill in skills:
        if skill.name.casefold() == normal(name).casefold():
            return skill
    known = ", ".join(skill.name for skill in skills[:30]) or "none"
    raise DeskhandError("input", f"There is no skill named “{name}”.", f"The skills are: {known}.")


def main_file(folder: Path) -> Path | None:
    return next((folder / name for name in (FILE, FILE.lower(), "Skill.md") if (folder / name).is_file()), None)


def instructions(skill: SkillInfo) -> str:
    return _load(file := inside(skill, ""), _stamp(file)).body


def other_files(skill: SkillInfo) -> list[str]:
    folder, names = Path(skill.folder), list[str]()
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and name.lower() != FILE.lower() and "/." not in f"/{name}" and len(names) < MAX_LISTED:
            names.append(name)
    return sorted(names)


def inside(skill: SkillInfo, name: str) -> Path:
    """A file of the skill, and never one that a path or a link leads to outside its folder."""
    folder = Path(skill.folder).resolve()
    path = ((folder / name.replace("\\", "/")) if name else main_file(folder) or folder).resolve()
    if not (path.is_relative_to(folder) and path.is_file()):
        raise DeskhandError("input", f"The skill {skill.name} has no file “{name or FILE}”.")
    return path


def text_of(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise DeskhandError("input", f"{file.name} is larger than {MAX_FILE_BYTES >> 20} MB.")
        return decode(file.read_bytes())
    except (UnicodeError, OSError) as error:
        raise DeskhandError("input", f"{file.name} cannot be read: {error}.") from error


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=2000)
def _load(file: Path, stamp: object) -> Skill:
    return parse(text_of(file), file.parent.name)
