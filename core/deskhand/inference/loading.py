"""A model's record on disk, and loading it from there. Only workers call `install` and `load`."""

import hashlib
import json
import os
import pkgutil
import re
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from deskhand.inference.model import Manifest, SmallModel
from deskhand.system.disk import replace_file

MAX_LOADED = 3  # in one worker

_loading = threading.Lock()


def manifest_path(model: SmallModel) -> Path:
    """In the assets folder of the shared Hugging Face cache, found here without the slow import."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    assets = Path(os.environ.get("HF_ASSETS_CACHE") or Path(os.environ.get("HF_HOME") or cache, "assets"))
    short_name = re.sub(r"[^A-Za-z0-9]+", "-", Path(model.name).name)
    digest = hashlib.sha256(model.name.encode()).hexdigest()[:8]
    return assets.expanduser() / "deskhand" / model.kind / f"{short_name}-{digest}.json"


def is_installed(model: SmallModel) -> bool:
    """Whether there is a manifest, and every file that it names is still there."""
    try:
        manifest = _manifest(model)
    except (OSError, ValueError):
        return False
    paths = [value for value in manifest.values() if isinstance(value, str) and os.path.isabs(value)]
    return all(os.path.exists(path) for path in paths)


def install(model: SmallModel, files: dict[str, str]) -> None:
    """Convert a model's files if it asks for that, and write its manifest. `files` has the path for each name."""
    target = manifest_path(model)
    target.parent.mkdir(parents=True, exist_ok=True)
    manifest = files
    if model.converter:
        convert = pkgutil.resolve_name(model.converter)
        manifest = convert(model, files)
    replace_file(target, json.dumps(manifest).encode())


def load(model: SmallModel) -> Any:
    """What the model's loader returns. It is kept for the next call."""
    with _loading:
        return _load_once(model)


def preload(model: SmallModel) -> None:
    load(model)


@lru_cache(maxsize=MAX_LOADED)
def _load_once(model: SmallModel) -> Any:
    loader = pkgutil.resolve_name(model.loader)
    return loader(_manifest(model))


def _manifest(model: SmallModel) -> Manifest:
    if not model.files:
        return {}
    return dict(json.loads(manifest_path(model).read_bytes()))
