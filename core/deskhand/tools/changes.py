"""Changing files so that it can be undone."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.records import Change
from deskhand.system.disk import replace_file


class Basis(Value):
    """A file as it was when the user was shown a call. The call does not run if that has changed."""

    path: str
    digest: str  # empty if there was no such file

    @classmethod
    def of(cls, path: Path, data: bytes | None) -> "Basis":
        return cls(str(path), "" if data is None else _digest(data))

    @classmethod
    def parse(cls, stored: str) -> "Basis":
        path, _, digest = stored.rpartition("\n")
        return cls(path, digest)

    @property
    def stored(self) -> str:
        return f"{self.path}\n{self.digest}"


def move(source: Path, target: Path) -> Change:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    return Change(str(target), digest="", moved_from=str(source))


class Backups:
    """The earlier content of files, kept for as long as the conversation that changed them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, conversation: str, path: Path, old: bytes | None, new: bytes) -> Change:
        """`old` is None for a file that does not exist yet."""
        backup = ""
        if old is not None:
            if not os.access(path, os.W_OK):
                raise DeskhandError("input", message("file.read_only", "{path} is read-only.", path=path))
            backup = f"{conversation}/{uuid.uuid4().hex}"
            replace_file(self.folder / backup, old)
        replace_file(path, new)
        return Change(str(path), digest=_digest(new), backup=backup)

    def undo(self, change: Change) -> None:
        """Refuses rather than lose anything that has happened since."""
        path = Path(change.path)
        if not path.is_file():
            cause = message("file.gone", "{path} is no longer there, so this cannot be undone.", path=path)
            raise DeskhandError("input", cause)

        if change.moved_from:
            if os.path.lexists(change.moved_from):
                cause = message("file.place_taken", "Another file is now at {path}.", path=change.moved_from)
                raise DeskhandError("input", cause, message("file.move_away", "Move that away first."))
            move(path, Path(change.moved_from))
        elif _digest(path.read_bytes()) != change.digest:
            cause = message("file.changed_since", "{path} has been changed since.", path=path)
            raise DeskhandError("input", cause, message("file.undo_later", "Undo the later changes first."))
        elif change.backup:
            replace_file(path, (self.folder / change.backup).read_bytes())
        else:
            path.unlink()

    def forget(self, conversation: str) -> None:
        shutil.rmtree(self.folder / conversation, ignore_errors=True)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
