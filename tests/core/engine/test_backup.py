import contextlib
import json
import sqlite3
import zipfile

import pytest

from deskhand.engine import Engine, backup
from deskhand.protocol import activity, agents, chat, library, tools
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import UndoCall
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.upkeep import MakeBackup
from tests.support import files
from tests.support.driver import Driver, run

USER_VERSION_BYTE = 63  # the lowest, in SQLite's file header
SKILL = "---\nname: 周报\ndescription: Writes reports.\n---\nWrite.\n"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewritten(source, target, members):
    """Copies a zip file, with some members added or replaced."""
    with zipfile.ZipFile(source) as archive:
        old_members = {name: archive.read(name) for name in archive.namelist()}
    return files.zipped(target, old_members | members)


@pytest.fixture
async def archive(home, tmp_path, model):
    path = tmp_path / "备份.zip"
    model.say("OK.")
    async with Engine() as engine:
        await Driver(engine).ask("Kept")
        await engine.call(MakeBackup(str(path)))
    return path


async def test_all_that_was_stored_comes_back_in_another_data_folder(app, model, granted, lease, tmp_path):
    await app.index(lease)
    await app.set(instructions="Be brief.")
    await app.call(agents.SaveAgent("name: 助理\ninstructions: Help."))
    await app.call(tools.SaveSkill(SKILL, ""))
    await app.call(tools.SaveFact("I live in Oslo."))
    note = granted / "a.txt"
    note.write_text("old")
    conversation = await app.chat()
    finished = await app.use(model, "write_file", {"path": "a.txt", "content": "new"}, conversation)
    path = tmp_path / "all.zip"
    assert (await app.call(MakeBackup(str(path)))).conversations == 1

    other = tmp_path / "other"
    other.mkdir()
    assert backup.restore(path, other) is None
    async with Engine(other) as engine:
        new = Driver(engine)
        for command in (chat.OpenConversation(conversation), GetSettings(), tools.ListFacts(), activity.VerifyLog()):
            assert await new.call(command) == await app.call(command)
        assert "助理" in [agent.name for agent in await new.call(agents.ListAgents())]
        assert await new.call(tools.ReadSkill("周报")) == SKILL
        await new.call(library.FinishIndexing(keywords_only=True))
        assert await new.names("notice period") == [lease.name]
        (turn,) = (await new.call(chat.OpenConversation(conversation))).turns
        await new.call(UndoCall(conversation, turn.id, finished.call))
    assert note.read_text() == "old"


async def test_secrets_and_what_was_deleted_or_temporary_stay_out(app, home, model, granted, tmp_path):
    entry = {"command": "server", "disabled": True, "env": {"API_KEY": "swordfish"}}
    (home / "mcp.json").write_text(json.dumps({"mcpServers": {"s": entry}}))
    for temporary in (False, True):
        (granted / "a.txt").write_text("swordfish")
        conversation = await app.chat(temporary)
        await app.use(model, "write_file", {"path": "a.txt", "content": "swordfish!"}, conversation)
        if not temporary:
            await app.call(chat.DeleteConversation(conversation))
    path = tmp_path / "b.zip"
    made = await app.call(MakeBackup(str(path)))
    with zipfile.ZipFile(path) as archive:
        assert [name for name in archive.namelist() if b"swordfish" in archive.read(name)] == []
        assert json.loads(archive.read("mcp.json"))["mcpServers"]["s"]["command"] == "server"
        assert json.loads(archive.read("backup.json"))["notes"] == ["The secrets of the server “s” were left out."]
    assert made.conversations == 0
    assert [(note.id, note.arguments) for note in made.notes] == [("backup.secrets_left_out", {"name": "s"})]
    assert "swordfish" in (home / "mcp.json").read_text()


async def test_restoring_waits_until_the_data_is_free_and_keeps_what_it_replaces(archive, model, home, docs):
    async with Engine() as engine:
        model.say("OK.")
        app = Driver(engine)
        await app.ask("Later")
        await app.index(files.write(docs, a_txt="Zebras graze."))
        await app.index(docs, collection="later")
        assert "Another Deskhand is using this data" in run("restore", archive).stderr
    assert "What it replaced is in" in run("restore", archive).stdout
    (aside,) = (home / "replaced").iterdir()
    for folder, titles, found in ((home, ["Kept"], []), (aside, ["Later", "Kept"], ["a.txt"])):
        async with Engine(folder) as engine:
            assert [conversation.title for conversation in await engine.call(chat.ListConversations())] == titles
            await engine.call(library.FinishIndexing(keywords_only=True))
            assert await Driver(engine).names("zebras") == found


def test_a_damaged_database_is_restored_over(archive, home):
    (home / "deskhand.db").write_bytes(b"damaged" * 1000)
    assert "is damaged" in run("doctor").stdout
    assert run("restore", archive).returncode == 0
    assert run("audit", "verify").returncode == 0


def test_a_bad_or_newer_backup_changes_nothing(archive, home, tmp_path):
    with zipfile.ZipFile(archive) as opened:
        database = opened.read("deskhand.db")
        manifest = json.loads(opened.read("backup.json"))
    cut = tmp_path / "cut.zip"
    cut.write_bytes(archive.read_bytes()[:-200])
    newer_database = database[:USER_VERSION_BYTE] + bytes([99]) + database[USER_VERSION_BYTE + 1 :]
    faults = {
        cut: "not a Deskhand backup",
        files.zipped(tmp_path / "other.zip", {"a.txt": "a"}): "not a Deskhand backup",
        rewritten(archive, tmp_path / "1.zip", {"deskhand.db": database[:5000]}): "damaged",
        rewritten(archive, tmp_path / "2.zip", {"deskhand.db": b""}): "damaged",
        rewritten(archive, tmp_path / "3.zip", {"backup.json": json.dumps(manifest | {"format": 2})}): "newer",
        rewritten(archive, tmp_path / "4.zip", {"deskhand.db": newer_database}): "newer",
    }
    before = contents(home)
    for path, cause in faults.items():
        with pytest.raises(DeskhandError, match=cause):
            backup.restore(path, home)
    assert contents(home) == before


def test_no_file_of_a_backup_lands_outside_the_data_folder(archive, home, tmp_path):
    backup.restore(rewritten(archive, tmp_path / "1.zip", {"skills/../../../out": "x", "../out": "x"}), home)
    assert [path for path in tmp_path.rglob("out") if not path.is_relative_to(home / "skills")] == []


def test_data_from_a_newer_version_is_refused_untouched(archive, home, tmp_path):
    with contextlib.closing(sqlite3.connect(home / "deskhand.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = contents(home)
    for command in (["search", "x"], ["ask", "x"], ["backup", tmp_path / "b.zip"], ["doctor"], ["--tour"]):
        done = run(*command)
        assert done.returncode == 1
        assert "written by a newer Deskhand" in done.stdout + done.stderr
    assert contents(home) == before
