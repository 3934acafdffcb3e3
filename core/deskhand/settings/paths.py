"""The per-user folders."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """Deskhand's data folder, created so that only its owner can read it."""
    path = Path(os.environ.get("DESKHAND_HOME") or platformdirs.user_data_dir("Deskhand", appauthor=False))
    path = path.expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
