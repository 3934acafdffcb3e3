"""What a path says about a file."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".heic", ".heif")
_JUNCTION_TAG = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def files_at(paths: Sequence[str], files: Sequence[str]) -> list[str]:
    """Those of the files that are at or below some paths."""
    known = set(files)
    found = []
    for path in paths:
        found += [path] if path in known else [file for file in files if is_within(file, path)]
    return list(dict.fromkeys(found))


def rebased(path: str, old: str, new: str) -> str:
    """Where a path at or below the folder `old` is, once that folder has become `new`."""
    return str(Path(new, Path(path).relative_to(old)))


def folded(path: str) -> str:
    """The same for every spelling that a disk may accept: some ignore case, and a Mac's how accents are composed."""
    return unicodedata.normalize("NFC", path.casefold())


def is_link(path: Path | os.DirEntry[str]) -> bool:
    """Also for a junction, which is what most links between folders are on Windows."""
    if path.is_symlink():
        return True
    if sys.platform == "win32":
        try:
            return path.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION_TAG
        except OSError:
            return False
    return False


def is_device_name(name: str) -> bool:
    """Whether Windows takes a file of that name, in any folder, for a device."""
    return bool(_WINDOWS_DEVICE.fullmatch(name))


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)


def is_remote(model: str) -> bool:
    """Whether a small model's name is PROVIDER:MODEL on a server, and not a repository or a folder."""
    return ":" in model and not os.path.isabs(model)
