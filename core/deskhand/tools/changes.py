"""Changing files so that it can be undone."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Change
from deskhand.system.disk import replace_file


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def move(source: Path, target: Path) -> Change:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    return Change(str(target), "", moved_from=str(source))


class Backups:
    """The earlier content of files, kept for as long as the conversation that changed them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, conversation: str, path: Path, old: bytes | None, data: bytes) -> Change:
        if old is not None and not os.access(path, os.W_OK):
            raise DeskhandError("input", f"{path} is read-only.")
        backup = "" if old is None else f"{conversation}/{uuid.uuid4().hex}"
        if old is not None:
            replace_file(self.folder / backup, old)
        replace_file(path, data)
        return Change(str(path), digest(data), backup)

    def undo(self, change: Change) -> None:
        """Refuses rather than lose anything that has happened since."""
        path = Path(change.path)
        if not path.is_file():
            raise DeskhandError("input", f"{path} is no longer there, so this cannot be undone.")
        if change.moved_from:
            if os.path.lexists(change.moved_from):
                raise DeskhandError("input", f"Another file is now at {change.moved_from}.", "Move that away first.")
            move(path, Path(change.moved_from))
        elif digest(path.read_bytes()) != change.digest:
            raise DeskhandError("input", f"{path} has been changed since.", "Undo the later changes first.")
        elif change.backup:
            replace_file(path, (self.folder / change.backup).read_bytes())
        else:
            path.unlink()

    def forget(self, conversation: str) -> None:
        shutil.rmtree(self.folder / conversation, ignore_errors=True)
