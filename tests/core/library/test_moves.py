"""Folders that move or go missing, and files that change behind an unchanged stamp."""

import os
import shutil

import psutil
import pytest

from deskhand.engine import Engine
from deskhand.library.language import is_foreign_question
from deskhand.protocol import library
from deskhand.protocol.library import Options
from tests.support import files
from tests.support.driver import Driver, until


async def status_of(app):
    default, *_ = await app.call(library.ListCollections())
    return default


async def found(app, query):
    return sorted((hit.path, hit.body, hit.missing) for hit in await app.search(query))


async def test_a_folder_that_moved_nearby_is_followed_with_its_exclusions(app, docs):
    await app.index(files.write(docs, rent_txt="rent 900", fee_txt="fee 5", private_txt="rent secret"))
    await app.call(library.RemovePaths((str(docs / "private.txt"),)))
    new = docs.parent / "archive" / "flat"
    new.parent.mkdir()
    files.write(docs.rename(new), rent_txt="rent 950")
    app.events.clear()
    await app.call(library.CatchUp(("default",)))
    assert await found(app, "rent") == [(str(new / "rent.txt"), "rent 950", False)]
    assert max(event.progress.total for event in app.seen(library.IndexProgress)) == 1  # only the edited file is read
    collection = (await status_of(app)).collection
    assert (collection.roots, collection.excluded) == ((str(new),), (str(new / "private.txt"),))


async def test_a_missing_folder_is_marked_until_it_is_added_again_from_another_drive(app, docs, model):
    await app.index(files.write(docs, rent_txt="rent 900", fee_txt="fee 5"))
    copy = files.write(shutil.copytree(docs, docs.with_name("copy"), copy_function=shutil.copy), rent_txt="rent 950")
    shutil.rmtree(docs)
    files.write(docs.with_name("unrelated"), lease_txt="lease 1")  # may get its inode
    await app.call(library.CatchUp(("default",)))
    assert await found(app, "rent") == [(str(docs / "rent.txt"), "rent 900", True)]
    assert (await status_of(app)).missing == (str(docs),)
    model.say("900 [1].")
    (cited,) = (await app.ask("What is the rent?")).citations
    assert cited.hit.missing
    assert "rent.txt (its folder is missing" in model.prompt

    same_names = files.write(docs.with_name("same names"), rent_txt="lease 2", fee_txt="fee 88")
    assert (await app.index(same_names)).missing == (str(docs),)
    await app.call(library.AddPaths((str(copy / "fee.txt"),)))  # one file does not bring its whole folder with it
    assert (await status_of(app)).missing == (str(docs),)
    status = await app.index(copy)
    assert (status.collection.roots, status.missing) == ((str(copy), str(same_names), str(copy / "fee.txt")), ())
    assert await found(app, "900 950") == [(str(copy / "rent.txt"), "rent 950", False)]


async def test_a_single_file_goes_with_its_folder_but_not_into_a_local_only_one(app, docs):
    await app.index(files.write(docs / "a", rent_txt="rent 900", other_txt="rent 1") / "rent.txt")
    (docs / "a").rename(docs / "b")
    await app.call(library.CatchUp(("default",)))
    assert await found(app, "rent") == [(str(docs / "b" / "rent.txt"), "rent 900", False)]

    await app.index(files.write(docs / "vault", a_txt="a"), collection="Vault")
    await app.call(library.ConfigureCollection("Vault", Options(local_only=True)))
    (docs / "b").rename(docs / "vault" / "b")
    await app.call(library.CatchUp(("default",)))
    assert (await status_of(app)).missing == (str(docs / "b"),)


async def test_one_watcher_serves_all_collections_and_follows_a_rename(home, docs):
    async with Engine(background=True) as engine:
        app = Driver(engine)
        for name in ("default", "second", "third"):
            if name != "default":
                await app.call(library.CreateCollection(name))
            await app.call(library.ConfigureCollection(name, Options(keywords_only=True)))
            await app.call(library.AddPaths((str(files.write(docs / name, a_txt=f"rent {name}")),), name))
        await until(lambda: app.search("rent", "third"))
        await until(lambda: app.search("rent"))
        files.write((docs / "default").rename(docs / "renamed"), a_txt="rent raised")
        await until(lambda: app.search("raised"))
        assert await found(app, "rent") == [(str(docs / "renamed" / "a.txt"), "rent raised", False)]
        files.write(docs / "renamed", b_txt="badger")
        files.write(docs / "second", c_txt="cat")
        await until(lambda: app.search("badger"))
        await until(lambda: app.search("cat", "second"))
        if psutil.LINUX:
            children = psutil.Process().children()
            assert len([child for child in children if "watchfiles" in str(child.memory_maps())]) == 1


async def test_a_replacement_of_the_same_size_and_time_is_read_but_a_touched_file_is_not(app, docs):
    await app.index(files.write(docs, a_txt="rent 900", b_txt="rent 700", c_txt="rent 100"))
    before = {path.name: path.stat() for path in docs.iterdir()}
    files.write(docs, a_txt="rent 950", new_txt="rent 750")
    (docs / "new.txt").replace(docs / "b.txt")
    for name, status in before.items():
        os.utime(docs / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    app.events.clear()
    indexer = await app.engine._library.open("default")
    if os.name == "nt":  # where only the watcher can tell of a file that was overwritten in place
        await indexer.scan([str(docs / "a.txt")])
    await app.call(library.FinishIndexing(keywords_only=True))
    assert [body for _, body, _ in await found(app, "rent")] == ["rent 950", "rent 750", "rent 100"]
    assert max(event.progress.total for event in app.seen(library.IndexProgress)) == 2


@pytest.mark.parametrize(
    "question",
    [
        "Who is José Muñoz?",
        "José Muñoz",
        "Muñoz résumé",
        "crème brûlée recipe notes",
        "What does 不可抗力条款的适用范围 mean?",
        "王小明 contract",
        "Who is Дмитрий Иванович Менделеев?",
        "When did Søren Ågård visit São Paulo?",
        "What is the Kündigungsfrist für Büros?",
    ],
)
def test_a_foreign_name_or_word_leaves_a_question_english(question):
    assert not is_foreign_question(question)


@pytest.mark.parametrize(
    "question",
    [
        "押金是多少？",
        "The Matrix 是哪一年在中国上映的",
        "¿Cuál es el depósito?",
        "Où est la clé ?",
        "Wie lang ist die Kündigungsfrist für Büros?",
        "Какой срок аренды?",
        "Tiền đặt cọc là bao nhiêu?",
    ],
)
def test_a_question_in_another_language_is_known(question):
    assert is_foreign_question(question)
