"""What in a conversation did not come from the user, and which arguments were taken from it."""

import re
from collections.abc import Iterator, Sequence

from deskhand.protocol.base import Text
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Arguments, Asked, Finished, Retrieved, Shown
from deskhand.system import values

MAX_PIECES = 200
# Addresses, paths and long codes: the parts of a text that say where something goes.
_POINTER = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}|(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b|\d{6,40}", re.ASCII)


def untrusted(history: Sequence[Turn]) -> Iterator[tuple[str, str]]:
    """Each text with its source. Summarising a turn does not take it off this list: its orders may live on."""
    for turn in reversed(history):
        for record in turn.records:
            if isinstance(record, Retrieved | Finished):
                yield from ((passage.hit.label, passage.hit.text) for passage in record.passages)
            if isinstance(record, Retrieved) and record.notes:
                yield "a document", record.notes
            elif isinstance(record, Finished) and record.untrusted:
                yield f"the result of {turn.calls[record.call].requested.tool}", record.text
            elif isinstance(record, Shown):
                yield "an image", ""
            elif isinstance(record, Asked):
                yield from ((resource.name, resource.text) for resource in record.resources)


def borrowed(arguments: Arguments, history: Sequence[Turn]) -> dict[str, Text]:
    """For each argument that has a part of an untrusted text, and one that the user did not write, that source."""
    own = "\n".join(turn.question.text for turn in history).casefold()
    sources = [(label, " ".join(text.casefold().split())) for label, text in untrusted(history)]
    found: dict[str, Text] = {}
    for name, value in arguments.items():
        pieces = list(dict.fromkeys(piece for text in values.texts(value) for piece in _pieces(text.casefold())))
        foreign = [piece for piece in pieces[:MAX_PIECES] if len(piece) >= 5 and piece not in own]
        if label := next((label for label, text in sources if any(piece in text for piece in foreign)), None):
            found[name] = label
    return found


def _pieces(text: str) -> Iterator[str]:
    yield " ".join(text.split())
    yield from _POINTER.findall(text[:20_000])
    yield from (" ".join(line.split()) for line in re.split(r"\n|(?<=[.。])\s", text) if len(line) > 25)
