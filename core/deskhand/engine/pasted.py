"""Pasted images have no file of the user's, so each gets one that lasts as long as its conversation."""

import shutil
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from deskhand.system.disk import replace_file

UNSENT_SECONDS = 86_400


class PastedImages:
    def __init__(self, home: Path) -> None:
        self.folder = home / "pasted"

    def keep(self, png: bytes) -> str:
        replace_file(path := self.folder / f"image-{uuid.uuid4().hex[:6]}.png", png)
        return str(path)

    def claim(self, conversation: str, paths: Sequence[str]) -> tuple[str, ...]:
        def moved(path: Path) -> Path:
            (self.folder / conversation).mkdir(exist_ok=True)
            return path.rename(self.folder / conversation / path.name)

        return tuple(str(moved(Path(path))) if Path(path).parent == self.folder else path for path in paths)

    def forget(self, conversation: str) -> None:
        shutil.rmtree(self.folder / conversation, ignore_errors=True)

    def forget_unsent(self) -> None:
        for path in self.folder.glob("*.png"):
            if time.time() - path.stat().st_mtime > UNSENT_SECONDS:
                path.unlink()
