"""Writing files so that a crash leaves the old content or the new, never a part."""

import contextlib
import os
import shutil
import sys
import time
import uuid
from pathlib import Path

_PAUSES = (0.02, 0.1, 0.3, 1)  # seconds


def replace_file(path: Path, data: bytes) -> None:
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename_over(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def rename_over(source: Path, target: Path) -> None:
    """Windows refuses while either file is open, as a virus scanner has a new one for a moment. So it tries again."""
    if sys.platform == "win32":
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):
                source.replace(target)
                return
            time.sleep(pause)
    source.replace(target)
