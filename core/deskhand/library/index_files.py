"""What the files of an index on this machine tell, without loading LanceDB."""

import contextlib
import hashlib
import os
from pathlib import Path


def table_names(index: Path) -> list[str]:
    return [folder.stem for folder in index.glob("*.lance")]


def has_manifest(index: Path, table: str) -> bool:
    """Without one, LanceDB takes a table for one that was never made."""
    return any((index / f"{table}.lance" / "_versions").glob("*.manifest"))


def state(index: Path) -> str:
    """Changes whenever a file in the index is written or deleted."""
    lines = []
    for folder, _, names in os.walk(index):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                status = os.stat(os.path.join(folder, name))
                lines.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return hashlib.sha256(ascii(sorted(lines)).encode()).hexdigest()
