import json
import random
import subprocess
import sys
import threading
import time

import pytest

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import CreateCollection
from deskhand.protocol.settings import ChangeSettings
from tests.support import files
from tests.support.driver import Driver, until
from tests.support.scripted import DONE, Raw, delta


async def titles(app, query=""):
    return [conversation.title for conversation in await app.call(chat.ListConversations(query))]


async def shown(app, conversation):
    transcript = await app.call(chat.OpenConversation(conversation))
    return [(turn.question.text, turn.answer) for turn in transcript.turns]


async def test_editing_keeps_the_old_branch(app, model):
    model.say("A1", "A2", "A3", "B2")
    conversation = await app.chat()
    await app.ask("Q1", conversation)
    second = await app.ask("Q2", conversation)
    await app.ask("Q3", conversation)
    edited = await app.ask("Q2 again", conversation, replaces=second.id)
    assert "A2" not in model.prompt
    assert edited.versions == (second.id, edited.id)
    assert await shown(app, conversation) == [("Q1", "A1"), ("Q2 again", "B2")]
    await app.call(chat.ShowVersion(conversation, second.id))
    assert await shown(app, conversation) == [("Q1", "A1"), ("Q2", "A2"), ("Q3", "A3")]


async def test_search_finds_titles_and_messages_in_both_languages(app, model):
    model.say("The deposit is refundable.", "押金为两个月的租金。")
    first = await app.ask("About the lease")
    await app.ask("第二个问题")
    await app.call(chat.RenameConversation(first.conversation, "Flat 100%"))
    assert await titles(app, "REFUND flat") == await titles(app, "%") == ["Flat 100%"]
    assert await titles(app, "租金") == ["第二个问题"]
    assert await titles(app, "金租") == await titles(app, '" OR *') == []


async def test_delete_can_be_undone_and_then_erases_everything(home, model, lease):
    async with Engine() as engine:
        app = Driver(engine)
        model.say("Three months.", "Hello.")
        conversation = (await app.ask("zanzibar notice period", attach=[lease])).conversation
        await app.ask("Another chat")
        await app.call(chat.DeleteConversation(conversation))
        assert await titles(app) == ["Another chat"]
        await app.call(chat.RestoreConversation(conversation))
        assert await titles(app, "zanzibar") == ["zanzibar notice period"]
        await app.call(chat.DeleteConversation(conversation))
    assert files.holding(home, "zanzibar") == files.holding(home, "three months") == []
    assert lease.exists()


async def test_a_temporary_chat_leaves_nothing(home, model, lease):
    async with Engine() as engine:
        app = Driver(engine)
        model.say("Three months.", "1,450 euros.")
        turn = await app.ask("zanzibar notice period", attach=[lease], temporary=True)
        await app.ask("And the rent?", turn.conversation)
        assert "zanzibar" in model.prompt
        assert await titles(app) == files.holding(home, "zanzibar") == []
    assert files.holding(home, "three months") == []


async def test_instructions_reach_the_model(app, model):
    await app.call(ChangeSettings({"instructions": "Be brief {always}."}))
    model.say("Ahoy.")
    await app.ask("Hello", instructions="Speak like a pirate.")
    assert "Be brief {always}.\n\nSpeak like a pirate." in model.requests[0]["messages"][0]["content"]


async def test_export(app, model, lease, tmp_path):
    await app.index(lease)
    model.say("Dropped.", "Three months [1].")
    old = await app.ask("Hello")
    await app.ask("notice period?", old.conversation, replaces=old.id)
    for name in ("chat.md", "chat.JSON"):
        await app.call(chat.ExportConversation(old.conversation, str(tmp_path / name)))
    assert f"Three months [1].\n\n- [1] {lease.name}, page 2" in (tmp_path / "chat.md").read_text("utf-8")
    assert len(json.loads((tmp_path / "chat.JSON").read_bytes())["turns"]) == 2


async def test_a_running_answer_can_be_opened_and_blocks_a_second_question(app, model):
    release = threading.Event()
    model.say(Raw([delta(content="So far"), release, *DONE]))
    conversation = await app.chat()
    await app.call(chat.Send(conversation, "First"))
    await until(lambda: app.seen(chat.Streamed))
    assert (await app.call(chat.OpenConversation(conversation))).draft.text == "So far"
    with pytest.raises(DeskhandError, match="still being answered"):
        await app.call(chat.Send(conversation, "Second"))
    release.set()
    assert (await app.call(chat.WaitForAnswer(conversation))).answer == "So far"


async def test_a_full_disk_is_explained_and_the_answer_is_still_shown(app, model):
    release = threading.Event()
    long_answer = " ".join(str(number) for number in range(9000))
    model.say(Raw([release, delta(content=long_answer), *DONE]))
    conversation = await app.chat()
    await app.call(chat.Send(conversation, "First"))
    await app.engine._database.rows("PRAGMA max_page_count = 1")  # SQLite then reports what a full disk does
    release.set()
    turn = await app.call(chat.WaitForAnswer(conversation))
    assert str(turn.ended.problem.cause) == "The disk is full."
    assert turn.answer == long_answer
    with pytest.raises(DeskhandError, match="disk is full"):
        await app.call(chat.Send(conversation, "long " * 9000))


CHATTER = """
import asyncio, itertools
from deskhand.engine import Engine
from deskhand.protocol import chat

def show(event):
    if isinstance(event, chat.TurnChanged):
        print(event.turn.conversation, event.turn.id, len(event.turn.records), flush=True)

async def main():
    async with Engine() as engine:
        engine.subscribe(show)
        conversation = (await engine.call(chat.NewConversation())).id
        for number in itertools.count():
            await engine.call(chat.Send(conversation, f"Question {number}"))
            await engine.call(chat.WaitForAnswer(conversation))
asyncio.run(main())
"""


async def test_a_kill_loses_nothing_that_was_shown(model):
    chance = random.Random(0)
    model.otherwise = "OK."  # as many questions as come before the kill
    for _ in range(8):
        with subprocess.Popen([sys.executable, "-c", CHATTER], stdout=subprocess.PIPE, text=True) as process:
            lines = [process.stdout.readline() for _ in range(chance.randint(1, 12))]
            time.sleep(chance.random() / 100)
            process.kill()
            lines += [line for line in process.stdout if line.endswith("\n")]
        async with Engine() as engine:
            conversation = lines[0].split()[0]
            turns = (await engine.call(chat.OpenConversation(conversation, limit=999))).turns
            stored = {turn.id: len(turn.records) for turn in turns}
            for line in lines:
                _, turn, records = line.split()
                assert stored[int(turn)] >= int(records)
            assert (await Driver(engine).ask("Still there?", conversation)).answer == "OK."


async def test_a_chat_keeps_its_collections_by_id_also_if_they_were_given_by_name(app):
    leases = await app.call(CreateCollection("Leases"))
    conversation = await app.call(chat.NewConversation(chat.ChatSetup(collections=("leases", "Default"))))
    assert conversation.setup.collections == (leases.id, "default")
