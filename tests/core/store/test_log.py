import asyncio
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.records import Asked, Noted
from deskhand.store import events
from deskhand.store.conversations import ConversationLog
from deskhand.store.database import Database, connect
from deskhand.store.migrations import MIGRATIONS

steps = st.lists(
    st.tuples(st.sampled_from(["ask", "edit", "note", "switch"]), st.integers(0, 99), st.text()), max_size=20
)


@settings(max_examples=60)
@given(steps)
def test_the_log_agrees_with_a_plain_tree(steps):
    async def check():
        log = ConversationLog(database := Database(None, MIGRATIONS))
        mine, other = [(await log.create(ChatSetup())).id for _ in range(2)]
        parents, records, head = {}, {}, None
        for action, pick, text in steps:
            target = list(parents)[pick % len(parents)] if parents else None
            if action == "note" and target:
                await log.append(target, Noted(text))
                records[target].append(Noted(text))
            elif action == "switch" and target:
                await log.show_version(mine, head := target)
                while children := [turn for turn, parent in parents.items() if parent == head]:
                    head = max(children)
            else:
                replaces = target if action == "edit" else None
                turn = await log.start_turn(mine, Asked(text), replaces)
                parents[turn.id], records[turn.id], head = (
                    parents[replaces] if replaces else head,
                    [Asked(text)],
                    turn.id,
                )
                await log.start_turn(other, Asked(text))
            await log.find(text, 10)  # no text is query syntax
        await log.erase(other)
        expected = []
        while head:
            expected.insert(0, (head, tuple(records[head])))
            head = parents[head]
        assert [(turn.id, turn.records) for turn in await log.branch(mine)] == expected
        assert len(await log.every_turn(mine)) == len(parents)
        assert await database.read(events.first_broken) is None
        await database.close()

    asyncio.run(check())


@pytest.mark.parametrize(
    "tamper",
    ["UPDATE events SET payload = replace(payload, 'two', '2') WHERE id = 2", "DELETE FROM events WHERE id = 1"],
)
async def test_tampering_breaks_the_chain(tamper):
    log = ConversationLog(database := Database(None, MIGRATIONS))
    conversation = await log.create(ChatSetup())
    for text in ("one", "two", "three"):
        await log.start_turn(conversation.id, Asked(text))
    await database.rows(tamper)
    assert await database.read(events.first_broken) == 2
    await database.close()


def test_migrations_run_once_and_a_failed_one_changes_nothing(tmp_path):
    path, first = tmp_path / "test.db", "CREATE TABLE a (x); INSERT INTO a VALUES (1)"
    connect(path, [first]).close()
    with pytest.raises(sqlite3.OperationalError):
        connect(path, [first, "DELETE FROM a; NOT SQL"])
    assert connect(path, [first, "ALTER TABLE a ADD y DEFAULT 2"]).execute("SELECT * FROM a").fetchall() == [(1, 2)]


async def test_newer_data_is_refused_untouched(home):
    connect(home / "deskhand.db", [*MIGRATIONS, "CREATE TABLE future (x)"]).close()
    before = (home / "deskhand.db").read_bytes()
    with pytest.raises(DeskhandError, match="newer Deskhand"):
        await Engine().__aenter__()
    assert (home / "deskhand.db").read_bytes() == before


async def test_a_damaged_database_is_named(home):
    (home / "deskhand.db").write_bytes(b"not a database" * 100)
    with pytest.raises(DeskhandError, match=r"deskhand\.db is damaged"):
        await Engine().__aenter__()
