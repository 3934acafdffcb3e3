"""A turn's events in words, for the timeline and the audit trail. No secret gets into them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.common.personal import SECRET_KINDS
from deskhand.protocol import records
from deskhand.protocol.activity import AuditEntry
from deskhand.store.audit import Row
from deskhand.system.text import is_secret_name, shorten

SUMMARY_LENGTH = 300
_HIDDEN = tuple(f"[{kind}]".casefold() for kind in SECRET_KINDS)


def entries(rows: Sequence[Row]) -> Iterator[AuditEntry]:
    from deskhand.guardrails.rules import without_secrets

    asked: dict[str, records.Requested] = {}
    hidden: list[str] = []  # values of arguments with telling names, which a result may repeat
    for row in rows:
        if isinstance(record := row.record, records.Requested):
            asked[record.call] = record
        call = asked.get(getattr(record, "call", ""))
        who, text = _words(record, (call.agent if call else "") or "assistant", hidden)
        text = text[: 20 * SUMMARY_LENGTH]
        for secret in hidden:
            text = text.replace(secret, "[SECRET]")
        summary = shorten(without_secrets(text), SUMMARY_LENGTH)
        tool, key = (shorten(call.tool, 80), call.call) if call else ("", "")
        yield AuditEntry(row.event, row.time, row.conversation, row.kind, who, tool, key, summary, row.chain.hex())


def may_hold(rows: Sequence[Row], words: Sequence[str]) -> bool:
    """False only if no entry has all the words. It is quick, as it does not look for secrets."""
    own = (
        f"{getattr(row.record, 'tool', '')} {getattr(row.record, 'call', '')} {getattr(row.record, 'agent', '')}"
        for row in rows
    )
    said = (text for row in rows for text in _words(row.record, "assistant", []))
    text = " ".join((rows[0].conversation, *own, *said)).casefold()
    return all(word in text or any(label in word or word in label for label in _HIDDEN) for word in words)


def _words(record: records.Record | None, agent: str, hidden: list[str]) -> tuple[str, str]:
    match record:
        case records.Asked():
            return (
                ("team", f"To {record.agent or record.node}: {record.text}") if record.thread else ("user", record.text)
            )
        case records.Assigned():
            return record.agent, f"Version {record.version}"
        case records.Retrieved():
            return "library", f"{len(record.passages)} passages: " + "; ".join(
                one.hit.label for one in record.passages[:8]
            )
        case records.Offered():
            return "router", ", ".join((*record.tools, *record.skills))
        case records.Answered():
            usage = record.usage
            tokens = f"{usage.prompt:,} tokens in ({usage.cached:,} cached), {usage.completion:,} out. " * bool(
                usage.prompt
            )
            return record.agent or "assistant", f"{record.model.name}: {tokens}{record.text}"
        case records.Requested():
            return agent, _arguments(record.arguments, hidden)
        case records.Held():
            return "gate", "Waits for the user"
        case records.Decided():
            return record.by, f"{record.decision} {_arguments(record.arguments, hidden) if record.arguments else ''}"
        case records.Started():
            return agent, "Started"
        case records.Finished():
            text = record.text or f"{len(record.passages)} passages"
            return agent, f"{record.outcome} in {record.seconds:.2f} s: {text}"
        case records.Undone():
            return "user", "Undone"
        case records.Guarded():
            return (
                str(record.unit),
                f"{record.action} ({record.stage}). {record.detail}"
                + f" Original: {record.original}" * bool(record.original),
            )
        case records.Sent():
            return "door", f"Sent to {record.provider}"
        case records.Shown():
            return "user", f"{len(record.images)} images"
        case records.Noted():
            return "Deskhand", str(record.text)
        case records.Ended():
            return "Deskhand", f"{record.outcome} {record.problem or ''}"
        case records.Rated():
            return "user", {1: "Liked", 0: "Rating removed", -1: "Disliked"}[record.rating]
        case None:
            return "", "(erased)"
    return "Deskhand", "Made room in the context"


def _arguments(arguments: Any, hidden: list[str]) -> str:
    def veiled(value: Any, secret: bool) -> Any:
        if isinstance(value, dict):
            return {name: veiled(item, secret or is_secret_name(name)) for name, item in value.items()}
        if isinstance(value, list):
            return [veiled(item, secret) for item in value]
        hidden.extend([str(value)] * (secret and len(str(value)) > 3))
        return "[SECRET]" if secret else value

    return json.dumps(veiled(arguments, False), ensure_ascii=False).replace("\\n", " ")
