"""The folder of saved model states. They hold conversation content, so each lies under its conversation's id."""

import contextlib
import shutil
from pathlib import Path

from deskhand.store.conversations import TEMPORARY

FOLDER = "prompt-cache"
SHARED = "shared"  # for the openings that many chats have in common
SUFFIX = ".state"  # Deskhand 0.2.0 wrote another format, without a suffix


def owner(conversation: str, agent: str) -> str:
    return f"{conversation} {agent}"


def conversation_of(owner: str) -> str:
    return owner.partition(" ")[0]


def is_temporary(owner: str) -> bool:
    return owner.startswith(TEMPORARY)


def newest_first(folder: Path) -> list[Path]:
    return sorted((path for path in folder.rglob("*") if path.is_file()), key=lambda path: -path.stat().st_mtime)


def trim(folder: Path, limit: int) -> None:
    """Keeps the newest states that fit in `limit` bytes, and none of an earlier format."""
    used = 0
    with contextlib.suppress(OSError):  # another process may be trimming too
        for path in newest_first(folder):
            if path.suffix != SUFFIX:
                path.unlink()
                continue
            used += path.stat().st_size
            if used > limit:
                path.unlink()


def forget(folder: Path, conversation: str) -> None:
    shutil.rmtree(folder / conversation, ignore_errors=True)
