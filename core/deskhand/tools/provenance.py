"""What in a conversation did not come from the user, and which arguments were taken from it."""

import re
from collections.abc import Iterator, Sequence

from deskhand.common import places
from deskhand.common.messages import listing, message
from deskhand.protocol.base import Text
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Arguments, Asked, Finished, Retrieved, Shown
from deskhand.system import values

MAX_PIECES = 200
SHORTEST_PIECE = 5  # characters
SHORTEST_SENTENCE = 25
MAX_SEARCHED_FOR_POINTERS = 20_000
# Addresses, paths and long codes: the parts of a text that say where something goes.
_POINTER = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}|(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b|\d{6,40}", re.ASCII)
_SENTENCE_END = re.compile(r"\n|(?<=[.。])\s")


def holds_untrusted(history: Sequence[Turn]) -> bool:
    return next(_untrusted(history), None) is not None


def borrowed(arguments: Arguments, history: Sequence[Turn]) -> dict[str, Text]:
    """The source of each argument that has a part which is in an untrusted text, and which the user did not write."""
    users_words = "\n".join(turn.question.text for turn in history).casefold()
    sources = [(source, _one_line(text.casefold())) for source, text in _untrusted(history)]
    found: dict[str, Text] = {}
    for name, value in arguments.items():
        pieces = [piece for piece in _pieces(value) if len(piece) >= SHORTEST_PIECE and piece not in users_words]
        for source, text in sources:
            if any(piece in text for piece in pieces):
                found[name] = source
                break
    return found


def _untrusted(history: Sequence[Turn]) -> Iterator[tuple[Text, str]]:
    """Each source with its text. Summarising a turn does not take it off this list: its orders may live on."""
    for turn in reversed(history):
        for record in turn.records:
            if isinstance(record, Retrieved | Finished):
                for passage in record.passages:
                    yield listing([passage.hit.name, places.describe(passage.hit)]), passage.hit.text
            if isinstance(record, Retrieved) and record.notes:
                yield message("gate.source.document", "a document"), record.notes
            elif isinstance(record, Finished) and record.untrusted:
                tool = turn.calls[record.call].requested.tool
                yield message("gate.source.result", "the result of {tool}", tool=tool), record.text
            elif isinstance(record, Shown):
                yield message("gate.source.image", "an image"), ""
            elif isinstance(record, Asked):
                yield from ((resource.name, resource.text) for resource in record.resources)


def _pieces(value: object) -> list[str]:
    """The parts of an argument that could have been copied: each whole text, its pointers and its sentences."""
    pieces = []
    for text in map(str.casefold, values.texts(value)):
        pieces.append(_one_line(text))
        pieces += _POINTER.findall(text[:MAX_SEARCHED_FOR_POINTERS])
        pieces += [_one_line(sentence) for sentence in _SENTENCE_END.split(text) if len(sentence) > SHORTEST_SENTENCE]
    return list(dict.fromkeys(pieces))[:MAX_PIECES]


def _one_line(text: str) -> str:
    return " ".join(text.split())
