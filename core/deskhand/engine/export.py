"""A conversation or the audit trail as a file. Exports are in English, and hold no message ids."""

import csv
import datetime
import io
import json
import textwrap
from collections.abc import Sequence
from functools import cache

import msgspec

from deskhand.common.marked_answers import marked_answer, working
from deskhand.protocol.activity import AuditEntry
from deskhand.protocol.base import Message
from deskhand.protocol.chat import Conversation, Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Asked, Finished, Retrieved, Usage

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# Fields that most records leave as they are, and that earlier releases did not export.
_ONLY_IF_SET: dict[type, tuple[str, ...]] = {
    Hit: ("rows",),
    Usage: ("cache_written",),
    Asked: ("scope", "approach"),
    Retrieved: ("sure", "best_lines", "nearest", "read", "unread"),
    Answered: ("is_direct", "statements", "found"),
}


def as_markdown(conversation: Conversation, turns: Sequence[Turn]) -> str:
    blocks = [f"# {conversation.title}"]
    for turn in turns:
        blocks += ["## You", turn.question.text]
        blocks += [f"Attached: {path}" for path in turn.question.attachments]
        blocks += [f"Only in: {path}" for path in turn.question.scope]
        blocks += ["## Deskhand", marked_answer(turn) or "(no answer)"]
        for calculation in turn.calculations:
            blocks += ["Working:", textwrap.indent(working(calculation), "    ")]  # as code, so that a * stays one
        blocks.append("\n".join(f"- [{passage.number}] {passage.hit.label}" for passage in turn.citations))
    return "\n\n".join(block for block in blocks if block) + "\n"


def as_json(conversation: Conversation, turns: Sequence[tuple[Turn, int | None]]) -> bytes:
    """`turns` are those of every branch, each with its parent."""
    entries = [_turn_entry(turn, parent) for turn, parent in turns]
    document = _in_english({"conversation": conversation, "turns": entries})
    return msgspec.json.format(msgspec.json.encode(document), indent=2)


def audit_as_jsonl(entries: Sequence[AuditEntry]) -> bytes:
    return "".join(json.dumps(_audit_row(entry)) + "\n" for entry in entries).encode()


def audit_as_csv(entries: Sequence[AuditEntry]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(AuditEntry.__struct_fields__)
    for entry in entries:
        writer.writerow(_no_formula(str(cell)) for cell in _audit_row(entry).values())
    return text.getvalue().encode("utf-8-sig")


def _turn_entry(turn: Turn, parent: int | None) -> dict[str, object]:
    entry: dict[str, object] = {"id": turn.id, "parent": parent, "records": turn.records}
    marked = marked_answer(turn)
    if marked != turn.answer:  # the records keep the plain text, to which their statements point
        entry["marked_answer"] = marked
    return entry


def _audit_row(entry: AuditEntry) -> dict[str, object]:
    time = datetime.datetime.fromtimestamp(entry.time, datetime.UTC).isoformat(timespec="milliseconds")
    return msgspec.structs.asdict(entry) | {"time": time, "who": str(entry.who), "summary": str(entry.summary)}


def _no_formula(cell: str) -> str:
    """The apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def _in_english(value: object) -> object:
    """Returns the value as plain JSON data, with each message replaced by its text."""
    if isinstance(value, Message):
        return value.text
    if isinstance(value, msgspec.Struct):
        return _in_english(_fields(value))
    if isinstance(value, dict):
        return {key: _in_english(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_in_english(item) for item in value]
    return value


@cache
def _defaults(kind: type[msgspec.Struct]) -> dict[str, object]:
    return {field.name: field.default for field in msgspec.structs.fields(kind)}


def _fields(struct: msgspec.Struct) -> dict[str, object]:
    fields = msgspec.structs.asdict(struct)
    if isinstance(struct, Finished):
        del fields["message"], fields["table"]  # `text` says the same
    if isinstance(struct, Answered):
        del fields["provider_state"]  # it means something only to that provider
    for name in _ONLY_IF_SET.get(type(struct), ()):
        if fields[name] == _defaults(type(struct))[name]:
            del fields[name]
    if tag := struct.__struct_config__.tag:
        return {"type": tag, **fields}
    return fields
