"""Copying skills into the data folder, from a folder or a zip file."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Collection
from pathlib import Path

from deskhand.protocol.base import DeskhandError
from deskhand.skills import catalog
from deskhand.skills.format import FILE, parse

MAX_BYTES, MAX_FILES, MAX_DEPTH = 200 << 20, 10_000, 4
_SKIPPED = ("__MACOSX", "__pycache__", "node_modules")


def install(source: Path, own: Path, taken: Collection[str]) -> tuple[str, ...]:
    """Every skill in `source`, or none."""
    own.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=own) as name:
        scratch = Path(name)
        if not source.exists():
            raise DeskhandError("input", f"{source} does not exist.")
        if source.name.lower() == FILE.lower():
            source = source.parent
        elif source.is_file():
            source = _unpack(source, scratch / "zip" / source.stem)
        skills = {parse(catalog.text_of(file), file.parent.name).name: file.parent for file in _main_files(source, 0)}
        if not skills:
            raise DeskhandError("input", f"There is no {FILE} in {source.name}.")
        for name, folder in skills.items():
            if name.casefold() in taken or (own / name).exists():
                raise DeskhandError("input", f"A skill named “{name}” is installed already.", "Remove it first.")
            copy(folder, scratch / "ready" / name)
        for name in skills:
            (scratch / "ready" / name).rename(own / name)
    return tuple(skills)


def copy(source: Path, target: Path) -> None:
    """Links are left out: they could lead anywhere."""
    files, size = [], 0
    for folder, inner, names in os.walk(source):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in _SKIPPED]
        for path in (Path(folder, name) for name in names if not name.startswith(".")):
            if path.is_file() and not path.is_symlink():
                files.append(path)
                _check_size(len(files), size := size + path.stat().st_size)
    for path in files:
        (copied := target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copied)


def _main_files(folder: Path, depth: int) -> list[Path]:
    if file := catalog.main_file(folder):
        return [file]
    inner = (path for path in sorted(folder.glob("[!.]*")) if path.is_dir() and path.name not in _SKIPPED)
    return [file for path in inner for file in _main_files(path, depth + 1)] if depth < MAX_DEPTH else []


def _unpack(path: Path, target: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            _check_size(len(entries), sum(entry.file_size for entry in entries))
            for entry in entries:
                if not entry.flag_bits & 0x800:  # unmarked: macOS means UTF-8, and Chinese Windows GBK
                    raw = entry.filename.encode("cp437")
                    entry.filename = raw.decode(
                        "utf-8" if raw.decode(errors="ignore").encode() == raw else "gb18030", "replace"
                    )
                entry.filename = entry.filename.replace("\\", "/")
                archive.extract(entry, target)  # which keeps every path inside the target
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
        raise DeskhandError("input", f"{path.name} cannot be unpacked: {error}.") from error
    return target


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise DeskhandError("input", f"A skill may have {MAX_FILES:,} files and {MAX_BYTES >> 20} MB at most.")
