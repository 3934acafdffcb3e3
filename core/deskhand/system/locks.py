"""Locks between Deskhand processes. The system releases them when their holder dies."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock


def try_lock(path: Path) -> "BaseFileLock | None":
    """The lock, or None if another holds it."""
    import filelock

    lock = filelock.FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return None
    return lock


@contextlib.asynccontextmanager
async def locked(path: Path, poll: float = 0.05) -> AsyncIterator[None]:
    while (lock := try_lock(path)) is None:
        await asyncio.sleep(poll)
    try:
        yield
    finally:
        lock.release()
