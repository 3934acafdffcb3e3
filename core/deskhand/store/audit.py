"""Reading the log across conversations."""

import sqlite3
from collections.abc import AsyncIterator

from deskhand.protocol.activity import Verdict
from deskhand.protocol.base import Value
from deskhand.protocol.records import Assigned, Record
from deskhand.store import events
from deskhand.store.database import Database

_BATCH = 100  # turns
_AFTER_EVERY_TURN = 1 << 62
_ROWS = """
    SELECT events.id, turn, conversation, time, kind, payload, chain FROM events JOIN turns ON turns.id = turn
    WHERE turn IN ({}) ORDER BY turn DESC, events.id
"""
# Each of these selects the turns for _ROWS.
_BEFORE = f"SELECT id FROM turns WHERE id < ? ORDER BY id DESC LIMIT {_BATCH}"
_ASSIGNED = "SELECT turn FROM events WHERE kind = 'assigned' AND lower(json_extract(payload, '$.agent')) = lower(?)"
_TRIGGERED = """
    SELECT DISTINCT turn FROM (SELECT turn, time FROM events WHERE kind = 'started' ORDER BY id DESC LIMIT 2000)
    JOIN turns ON turns.id = turn JOIN conversations ON conversations.id = conversation
    WHERE time >= ? AND json_extract(setup, '$.origin') = 'trigger'
"""


class Row(Value):
    """One event of the log."""

    event: int
    turn: int
    conversation: str
    time: float
    kind: str
    record: Record | None  # None once erased
    chain: bytes


class AuditLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def turns(self) -> AsyncIterator[list[Row]]:
        async for batch in self.batches():
            for rows in batch:
                yield rows

    async def batches(self) -> AsyncIterator[list[list[Row]]]:
        """The turns, newest first, a few at a time."""
        before = _AFTER_EVERY_TURN
        while batch := await self._read(_BEFORE, before):
            oldest = batch[-1]
            before = oldest[0].turn
            yield batch

    async def turn(self, turn: int) -> list[Row]:
        turns = await self._read("?", turn)
        return turns[0] if turns else []

    async def triggered_since(self, moment: float) -> list[list[Row]]:
        """The turns of triggers that have started a call since then."""
        return await self._read(_TRIGGERED, moment)

    async def assigned(self, agent: str) -> list[tuple[int, list[Row]]]:
        """An agent's turns, each with the version that answered it."""
        assigned = []
        for rows in await self._read(_ASSIGNED, agent):
            assigned += [(row.record.version, rows) for row in rows if isinstance(row.record, Assigned)]
        return assigned

    async def verify(self) -> Verdict:
        def work(connection: sqlite3.Connection) -> Verdict:
            # With max(), SQLite takes the other columns from the row that has the maximum.
            count, _, head = connection.execute("SELECT count(*), max(id), chain FROM events").fetchone()
            return Verdict(events=count, broken=events.first_broken(connection), head=head.hex() if head else "")

        return await self._database.read(work)

    async def _read(self, selection: str, value: object) -> list[list[Row]]:
        """Returns the rows of each turn that an SQL expression selects, newest turn first."""

        def work(connection: sqlite3.Connection) -> list[list[Row]]:
            by_turn: dict[int, list[Row]] = {}
            cursor = connection.execute(_ROWS.format(selection), (value,))
            for event, turn, conversation, time, kind, payload, chain in cursor:
                record = events.decode(payload) if payload else None
                by_turn.setdefault(turn, []).append(Row(event, turn, conversation, time, kind, record, chain))
            return list(by_turn.values())

        return await self._database.read(work)
