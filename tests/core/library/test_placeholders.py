"""Files that a cloud drive has not downloaded."""

import os
from types import SimpleNamespace

import pytest

from deskhand.common import placeholders
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from tests.support import files


async def listed(app):
    return {name: (file.state, getattr(file.reason, "id", "")) for name, file in (await app.files()).items()}


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"st_file_attributes": 0x400020}, True),
        ({"st_file_attributes": 0x40000}, True),
        ({"st_file_attributes": 0x1000}, True),
        ({"st_file_attributes": 0x80420}, False),  # pinned: synced, and always here
        ({"st_flags": 0x40000020}, True),
        ({"st_flags": 0x20}, False),  # only compressed
    ],
)
def test_the_flags_of_windows_and_macos(status, expected):
    assert placeholders.is_dataless(SimpleNamespace(**status)) is expected


async def test_stubs_and_links_are_listed_and_evicted_text_stays(app, docs):
    files.write(docs, old_txt="aardvark", plan_gdoc='{"doc_id": "badger"}')
    (docs / ".new.txt.icloud").write_bytes(b"bplist00")
    status = await app.index(docs)
    assert (status.files, status.failed) == (3, 2)
    assert await listed(app) == {
        "new.txt": ("failed", "document.in_the_cloud"),
        "old.txt": ("ready", ""),
        "plan.gdoc": ("failed", "document.cloud_link"),
    }

    (docs / "old.txt").rename(docs / ".old.txt.icloud")
    (files.write(docs, new_txt="badger") / ".new.txt.icloud").unlink()
    await app.index(docs)
    assert await app.names("badger") == ["new.txt"]
    assert (await listed(app))["old.txt"] == ("ready", "document.in_the_cloud")
    (hit,) = await app.search("aardvark")
    assert not hit.missing
    with pytest.raises(DeskhandError, match="only in the cloud"):
        await app.call(library.ViewSource(hit))

    (docs / ".old.txt.icloud").unlink()
    await app.index(docs)
    assert await app.names("aardvark") == []


async def test_a_dataless_file_is_not_opened_until_it_is_here(app, docs, monkeypatch):
    await app.index(files.write(docs, old_txt="aardvark"))
    files.write(docs, old_txt="antelope", new_txt="badger")
    dataless = {os.stat(docs / name).st_ino for name in ("old.txt", "new.txt")}
    monkeypatch.setattr(placeholders, "is_dataless", lambda status: status.st_ino in dataless)
    await app.index(docs)
    assert await app.names("aardvark antelope badger") == ["old.txt"]
    assert await app.names("antelope") == []
    dataless.clear()
    await app.index(docs)
    assert sorted(await app.names("antelope badger")) == ["new.txt", "old.txt"]
