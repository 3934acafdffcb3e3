"""A conversation as a file."""

from collections.abc import Sequence

import msgspec

from deskhand.protocol.chat import Conversation, Turn


def as_markdown(conversation: Conversation, turns: Sequence[Turn]) -> str:
    parts = [f"# {conversation.title}"]
    for turn in turns:
        parts += ["## You", turn.question.text, *(f"Attached: {path}" for path in turn.question.attachments)]
        parts += ["## Deskhand", turn.answer or "(no answer)"]
        parts += ["\n".join(f"- [{passage.number}] {passage.hit.label}" for passage in turn.citations)]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_json(conversation: Conversation, turns: Sequence[tuple[Turn, int | None]]) -> bytes:
    entries = [{"id": turn.id, "parent": parent, "records": turn.records} for turn, parent in turns]
    return msgspec.json.format(msgspec.json.encode({"conversation": conversation, "turns": entries}), indent=2)
