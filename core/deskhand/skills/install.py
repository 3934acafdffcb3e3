"""Copying skills into the data folder, from a folder or a zip file."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

from deskhand.common.messages import message
from deskhand.common.paths import is_link
from deskhand.protocol.base import DeskhandError
from deskhand.skills import catalog
from deskhand.skills.format import FILE, parse

MAX_MEGABYTES = 200
MAX_FILES = 10_000
MAX_DEPTH = 4  # of folders that are searched for skills
_SKIPPED = ("__MACOSX", "__pycache__", "node_modules")
_UTF8_FLAG = 0x800  # of a zip entry


def install(source: Path, destination: Path, taken: Collection[str]) -> tuple[str, ...]:
    """Install every skill in `source`, or none, and return their names. `taken` holds case-folded names."""
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=destination) as scratch:
        skills = _skills_in(_as_folder(source, unpack_in=Path(scratch, "zip")))
        for name, folder in skills.items():
            if name.casefold() in taken or (destination / name).exists():
                raise DeskhandError(
                    "input",
                    message("skill.installed_already", "A skill named “{name}” is installed already.", name=name),
                    message("skill.remove_first", "Remove it first."),
                )
            copy(folder, Path(scratch, "ready", name))
        for name in skills:
            Path(scratch, "ready", name).rename(destination / name)
    return tuple(skills)


def copy(source: Path, target: Path) -> None:
    """Copy a skill's folder, if it is within the limits."""
    files = []
    size = 0
    for path in _files_to_copy(source):
        files.append(path)
        size += path.stat().st_size
        _check_size(files=len(files), size=size)
    for path in files:
        copied = target / path.relative_to(source)
        copied.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copied)


def _files_to_copy(source: Path) -> Iterator[Path]:
    """Without hidden files, and without links, which could lead anywhere."""
    for folder, subfolders, names in os.walk(source):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name not in _SKIPPED]
        subfolders[:] = [name for name in subfolders if not is_link(Path(folder, name))]  # os.walk enters junctions
        for name in names:
            path = Path(folder, name)
            if not name.startswith(".") and path.is_file() and not path.is_symlink():
                yield path


def _as_folder(source: Path, unpack_in: Path) -> Path:
    """The folder to install from, given a folder, a skill's main file or a zip file."""
    if not source.exists():
        raise DeskhandError("input", message("skill.source_missing", "{path} does not exist.", path=source))
    if source.name.lower() == FILE.lower():
        return source.parent
    if source.is_file():
        return _unpack(source, unpack_in / source.stem)
    return source


def _skills_in(source: Path) -> dict[str, Path]:
    """The folder of each skill, by its name."""
    folders = {}
    for file in _main_files(source, depth=0):
        skill = parse(catalog.text_of(file), file.parent.name)
        folders[skill.name] = file.parent
    if not folders:
        cause = message("skill.none_in_source", "There is no {file} in {source}.", file=FILE, source=source.name)
        raise DeskhandError("input", cause)
    return folders


def _main_files(folder: Path, depth: int) -> Iterator[Path]:
    if file := catalog.main_file(folder):
        yield file
    elif depth < MAX_DEPTH:
        for path in sorted(folder.glob("[!.]*")):
            if path.is_dir() and path.name not in _SKIPPED:
                yield from _main_files(path, depth + 1)


def _unpack(path: Path, target: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            _check_size(files=len(entries), size=sum(entry.file_size for entry in entries))
            for entry in entries:
                entry.filename = _entry_name(entry).replace("\\", "/")
                archive.extract(entry, target)  # which keeps every path inside the target
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
        cause = message("skill.cannot_unpack", "{name} cannot be unpacked: {reason}.", name=path.name, reason=error)
        raise DeskhandError("input", cause) from error
    return target


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """`zipfile` reads a name that is not marked as UTF-8 as CP437, but macOS means UTF-8, and Chinese Windows GBK."""
    if entry.flag_bits & _UTF8_FLAG:
        return entry.filename
    raw = entry.filename.encode("cp437")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("gb18030", "replace")


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_MEGABYTES << 20:
        cause = message(
            "skill.too_large",
            "A skill may have {files:,} files and {size} MB at most.",
            files=MAX_FILES,
            size=MAX_MEGABYTES,
        )
        raise DeskhandError("input", cause)
