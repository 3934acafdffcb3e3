"""Runs in a worker: reports which paths have changed. Setting up watches on a large tree takes seconds."""

import itertools
import os
import stat
from collections.abc import Iterator

import watchfiles

from deskhand.protocol.base import Value
from deskhand.system.child import Call

POLL_SECONDS = 1
POLLS_PER_RESCAN = 30
DEBOUNCE_MILLISECONDS = 400
QUIET_MILLISECONDS = 500  # after which the roots are looked at


class _RootState(Value):
    is_folder: bool
    stamp: tuple[int, ...]  # changes when a folder is replaced, or a file is written


def changes(roots: tuple[str, ...]) -> Iterator[list[str]]:
    """Begins with the roots themselves, once nothing that happens from then on can be missed."""
    stop = Call.current().cancelled
    while not stop.is_set():
        yield from _until_a_folder_is_replaced(roots)


def _until_a_folder_is_replaced(roots: tuple[str, ...]) -> Iterator[list[str]]:
    before = {root: _state(root) for root in roots}
    announced = False
    for paths in _events([root for root in roots if before[root].is_folder]):
        if not announced:
            announced = True
            yield list(roots)
        elif paths:
            yield paths
        # Single files are polled, since saving often replaces them. So are drives that come and go.
        now = {root: _state(root) for root in roots}
        changed = [root for root in roots if now[root] != before[root]]
        if any(now[root].is_folder or before[root].is_folder for root in changed):
            return
        if changed:
            before = now
            yield changed


def _state(root: str) -> _RootState:
    try:
        status = os.stat(root)
    except OSError:
        return _RootState(is_folder=False, stamp=())
    if stat.S_ISDIR(status.st_mode):
        return _RootState(is_folder=True, stamp=(status.st_dev, status.st_ino))
    return _RootState(is_folder=False, stamp=(status.st_ino, status.st_size, status.st_mtime_ns))


def _events(folders: list[str]) -> Iterator[list[str]]:
    """Changed paths, and an empty list whenever a poll interval passes quietly."""
    stop = Call.current().cancelled
    try:
        if folders:
            for events in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=DEBOUNCE_MILLISECONDS,
                stop_event=stop,
                rust_timeout=QUIET_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield list({path for _, path in events})
    except (OSError, RuntimeError):  # the system's limit on watches, or a file system without them
        yield folders
        for polls in itertools.count(1):
            if stop.wait(POLL_SECONDS):
                break
            yield [] if polls % POLLS_PER_RESCAN else folders
    while not stop.is_set():
        yield []
        stop.wait(POLL_SECONDS)
