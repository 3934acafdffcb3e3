"""Runs in a worker: one large file, resumed after any interruption and checked before it gets its name."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import filelock
import httpx2

from deskhand.protocol.base import DeskhandError, Value
from deskhand.system.http import is_loopback

SPARE_BYTES = 200 << 20
ATTEMPTS = 3  # in a row that bring nothing


class Remote(Value):
    url: str
    size: int
    sha256: str  # empty for a small file, which a hub has none for
    headers: Mapping[str, str] = {}


def client(url: str, stall: float = 20) -> httpx2.Client:
    return httpx2.Client(
        follow_redirects=True, timeout=stall, trust_env=not is_loopback(url), headers={"Accept-Encoding": "identity"}
    )


def check_space(files: Mapping[Path, Remote]) -> None:
    missing = {path: remote.size for path, remote in files.items() if not path.exists()}
    for path in missing:
        path.parent.mkdir(parents=True, exist_ok=True)
        missing[path] -= _partial(path).stat().st_size if _partial(path).exists() else 0
    if missing and (needed := sum(missing.values())) + SPARE_BYTES > (free := shutil.disk_usage(path.parent).free):
        cause = f"The download needs {needed / 1e9:.1f} GB, and the disk has {free / 1e9:.1f} GB free."
        raise DeskhandError("disk", cause, "Free some space, or set HF_HOME to a folder on another disk.")


def fetch(remote: Remote, path: Path, stall: float) -> Iterator[int]:
    """Yields the bytes that it has so far."""
    with filelock.FileLock(f"{path}.lock"):
        if path.exists():
            return
        with _partial(path).open("a+b") as file, client(remote.url, stall) as http:
            failures, reported = 0, 0.0
            while (had := file.tell()) < remote.size:
                try:
                    with http.stream(
                        "GET", remote.url, headers={**remote.headers, "Range": f"bytes={had}-"}
                    ) as response:
                        if response.raise_for_status().status_code != 206:
                            file.truncate(file.seek(0))
                        for piece in response.iter_bytes():
                            if file.write(piece) and file.tell() > remote.size:
                                break
                            if time.monotonic() - reported > 0.1:
                                reported = time.monotonic()
                                file.flush()
                                yield file.tell()
                    problem: Exception = ValueError("the server sent less than the whole file")
                except httpx2.TransportError as error:
                    problem = error
                if (failures := 0 if file.tell() > had else failures + 1) == ATTEMPTS:
                    raise problem
                time.sleep(failures / 2)
            intact = file.tell() == remote.size
            if intact and remote.sha256:
                file.seek(0)
                intact = hashlib.file_digest(file, "sha256").hexdigest() == remote.sha256.lower()
        if not intact:
            _partial(path).unlink()
            raise ValueError("it arrived damaged")
        _partial(path).replace(path)


def _partial(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")
