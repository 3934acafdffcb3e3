"""Compares a collection's folders with its catalog."""

import contextlib
import os
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from deskhand.common import placeholders
from deskhand.common.paths import is_link, is_within
from deskhand.common.skipped_names import GENERATED_FOLDER_MARKERS, is_key_file, is_skipped_name
from deskhand.library.catalog import Changes, KnownFile, Stamp
from deskhand.library.indexing.stamps import digest_of, is_unchanged, stamp_of
from deskhand.protocol.library import Collection
from deskhand.system.text import storable

_OWN_FILES = ("deskhand.db", "mcp.json")
_OWN_FOLDERS = ("library", "locks", "undo", "sign-ins", "prompt-cache")


def own_files(home: str) -> tuple[str, ...]:
    """What the paths of Deskhand's own data begin with. A watched folder may contain them."""
    files = [os.path.join(home, name) for name in _OWN_FILES]
    folders = [os.path.join(home, name) + os.sep for name in _OWN_FOLDERS]
    return (*files, *folders)


def without_stub(path: str) -> str:
    """For an iCloud stub, the path of the file that it stands for."""
    folder, name = os.path.split(path)
    target = placeholders.stub_target(name)
    return os.path.join(folder, target) if target else path


def compare(collection: Collection, known: dict[str, KnownFile], paths: Sequence[str] | None, home: str) -> Changes:
    """What has changed at or below `paths`, or anywhere. `known` holds the catalog's files in the same places."""
    walker = _Walker(collection, home)
    on_disk: dict[str, Stamp] = {}
    for path in paths or collection.roots:
        on_disk.update(walker.under(path))
    changes = Changes()
    changes.in_cloud.extend(path for path in walker.in_cloud if not (path in known and known[path].in_cloud))
    absent = _Absent({path: file for path, file in known.items() if not (path in on_disk or path in walker.in_cloud)})
    # On Windows, a file that is overwritten and given its old time keeps its stamp. Only the watcher names it.
    reported = set(paths or ())
    for path, stamp in on_disk.items():
        if file := known.get(path):
            if not is_unchanged(file, path, stamp, suspected=path in reported):
                changes.written[path] = stamp
            elif file.offline or file.stamp != stamp:
                changes.moved[file.id] = (path, stamp)
        elif file := absent.take_if_renamed(path, stamp):
            changes.moved[file.id] = (path, stamp)
        else:
            changes.written[path] = stamp
    for path, file in absent.files.items():
        if not walker.out_of_reach(path, file.stamp.device):
            changes.gone.append(file.id)
        elif file.in_cloud or not file.offline:
            changes.offline.append(file.id)
    return changes


class _Absent:
    """The known files that are no longer at their paths. With another suffix, a file would be read differently."""

    def __init__(self, files: dict[str, KnownFile]) -> None:
        self.files = files
        self._by_identity = {_identity(path, file.stamp): path for path, file in files.items()}
        self._by_size_and_suffix: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)  # then by digest
        for path, file in files.items():
            if file.digest:
                self._by_size_and_suffix[file.stamp.size, Path(path).suffix][file.digest] = path

    def take_if_renamed(self, path: str, stamp: Stamp) -> KnownFile | None:
        """The file that is now at `path` with the same content."""
        if not self.files:
            return None
        old_path = self._by_identity.get(_identity(path, stamp), "")
        file = self.files.get(old_path)
        if file and (not file.digest or is_unchanged(file, path, stamp)):
            return self.files.pop(old_path)
        if by_digest := self._by_size_and_suffix.get((stamp.size, Path(path).suffix)):
            return self.files.pop(by_digest.get(digest_of(path), ""), None)
        return None


def _identity(path: str, stamp: Stamp) -> tuple[str, str, int, int, str]:
    """What a rename leaves as it was."""
    return stamp.device, stamp.inode, stamp.size, stamp.changed, Path(path).suffix


class _Walker:
    def __init__(self, collection: Collection, home: str) -> None:
        self.in_cloud: set[str] = set()  # the placeholders that it has come across
        self._roots = collection.roots
        self._excluded = set(collection.excluded)
        self._own_files = own_files(home)
        self._unreadable: list[str] = []
        self._is_unmounted = cache(_is_unmounted)

    def under(self, path: str) -> Iterator[tuple[str, Stamp]]:
        """The collection's files at or below a path."""
        for root in self._roots:
            if is_within(root, path):
                yield from self._visit(root)
            elif is_within(path, root) and self._is_reached(Path(path), Path(root)):
                yield from self._visit(path)

    def out_of_reach(self, path: str, device: str) -> bool:
        """Whether a missing file may be on a drive that is unplugged, rather than deleted."""
        roots = [root for root in self._roots if is_within(path, root)]
        if not roots or any(is_within(path, excluded) for excluded in self._excluded):
            return False
        return (
            any(not os.path.isdir(root if root != path else Path(path).parent) for root in roots)
            or any(is_within(path, folder) for folder in self._unreadable)
            or self._is_unmounted(Path(path).parent, device)
        )

    def _is_reached(self, path: Path, root: Path) -> bool:
        """Whether a walk from the root would arrive at this path."""
        steps = [step for step in (path, *path.parents) if len(step.parts) > len(root.parts)]
        for step in steps:
            if self._is_skipped(str(step), step.name, linked=is_link(step)):
                return False
            if any(os.path.lexists(step / marker) for marker in GENERATED_FOLDER_MARKERS):
                return False
        return True

    def _is_skipped(self, path: str, name: str, linked: bool) -> bool:
        return (
            path in self._excluded
            or path.startswith(self._own_files)
            or is_skipped_name(name)
            or (linked and not _is_followed(path))
        )

    def _visit(self, start: str) -> Iterator[tuple[str, Stamp]]:
        pending = [start]
        while pending:
            path = pending.pop()
            try:
                status = os.stat(path)
                hidden_on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
                if hidden_on_windows and path not in self._roots:
                    continue
                if stat.S_ISDIR(status.st_mode):
                    pending += self._children(path)
                elif placeholders.is_dataless(status) and not placeholders.is_cloud_link(path):
                    self.in_cloud.add(storable(path))
                elif stat.S_ISREG(status.st_mode):
                    yield storable(path), stamp_of(status)
            except (FileNotFoundError, NotADirectoryError):
                if placeholders.is_in_the_cloud(path):
                    self.in_cloud.add(storable(path))
            except OSError:
                self._unreadable.append(path)

    def _children(self, folder: str) -> list[str]:
        with os.scandir(folder) as listing:
            entries = list(listing)
        if folder not in self._roots and any(entry.name in GENERATED_FOLDER_MARKERS for entry in entries):
            return []
        children = []
        for entry in entries:
            name = placeholders.stub_target(entry.name) or entry.name
            path = os.path.join(folder, name)
            if not self._is_skipped(path, name, linked=is_link(entry)):
                children.append(path)
        return children


def _is_followed(link: str) -> bool:
    """A link to a file is, unless that is a key file. A link to a folder could loop, or lead anywhere."""
    return not os.path.isdir(link) and not is_key_file(Path(os.path.realpath(link)).name)


def _is_unmounted(folder: Path, device: str) -> bool:
    """An unplugged drive leaves an empty mount point that belongs to another device."""
    with contextlib.suppress(OSError):
        for nearest in (folder, *folder.parents):
            if nearest.is_dir():
                return str(nearest.stat().st_dev) != device and not any(nearest.iterdir())
    return True
