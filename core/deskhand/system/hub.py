"""Runs in a worker: fetching files from a model hub into the shared Hugging Face cache."""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path

import filelock
import huggingface_hub as hf
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from deskhand.protocol.base import DeskhandError, explain

_SHA256_LENGTH = 64


def download(repository: str, wanted: list[list[str]], hub_url: str) -> Iterator[tuple[int, int] | dict[str, str]]:
    """Fetch the first file that exists from each list. Yields (bytes done, total), and last the paths by name."""
    paths = {}
    for choices in wanted:
        for name in choices:
            try:
                if not isinstance(path := hf.try_to_load_from_cache(repository, name), str):
                    yield from _fetch_blob(repository, name, hub_url or None)
                    path = hf.hf_hub_download(repository, name, endpoint=hub_url or None)  # links the blob
            except Exception as error:
                # By status alone: mirrors do not send the header that the hub marks a missing file with.
                if isinstance(error, HfHubHTTPError) and error.response.status_code == 404:
                    continue
                if explain(error).kind == "disk":
                    raise
                reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
                raise DeskhandError(
                    "download",
                    f"{repository} could not be downloaded: {reason}.",
                    "Check the connection, or choose the mirror in Settings.",
                ) from error
            paths[name] = path
            break
    yield paths


def _fetch_blob(repository: str, name: str, hub_url: str | None) -> Iterator[tuple[int, int]]:
    """The hub's own client starts again from nothing after an interruption; this resumes."""
    url = hf.hf_hub_url(repository, name, endpoint=hub_url)
    about = hf.get_hf_file_metadata(url, endpoint=hub_url)
    if not (about.etag and about.etag.isalnum() and about.size):
        return
    blob = Path(hf.constants.HF_HUB_CACHE, repo_folder_name(repo_id=repository, repo_type="model"), "blobs", about.etag)
    blob.parent.mkdir(parents=True, exist_ok=True)
    partial, reported = blob.with_suffix(".partial"), 0.0
    with filelock.FileLock(blob.with_suffix(".lock")):
        if blob.exists():
            return
        with partial.open("a+b") as file:
            if file.tell() < about.size:
                headers = build_hf_headers() | {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
                with hf.get_session().stream(
                    "GET", url, headers=headers, follow_redirects=True, timeout=hf.constants.HF_HUB_DOWNLOAD_TIMEOUT
                ) as response:
                    if response.raise_for_status().status_code != 206:
                        file.truncate(file.seek(0))
                    for piece in response.iter_bytes():
                        file.write(piece)
                        if time.monotonic() - reported > 0.1:
                            reported = time.monotonic()
                            yield file.tell(), about.size
            intact = file.tell() == about.size
            if intact and len(about.etag) == _SHA256_LENGTH:
                file.seek(0)
                intact = hashlib.file_digest(file, "sha256").hexdigest() == about.etag
        if not intact:
            partial.unlink()
            raise ValueError(f"{name} arrived damaged")
        partial.replace(blob)
