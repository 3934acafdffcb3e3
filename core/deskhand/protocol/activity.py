"""What happened: timelines, spending and the audit trail."""

from typing import Literal

from deskhand.protocol.base import Command, Text, Value
from deskhand.protocol.records import Sent

TurnOutcome = Literal["done", "stopped", "failed", "open"]


class TurnSummary(Value):
    id: int
    conversation: str
    time: float
    question: str
    seconds: float
    outcome: TurnOutcome


class Moment(Value):
    at: float  # seconds since the question
    kind: str
    who: Text
    tool: str
    text: Text
    sent: Sent | None = None


class DayUsage(Value):
    day: str
    model: str
    requests: int
    prompt: int
    completion: int
    cached: int
    cost: float


class Spending(Value):
    days: tuple[DayUsage, ...]
    month: float  # the cost so far in this calendar month


class AuditEntry(Value):
    event: int
    time: float
    conversation: str
    kind: str
    who: Text
    tool: str
    call: str
    summary: Text
    chain: str


class AuditFilter(Value):
    text: str = ""
    kind: str = ""
    since: float = 0


class Verdict(Value):
    events: int
    broken: int | None  # the first event that does not match its hashes
    head: str  # note it down to notice later that the end was cut off


class ListTurns(Command[tuple[TurnSummary, ...]]):
    limit: int = 200


class ShowTimeline(Command[tuple[Moment, ...]]):
    turn: int


class ShowSent(Command[str]):
    """The exact request, as JSON."""

    conversation: str
    sent: Sent


class ShowSpending(Command[Spending]):
    days: int = 30


class ListAudit(Command[tuple[AuditEntry, ...]]):
    """Newest first."""

    filter: AuditFilter = AuditFilter()
    limit: int = 500


class ExportAudit(Command[int]):
    """CSV if the path ends in .csv, else JSONL. Returns the number of entries."""

    path: str
    filter: AuditFilter = AuditFilter()


class VerifyLog(Command[Verdict]):
    pass
