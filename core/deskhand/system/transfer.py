"""Runs in a worker: one large file, resumed after any interruption and checked before it gets its name."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from io import BufferedRandom
from pathlib import Path

import filelock
import httpx2

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.system.disk import rename_over
from deskhand.system.http import is_loopback

SPARE_BYTES = 200 << 20
ATTEMPTS = 3  # in a row that bring nothing
_PAUSE_SECONDS = 0.5  # for each of those
_REPORT_SECONDS = 0.1
_REASON_BYTES = 4096
_REASON_CHARACTERS = 300


class TransferError(Exception):
    """`reason` ends the sentence that says what could not be downloaded."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


class Remote(Value):
    url: str
    size: int
    sha256: str  # empty for a small file, which a hub has none for
    headers: Mapping[str, str] = {}


def client(url: str, stall: float = 20) -> httpx2.Client:
    """`stall` is the seconds without data after which a request fails."""
    return httpx2.Client(
        follow_redirects=True, timeout=stall, trust_env=not is_loopback(url), headers={"Accept-Encoding": "identity"}
    )


def checked(response: httpx2.Response) -> httpx2.Response:
    """The response, unless it is an error."""
    if not response.is_success:
        raise refusal(response)
    return response


def refusal(response: httpx2.Response) -> TransferError:
    """With the server's own words, and without the address, which may be signed."""
    explanation = response.headers.get("x-error-message") or _explanation(_error_body(response))
    one_line = " ".join(explanation.split())[:_REASON_CHARACTERS].rstrip(".")
    reason = message(
        "download.refused",
        "the server said “{explanation}” ({status})",
        explanation=one_line or response.reason_phrase,
        status=response.status_code,
    )
    return TransferError(reason)


def _error_body(response: httpx2.Response) -> bytes:
    request = response.request
    try:
        if request.method != "HEAD":
            return next(response.iter_bytes(_REASON_BYTES), b"")
        # The answer to HEAD has no body, so the same is asked again with GET.
        with client(str(request.url)) as http, http.stream("GET", request.url, headers=request.headers) as again:
            return _error_body(again) if again.is_error else b""
    except (httpx2.HTTPError, httpx2.StreamError):
        return b""


def _explanation(body: bytes) -> str:
    """From a hub's JSON, or plain text. A web page is of no use in a sentence."""
    text = body.decode(errors="replace").strip()
    try:
        fields = {name.lower(): value for name, value in json.loads(text).items()}
    except (ValueError, AttributeError):
        return "" if text.startswith("<") else text
    return str(fields.get("error") or fields.get("message") or "")


def check_space(files: Mapping[Path, Remote]) -> None:
    """Make the files' folders, and fail unless the disk has room for what is still missing."""
    missing = [path for path in files if not path.exists()]
    if not missing:
        return
    needed = 0
    for path in missing:
        path.parent.mkdir(parents=True, exist_ok=True)
        needed += files[path].size
        if _partial(path).exists():
            needed -= _partial(path).stat().st_size
    free = shutil.disk_usage(missing[-1].parent).free
    if needed + SPARE_BYTES > free:
        cause = message(
            "download.no_space",
            "The download needs {needed:.1f} GB, and the disk has {free:.1f} GB free.",
            needed=needed / 1e9,
            free=free / 1e9,
        )
        advice = message("download.free_space", "Free some space, or set HF_HOME to a folder on another disk.")
        raise DeskhandError("disk", cause, advice)


def fetch(remote: Remote, path: Path, stall: float) -> Iterator[int]:
    """Download a file to `path`, unless it is there. Yields the number of bytes that it has so far."""
    with filelock.FileLock(f"{path}.lock"):
        if path.exists():
            return
        with _partial(path).open("a+b") as file, client(remote.url, stall) as http:
            yield from _complete(file, remote, http)
            intact = _is_intact(file, remote)
        if not intact:
            _partial(path).unlink()
            raise TransferError(message("download.damaged", "it arrived damaged"))
        rename_over(_partial(path), path)


def _complete(file: BufferedRandom, remote: Remote, http: httpx2.Client) -> Iterator[int]:
    """Ask for the rest of the file again and again, for as long as that brings something."""
    failures = 0
    while file.tell() < remote.size:
        size_before = file.tell()
        problem: Exception = TransferError(message("download.cut_off", "the server sent less than the whole file"))
        try:
            yield from _append_rest(file, remote, http)
        except httpx2.TransportError as error:
            problem = error
        failures = 0 if file.tell() > size_before else failures + 1
        if failures == ATTEMPTS:
            raise problem
        time.sleep(failures * _PAUSE_SECONDS)


def _append_rest(file: BufferedRandom, remote: Remote, http: httpx2.Client) -> Iterator[int]:
    with http.stream("GET", remote.url, headers={**remote.headers, "Range": f"bytes={file.tell()}-"}) as response:
        checked(response)
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:  # the server starts again from the beginning
            file.seek(0)
            file.truncate()
        reported = 0.0
        for piece in response.iter_bytes():
            file.write(piece)
            if file.tell() > remote.size:
                return
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                file.flush()
                yield file.tell()


def _is_intact(file: BufferedRandom, remote: Remote) -> bool:
    if file.tell() != remote.size:
        return False
    if not remote.sha256:
        return True
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest() == remote.sha256.lower()


def _partial(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")
