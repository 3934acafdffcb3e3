"""Pasted images have no file of the user's, so each gets one that lasts as long as its conversation."""

import shutil
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from deskhand.system.disk import replace_file

UNSENT_SECONDS = 24 * 60 * 60


class PastedImages:
    def __init__(self, home: Path) -> None:
        self.folder = home / "pasted"

    def keep(self, png: bytes) -> str:
        """Returns the path of the new file, which belongs to no conversation yet."""
        path = self.folder / f"image-{uuid.uuid4().hex[:6]}.png"
        replace_file(path, png)
        return str(path)

    def claim(self, conversation: str, paths: Sequence[str]) -> tuple[str, ...]:
        """Moves the pasted images among some attachments to a conversation's folder. Returns where each is now."""
        return tuple(self._claim(conversation, path) for path in paths)

    def forget(self, conversation: str) -> None:
        shutil.rmtree(self.folder / conversation, ignore_errors=True)

    def forget_unsent(self) -> None:
        for path in self.folder.glob("*.png"):
            if time.time() - path.stat().st_mtime > UNSENT_SECONDS:
                path.unlink()

    def _claim(self, conversation: str, path: str) -> str:
        source = Path(path)
        if source.parent != self.folder:
            return path
        (self.folder / conversation).mkdir(exist_ok=True)
        return str(source.rename(self.folder / conversation / source.name))
