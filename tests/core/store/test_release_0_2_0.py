"""What Deskhand 0.2.0 stored opens whole.

release_0_2_0.zip was written by commit ee988b8, driven by the make.py inside it with a scripted model. It holds the
data folder, the user's files, a backup, and that version's exports of the audit trail and of each chat. Never make it
again with newer code: add another archive for another release.
"""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest

from deskhand.engine import Engine, backup
from deskhand.protocol import activity, agents, calls, chat, library, tools
from deskhand.protocol.records import Answered, Decided, Guarded, Noted, Rated, Sent
from deskhand.protocol.settings import GetSettings
from tests.support.driver import Driver
from tests.support.scripted import call

ARCHIVE = Path(__file__).with_name("release_0_2_0.zip")
OLD_PATH = re.compile(r'/tmp/made-up/([^"\\\s]*[^"\\\s.])')
OLD_SERVER = re.compile(r"http://127\.0\.0\.1:\d+")
SETTINGS_ADDED_SINCE = re.compile(r',\n *"(temperature|effort)": null|,\n *"missing": false')
FILE_TIME = 1_790_000_000  # of the user's files when they were indexed
EVENTS = 92
TITLES = [
    "Look it up.",
    "I am ada@example.com",
    "A line, please.",
    "Write a plan.",
    "Remember my cat.",
    "Add eggs to my list.",
    "Add for me.",
    "This one fails.",
    "What does the zebra say in this memo?",
    "可以饲养宠物吗？",
    "What is the notice period?",
]


def rewrite(database, table, column, edit):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.create_function("edit", 1, edit)
        connection.execute(f"UPDATE {table} SET {column} = edit({column}) WHERE {column} IS NOT NULL")


def move_paths(root, json_text):
    return OLD_PATH.sub(lambda old: json.dumps(str(root / old[1]))[1:-1], json_text)


def adapt(root, home, server):
    """Points a data folder at this test's files and server. The events keep their paths, which are hashed."""

    def edit(json_text):
        return OLD_SERVER.sub(server.address, move_paths(root, json_text))

    for table in ("settings", "collections", "items"):
        rewrite(home / "deskhand.db", table, "value", edit)
    rewrite(home / "deskhand.db", "items", "key", lambda key: OLD_PATH.sub(lambda old: str(root / old[1]), key))
    for catalog in home.glob("library/*/files.db"):
        rewrite(catalog, "files", "path", lambda path: OLD_PATH.sub(lambda old: str(root / old[1]), path))


@pytest.fixture
def root(tmp_path, server):
    root = tmp_path.resolve() / "release"
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(root)
    for path in (root / "documents").iterdir():
        os.utime(path, (FILE_TIME, FILE_TIME))
    adapt(root, root / "home", server)
    return root


@pytest.fixture
async def app(root):
    async with Engine(root / "home") as engine:
        yield Driver(engine)


@pytest.fixture
def moved_events(root):
    """Also moves the paths in the events, for calls that go on to use them. That breaks the hash chain."""
    rewrite(root / "home" / "deskhand.db", "events", "payload", lambda payload: move_paths(root, payload))


async def turns_of(app, title):
    conversations = await app.call(chat.ListConversations())
    ids = {conversation.title: conversation.id for conversation in conversations}
    return (await app.call(chat.OpenConversation(ids[title]))).turns


async def titles(app, query=""):
    return [conversation.title for conversation in await app.call(chat.ListConversations(query))]


async def test_every_chat_is_listed_and_found_by_its_words(app):
    assert await titles(app) == TITLES
    assert await titles(app, "three months") == ["What is the notice period?"]
    assert await titles(app, "房东") == ["可以饲养宠物吗？"]
    assert await titles(app, "Forgotten") == []


async def test_answers_keep_their_citations_branches_and_ratings(app):
    first, second = await turns_of(app, "What is the notice period?")
    assert first.answer == "Three months [1]."
    assert [(passage.hit.name, passage.hit.page) for passage in first.citations] == [("lease.pdf", 2)]
    assert first.last(Rated).rating == 1
    assert second.answer == "The first day [2]."
    earlier = await app.call(chat.ShowTurn(second.conversation, second.versions[0]))
    assert earlier.answer == "1,450 euros [2]."

    (chinese,) = await turns_of(app, "可以饲养宠物吗？")
    assert chinese.answer == "须事先取得房东的书面同意 [1]。"
    assert chinese.citations[0].hit.name == "宠物.txt"


async def test_notes_failures_and_teams_show(app):
    (noted,) = await turns_of(app, "What does the zebra say in this memo?")
    assert str(noted.last(Noted).text) == "memo.wav was not read (unsupported: .wav files are not read)."
    assert [str(record.unit) for record in noted.all(Guarded)] == ["No zebras", "Guardrails"]

    (failed,) = await turns_of(app, "This one fails.")
    assert str(failed.ended.problem) == "Own refused the key (401). Check the key on the Models page."

    (team,) = await turns_of(app, "Add for me.")
    assert [record.agent for record in team.all(Answered)] == ["Pair", "Adder", "Adder", "Pair"]
    assert team.answer == "It is 5."


async def test_the_chain_holds_and_goes_on(app, server):
    verdict = await app.call(activity.VerifyLog())
    assert (verdict.events, verdict.broken) == (EVENTS, None)
    (turn,) = await turns_of(app, "Remember my cat.")
    server.say("Miso.")
    assert (await app.ask("What is my cat called?", turn.conversation)).answer == "Miso."
    assert "Remember my cat." in server.prompt
    verdict = await app.call(activity.VerifyLog())
    assert verdict.events > EVENTS
    assert verdict.broken is None


async def test_exports_are_what_that_release_wrote(app, root, tmp_path):
    for suffix in ("csv", "jsonl"):
        await app.call(activity.ExportAudit(str(tmp_path / f"audit.{suffix}")))
    for conversation in await app.call(chat.ListConversations()):
        for suffix in ("json", "md"):
            await app.call(chat.ExportConversation(conversation.id, str(tmp_path / f"{conversation.id}.{suffix}")))
    for expected in (root / "exports").iterdir():
        exported = SETTINGS_ADDED_SINCE.sub("", (tmp_path / expected.name).read_bytes().decode())
        assert exported == expected.read_bytes().decode()


async def test_settings_facts_agents_and_triggers_are_there(app):
    settings = await app.call(GetSettings())
    assert (settings.model, settings.instructions) == ("Own:scripted", "Be brief.")
    assert [rule.name for rule in settings.rules] == ["No zebras"]
    assert [fact.text for fact in await app.call(tools.ListFacts())] == ["The cat is called Miso."]
    versions = await app.call(agents.ListVersions("Poet"))
    assert [(report.version.number, report.live, report.turns) for report in versions] == [(2, True, 1), (1, False, 0)]
    assert await app.call(agents.ListCases("Poet")) == (agents.Case("A line?", text="moon"),)
    (listed,) = await app.call(agents.ListTriggers())
    assert listed.trigger == agents.Trigger("Morning", "Say hello.", schedule="0 8 * * *")


async def test_usage_and_the_cloud_request_are_there(app, root):
    rewrite(root / "home" / "deskhand.db", "usage", "day", lambda _: "2999-01-01")  # recent, whatever the date
    spending = await app.call(activity.ShowSpending())
    (cloud,) = [day for day in spending.days if day.model == "Cloud:scripted"]
    assert (cloud.prompt, cloud.cached, cloud.completion) == (1200, 200, 30)
    assert cloud.cost == pytest.approx(1.26)
    (turn,) = await turns_of(app, "I am ada@example.com")
    request = json.loads(await app.call(activity.ShowSent(turn.conversation, turn.last(Sent))))
    assert request["messages"][-1]["content"] == "I am <EMAIL_1>"


async def test_search_works_without_reading_the_files_again(app, root):
    for path in (root / "documents").iterdir():  # the same size and time, so only reading them would show it
        path.write_bytes(b"x" * path.stat().st_size)
        os.utime(path, (FILE_TIME, FILE_TIME))
    assert await app.call(library.CatchUp(("default",))) == 0
    status, *_ = await app.call(library.ListCollections())
    assert (status.files, status.failed, status.passages) == (3, 1, 3)
    assert str((await app.files())["blank.txt"].reason) == "empty: no text was found in it"
    best = (await app.search("notice period"))[0]
    assert (best.path, best.page) == (str(root / "documents" / "lease.pdf"), 2)
    assert await app.names("押金") == ["宠物.txt"]


async def test_its_files_are_read_again_and_a_refused_one_is_tried_again(app, root):
    (root / "documents" / "blank.txt").write_text("7")  # as if this release could read what that one could not
    os.utime(root / "documents" / "blank.txt", (FILE_TIME, FILE_TIME))
    status = await app.call(library.FinishIndexing(keywords_only=True))
    assert {event.progress.total for event in app.seen(library.IndexProgress)} == {0, 3}
    assert (status.files, status.failed, status.rebuilding) == (3, 0, False)
    assert await app.names("notice period") == ["lease.pdf"]
    app.events.clear()
    await app.call(library.FinishIndexing(keywords_only=True))
    assert app.seen(library.IndexProgress) == []


async def test_the_grant_and_the_policy_still_hold(app, root, server):
    server.say(call("edit_file", path="list.txt", old="eggs", new="tea"), "Done.")
    granted = await app.ask("Tea instead.", collections=())
    assert granted.last(Decided).by == "grant"
    server.say(call("move_file", path="list.txt", to="shopping.txt"), "Done.")
    allowed = await app.ask("Rename it.", collections=())
    assert allowed.last(Decided).by == "policy"
    assert (root / "work" / "shopping.txt").read_text() == "milk and tea\n"


async def test_the_waiting_call_can_be_approved(moved_events, app, root, server):
    (approval,) = await app.pending()
    assert (approval.title, approval.state) == ("Write a plan.", "pending")
    assert str(approval.call.requested.summary) == f"Create {root / 'work' / 'plan.txt'}"
    server.say("Written.")
    assert (await app.decide()).answer == "Written."
    assert (root / "work" / "plan.txt").read_text() == "Step one.\n"


async def test_the_file_change_can_be_undone(moved_events, app, root):
    turn = (await turns_of(app, "Add eggs to my list."))[0]
    (edit,) = turn.calls
    await app.call(calls.UndoCall(turn.conversation, turn.id, edit))
    assert (root / "work" / "list.txt").read_text() == "milk\n"


async def test_the_marked_chat_still_cannot_go_to_the_cloud(app, server):
    statuses = await app.call(library.ListCollections())
    assert not any(status.collection.options.local_only for status in statuses)  # only the mark protects it
    (marked,) = await turns_of(app, "Look it up.")
    await app.call(chat.SetUpConversation(marked.conversation, chat.ChatSetup("Cloud:scripted", collections=())))
    turn = await app.ask("Say it again.", marked.conversation)
    assert turn.ended.problem.kind == "blocked"
    assert "local-only" in str(turn.ended.problem)
    assert server.requests == []


async def test_the_backup_restores(root, home, server):
    shutil.rmtree(root / "home")
    manifest = backup.inspect(root / "backup.zip")
    assert (manifest.version, manifest.conversations) == ("0.2.0", len(TITLES))
    assert [str(note) for note in manifest.notes] == ["The secrets of the server “notes” were left out."]
    backup.restore(root / "backup.zip", home)
    adapt(root, home, server)
    async with Engine(home) as engine:
        app = Driver(engine)
        assert await titles(app) == TITLES
        assert (await app.call(activity.VerifyLog())).broken is None
        assert len(await app.pending()) == 1
        assert await app.call(agents.ReadAgent("Poet")) == "name: Poet\ninstructions: Use verse.\n"
        await app.call(library.FinishIndexing(keywords_only=True))
        assert await app.names("notice period") == ["lease.pdf"]
