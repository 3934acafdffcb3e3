"""Reading the log across conversations."""

import sqlite3
from collections.abc import AsyncIterator, Iterator

from deskhand.protocol.activity import Verdict
from deskhand.protocol.base import Value
from deskhand.protocol.records import Assigned, Record
from deskhand.store import events
from deskhand.store.database import Database

_BATCH = 100  # turns
_ROWS = """
    SELECT events.id, turn, conversation, time, kind, payload, chain FROM events JOIN turns ON turns.id = turn
    WHERE turn IN ({}) ORDER BY turn DESC, events.id
"""
_TRIGGERED = """
    SELECT DISTINCT turn FROM (SELECT turn, time FROM events WHERE kind = 'started' ORDER BY id DESC LIMIT 2000)
    JOIN turns ON turns.id = turn JOIN conversations ON conversations.id = conversation
    WHERE time >= ? AND json_extract(setup, '$.origin') = 'trigger'
"""


class Row(Value):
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
        before = 1 << 62
        while found := await self._read(f"SELECT id FROM turns WHERE id < ? ORDER BY id DESC LIMIT {_BATCH}", before):
            before = found[-1][0].turn
            yield found

    async def turn(self, turn: int) -> list[Row]:
        return next(iter(await self._read("?", turn)), [])

    async def triggered_since(self, moment: float) -> list[list[Row]]:
        """The turns of triggers that have started a call since then."""
        return await self._read(_TRIGGERED, moment)

    async def assigned(self, agent: str) -> list[tuple[int, list[Row]]]:
        """An agent's turns, each with the version that answered it."""
        chosen = (
            "SELECT turn FROM events WHERE kind = 'assigned' AND lower(json_extract(payload, '$.agent')) = lower(?)"
        )
        turns = await self._read(chosen, agent)
        return [(row.record.version, rows) for rows in turns for row in rows if isinstance(row.record, Assigned)]

    async def verify(self) -> Verdict:
        def work(connection: sqlite3.Connection) -> Verdict:
            count, _, head = connection.execute("SELECT count(*), max(id), chain FROM events").fetchone()
            return Verdict(count, events.first_broken(connection), (head or b"").hex())

        return await self._database.read(work)

    async def _read(self, turns: str, value: object) -> list[list[Row]]:
        def rows(connection: sqlite3.Connection) -> Iterator[Row]:
            for event, turn, conversation, at, kind, payload, chain in connection.execute(
                _ROWS.format(turns), (value,)
            ):
                yield Row(event, turn, conversation, at, kind, events.decode(payload) if payload else None, chain)

        grouped: dict[int, list[Row]] = {}
        for row in await self._database.read(lambda connection: list(rows(connection))):
            grouped.setdefault(row.turn, []).append(row)
        return list(grouped.values())
