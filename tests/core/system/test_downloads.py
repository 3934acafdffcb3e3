import asyncio
import random
import threading
from pathlib import Path

import pytest

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import DownloadModel, InspectRepository
from deskhand.system import downloads
from tests.support import real
from tests.support.driver import run, until
from tests.support.hub import Hub

DATA = random.Random(0).randbytes(400_000)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    server = Hub({"model.gguf": DATA})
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
    hub.claimed_size = 10**15
    with pytest.raises(DeskhandError, match="GB free"):
        await fetch(f"{address}#sha256={hub.digest('model.gguf')}", source)
    assert hub.starts == []


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ({"error": "Not offered in your region."}, "Not offered in your region"),
        ({"Code": 10010101, "Message": "Apply for access first"}, "Apply for access first"),
        (b"Blocked by\nthe office's proxy", "Blocked by the office's proxy"),
        (b"<html><body>No</body></html>", "Forbidden"),
    ],
)
async def test_a_refusal_gives_the_servers_reason(hub, source_kind, body, shown):
    hub.refusal = (403, body)
    with pytest.raises(DeskhandError, match=f"the server said “{shown}” \\(403\\)"):
        await fetch(*hub.location(source_kind))


async def test_a_gated_model_is_told_from_a_missing_one(hub):
    restricted = "Access to model some/model is restricted"
    hub.refusal = (401, b"", {"X-Error-Code": "GatedRepo", "X-Error-Message": restricted})
    with pytest.raises(DeskhandError, match=f"{restricted}.*Accept the model's terms"):
        await fetch(*hub.location("hub"))
    hub.refusal = (401, b"", {"X-Error-Code": "RepoNotFound", "X-Error-Message": "Invalid username or password."})
    with pytest.raises(DeskhandError, match="does not exist there, or is private"):
        await fetch(*hub.location("hub"))


@pytest.mark.parametrize("links_off", ["0", "1"])
async def test_a_model_is_stored_once_with_or_without_links(hub, tmp_path, monkeypatch, links_off):
    monkeypatch.setenv("HF_HUB_DISABLE_SYMLINKS", links_off)
    assert await fetch(*hub.location("hub")) == DATA
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file() and not path.is_symlink()]
    assert [path.stat().st_size for path in files].count(len(DATA)) == 1
    hub.paths.clear()
    await downloads.download("some/model", [["model.gguf"]], hub.address, report=lambda *_: None)
    assert hub.paths == []


async def test_any_repository_is_sized_up_from_its_header_and_then_used(app, hub, source_kind, gguf):
    hub.files = {"tiny-F16.gguf": gguf.read_bytes()}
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
