"""Runs in a worker: where a model's files are, at each kind of source. All of them go into the Hugging Face cache."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol
from urllib.parse import quote, unquote, urldefrag, urlsplit

import httpx2
import huggingface_hub as hf
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError
from huggingface_hub.file_download import are_symlinks_supported, repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from deskhand.common.errors import explain
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text
from deskhand.system import transfer
from deskhand.system.transfer import Remote, TransferError

_SHA256 = re.compile(r"\b[0-9a-fA-F]{64}\b")
_UNSAFE_PATH = re.compile(r"(^|/)\.\.|^/|[\\:]")  # it could lead out of the download's folder
_CHECKSUM_HEADERS = ("x-checksum-sha256", "x-linked-etag")


class _Download(NamedTuple):
    path: Path
    remote: Remote


class _Hub(Protocol):
    """One repository at one kind of source."""

    def sizes(self) -> dict[str, int]: ...

    def cached(self, name: str) -> str | None:
        """The path of a file that was downloaded before."""

    def locate(self, name: str) -> _Download | None:
        """None if the repository has no such file."""

    def finish(self, name: str, path: Path) -> str:
        """The path under which a file that has just arrived is used."""


def download(repository: str, wanted: list[list[str]], source: str) -> Iterator[tuple[int, int] | dict[str, str]]:
    """Fetch the first file that exists from each list. Yields (bytes done, total), and last the paths by name."""
    with _explained(repository):
        hub = _hub(repository, source)
        paths, missing = _plan(hub, wanted)
        transfer.check_space(dict(missing.values()))
        total = sum(file.remote.size for file in missing.values())
        finished = 0
        for name, file in missing.items():
            for received in transfer.fetch(file.remote, file.path, stall=hf.constants.HF_HUB_DOWNLOAD_TIMEOUT):
                yield finished + received, total
            paths[name] = hub.finish(name, file.path)
            finished += file.remote.size
    yield paths


def listing(repository: str, source: str) -> dict[str, int]:
    with _explained(repository):
        return _hub(repository, source).sizes()


def beginning(repository: str, name: str, source: str, size: int) -> bytes:
    with _explained(repository):
        file = _hub(repository, source).locate(name)
        if not file:
            raise TransferError(message("download.no_such_file", "it has no file {name}", name=name))
        url = file.remote.url
        headers = {**file.remote.headers, "Range": f"bytes=0-{size - 1}"}
        data = b""
        with transfer.client(url) as http, http.stream("GET", url, headers=headers) as response:
            for piece in transfer.checked(response).iter_bytes():
                data += piece
                if len(data) >= size:  # a server may ignore the range
                    break
        return data


def _plan(hub: _Hub, wanted: list[list[str]]) -> tuple[dict[str, str], dict[str, _Download]]:
    """The paths of the files that are here already, and the downloads for the others, both by name."""
    paths: dict[str, str] = {}
    missing: dict[str, _Download] = {}
    for choices in wanted:
        for name in choices:
            if path := hub.cached(name):
                paths[name] = path
                break
            if file := hub.locate(name):
                missing[name] = file
                break
    return paths, missing


@contextlib.contextmanager
def _explained(repository: str) -> Iterator[None]:
    """Turn whatever a library raises into a problem with this download."""
    try:
        yield
    except DeskhandError:
        raise
    except Exception as error:
        if explain(error).kind == "disk":
            raise
        cause = message(
            "download.failed",
            "{repository} could not be downloaded: {reason}.",
            repository=repository,
            reason=_reason(error),
        )
        raise DeskhandError("download", cause, _advice(error)) from error


def _reason(error: Exception) -> Text:
    if isinstance(error, TransferError):
        return error.reason
    if isinstance(error, RepositoryNotFoundError) and not isinstance(error, GatedRepoError):
        # The hub's own words for this are "Invalid username or password".
        return message("download.no_repository", "it does not exist there, or is private")
    if isinstance(error, HfHubHTTPError):
        return transfer.refusal(error.response).reason
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__


def _advice(error: Exception) -> Text:
    if isinstance(error, GatedRepoError):
        return message(
            "download.gated",
            "Accept the model's terms on its page at Hugging Face, set HF_TOKEN, and download it from there.",
        )
    return message("download.check_name", "Check the name and the connection, or try the mirror or ModelScope.")


def _hub(repository: str, source: str) -> _Hub:
    if "://" in repository:
        return _Address(repository)
    if "modelscope" in source.lower():
        return _ModelScope(repository, source)
    return _HuggingFace(repository, source or None)


def _download_folder(key: str) -> Path:
    """For files that the Hugging Face client does not manage."""
    return Path(hf.constants.HF_ASSETS_CACHE, "deskhand", "downloads", hashlib.sha256(key.encode()).hexdigest()[:16])


class _HuggingFace:
    """Also a mirror, or an in-house hub.

    Files are fetched by `transfer`, because the hub's client starts again from nothing after an interruption.
    """

    def __init__(self, repository: str, endpoint: str | None) -> None:
        self._repository = repository
        self._endpoint = endpoint

    def sizes(self) -> dict[str, int]:
        entries = hf.HfApi(self._endpoint).list_repo_tree(self._repository, recursive=True)
        return {entry.path: entry.size for entry in entries if isinstance(entry, hf.RepoFile)}

    def cached(self, name: str) -> str | None:
        path = hf.try_to_load_from_cache(self._repository, name)
        return path if isinstance(path, str) else None

    def locate(self, name: str) -> _Download | None:
        url = hf.hf_hub_url(self._repository, name, endpoint=self._endpoint)
        try:
            metadata = hf.get_hf_file_metadata(url, endpoint=self._endpoint)
        except HfHubHTTPError as error:
            # By status alone: mirrors lack the header that marks a missing file.
            if error.response.status_code == HTTPStatus.NOT_FOUND:
                return None
            raise
        etag = metadata.etag if metadata.etag and metadata.etag.isalnum() else ""
        sha256 = etag if _SHA256.fullmatch(etag) else ""
        if name.endswith(".gguf") and not (sha256 and metadata.size):
            reason = message(
                "download.no_checksum_at_hub", "the source gives no size and SHA-256 for {name}", name=name
            )
            raise TransferError(reason)
        folder = Path(hf.constants.HF_HUB_CACHE, repo_folder_name(repo_id=self._repository, repo_type="model"))
        if not (etag and metadata.size):
            # Nothing is fetched for this one until `finish`, where the hub's client does it.
            return _Download(folder / "blobs/none", Remote(url, size=0, sha256=sha256, headers=build_hf_headers()))
        remote = Remote(url, size=metadata.size, sha256=sha256, headers=build_hf_headers())
        commit = metadata.commit_hash or ""
        if commit.isalnum() and not _UNSAFE_PATH.search(name) and not are_symlinks_supported():
            # Where it cannot link a blob, as on most Windows computers, the hub's client would copy it here.
            return _Download(folder / "snapshots" / commit / name, remote)
        return _Download(folder / "blobs" / etag, remote)

    def finish(self, name: str, path: Path) -> str:
        return hf.hf_hub_download(self._repository, name, endpoint=self._endpoint)  # records it in the cache


class _ModelScope:
    def __init__(self, repository: str, url: str) -> None:
        self._repository = repository
        self._url = url
        self._folder = _download_folder(f"modelscope {repository}")

    def sizes(self) -> dict[str, int]:
        return {name: remote.size for name, remote in self._files.items()}

    def cached(self, name: str) -> str | None:
        path = self._folder / name
        return str(path) if path.is_file() else None

    def locate(self, name: str) -> _Download | None:
        if name not in self._files:
            return None
        return _Download(self._folder / name, self._files[name])

    def finish(self, name: str, path: Path) -> str:
        return str(path)

    @cached_property
    def _files(self) -> dict[str, Remote]:
        with transfer.client(self._url) as http:
            reply = http.get(f"{self._url}/api/v1/models/{self._repository}/repo/files?Revision=master&Recursive=true")
        base = f"{self._url}/models/{self._repository}/resolve/master"
        files = {}
        for entry in transfer.checked(reply).json()["Data"]["Files"]:
            name = entry["Path"]
            if entry["Type"] == "blob" and not _UNSAFE_PATH.search(name):
                files[name] = Remote(f"{base}/{quote(name)}", entry["Size"], entry["Sha256"])
        return files


class _Address:
    """One file on any web server. Its SHA-256 follows the address as #sha256=…, or lies beside it in FILE.sha256."""

    def __init__(self, address: str) -> None:
        self._url, self._fragment = urldefrag(address)
        path = PurePosixPath(unquote(urlsplit(address).path))
        self._name = re.sub(r"[\\:]", "_", path.name)

    def sizes(self) -> dict[str, int]:
        return {self._name: self.locate(self._name).remote.size}

    def cached(self, name: str) -> None:
        return None

    def locate(self, name: str) -> _Download:
        with transfer.client(self._url) as http:
            head = transfer.checked(http.head(self._url))
            sha256 = self._sha256(http, head)
        size = head.headers.get("content-length")
        if not (sha256 and size):
            cause = message(
                "download.no_checksum", "The server gives no size and SHA-256 to check {name} against.", name=self._name
            )
            advice = message(
                "download.add_checksum", "Add #sha256=… to the address, or put a .sha256 file beside the model."
            )
            raise DeskhandError("input", cause, advice)
        return _Download(_download_folder(sha256.lower()) / self._name, Remote(self._url, int(size), sha256))

    def finish(self, name: str, path: Path) -> str:
        return str(path)

    def _sha256(self, http: httpx2.Client, head: httpx2.Response) -> str | None:
        """From the address, from the headers of any response on the way, or from the file beside the model."""
        hints = [self._fragment]
        for response in (*head.history, head):
            hints += [response.headers.get(name, "") for name in _CHECKSUM_HEADERS]
        if digest := _SHA256.search(" ".join(hints)):
            return digest[0]
        beside = http.get(f"{self._url}.sha256", headers={"Range": "bytes=0-999"})
        digest = _SHA256.search(beside.text) if beside.is_success else None
        return digest[0] if digest else None
