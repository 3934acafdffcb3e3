"""Commands for the Activity page."""

import asyncio
import datetime
import json
import math
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from deskhand.common.messages import message
from deskhand.engine import export, trail
from deskhand.engine.turns import Turns
from deskhand.protocol import activity as commands
from deskhand.protocol.activity import AuditEntry, AuditFilter, Moment, Spending, TurnOutcome, TurnSummary, Verdict
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Asked, Ended, Sent
from deskhand.store.audit import AuditLog, Row
from deskhand.store.database import Database
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences
from deskhand.system.disk import replace_file
from deskhand.system.text import shorten

QUESTION_LENGTH = 120


class ActivityCommands:
    def __init__(self, database: Database, turns: Turns, preferences: Preferences) -> None:
        self._log = AuditLog(database)
        self._ledger = Ledger(database)
        self._turns = turns
        self._preferences = preferences

    async def list_turns(self, command: commands.ListTurns) -> tuple[TurnSummary, ...]:
        deleted = set(await self._turns.saved.deleted_before(math.inf))
        summaries = []
        async for rows in self._log.turns():
            first = rows[0]
            if isinstance(first.record, Asked) and first.conversation not in deleted:
                summaries.append(_turn_summary(first.record, rows))
            if len(summaries) >= command.limit:
                break
        return tuple(summaries)

    async def timeline(self, command: commands.ShowTimeline) -> tuple[Moment, ...]:
        return await asyncio.to_thread(_timeline, await self._log.turn(command.turn))

    async def sent(self, command: commands.ShowSent) -> str:
        body = await self._turns.log(command.conversation).request(command.conversation, command.sent)
        if body is None:
            cause = message("audit.request_erased", "That request was erased with its conversation.")
            raise DeskhandError("input", cause)
        return json.dumps(body, indent=2, ensure_ascii=False)

    async def spending(self, command: commands.ShowSpending) -> Spending:
        settings = await self._preferences.load()
        first_day = datetime.date.today() - datetime.timedelta(days=command.days - 1)
        days = await self._ledger.since(first_day, settings)
        return Spending(tuple(days), month=await self._ledger.this_month(settings))

    async def audit(self, command: commands.ListAudit) -> tuple[AuditEntry, ...]:
        entries = []
        async for entry in self._entries(command.filter):
            entries.append(entry)
            if len(entries) >= command.limit:
                break
        return tuple(entries)

    async def export(self, command: commands.ExportAudit) -> int:
        entries = [entry async for entry in self._entries(command.filter, english_only=True)]
        await asyncio.to_thread(_write_audit, Path(command.path).expanduser(), entries)
        return len(entries)

    async def verify(self, command: commands.VerifyLog) -> Verdict:
        return await self._log.verify()

    async def _entries(self, wanted: AuditFilter, english_only: bool = False) -> AsyncIterator[AuditEntry]:
        async for turns in self._log.batches():
            for entry in await asyncio.to_thread(trail.matching, turns, wanted, english_only):
                yield entry


def _turn_summary(question: Asked, rows: Sequence[Row]) -> TurnSummary:
    first = rows[0]
    outcome: TurnOutcome = "open"
    end_time = rows[-1].time
    for row in rows:
        if isinstance(row.record, Ended):  # a rating or an undo may follow much later
            outcome = row.record.outcome
            end_time = row.time
            break
    return TurnSummary(
        id=first.turn,
        conversation=first.conversation,
        time=first.time,
        question=shorten(question.text, QUESTION_LENGTH),
        seconds=end_time - first.time,
        outcome=outcome,
    )


def _timeline(rows: Sequence[Row]) -> tuple[Moment, ...]:
    return tuple(
        Moment(
            at=row.time - rows[0].time,
            kind=row.kind,
            who=entry.who,
            tool=entry.tool,
            text=entry.summary,
            sent=row.record if isinstance(row.record, Sent) else None,
        )
        for row, entry in zip(rows, trail.entries(rows), strict=True)
    )


def _write_audit(path: Path, entries: Sequence[AuditEntry]) -> None:
    oldest_first = sorted(entries, key=lambda entry: entry.event)
    if path.suffix.lower() == ".csv":
        replace_file(path, export.audit_as_csv(oldest_first))
    else:
        replace_file(path, export.audit_as_jsonl(oldest_first))
