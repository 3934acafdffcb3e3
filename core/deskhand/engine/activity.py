"""Commands for the Activity page."""

import asyncio
import csv
import datetime
import io
import json
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path

from msgspec.structs import asdict

from deskhand.engine import trail
from deskhand.engine.turns import Turns
from deskhand.protocol import activity as commands
from deskhand.protocol.activity import AuditEntry, AuditFilter, Moment, Spending, TurnSummary, Verdict
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Asked, Ended, Sent
from deskhand.store.audit import AuditLog, Row
from deskhand.store.database import Database
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences
from deskhand.system.disk import replace_file
from deskhand.system.text import shorten


class ActivityCommands:
    def __init__(self, database: Database, turns: Turns, preferences: Preferences) -> None:
        self._log, self._ledger, self._turns, self._preferences = (
            AuditLog(database),
            Ledger(database),
            turns,
            preferences,
        )

    async def list_turns(self, command: commands.ListTurns) -> tuple[TurnSummary, ...]:
        found, deleted = list[TurnSummary](), set(await self._turns.saved.deleted_before(float("inf")))
        async for first, *rest in self._log.turns():
            if isinstance(first.record, Asked) and first.conversation not in deleted:
                end = next((row for row in rest if isinstance(row.record, Ended)), (first, *rest)[-1])
                outcome, question = (
                    getattr(end.record, "outcome", "") if end.kind == "ended" else "open",
                    shorten(first.record.text, 120),
                )
                found.append(
                    TurnSummary(first.turn, first.conversation, first.time, question, end.time - first.time, outcome)
                )
            if len(found) >= command.limit:
                break
        return tuple(found)

    async def timeline(self, command: commands.ShowTimeline) -> tuple[Moment, ...]:
        rows = await self._log.turn(command.turn)
        entries = await asyncio.to_thread(lambda: list(trail.entries(rows)))
        return tuple(
            Moment(
                row.time - rows[0].time,
                row.kind,
                entry.who,
                entry.tool,
                entry.summary,
                row.record if isinstance(row.record, Sent) else None,
            )
            for row, entry in zip(rows, entries, strict=True)
        )

    async def sent(self, command: commands.ShowSent) -> str:
        if (body := await self._turns.log(command.conversation).request(command.conversation, command.sent)) is None:
            raise DeskhandError("input", "That request was erased with its conversation.")
        return json.dumps(body, indent=2, ensure_ascii=False)

    async def spending(self, command: commands.ShowSpending) -> Spending:
        prices, first = (
            (await self._preferences.load()).prices,
            datetime.date.today() - datetime.timedelta(command.days - 1),
        )
        return Spending(tuple(await self._ledger.since(first, prices)), await self._ledger.this_month(prices))

    async def audit(self, command: commands.ListAudit) -> tuple[AuditEntry, ...]:
        found = []
        async for entry in self._entries(command.filter):
            found.append(entry)
            if len(found) >= command.limit:
                break
        return tuple(found)

    async def export(self, command: commands.ExportAudit) -> int:
        entries = sorted([entry async for entry in self._entries(command.filter)], key=lambda entry: entry.event)
        path = Path(command.path).expanduser()
        await asyncio.to_thread(lambda: replace_file(path, _encoded(entries, path.suffix.lower() == ".csv")))
        return len(entries)

    async def verify(self, command: commands.VerifyLog) -> Verdict:
        return await self._log.verify()

    async def _entries(self, wanted: AuditFilter) -> AsyncIterator[AuditEntry]:
        async for turns in self._log.batches():
            for entry in await asyncio.to_thread(list, _matching(turns, wanted)):
                yield entry


def _matching(turns: Sequence[Sequence[Row]], wanted: AuditFilter) -> Iterator[AuditEntry]:
    words = wanted.text.casefold().split()
    for rows in turns:
        if rows[-1].time < wanted.since or not any(wanted.kind in ("", row.kind) for row in rows):
            continue
        if words and not trail.may_hold(rows, words):
            continue
        for entry in reversed(list(trail.entries(rows))):
            text = f"{entry.who} {entry.tool} {entry.call} {entry.conversation} {entry.summary}".casefold()
            if entry.time >= wanted.since and wanted.kind in ("", entry.kind) and all(word in text for word in words):
                yield entry


def _encoded(entries: Sequence[AuditEntry], as_csv: bool) -> bytes:
    def moment(time: float) -> str:
        return datetime.datetime.fromtimestamp(time, datetime.UTC).isoformat(timespec="milliseconds")

    rows = [asdict(entry) | {"time": moment(entry.time)} for entry in entries]
    if not as_csv:
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    writer = csv.writer(text := io.StringIO())
    writer.writerow(AuditEntry.__struct_fields__)
    # The apostrophe keeps a spreadsheet from running a cell as a formula.
    writer.writerows(
        [f"'{cell}" if str(cell).startswith(tuple("=+-@＝＋－＠")) else cell for cell in row.values()] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")
