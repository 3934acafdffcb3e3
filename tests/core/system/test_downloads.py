import hashlib
import random
from pathlib import Path

import pytest

from deskhand.protocol.base import DeskhandError
from deskhand.system.downloads import download
from tests.support.scripted import Handler, Loopback

DATA = random.Random(0).randbytes(400_000)


class Hub(Handler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub, start = self.server.owner, int(self.headers.get("Range", "bytes=0-")[6:-1])
        hub.tokens.append(self.headers.get("Authorization"))
        if not self.path.endswith("/model.gguf"):
            return self.reply(404)
        headers = {
            "ETag": hashlib.sha256(DATA).hexdigest(),
            "X-Repo-Commit": "a" * 40,
            "Content-Length": len(DATA) - start,
        }
        hub.starts += [start] * (self.command == "GET")
        self.reply(206 if start else 200, hub.mangle(DATA[start:]), headers)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    server = Loopback(Hub)
    server.starts, server.tokens, server.mangle = [], [], bytes
    yield server
    server.close()


async def fetch(hub):
    return await download("some/model", [["absent.gguf", "model.gguf"]], hub.address, lambda *_: None)


async def test_a_dropped_download_resumes_and_the_mirror_gets_no_token(hub):
    hub.mangle = lambda data: data[:150_000]
    with pytest.raises(DeskhandError, match="mirror"):
        await fetch(hub)
    hub.mangle = bytes
    assert Path((await fetch(hub))["model.gguf"]).read_bytes() == DATA
    assert hub.starts == [0, 150_000]
    assert not any(hub.tokens)


async def test_a_corrupted_download_is_never_used(hub):
    hub.mangle = lambda data: data[::-1]
    with pytest.raises(DeskhandError, match="damaged"):
        await fetch(hub)
    hub.mangle = bytes
    assert Path((await fetch(hub))["model.gguf"]).read_bytes() == DATA
