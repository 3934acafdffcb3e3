import asyncio
import hashlib
import random
import threading
from pathlib import Path

import pytest

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import DownloadModel, InspectRepository
from deskhand.system import downloads
from tests.support import real
from tests.support.driver import run, until
from tests.support.scripted import Handler, Loopback

DATA = random.Random(0).randbytes(400_000)


class Hub(Loopback):
    """Serves one file: Hugging Face's way, ModelScope's under /modelscope, and a plain web server's under /files."""

    def __init__(self):
        super().__init__(HubHandler)
        self.starts = []  # the first byte that each download asked for
        self.tokens = []
        self.mangle = None  # changes the bytes that are sent
        self.stall = None  # an event, until which a response stays open
        self.has_checksum_file = True
        self.hold("model.gguf", DATA)

    def hold(self, name, data):
        self.name = name
        self.data = data
        self.size = len(data)
        self.digest = hashlib.sha256(data).hexdigest()

    def location(self, kind):
        """The file's repository and source."""
        if kind == "address":
            return f"{self.address}/files/{self.name}", ""
        if kind == "modelscope":
            return "some/model", f"{self.address}/modelscope"
        return "some/model", self.address


class HubHandler(Handler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server.owner
        hub.tokens.append(self.headers.get("Authorization"))
        if "/repo/files" in self.path:
            file = {"Path": hub.name, "Type": "blob", "Size": hub.size, "Sha256": hub.digest}
            self.reply(200, {"Data": {"Files": [file]}})
        elif "/tree/" in self.path:
            self.reply(200, [{"type": "file", "path": hub.name, "size": hub.size, "oid": "0"}])
        elif self.path.endswith(".sha256") and hub.has_checksum_file:
            self.reply(200, f"{hub.digest}  {hub.name}".encode())
        elif self.path.endswith(f"/{hub.name}"):
            self.send_file(hub)
        else:
            self.reply(404)

    def send_file(self, hub):
        first_byte, _, _ = self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")
        start = int(first_byte)
        if self.command == "GET":
            hub.starts.append(start)
        data = hub.mangle(hub.data[start:]) if hub.mangle else hub.data[start:]
        headers = {"ETag": hub.digest, "X-Repo-Commit": "a" * 40, "Content-Length": hub.size - start}
        self.reply(206 if start else 200, data, headers)
        if self.command == "GET" and hub.stall:
            self.wfile.flush()
            hub.stall.wait(30)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    server = Hub()
    yield server
    server.close()


@pytest.fixture(params=["hub", "modelscope", "address"])
def source_kind(request):
    return request.param


async def fetch(repository, source):
    wanted = ["model.gguf"] if "://" in repository else ["absent.gguf", "model.gguf"]
    paths = await downloads.download(repository, [wanted], source, report=lambda *_: None)
    return Path(paths["model.gguf"]).read_bytes()


@pytest.mark.parametrize("stalls", [False, True])
async def test_a_download_that_drops_or_stalls_goes_on_and_no_other_source_gets_the_token(hub, source_kind, stalls):
    hub.mangle = lambda data: data[:150_000]
    if stalls:
        hub.stall = threading.Event()
    assert await fetch(*hub.location(source_kind)) == DATA
    assert hub.starts == [0, 150_000, 300_000]
    assert not any(hub.tokens)


async def test_a_killed_download_resumes_and_a_corrupted_one_is_never_used(hub, source_kind, tmp_path):
    repository, source = hub.location(source_kind)
    hub.mangle = lambda data: data[:150_000][::-1]
    hub.stall = threading.Event()
    running = asyncio.ensure_future(fetch(repository, source))
    await until(lambda: any(path.stat().st_size for path in tmp_path.rglob("*.partial")))
    running.cancel()  # which kills the downloading process
    await asyncio.wait([running])
    hub.mangle = None
    hub.stall = None
    with pytest.raises(DeskhandError, match="damaged"):
        await fetch(repository, source)
    assert hub.starts[-1] > 0
    assert await fetch(repository, source) == DATA


async def test_too_little_disk_or_no_checksum_is_said_before_anything_is_fetched(hub):
    address, source = hub.location("address")
    hub.has_checksum_file = False
    with pytest.raises(DeskhandError, match="#sha256="):
        await fetch(address, source)
    hub.size = 10**15
    with pytest.raises(DeskhandError, match="GB free"):
        await fetch(f"{address}#sha256={hub.digest}", source)
    assert hub.starts == []


async def test_any_repository_is_sized_up_from_its_header_and_then_used(app, hub, source_kind, gguf):
    hub.hold("tiny-F16.gguf", gguf.read_bytes())
    repository, source = hub.location(source_kind)
    (file,) = (await app.call(InspectRepository(repository, source))).files
    assert file.label == "F16"
    assert file.fit.cache_bytes == 8192 * 23_040
    assert file.fit.verdict == "fits"
    assert (await app.call(DownloadModel(repository, file.name, source=source))).name == "tiny-F16"
    assert run("models", "get", repository, "--source", source).stdout == "tiny-F16 is ready.\n"


async def test_the_real_hub(tmp_path, monkeypatch, embedder):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    name = "onnx/model_quantized.onnx"
    totals = []
    sizes = await downloads.listing(embedder, source="")
    paths = await downloads.download(embedder, [[name]], source="", report=lambda _, total: totals.append(total))
    path = Path(paths[name])
    assert path.stat().st_size == sizes[name]
    assert totals[0] == sizes[name]
    assert path.read_bytes() == (real.hub_folder(embedder, name) / name).read_bytes()
