"""Runs in a worker: where a model's files are, at each kind of source. All of them go into the Hugging Face cache."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urldefrag, urlsplit

import huggingface_hub as hf
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from deskhand.common.errors import explain
from deskhand.protocol.base import DeskhandError
from deskhand.system import transfer
from deskhand.system.transfer import Remote

_SHA256 = re.compile(r"\b[0-9a-fA-F]{64}\b")


def download(repository: str, wanted: list[list[str]], source: str) -> Iterator[tuple[int, int] | dict[str, str]]:
    """Fetch the first file that exists from each list. Yields (bytes done, total), and last the paths by name."""
    with _explained(repository):
        hub, paths, plan = _hub(repository, source), dict[str, str](), dict[str, tuple[Path, Remote]]()
        for choices in wanted:
            for name in choices:
                if held := hub.held(name):
                    paths[name] = held
                elif located := hub.locate(name):
                    plan[name] = located
                else:
                    continue
                break
        transfer.check_space(dict(plan.values()))
        before, total = 0, sum(remote.size for _, remote in plan.values())
        for name, (path, remote) in plan.items():
            yield from (
                (before + done, total) for done in transfer.fetch(remote, path, hf.constants.HF_HUB_DOWNLOAD_TIMEOUT)
            )
            paths[name], before = hub.finish(name, path), before + remote.size
    yield paths


def listing(repository: str, source: str) -> dict[str, int]:
    with _explained(repository):
        return _hub(repository, source).sizes()


def beginning(repository: str, name: str, source: str, size: int) -> bytes:
    with _explained(repository):
        if not (located := _hub(repository, source).locate(name)):
            raise ValueError(f"it has no file {name}")
        remote, data = located[1], b""
        headers = {**remote.headers, "Range": f"bytes=0-{size - 1}"}
        with transfer.client(remote.url) as http, http.stream("GET", remote.url, headers=headers) as response:
            pieces = response.raise_for_status().iter_bytes()
            while len(data) < size and (piece := next(pieces, b"")):
                data += piece
        return data


@contextlib.contextmanager
def _explained(repository: str) -> Iterator[None]:
    try:
        yield
    except DeskhandError:
        raise
    except Exception as error:
        if explain(error).kind == "disk":
            raise
        reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        advice = "Check the name and the connection, or try the mirror or ModelScope."
        raise DeskhandError("download", f"{repository} could not be downloaded: {reason}.", advice) from error


def _hub(repository: str, source: str) -> "_HuggingFace | _ModelScope | _Address":
    if "://" in repository:
        return _Address(repository)
    return (
        _ModelScope(repository, source) if "modelscope" in source.lower() else _HuggingFace(repository, source or None)
    )


def _own_folder(key: str) -> Path:
    return Path(hf.constants.HF_ASSETS_CACHE, "deskhand", "downloads", hashlib.sha256(key.encode()).hexdigest()[:16])


class _HuggingFace:
    """Also a mirror, or an in-house hub. The hub's own client starts again from nothing after an interruption."""

    def __init__(self, repository: str, endpoint: str | None) -> None:
        self._repository, self._endpoint = repository, endpoint

    def sizes(self) -> dict[str, int]:
        entries = hf.HfApi(self._endpoint).list_repo_tree(self._repository, recursive=True)
        return {entry.path: entry.size for entry in entries if isinstance(entry, hf.RepoFile)}

    def held(self, name: str) -> str | None:
        return path if isinstance(path := hf.try_to_load_from_cache(self._repository, name), str) else None

    def locate(self, name: str) -> tuple[Path, Remote] | None:
        url = hf.hf_hub_url(self._repository, name, endpoint=self._endpoint)
        try:
            about = hf.get_hf_file_metadata(url, endpoint=self._endpoint)
        except HfHubHTTPError as error:
            if error.response.status_code == 404:  # by status alone: mirrors lack the header that marks a missing file
                return None
            raise
        etag = about.etag if about.etag and about.etag.isalnum() else ""
        if name.endswith(".gguf") and not (_SHA256.fullmatch(etag) and about.size):
            raise ValueError(f"the source gives no size and SHA-256 for {name}")
        folder = Path(hf.constants.HF_HUB_CACHE, repo_folder_name(repo_id=self._repository, repo_type="model"), "blobs")
        known = bool(etag and about.size)  # if not, the hub's client fetches it in `finish`
        remote = Remote(
            url, about.size or 0 if known else 0, etag if _SHA256.fullmatch(etag) else "", build_hf_headers()
        )
        return folder / (etag if known else "none"), remote

    def finish(self, name: str, path: Path) -> str:
        return hf.hf_hub_download(self._repository, name, endpoint=self._endpoint)  # links the blob


class _ModelScope:
    def __init__(self, repository: str, url: str) -> None:
        self._repository, self._url, self._folder = repository, url, _own_folder(f"modelscope {repository}")
        self._files = cache(self._list)

    def sizes(self) -> dict[str, int]:
        return {name: remote.size for name, remote in self._files().items()}

    def held(self, name: str) -> str | None:
        return str(self._folder / name) if (self._folder / name).is_file() else None

    def locate(self, name: str) -> tuple[Path, Remote] | None:
        return (self._folder / name, self._files()[name]) if name in self._files() else None

    def finish(self, name: str, path: Path) -> str:
        return str(path)

    def _list(self) -> dict[str, Remote]:
        with transfer.client(self._url) as http:
            reply = http.get(f"{self._url}/api/v1/models/{self._repository}/repo/files?Revision=master&Recursive=true")
        base, files = (
            f"{self._url}/models/{self._repository}/resolve/master",
            reply.raise_for_status().json()["Data"]["Files"],
        )
        safe = (one for one in files if one["Type"] == "blob" and not re.search(r"(^|/)\.\.|^/|[\\:]", one["Path"]))
        return {one["Path"]: Remote(f"{base}/{quote(one['Path'])}", one["Size"], one["Sha256"]) for one in safe}


class _Address:
    """One file on any web server. Its SHA-256 follows the address as #sha256=…, or lies beside it in FILE.sha256."""

    def __init__(self, address: str) -> None:
        self._url, self._fragment = urldefrag(address)
        self._name = re.sub(r"[\\:]", "_", PurePosixPath(unquote(urlsplit(address).path)).name)

    def sizes(self) -> dict[str, int]:
        return {self._name: self.locate(self._name)[1].size}

    def held(self, name: str) -> None:
        return None

    def locate(self, name: str) -> tuple[Path, Remote]:
        with transfer.client(self._url) as http:
            about = http.head(self._url).raise_for_status()
            told = (
                one.headers.get(key, "")
                for one in (*about.history, about)
                for key in ("x-checksum-sha256", "x-linked-etag")
            )
            if not (digest := _SHA256.search(" ".join((self._fragment, *told)))):
                beside = http.get(f"{self._url}.sha256", headers={"Range": "bytes=0-999"})
                digest = _SHA256.search(beside.text) if beside.is_success else None
        if not (digest and about.headers.get("content-length")):
            advice = "Add #sha256=… to the address, or put a .sha256 file beside the model."
            raise DeskhandError("input", f"The server gives no size and SHA-256 to check {self._name} against.", advice)
        return _own_folder(digest[0].lower()) / self._name, Remote(
            self._url, int(about.headers["content-length"]), digest[0]
        )

    def finish(self, name: str, path: Path) -> str:
        return str(path)
