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


class PlainTree:
    """What the log should hold."""

    def __init__(self):
        self.parents = {}
        self.records = {}
        self.head = None

    def pick(self, number):
        turns = list(self.parents)
        return turns[number % len(turns)] if turns else None

    def add(self, turn, question, replaces):
        self.parents[turn] = self.parents[replaces] if replaces else self.head
        self.records[turn] = [question]
        self.head = turn

    def show(self, turn):
        self.head = turn
        while children := [child for child, parent in self.parents.items() if parent == self.head]:
            self.head = max(children)

    def branch(self):
        turns = []
        turn = self.head
        while turn:
            turns.insert(0, (turn, tuple(self.records[turn])))
            turn = self.parents[turn]
        return turns


@settings(max_examples=60)
@given(steps)
def test_the_log_agrees_with_a_plain_tree(steps):
    async def check():
        database = Database(None, MIGRATIONS)
        log = ConversationLog(database)
        tree = PlainTree()
        conversation = (await log.create(ChatSetup())).id
        other = (await log.create(ChatSetup())).id
        for action, number, text in steps:
            target = tree.pick(number)
            if action == "note" and target:
                await log.append(target, Noted(text))
                tree.records[target].append(Noted(text))
            elif action == "switch" and target:
                await log.show_version(conversation, target)
                tree.show(target)
            else:
                replaces = target if action == "edit" else None
                turn = await log.start_turn(conversation, Asked(text), replaces)
                tree.add(turn.id, Asked(text), replaces)
                await log.start_turn(other, Asked(text))
            await log.find(text, limit=10)  # no text is query syntax
        await log.erase(other)
        assert [(turn.id, turn.records) for turn in await log.branch(conversation)] == tree.branch()
        assert len(await log.every_turn(conversation)) == len(tree.parents)
        assert await database.read(events.first_broken) is None
        await database.close()

    asyncio.run(check())


@pytest.mark.parametrize(
    "tamper",
    ["UPDATE events SET payload = replace(payload, 'two', '2') WHERE id = 2", "DELETE FROM events WHERE id = 1"],
)
async def test_tampering_breaks_the_chain(tamper):
    database = Database(None, MIGRATIONS)
    log = ConversationLog(database)
    conversation = await log.create(ChatSetup())
    for text in ("one", "two", "three"):
        await log.start_turn(conversation.id, Asked(text))
    await database.rows(tamper)
    assert await database.read(events.first_broken) == 2
    await database.close()


def test_migrations_run_once_and_a_failed_one_changes_nothing(tmp_path):
    path = tmp_path / "test.db"
    first = "CREATE TABLE a (x); INSERT INTO a VALUES (1)"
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
