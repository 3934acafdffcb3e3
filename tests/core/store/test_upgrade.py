import contextlib
import sqlite3
from pathlib import Path

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.activity import VerifyLog
from deskhand.protocol.library import ListCollections
from deskhand.protocol.settings import GetSettings
from tests.support.driver import Driver


async def test_what_the_first_release_stored_opens_whole(home, model):
    with contextlib.closing(sqlite3.connect(home / "deskhand.db")) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    async with Engine() as engine:
        (conversation,) = await engine.call(chat.ListConversations("notice"))
        (turn,) = (await engine.call(chat.OpenConversation(conversation.id))).turns
        assert turn.answer == "Three months [1]. 三个月。"
        assert turn.citations[0].hit.page == 2
        assert turn.ended.outcome == "done"
        assert (await engine.call(GetSettings())).instructions == "Be brief."
        assert [status.collection.name for status in await engine.call(ListCollections())] == ["Default", "租约"]
        model.say("1,450 euros.")
        await Driver(engine).ask("And the rent?", conversation.id)
        assert "三个月" in model.prompt
        assert (await engine.call(VerifyLog())).broken is None
