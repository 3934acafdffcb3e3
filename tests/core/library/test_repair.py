"""Damage to a collection's files is noticed and repaired, and a new INDEX_VERSION loses nothing meanwhile."""

import asyncio
import contextlib
import os
import shutil
import sqlite3

import pytest

from deskhand.engine import Engine
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from tests.support import files
from tests.support.driver import Driver, until


def truncate(folder, pattern):
    paths = [path for path in folder.glob(pattern) if path.is_file()]
    assert paths
    for path in paths:
        os.truncate(path, path.stat().st_size // 2)


def overwrite_catalog(folder):
    with (folder / "files.db").open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)


DAMAGE = {
    "passages": lambda folder: truncate(folder, "index/passages.lance/data/*"),
    "text index": lambda folder: truncate(folder, "index/passages.lance/_indices/*/*"),
    "manifest": lambda folder: truncate(folder, "index/passages.lance/_versions/*.manifest"),
    "no manifest": lambda folder: shutil.rmtree(folder / "index" / "passages.lance" / "_versions"),
    "no index": lambda folder: shutil.rmtree(folder / "index"),
    "catalog": overwrite_catalog,
    "no catalog": lambda folder: (folder / "files.db").unlink(),
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """A data folder with two indexed files, made once."""
    root = tmp_path_factory.mktemp("indexed").resolve()

    async def index():
        async with Engine(root / "home") as engine:
            await Driver(engine).index(files.write(root / "docs", a_txt="aardvark", b_txt="badger"))

    (root / "home").mkdir()
    asyncio.run(index())
    return root / "home"


@pytest.fixture
def folder(indexed, home):
    shutil.copytree(indexed, home, dirs_exist_ok=True)
    return home / "library" / "default"


@pytest.mark.parametrize("kind", DAMAGE)
async def test_a_search_rebuilds_what_is_damaged(folder, kind):
    DAMAGE[kind](folder)
    async with Engine() as engine:
        app = Driver(engine)
        assert await app.names("aardvark") == ["a.txt"]
        assert "is being rebuilt" in str(app.seen(library.IndexDamaged)[0].text)
        (status,) = await app.call(library.ListCollections())
        assert (status.passages, status.rebuilding) == (2, False)


async def test_indexing_notices_damage_and_a_search_says_why_it_finds_nothing(folder):
    DAMAGE["passages"](folder)
    async with Engine() as engine:
        app = Driver(engine)
        await app.call(library.FinishIndexing(keywords_only=True))
        assert app.seen(library.IndexDamaged)
        assert await app.names("badger") == ["b.txt"]

        await app.call(library.PauseIndexing("default", paused=True))
        DAMAGE["no index"](folder)
        await app.call(library.CheckIndex("default"))
        (status,) = await app.call(library.ListCollections())
        assert status.rebuilding
        with pytest.raises(DeskhandError, match="is being rebuilt"):
            await app.search("badger")
        await app.call(library.FinishIndexing(keywords_only=True))
        assert await app.names("badger") == ["b.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open catalog be deleted")
async def test_a_running_engine_sees_the_index_that_another_process_rebuilt(folder):
    async with Engine() as engine, Engine() as other:
        assert await Driver(engine).names("aardvark") == ["a.txt"]
        for path in folder.glob("files.db*"):
            path.unlink()
        assert await Driver(other).names("badger") == ["b.txt"]
        assert await Driver(engine).names("badger") == ["b.txt"]


async def test_damaged_vectors_are_made_again(app, home, docs, embedder):
    await app.index(files.write(docs, pets_txt="Cats and dogs are welcome.", tax_txt="Tax is due in May."), full=True)
    await app.call(library.CheckIndex("default"))
    assert app.seen(library.IndexDamaged) == []
    truncate(home / "library" / "default", "index/vectors_*/data/*")
    assert (await app.call(library.FinishIndexing())).rebuilding is False
    assert app.seen(library.IndexDamaged)
    assert (await app.names("animals", keywords=False))[0] == "pets.txt"


async def test_old_text_ocr_and_vectors_serve_until_the_new_are_whole(app, home, docs, embedder):
    files.pdf(docs / "mixed.pdf", files.LEASE[:2], scanned=[2])
    await app.index(files.write(docs, pets_txt="Cats are welcome."), full=True)
    # As if an older reader had made other text of the same file.
    files.write(docs, pets_txt="Dogs are welcome.")
    with contextlib.closing(sqlite3.connect(home / "library" / "default" / "files.db")) as catalog, catalog:
        catalog.execute("UPDATE notes SET value = 1 WHERE name = 'version'")
        catalog.execute("UPDATE files SET touched = 0, digest = ''")
        changed = (docs / "pets.txt").stat().st_mtime_ns
        catalog.execute("UPDATE files SET changed = ? WHERE path LIKE '%pets.txt'", (changed,))

    async def is_whole():
        (by_meaning, *_) = await app.search("furry animals", keywords=False, rerank=False)
        return by_meaning.name == "pets.txt" and await app.names("notice", vectors=False) == ["mixed.pdf"]

    assert await app.call(library.CatchUp(("default",))) == 0
    await app.call(library.FinishIndexing(keywords_only=True))
    assert await app.names("cats", vectors=False) == ["pets.txt"]

    indexer = await app.engine._library.open("default")
    app.events.clear()
    interrupted = asyncio.ensure_future(indexer.enrich())
    await until(lambda: any(event.progress.stage == "text" for event in app.seen(library.IndexProgress)))
    interrupted.cancel()
    assert await is_whole()
    finishing = asyncio.ensure_future(app.call(library.FinishIndexing()))
    while not finishing.done():
        assert await is_whole()
        await asyncio.sleep(0.3)
    assert (await finishing).progress.problem is None
    assert await is_whole()
    assert await app.names("dogs", vectors=False) == ["pets.txt"]
    assert await app.names("cats", vectors=False) == []
    assert await indexer.collection.catalog.outdated() == []
