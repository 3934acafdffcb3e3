import asyncio
import hashlib
import random
import threading
from pathlib import Path

import pytest

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import DownloadModel, InspectRepository
from deskhand.system import downloads
from tests.support import real
from tests.support.driver import run, until
from tests.support.scripted import Handler, Loopback

DATA = random.Random(0).randbytes(400_000)


class Hub(Handler):
    """Hugging Face's way, ModelScope's under /modelscope, and a plain web server's under /files."""

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub, start = self.server.owner, int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        hub.tokens.append(self.headers.get("Authorization"))
        if "/repo/files" in self.path:
            return self.reply(
                200, {"Data": {"Files": [{"Path": hub.name, "Type": "blob", "Size": hub.size, "Sha256": hub.digest}]}}
            )
        if "/tree/" in self.path:
            return self.reply(200, [{"type": "file", "path": hub.name, "size": hub.size, "oid": "0"}])
        if self.path.endswith(".sha256") and hub.sidecar:
            return self.reply(200, f"{hub.digest}  {hub.name}".encode())
        if not self.path.endswith(f"/{hub.name}"):
            return self.reply(404)
        headers = {"ETag": hub.digest, "X-Repo-Commit": "a" * 40, "Content-Length": hub.size - start}
        hub.starts += [start] * (self.command == "GET")
        self.reply(206 if start else 200, hub.mangle(hub.data[start:]), headers)
        if self.command == "GET" and hub.stall:
            self.wfile.flush()
            hub.stall.wait(30)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    for name, value in {
        "HF_HUB_CACHE": tmp_path / "cache",
        "HF_ASSETS_CACHE": tmp_path / "assets",
        "HF_TOKEN": "hf_private",
        "HF_HUB_DOWNLOAD_TIMEOUT": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    server = Loopback(Hub)
    server.starts, server.tokens, server.mangle, server.stall, server.sidecar = [], [], bytes, None, True
    hold(server, "model.gguf", DATA)
    yield server
    server.close()


def hold(hub, name, data):
    hub.name, hub.data, hub.size, hub.digest = name, data, len(data), hashlib.sha256(data).hexdigest()


@pytest.fixture(params=["hub", "modelscope", "address"])
def place(request, hub):
    if request.param == "address":
        return lambda: (f"{hub.address}/files/{hub.name}", "")
    return lambda: ("some/model", f"{hub.address}/modelscope" if request.param == "modelscope" else hub.address)


async def fetch(place):
    repository, source = place()
    wanted = ["model.gguf"] if "://" in repository else ["absent.gguf", "model.gguf"]
    return Path((await downloads.download(repository, [wanted], source, lambda *_: None))["model.gguf"]).read_bytes()


@pytest.mark.parametrize("stalls", [False, True])
async def test_a_download_that_drops_or_stalls_goes_on_and_no_other_source_gets_the_token(hub, place, stalls):
    hub.mangle, hub.stall = lambda data: data[:150_000], threading.Event() if stalls else None
    assert (await fetch(place) == DATA, hub.starts, any(hub.tokens)) == (True, [0, 150_000, 300_000], False)


async def test_a_killed_download_resumes_and_a_corrupted_one_is_never_used(hub, place, tmp_path):
    hub.mangle, hub.stall = lambda data: data[:150_000][::-1], threading.Event()
    running = asyncio.ensure_future(fetch(place))
    await until(lambda: any(path.stat().st_size for path in tmp_path.rglob("*.partial")))
    running.cancel()  # which kills the downloading process
    await asyncio.wait([running])
    hub.mangle, hub.stall = bytes, None
    with pytest.raises(DeskhandError, match="damaged"):
        await fetch(place)
    assert (hub.starts[-1] > 0, await fetch(place) == DATA) == (True, True)


async def test_too_little_disk_or_no_checksum_is_said_before_anything_is_fetched(hub):
    hub.sidecar = False
    with pytest.raises(DeskhandError, match="#sha256="):
        await fetch(lambda: (f"{hub.address}/files/model.gguf", ""))
    hub.size = 10**15
    with pytest.raises(DeskhandError, match="GB free"):
        await fetch(lambda: (f"{hub.address}/files/model.gguf#sha256={hub.digest}", ""))
    assert hub.starts == []


async def test_any_repository_is_sized_up_from_its_header_and_then_used(app, hub, place, gguf):
    hold(hub, "tiny-F16.gguf", gguf.read_bytes())
    repository, source = place()
    (file,) = (await app.call(InspectRepository(repository, source))).files
    assert (file.label, file.fit.cache_bytes, file.fit.verdict) == ("F16", 8192 * 23_040, "fits")
    assert (await app.call(DownloadModel(repository, file.name, source=source))).name == "tiny-F16"
    assert run("models", "get", repository, "--source", source).stdout == "tiny-F16 is ready.\n"


async def test_the_real_hub(tmp_path, monkeypatch, embedder):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    name, seen = "onnx/model_quantized.onnx", []
    sizes = await downloads.listing(embedder, "")
    path = Path((await downloads.download(embedder, [[name]], "", lambda *progress: seen.append(progress)))[name])
    assert (path.stat().st_size, seen[0][1]) == (sizes[name], sizes[name])
    assert path.read_bytes() == (real.hub_folder(embedder, name) / name).read_bytes()
