"""A collection on S3-compatible storage, against SeaweedFS."""

import json

import pytest

from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Storage
from tests.support import files, real


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seaweed")
    keys = {"name": "test", "credentials": [{"accessKey": "id", "secretKey": "s3-secret"}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [keys, {"name": "anonymous", "actions": ["Admin"]}]}))
    ports = {name: real.free_port() for name in ("master", "volume", "filer", "s3")}
    options = []
    for name, port in ports.items():
        options += [f"-{name}.port={port}", f"-{name}.port.grpc={real.free_port()}"]
    options += ["-s3", f"-s3.config={folder / 's3.json'}", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=16"]
    command = [real.program("weed"), "server", f"-dir={folder}", "-ip=127.0.0.1", "-master.telemetry=false", *options]
    url = f"http://127.0.0.1:{ports['s3']}"
    with real.serving(command, lambda: real.fetch(f"{url}/bucket", "PUT")):
        yield Storage("s3://bucket/deskhand", url)


def objects(s3):
    return real.fetch(f"{s3.endpoint}/bucket?list-type=2").decode().count(".lance</Key>")


async def test_a_collection_lives_on_s3_once_the_user_confirms(app, home, docs, s3, embedder):
    with pytest.raises(DeskhandError, match="will be stored in s3://bucket"):
        await app.call(library.CreateCollection("Shared", s3, "id", "s3-secret"))
    assert objects(s3) == 0
    await app.call(library.CreateCollection("Shared", s3, "id", "s3-secret", confirmed=True))
    await app.index(files.write(docs, a_txt="Dogs are welcome.", b_txt="Rent is due."), collection="Shared", full=True)
    assert (await app.names("Can I keep a puppy?", collection="Shared"))[0] == "a.txt"
    assert objects(s3) > 0
    assert list(home.rglob("*.lance")) == files.holding(home, "s3-secret") == []
    await app.call(library.RemovePaths((str(docs / "a.txt"),), "Shared"))
    assert await app.names("dogs", collection="Shared") == ["b.txt"]
    await app.call(library.DeleteCollection("Shared"))
    assert objects(s3) == 0


@pytest.mark.parametrize("keys", [("id", "wrong"), ("", "")])
async def test_bad_keys_create_nothing(app, s3, system_keyring, keys):
    with pytest.raises(DeskhandError, match="cannot be used"):
        await app.call(library.CreateCollection("Shared", s3, *keys, confirmed=True))
    assert (len(await app.call(library.ListCollections())), system_keyring.secrets) == (1, {})
