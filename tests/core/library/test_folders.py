import asyncio
import os
import random
import string
import subprocess
import sys

import pytest

from deskhand.engine import Engine
from deskhand.library.catalog import KnownFile, Stamp
from deskhand.library.indexing import scan
from deskhand.library.indexing.pool import ReaderPool
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection, Options
from deskhand.system.priority import Foreground, Priority
from tests.support import files
from tests.support.driver import COMMAND, Driver, run, until


@pytest.fixture
async def watching(home, docs):
    async with Engine(background=True) as engine:
        await engine.call(library.ConfigureCollection("default", Options(keywords_only=True)))
        yield Driver(engine)


async def finds(app, query, names):
    async def found():
        return sorted(await app.names(query)) == names

    return await until(found)


async def test_changes_show_in_search_while_the_app_runs(watching, docs):
    await watching.call(library.AddPaths((str(files.write(docs, a_txt="aardvark")),)))
    assert await finds(watching, "aardvark", ["a.txt"])
    files.write(docs / "deep" / "er", b_md="badger")
    assert await finds(watching, "badger", ["b.md"])
    files.write(docs, a_txt="antelope")
    assert await finds(watching, "antelope", ["a.txt"])
    assert await watching.names("aardvark") == []
    (docs / "deep").rename(docs / "moved")
    (docs / "a.txt").rename(docs / "c.txt")
    assert await finds(watching, "antelope", ["c.txt"])
    assert "moved" in (await until(lambda: watching.search("badger")))[0].path
    (docs / "c.txt").unlink()
    assert await finds(watching, "antelope", [])


async def test_a_single_file_is_followed_through_an_atomic_save(watching, docs):
    await watching.call(library.AddPaths((str(files.write(docs, a_txt="aardvark") / "a.txt"),)))
    assert await finds(watching, "aardvark", ["a.txt"])
    (files.write(docs, new_txt="antelope", other_txt="antelope") / "new.txt").replace(docs / "a.txt")
    assert await finds(watching, "antelope", ["a.txt"])


async def test_pausing_holds_the_work_until_it_is_resumed(watching, docs):
    await watching.call(library.PauseIndexing("default", paused=True))
    await watching.call(library.AddPaths((str(files.write(docs, a_txt="aardvark")),)))
    await asyncio.sleep(0.5)
    assert await watching.files() == {}
    await watching.call(library.PauseIndexing("default", paused=False))
    assert await finds(watching, "aardvark", ["a.txt"])


async def test_the_window_and_the_command_line_work_at_the_same_time(watching, docs):
    owls = files.write(docs / "owl", **{f"owl{n}_txt": f"owl {n}" for n in range(200)})
    elks = files.write(docs / "elk", **{f"elk{n}_txt": f"elk {n}" for n in range(200)})
    await watching.call(library.AddPaths((str(owls),)))
    done = await asyncio.to_thread(run, "index", elks, "--keywords-only")
    assert done.returncode == 0, done.stderr
    assert len(await watching.search("owl elk", top=1000)) == 400
    files.write(elks, late_txt="latecomer")
    assert await finds(watching, "latecomer", ["late.txt"])


async def test_changes_made_while_closed_are_found_and_an_unplugged_drive_is_no_deletion(app, docs, tmp_path):
    await app.index(files.write(docs, a_txt="aardvark", b_txt="badger"))
    docs.rename(tmp_path / ".unplugged")  # hidden, so that it is not followed there
    await app.call(library.FinishIndexing(keywords_only=True))
    assert {file.state for file in (await app.files()).values()} == {"offline"}
    assert await app.names("aardvark") == ["a.txt"]
    (tmp_path / ".unplugged").rename(docs)
    (docs / "b.txt").unlink()
    await app.call(library.FinishIndexing(keywords_only=True))
    assert {name: file.state for name, file in (await app.files()).items()} == {"a.txt": "ready"}


def test_an_empty_mount_point_is_an_unplugged_drive_but_an_emptied_folder_is_not(docs, home):
    collection = Collection("c", "c", roots=(str(docs),))
    here = str(docs.stat().st_dev)
    known = {
        str(docs / "a.txt"): KnownFile(1, Stamp(size=1, changed=1, inode="1", device="other"), offline=False),
        str(docs / "b.txt"): KnownFile(2, Stamp(size=1, changed=1, inode="2", device=here), offline=False),
    }
    changes = scan.compare(collection, known, None, str(home))
    assert (changes.offline, changes.gone) == ([1], [2])


async def test_hidden_files_dependencies_and_keys_are_skipped(app, docs):
    for name in (".git/config", ".notes.txt", "node_modules/x/a.js", "env/pyvenv.cfg", "env/a.py", "~$a.docx"):
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text("skipped")
    for name in ("id_rsa", "Server.PEM", "prod.env", "credentials.json", "README"):
        (docs / name).write_text("words")
    await app.index(docs)
    assert list(await app.files()) == ["README"]
    with pytest.raises(DeskhandError, match="key file"):
        await app.index(docs / "id_rsa")


async def test_a_bad_file_is_named_once_and_never_stops_the_rest(app, docs):
    (files.write(docs, good_txt="aardvark", empty_txt=" ") / "bad.pdf").write_bytes(b"nonsense")
    await app.index(docs)
    listed = await app.files()
    assert {name: file.reason.id for name, file in listed.items() if file.reason} == {
        "empty.txt": "document.empty",
        "bad.pdf": "document.damaged",
    }
    assert (listed["good.txt"].state, str(listed["empty.txt"].reason)) == ("ready", "empty: no text was found in it")
    app.events.clear()
    await app.index(docs)
    assert app.seen(library.IndexProgress) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe to hang on")
async def test_a_file_that_hangs_its_reader_is_timed_out(docs):
    os.mkfifo(docs / "hang.txt")
    files.write(docs, a_txt="fine")
    pool = ReaderPool(Foreground(), time_limit=2)
    hung = await pool.read(file=1, path=str(docs / "hang.txt"), part=0, priority=Priority.BACKGROUND)
    assert (hung.refusal.id, str(hung.refusal)) == ("document.timed_out", "timed out: reading took over 2 s")
    fine = await pool.read(file=2, path=str(docs / "a.txt"), part=0, priority=Priority.BACKGROUND)
    assert fine.count == 1
    await pool.close()


async def test_a_killed_run_resumes_without_doubles(app, docs):
    files.write(docs, **{f"n{n}_txt": f"common note {n}" for n in range(900)})
    with subprocess.Popen([*COMMAND, "index", str(docs), "--keywords-only"]) as process:
        await until(lambda: app.search("common"))
        process.kill()
    await app.call(library.FinishIndexing(keywords_only=True))
    assert sorted(hit.name for hit in await app.search("common", top=1000)) == sorted(os.listdir(docs))


async def test_removing_a_document_erases_its_text_and_leaves_the_file(app, home, docs):
    chance = random.Random(0)
    secret = " ".join("".join(chance.choices(string.ascii_lowercase, k=14)) for _ in range(1500))
    await app.index(files.write(docs, **{f"n{n}_txt": f"note {n}" for n in range(400)}))

    def size():
        return sum(path.stat().st_size for path in home.rglob("*.lance") if path.is_file())

    # The index compresses text, so its size is evidence too: random words cannot hide in a few bytes.
    before = size()
    await app.index(files.write(docs, secret_txt=f"Zanzibar plan\n\n{secret}"))
    assert size() > before + 30_000
    assert files.holding(home, "Zanzibar")
    await app.call(library.RemovePaths((str(docs / "secret.txt"),)))
    assert size() < before + 3000
    assert files.holding(home, "Zanzibar") == []
    await app.call(library.FinishIndexing(keywords_only=True))
    assert await app.names("zanzibar") == []
    assert secret in (docs / "secret.txt").read_text()
    await app.index(docs / "secret.txt")
    assert await app.names("zanzibar") == ["secret.txt"]


async def test_collections_are_separate_and_can_be_deleted(app, home, docs):
    await app.index(files.write(docs / "a", a_txt="aardvark"), collection="工作 / 'Work'")
    await app.index(files.write(docs / "b", b_txt="aardvark"))
    assert await app.names("aardvark", collection="工作 / 'WORK'") == ["a.txt"]
    with pytest.raises(DeskhandError, match="already exists"):
        await app.call(library.CreateCollection("DEFAULT"))
    await app.call(library.DeleteCollection("工作 / 'Work'"))
    with pytest.raises(DeskhandError, match="The collections are: Default"):
        await app.search("aardvark", collection="工作 / 'Work'")
    assert [folder.name for folder in (home / "library").iterdir()] == ["default"]


async def test_scanned_pages_follow_the_text(app, docs, server):
    files.pdf(docs / "mixed.pdf", files.LEASE, scanned=[2])
    await app.index(docs)
    assert ((await app.files())["mixed.pdf"].state, await app.search("notice")) == ("scanning", ())
    indexer = await app.engine._library.open("default")
    await indexer.read_scans()
    (hit,) = await app.search("notice")
    assert ((await app.files())["mixed.pdf"].state, hit.page) == ("ready", 2)
    assert 0.2 < (await app.call(library.ViewSource(hit))).highlights[0][1] < 0.3


async def test_an_attachment_is_read_while_indexing_waits(app, docs):
    the_library = app.engine._library
    await app.index(files.pdf(docs / "indexed" / "old.pdf", files.LEASE[:1], scanned=[1]))
    attachment = files.pdf(docs / "new.pdf", files.LEASE[1:2], scanned=[1])
    indexer = await the_library.open("default")
    with the_library._foreground.busy():  # as while a local model answers in another chat
        indexing = asyncio.ensure_future(indexer.read_scans())
        (attached,) = await the_library.attach("chat", [str(attachment)])
        assert (attached.path, attached.state) == (str(attachment), "ready")
        assert await the_library.searchable_paths(["default", "chat", "chat"]) == [str(attachment)]
    await indexing
    assert await app.names("rent") == ["old.pdf"]


async def test_a_folder_that_holds_deskhands_own_data(app, home):
    await app.index(files.write(home, a_txt="aardvark").parent)
    assert list(await app.files()) == ["a.txt"]


async def test_the_default_collection_starts_afresh_after_it_is_deleted(app, docs):
    await app.index(files.write(docs / "a", a_txt="aardvark"))
    await app.search("aardvark")
    deleting = asyncio.ensure_future(app.call(library.DeleteCollection("default")))
    while not deleting.done():
        await app.call(library.ListCollections())
    await app.index(files.write(docs / "b", b_txt="aardvark"))
    assert await app.names("aardvark") == ["b.txt"]
