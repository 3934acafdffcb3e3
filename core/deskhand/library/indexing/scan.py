"""Compares a collection's folders with its catalog."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from deskhand.common.paths import is_within
from deskhand.library.catalog import Changes, Known, Stamp
from deskhand.protocol.library import Collection
from deskhand.system.text import storable

_DEPENDENCIES = {"node_modules", "bower_components", "site-packages", "__pycache__", "__MACOSX", "$RECYCLE.BIN"}
_GENERATED = {"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"}  # what marks an environment or a build cache
_LITTER = re.compile(r"^[.]|^~\$|^(thumbs\.db|desktop\.ini)$|(~|\.(tmp|part|crdownload|swp))$", re.IGNORECASE)
_KEY_FILE = re.compile(
    r"\.(pem|key|ppk|p12|pfx|p8|jks|keystore|kdbx|gpg|env|ovpn|tfvars|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)"
    r"|^\.?(env(\..*)?|netrc|npmrc|pypirc|pgpass|credentials)$"
    r"|^(credentials|secrets?|token|client_secret.*|service[-_]account.*)\.(json|ya?ml|toml|ini)$",
    re.IGNORECASE,
)


def is_key_file(name: str) -> bool:
    return bool(_KEY_FILE.search(name))


def is_litter(name: str) -> bool:
    return bool(_LITTER.search(name))


def own_files(home: str) -> tuple[str, ...]:
    """What the paths of Deskhand's own data begin with. A watched folder may contain them."""
    return tuple(
        os.path.join(home, name)
        for name in (
            "deskhand.db",
            f"library{os.sep}",
            *(f"{folder}{os.sep}" for folder in ("locks", "undo", "sign-ins", "prompt-cache")),
            "mcp.json",
        )
    )


def compare(collection: Collection, known: dict[str, Known], scopes: Sequence[str], home: str) -> Changes:
    """What has changed at or below `scopes`. `known` holds the catalog's files in the same places."""
    walker = _Walker(collection, home)
    found = {path: stamp for scope in scopes for path, stamp in walker.under(scope)}
    changes = Changes({}, {}, [], [])
    missing = {path: file for path, file in known.items() if path not in found}
    by_identity = {(file.stamp, Path(path).suffix): path for path, file in missing.items()}
    for path, stamp in found.items():
        if old := known.get(path):
            if (old.stamp.size, old.stamp.changed) != (stamp.size, stamp.changed):
                changes.written[path] = stamp
            elif old.offline or old.stamp != stamp:
                changes.moved[old.id] = (path, stamp)
        elif by_identity and (previous := by_identity.pop((stamp, Path(path).suffix), None)):
            changes.moved[missing.pop(previous).id] = (path, stamp)
        else:
            changes.written[path] = stamp
    for path, file in missing.items():
        if not walker.out_of_reach(path, file.stamp.device):
            changes.gone.append(file.id)
        elif not file.offline:
            changes.offline.append(file.id)
    return changes


class _Walker:
    def __init__(self, collection: Collection, home: str) -> None:
        self._roots = collection.roots
        self._excluded, self._own = set(collection.excluded), own_files(home)
        self._unreadable: list[str] = []
        self._unmounted = cache(_unmounted)

    def under(self, scope: str) -> Iterator[tuple[str, Stamp]]:
        for root in self._roots:
            if is_within(root, scope):
                yield from self._visit(root)
            elif is_within(scope, root) and self._wanted(Path(scope), Path(root)):
                yield from self._visit(scope)

    def out_of_reach(self, path: str, device: str) -> bool:
        """Whether a missing file may be on a drive that is unplugged, rather than deleted."""
        roots = [root for root in self._roots if is_within(path, root)]
        if not roots or any(is_within(path, excluded) for excluded in self._excluded):
            return False
        return (
            any(not os.path.isdir(root if root != path else Path(path).parent) for root in roots)
            or any(is_within(path, folder) for folder in self._unreadable)
            or self._unmounted(Path(path).parent, device)
        )

    def _wanted(self, path: Path, root: Path) -> bool:
        """Whether a walk from the root would arrive at this path."""
        steps = [step for step in (path, *path.parents) if len(step.parts) > len(root.parts)]
        return not any(
            self._skipped(str(step), step.name)
            or (step.is_symlink() and (step.is_dir() or _links_to_secret(str(step))))
            or any(os.path.lexists(step / marker) for marker in _GENERATED)
            for step in steps
        )

    def _skipped(self, path: str, name: str) -> bool:
        return (
            path in self._excluded
            or path.startswith(self._own)
            or name in _DEPENDENCIES
            or bool(_LITTER.search(name))
            or is_key_file(name)
        )

    def _visit(self, start: str) -> Iterator[tuple[str, Stamp]]:
        pending = [start]
        while pending:
            path = pending.pop()
            try:
                status = os.stat(path)
                if path not in self._roots and getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                    continue
                if stat.S_ISREG(status.st_mode):
                    yield (
                        storable(path),
                        Stamp(status.st_size, status.st_mtime_ns, str(status.st_ino), str(status.st_dev)),
                    )
                elif stat.S_ISDIR(status.st_mode):
                    pending += self._children(path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                self._unreadable.append(path)

    def _children(self, folder: str) -> list[str]:
        with os.scandir(folder) as listing:
            entries = list(listing)
        if folder not in self._roots and any(entry.name in _GENERATED for entry in entries):
            return []
        # A link to a file is followed. A link to a folder could loop, or lead anywhere.
        return [
            entry.path
            for entry in entries
            if not self._skipped(entry.path, entry.name)
            and not (entry.is_symlink() and (os.path.isdir(entry.path) or _links_to_secret(entry.path)))
        ]


def _links_to_secret(link: str) -> bool:
    return is_key_file(Path(os.path.realpath(link)).name)


def _unmounted(folder: Path, device: str) -> bool:
    """An unplugged drive leaves an empty mount point that belongs to another device."""
    try:
        nearest = next(step for step in (folder, *folder.parents) if step.is_dir())
        return str(nearest.stat().st_dev) != device and not any(nearest.iterdir())
    except (StopIteration, OSError):
        return True
