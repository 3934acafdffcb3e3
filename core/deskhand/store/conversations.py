"""Conversations as trees of turns over the event log."""

import json
import os
import sqlite3
import time
import uuid
from typing import Any

import msgspec

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import ChatSetup, Conversation, Turn
from deskhand.protocol.records import Asked, Record, Sent
from deskhand.store import events, requests
from deskhand.store.database import Database
from deskhand.system.text import shorten

TITLE_LENGTH = 60  # when it is taken from the first question
MAX_TITLE_LENGTH = 200
MAX_QUERY_WORDS = 20
NO_LIMIT = -1  # to SQLite
_COLUMNS = "id, title, updated, setup"
_ANCESTORS = """
    WITH RECURSIVE branch (id, parent) AS (
        SELECT id, parent FROM turns WHERE id = ?
        UNION ALL SELECT turns.id, turns.parent FROM turns JOIN branch ON turns.id = branch.parent LIMIT ?
    ) SELECT id FROM branch ORDER BY id
"""
_MATCHES = """
    (instr(lower(title), lower(?)) OR id IN (
        SELECT conversation FROM event_words JOIN events ON events.id = event_words.rowid
        JOIN turns ON turns.id = events.turn WHERE event_words MATCH ?
    ))
"""
_OPEN_CALLS = """
    SELECT open_calls.id, conversation, turn FROM open_calls JOIN turns ON turns.id = turn
    JOIN conversations ON conversations.id = conversation WHERE deleted IS NULL ORDER BY open_calls.rowid
"""
_UNENDED = """
    SELECT id FROM conversations WHERE deleted IS NULL AND head IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM events INDEXED BY events_by_turn WHERE turn = head AND kind = 'ended')
"""
_EVENTS = "SELECT turn, payload FROM events WHERE turn IN (SELECT value FROM json_each(?)) ORDER BY id"
_VERSIONS = """
    SELECT turns.id, sibling.id FROM turns JOIN turns sibling ON sibling.conversation = turns.conversation
    AND sibling.parent IS turns.parent WHERE turns.id IN (SELECT value FROM json_each(?)) ORDER BY sibling.id
"""

TEMPORARY = "temporary-"


def temporary_id() -> str:
    """It names this process, so that another can tell when what it left behind may be erased."""
    return f"{TEMPORARY}{os.getpid()}-{uuid.uuid4().hex}"


def is_abandoned(conversation: str) -> bool:
    """Whether it is a temporary conversation of a process that has ended."""
    import psutil

    if not conversation.startswith(TEMPORARY):
        return False
    pid, _, _ = conversation.removeprefix(TEMPORARY).partition("-")
    return not psutil.pid_exists(int(pid))


class ConversationLog:
    """Temporary conversations use the same class over a database in memory."""

    def __init__(self, database: Database, temporary: bool = False) -> None:
        self._database = database
        self._temporary = temporary

    async def create(self, setup: ChatSetup) -> Conversation:
        key = temporary_id() if self._temporary else uuid.uuid4().hex
        title = ""
        row = (key, title, time.time(), msgspec.json.encode(setup).decode())
        await self._database.rows(f"INSERT INTO conversations ({_COLUMNS}) VALUES (?, ?, ?, ?)", *row)
        return self._conversation(row)

    async def get(self, conversation: str) -> Conversation:
        query = f"SELECT {_COLUMNS} FROM conversations WHERE id = ? AND deleted IS NULL"
        rows = await self._database.rows(query, conversation)
        if not rows:
            raise _no_conversation()
        return self._conversation(rows[0])

    async def find(self, query: str, limit: int) -> tuple[Conversation, ...]:
        """Returns those that have each word of the query in their title or their messages, newest first."""
        conditions = ["deleted IS NULL", "head IS NOT NULL"]
        values = []
        for word in query.split()[:MAX_QUERY_WORDS]:
            conditions.append(_MATCHES)
            values += [word, events.prefix_phrase(word)]
        select = f"SELECT {_COLUMNS} FROM conversations WHERE {' AND '.join(conditions)} ORDER BY updated DESC LIMIT ?"
        return tuple(self._conversation(row) for row in await self._database.rows(select, *values, limit))

    async def rename(self, conversation: str, title: str) -> None:
        await self._set(conversation, "title", shorten(title, MAX_TITLE_LENGTH))

    async def set_up(self, conversation: str, setup: ChatSetup) -> None:
        await self._set(conversation, "setup", msgspec.json.encode(setup).decode())

    async def mark_deleted(self, conversation: str, deleted: bool) -> None:
        await self._set(conversation, "deleted", time.time() if deleted else None)

    async def deleted_before(self, moment: float) -> list[str]:
        rows = await self._database.rows("SELECT id FROM conversations WHERE deleted <= ?", moment)
        return [conversation for (conversation,) in rows]

    async def erase(self, conversation: str) -> None:
        def work(connection: sqlite3.Connection) -> None:
            events.erase(connection, conversation)
            connection.execute("DELETE FROM conversations WHERE id = ?", (conversation,))

        await self._database.write(work)
        await self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds old pages

    async def start_turn(self, conversation: str, question: Asked, replaces: int | None = None) -> Turn:
        def work(connection: sqlite3.Connection) -> Turn:
            parent = _parent(connection, conversation, replaces) if replaces else _head(connection, conversation)
            insert = "INSERT INTO turns (conversation, parent) VALUES (?, ?) RETURNING id"
            [(turn,)] = connection.execute(insert, (conversation, parent)).fetchall()
            events.append(connection, turn, question)
            connection.execute(
                "UPDATE conversations SET head = ?, updated = ?, title = iif(title = '', ?, title) WHERE id = ?",
                (turn, time.time(), shorten(question.text, TITLE_LENGTH), conversation),
            )
            return _load(connection, conversation, [turn])[0]

        return await self._database.write(work)

    async def append(self, turn: int, *records: Record) -> None:
        """All of the records are stored, or none."""

        def work(connection: sqlite3.Connection) -> None:
            for record in records:
                events.append(connection, turn, record)

        await self._database.write(work)

    async def turn(self, conversation: str, turn: int) -> Turn:
        def work(connection: sqlite3.Connection) -> Turn:
            _check_member(connection, conversation, turn)
            return _load(connection, conversation, [turn])[0]

        await self.get(conversation)  # raises if it was deleted
        return await self._database.read(work)

    async def open_calls(self) -> list[tuple[str, str, int]]:
        """Returns the calls that wait or may be having their effect, each with its conversation and turn."""
        return await self._database.rows(_OPEN_CALLS)

    async def unended(self) -> list[str]:
        """Returns the conversations whose last turn has not ended."""
        return [conversation for (conversation,) in await self._database.rows(_UNENDED)]

    async def keep_request(self, turn: Turn, thread: str, provider: str, body: dict[str, Any]) -> Sent:
        def work(connection: sqlite3.Connection) -> Sent:
            frame, messages = requests.store(connection, turn.conversation, body)
            sent = Sent(provider, frame, messages, thread=thread)
            events.append(connection, turn.id, sent)
            return sent

        return await self._database.write(work)

    async def request(self, conversation: str, sent: Sent) -> dict[str, Any] | None:
        return await self._database.read(
            lambda connection: requests.load(connection, conversation, sent.frame, sent.messages)
        )

    async def branch(self, conversation: str, before: int | None = None, limit: int = NO_LIMIT) -> list[Turn]:
        """The last `limit` turns of the branch in view, oldest first."""

        def work(connection: sqlite3.Connection) -> list[Turn]:
            last = _parent(connection, conversation, before) if before else _head(connection, conversation)
            turns = [turn for (turn,) in connection.execute(_ANCESTORS, (last, limit))]
            return _load(connection, conversation, turns)

        return await self._database.read(work)

    async def every_turn(self, conversation: str) -> list[tuple[Turn, int | None]]:
        """The turns of all branches, each with its parent."""

        def work(connection: sqlite3.Connection) -> list[tuple[Turn, int | None]]:
            query = "SELECT id, parent FROM turns WHERE conversation = ? ORDER BY id"
            parents = dict(connection.execute(query, (conversation,)))
            return [(turn, parents[turn.id]) for turn in _load(connection, conversation, list(parents))]

        return await self._database.read(work)

    async def show_version(self, conversation: str, turn: int) -> None:
        """Bring a turn's branch into view, down to its newest descendant."""

        def work(connection: sqlite3.Connection) -> None:
            _check_member(connection, conversation, turn)
            head = turn
            while child := _newest_child(connection, conversation, head):
                head = child
            connection.execute("UPDATE conversations SET head = ? WHERE id = ?", (head, conversation))

        await self._database.write(work)

    async def _set(self, conversation: str, column: str, value: object) -> None:
        update = f"UPDATE conversations SET {column} = ? WHERE id = ? RETURNING id"
        if not await self._database.rows(update, value, conversation):
            raise _no_conversation()

    def _conversation(self, row: Any) -> Conversation:
        key, title, updated, setup = row
        return Conversation(key, title, updated, msgspec.json.decode(setup, type=ChatSetup), self._temporary)


def _no_conversation() -> DeskhandError:
    cause = message("store.no_conversation", "That conversation no longer exists.")
    return DeskhandError("input", cause, message("store.start_new_conversation", "Start a new one."))


def _head(connection: sqlite3.Connection, conversation: str) -> int | None:
    row = connection.execute("SELECT head FROM conversations WHERE id = ?", (conversation,)).fetchone()
    return row[0] if row else None


def _parent(connection: sqlite3.Connection, conversation: str, turn: int) -> int | None:
    _check_member(connection, conversation, turn)
    parent: int | None = connection.execute("SELECT parent FROM turns WHERE id = ?", (turn,)).fetchone()[0]
    return parent


def _newest_child(connection: sqlite3.Connection, conversation: str, turn: int) -> int | None:
    query = "SELECT max(id) FROM turns WHERE conversation = ? AND parent = ?"
    child: int | None = connection.execute(query, (conversation, turn)).fetchone()[0]
    return child


def _check_member(connection: sqlite3.Connection, conversation: str, turn: int) -> None:
    if not connection.execute("SELECT 1 FROM turns WHERE id = ? AND conversation = ?", (turn, conversation)).fetchone():
        raise DeskhandError("input", message("store.foreign_turn", "That message is not part of this conversation."))


def _load(connection: sqlite3.Connection, conversation: str, turns: list[int]) -> list[Turn]:
    records: dict[int, list[Record]] = {turn: [] for turn in turns}
    versions: dict[int, list[int]] = {turn: [] for turn in turns}
    ids = json.dumps(turns)
    for turn, payload in connection.execute(_EVENTS, (ids,)):
        records[turn].append(events.decode(payload))
    for turn, version in connection.execute(_VERSIONS, (ids,)):
        versions[turn].append(version)
    return [Turn(turn, conversation, tuple(records[turn]), tuple(versions[turn])) for turn in turns]
