"""The skills in the user's folders and those that ship with Deskhand. A changed file is read again."""

import os
from collections.abc import Container, Sequence
from functools import lru_cache
from pathlib import Path

from deskhand.common.decoding import decode
from deskhand.common.messages import listing, message, problem_text
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.tools import SkillInfo
from deskhand.skills.format import FILE, Skill, normal, parse
from deskhand.store.preferences import Preferences
from deskhand.system import resources

MAX_FILE_MEGABYTES = 2
MAX_LISTED_FILES = 100
_MAX_LISTED_SKILLS = 30  # in an error


class Skills:
    def __init__(self, home: Path, preferences: Preferences) -> None:
        self.own = home / "skills"  # where skills are installed and edited
        self._preferences = preferences
        self._folders = [resources.folder("skills")]  # of two skills with one name, that of the later folder wins
        if not os.environ.get("DESKHAND_HOME"):
            self._folders.append(Path("~/.agents/skills").expanduser())
        self._folders.append(self.own)

    def all(self) -> list[SkillInfo]:
        switched_off = self._preferences.current.skills_off
        by_name = {}
        for folder in self._folders:
            for skill_folder in sorted(folder.glob("[!.]*")):
                if file := main_file(skill_folder):
                    info = _info(file, own=folder == self.own, switched_off=switched_off)
                    by_name[info.name.casefold()] = info
        return sorted(by_name.values(), key=lambda info: info.name)


def find(skills: Sequence[SkillInfo], name: str) -> SkillInfo:
    for skill in skills:
        if skill.name.casefold() == normal(name).casefold():
            return skill
    names = listing(skill.name for skill in skills[:_MAX_LISTED_SKILLS]) or message("skill.none", "none")
    raise DeskhandError(
        "input",
        message("skill.no_such_skill", "There is no skill named “{name}”.", name=name),
        message("skill.known", "The skills are: {names}.", names=names),
    )


def main_file(folder: Path) -> Path | None:
    for name in (FILE, "skill.md", "Skill.md"):
        if (folder / name).is_file():
            return folder / name
    return None


def instructions(skill: SkillInfo) -> str:
    return _load(inside(skill, "")).body


def other_files(skill: SkillInfo) -> list[str]:
    """The skill's files, apart from its main file and hidden ones."""
    folder = Path(skill.folder)
    names: list[str] = []
    for path in folder.rglob("*"):
        relative = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in relative.parts)
        if path.is_file() and not hidden and relative.as_posix().lower() != FILE.lower():
            names.append(relative.as_posix())
        if len(names) == MAX_LISTED_FILES:
            break
    return sorted(names)


def inside(skill: SkillInfo, name: str) -> Path:
    """A file of the skill, or without a name its main file. No path or link can lead outside the skill's folder."""
    folder = Path(skill.folder).resolve()
    path = folder / name.replace("\\", "/") if name else main_file(folder)
    if path:
        path = path.resolve()
        if path.is_relative_to(folder) and path.is_file():
            return path
    cause = message(
        "skill.no_such_file", "The skill {skill} has no file “{name}”.", skill=skill.name, name=name or FILE
    )
    raise DeskhandError("input", cause)


def text_of(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_FILE_MEGABYTES << 20:
            cause = message(
                "skill.file_too_large", "{name} is larger than {size} MB.", name=file.name, size=MAX_FILE_MEGABYTES
            )
            raise DeskhandError("input", cause)
        return decode(file.read_bytes())
    except (UnicodeError, OSError) as error:
        cause = message("skill.file_unreadable", "{name} cannot be read: {reason}.", name=file.name, reason=error)
        raise DeskhandError("input", cause) from error


def _info(file: Path, own: bool, switched_off: Container[str]) -> SkillInfo:
    """A skill that cannot be read is listed under its folder's name, with the problem."""
    problem: Text = ""
    try:
        skill = _load(file)
    except DeskhandError as error:
        skill = Skill(name=file.parent.name, description="", body="")
        problem = problem_text(error.problem)
    return SkillInfo(
        name=skill.name,
        description=skill.description,
        folder=str(file.parent),
        own=own,
        enabled=skill.name not in switched_off,
        problem=problem,
        warning=skill.warning,
    )


def _load(file: Path) -> Skill:
    status = file.stat()
    return _parse_cached(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2000)
def _parse_cached(file: Path, changed: int, size: int) -> Skill:
    """`changed` and `size` are only part of the cache's key."""
    return parse(text_of(file), file.parent.name)
