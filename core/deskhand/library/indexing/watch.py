"""Runs in a worker: reports which paths have changed. Setting up watches on a large tree takes seconds."""

import os
from collections.abc import Iterator

import watchfiles

from deskhand.system.child import Call

POLL_SECONDS = 1
RESCAN_SECONDS = 30


def changes(roots: tuple[str, ...]) -> Iterator[list[str]]:
    """Begins with the roots themselves, once nothing that happens from then on can be missed."""
    stop = Call.current().cancelled
    while not stop.is_set():
        before, announced = _identities(roots), False
        for paths in _events([root for root in roots if os.path.isdir(root)]):
            if not announced:
                announced = True
                yield list(roots)
            elif paths:
                yield paths
            # Single files are polled, since saving often replaces them. So are drives that come and go.
            if (now := _identities(roots)) != before:
                changed = [root for root in roots if now[root] != before[root]]
                if any(len(now[root]) == 2 or len(before[root]) == 2 for root in changed):
                    break
                before = now
                yield changed


def _identities(roots: tuple[str, ...]) -> dict[str, tuple[int, ...]]:
    """Two numbers for a folder, three for a file, none for what is missing."""
    found: dict[str, tuple[int, ...]] = dict.fromkeys(roots, ())
    for root in filter(os.path.exists, roots):
        status = os.stat(root)
        folder = os.path.isdir(root)
        found[root] = (status.st_dev, status.st_ino) if folder else (status.st_ino, status.st_size, status.st_mtime_ns)
    return found


def _events(folders: list[str]) -> Iterator[list[str]]:
    """Changed paths, and an empty list whenever a poll interval passes quietly."""
    stop = Call.current().cancelled
    try:
        if folders:
            for events in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=400,
                stop_event=stop,
                rust_timeout=POLL_SECONDS * 1000 // 4,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield list({path for _, path in events})
    except (OSError, RuntimeError):  # the system's limit on watches, or a file system without them
        yield folders
        while not stop.wait(RESCAN_SECONDS):
            yield folders
    while not stop.is_set():
        yield []
        stop.wait(POLL_SECONDS)
