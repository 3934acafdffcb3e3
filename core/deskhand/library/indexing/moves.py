"""Finds where a watched folder has gone, and rewrites a collection for its new place."""

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from deskhand.common import placeholders
from deskhand.common.paths import is_link, is_within, rebased
from deskhand.common.skipped_names import is_skipped_name
from deskhand.library.catalog import KnownFile
from deskhand.library.indexing.stamps import digest_of, stamp_of
from deskhand.protocol.base import Value
from deskhand.protocol.library import Collection

LEVELS_UP = 3  # how far above its old place a folder is looked for
MAX_FOLDERS = 20_000  # that one search looks at
SAMPLED_FILES = 40
MIN_PRESENT_SHARE = 0.5
MIN_IDENTICAL_SHARE = 0.25


class LostFolder(Value):
    path: str
    inode: str  # empty if it was never seen
    files: dict[str, KnownFile]  # by their old paths


def watched_folders(collection: Collection, single_files: Iterable[str]) -> list[str]:
    """The roots that are folders, and the folders of the others. A folder comes before those in it."""
    files = set(single_files)
    return sorted({str(Path(root).parent) if root in files else root for root in collection.roots})


def inodes(folders: Iterable[str]) -> dict[str, str]:
    """Of those that exist. A folder keeps its inode when it is renamed, or moved on its drive."""
    found = {}
    for folder in folders:
        with contextlib.suppress(OSError):
            found[folder] = str(os.stat(folder).st_ino)
    return found


def find_nearby(lost: LostFolder) -> str | None:
    """Only the very same folder counts, not a copy: Deskhand goes on to read all that is in it."""
    above = [str(parent) for parent in Path(lost.path).parents[:-1] if parent.is_dir()]
    return _find_by_inode(lost, starts=above[:LEVELS_UP])


def find_among(lost: LostFolder, added: Sequence[str], is_root: bool) -> str | None:
    """Where it is at or below the paths that the user is adding, also if it was copied from another drive.

    A folder that is no root is only the home of single files, so the folder of an added file may be it.
    """
    folders = [path for path in added if os.path.isdir(path)]
    homes_of_files = set() if is_root else {str(Path(path).parent) for path in added if path not in folders}
    if found := _find_by_inode(lost, starts=[*folders, *homes_of_files]):
        return found
    namesakes = [os.path.join(folder, Path(lost.path).name) for folder in folders]
    return next((folder for folder in (*folders, *namesakes, *homes_of_files) if _is_copy(lost, folder)), None)


def moved(collection: Collection, old: str, new: str) -> Collection:
    def follow(paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rebased(path, old, new) if is_within(path, old) else path for path in paths))

    return replace(collection, roots=follow(collection.roots), excluded=follow(collection.excluded))


def _find_by_inode(lost: LostFolder, starts: list[str]) -> str | None:
    if lost.inode in ("", "0"):  # some file systems have none
        return None
    for folder, status in itertools.islice(_folders_below(starts), MAX_FOLDERS):
        # A deleted folder's inode is given to the next new one, so its files must be there too.
        if str(status.st_ino) == lost.inode and _has_its_files(lost, folder):
            return folder
    return None


def _folders_below(starts: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    """The nearest first, on the same drive. Hidden folders are left out, and with them the trash."""
    seen: set[str] = set()
    for start in starts:
        pending = deque([start])
        device = None
        while pending:
            folder = pending.popleft()
            if folder in seen:
                continue
            seen.add(folder)
            with contextlib.suppress(OSError):
                status = os.stat(folder)
                if folder == start:
                    device = status.st_dev
                if status.st_dev == device and not placeholders.is_dataless(status):
                    yield folder, status
                    pending += _subfolders(folder)


def _subfolders(folder: str) -> list[str]:
    with os.scandir(folder) as listing:
        folders = [entry for entry in listing if entry.is_dir(follow_symlinks=False)]
    return [entry.path for entry in folders if not (is_skipped_name(entry.name) or is_link(entry))]


def _has_its_files(lost: LostFolder, folder: str) -> bool:
    sample = _sample(lost, folder)
    return _has_most_names(sample) or any(_is_identical(file, path) for path, file in sample.items())


def _is_copy(lost: LostFolder, folder: str) -> bool:
    """The names alone prove nothing: last year's folder may have the same."""
    sample = _sample(lost, folder)
    if not _has_most_names(sample):
        return False
    identical = [path for path, file in sample.items() if _is_identical(file, path)]
    return len(identical) >= MIN_IDENTICAL_SHARE * len(sample)


def _sample(lost: LostFolder, folder: str) -> dict[str, KnownFile]:
    """Some of its files, by the paths that they would have in `folder`."""
    step = max(1, len(lost.files) // SAMPLED_FILES)
    return {rebased(path, lost.path, folder): lost.files[path] for path in list(lost.files)[::step]}


def _has_most_names(sample: Mapping[str, KnownFile]) -> bool:
    present = [path for path in sample if os.path.isfile(path)]
    return bool(present) and len(present) >= MIN_PRESENT_SHARE * len(sample)


def _is_identical(known: KnownFile, path: str) -> bool:
    if not os.path.isfile(path):
        return False
    stamp = stamp_of(os.stat(path))
    if stamp.size != known.stamp.size:
        return False
    return stamp.changed == known.stamp.changed or (bool(known.digest) and digest_of(path) == known.digest)
