"""A turn's events as entries of the timeline and the audit trail. No secret gets into them."""

from collections.abc import Iterator, Sequence

from deskhand.common.personal import SECRET_KINDS
from deskhand.engine.summaries import SECRET, hide_secrets, summarise
from deskhand.protocol.activity import AuditEntry, AuditFilter
from deskhand.protocol.base import Message, Text
from deskhand.protocol.records import CallRecord, Decided, Requested
from deskhand.store.audit import Row
from deskhand.system.text import shorten

SUMMARY_LENGTH = 300
TOOL_LENGTH = 80
QUOTED_LENGTH = 4 * SUMMARY_LENGTH  # what a summary is made from, before its white space is collapsed
SCANNED_LENGTH = 20 * SUMMARY_LENGTH  # more, so that a long secret is still recognised where the summary cuts it
MIN_SECRET_LENGTH = 4  # a shorter value also occurs by chance
_PLACEHOLDERS = tuple(f"[{kind}]".casefold() for kind in SECRET_KINDS)


def entries(rows: Sequence[Row], english_only: bool = False) -> Iterator[AuditEntry]:
    """Yields an entry for each event of one turn."""
    requests: dict[str, Requested] = {}
    secrets: list[str] = []  # from the arguments so far, which a later result may repeat
    for row in rows:
        record = row.record
        if isinstance(record, Requested):
            requests[record.call] = record
        if isinstance(record, Requested | Decided):
            hide_secrets(record.arguments, secrets)
        request = requests.get(record.call) if isinstance(record, CallRecord) else None
        summary = summarise(record, request.agent if request else "", english_only)
        text = str(summary.text) if english_only else summary.text
        yield AuditEntry(
            event=row.event,
            time=row.time,
            conversation=row.conversation,
            kind=row.kind,
            who=summary.who,
            tool=shorten(request.tool, TOOL_LENGTH) if request else "",
            call=request.call if request else "",
            summary=_safe_and_short(text, secrets),
            chain=row.chain.hex(),
        )


def matching(turns: Sequence[Sequence[Row]], wanted: AuditFilter, english_only: bool = False) -> list[AuditEntry]:
    """Returns the entries that pass a filter, each turn's newest first. Words are sought in the English."""
    words = wanted.text.casefold().split()
    matches = []
    for rows in turns:
        if _may_match(rows, wanted, words):
            newest_first = reversed(list(entries(rows, english_only)))
            matches += [entry for entry in newest_first if _matches(entry, wanted, words)]
    return matches


def _matches(entry: AuditEntry, wanted: AuditFilter, words: Sequence[str]) -> bool:
    if entry.time < wanted.since or wanted.kind not in ("", entry.kind):
        return False
    if not words:
        return True
    text = f"{entry.who} {entry.tool} {entry.call} {entry.conversation} {entry.summary}".casefold()
    return all(word in text for word in words)


def _may_match(rows: Sequence[Row], wanted: AuditFilter, words: Sequence[str]) -> bool:
    """False only if none of a turn's entries matches. It is quick, as it does not look for secrets."""
    if rows[-1].time < wanted.since:
        return False
    if wanted.kind and all(row.kind != wanted.kind for row in rows):
        return False
    if not words:
        return True
    texts = [rows[0].conversation]
    for row in rows:
        summary = summarise(row.record, english_only=True)
        texts += [str(summary.who), str(summary.text)]
        if isinstance(row.record, Requested):
            texts += [row.record.tool, row.record.call, row.record.agent]
    text = " ".join(texts).casefold()
    return all(word in text or _may_be_placeholder(word) for word in words)


def _may_be_placeholder(word: str) -> bool:
    return any(placeholder in word or word in placeholder for placeholder in _PLACEHOLDERS)


def _safe_and_short(summary: Text, secrets: Sequence[str]) -> Text:
    """A summary that held a secret becomes plain English, since its arguments hold the secret too."""
    from deskhand.guardrails.rules import without_secrets

    scanned = str(summary)[:SCANNED_LENGTH]
    safe = scanned
    for secret in secrets:
        if len(secret) >= MIN_SECRET_LENGTH:
            safe = safe.replace(secret, SECRET)
    safe = without_secrets(safe)
    if isinstance(summary, Message) and safe == scanned:
        return _shortened(summary, scanned)
    return shorten(safe, SUMMARY_LENGTH)


def _shortened(text: Text, scanned: str) -> Text:
    """Shortens a message and all that is in it. What lies outside `scanned` may hold a secret, and is left out."""
    quoted = str(text)[:QUOTED_LENGTH]
    if quoted not in scanned:
        return "…"
    english = shorten(quoted, SUMMARY_LENGTH)
    if isinstance(text, str):
        return english
    arguments = {
        name: _shortened(value, scanned) if isinstance(value, Text) else value for name, value in text.arguments.items()
    }
    return Message(text.id, english, arguments, parts=tuple(_shortened(part, scanned) for part in text.parts))
