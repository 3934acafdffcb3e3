"""Mailboxes, as Google Takeout, Thunderbird and Apple Mail export them. A large one is read in parts."""

import bisect
import re
from array import array
from functools import lru_cache
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents import limits, parsing
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.documents.readers import contained, mail
from deskhand.protocol.base import Value

PART_BYTES = 4 * limits.MEGABYTE
_LONGEST_LINE = 1 << 16  # bytes that are looked at in one piece
# With its date, since not every program escapes a sentence that begins with "From".
_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (\S.{0,200}\d:\d\d.{0,40}\d{4}.{0,40}|- ?)?\r?\n")
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_PLACE = re.compile(r"message ([0-9]+)")


class _Contents(Value):
    offsets: "array[int]"  # where each message begins, and last where the file ends
    part_starts: list[int]  # the index of each part's first message


def read(source: Source) -> Document:
    contents = _contents(source.path)
    bounds = [*contents.part_starts, len(contents.offsets) - 1]
    blocks = []
    with source.path.open("rb") as file:
        for index in range(bounds[source.part], bounds[source.part + 1]):
            file.seek(contents.offsets[index])
            letter = _message(source, file, size=contents.offsets[index + 1] - contents.offsets[index])
            blocks += contained.within(letter, f"message {index + 1}")
    return Document(blocks, title=source.path.name if source.depth == 0 else "", parts=len(contents.part_starts))


def part_at(source: Source, place: str) -> int:
    number = _PLACE.match(place)
    return max(0, bisect.bisect(_contents(source.path).part_starts, int(number[1]) - 1) - 1) if number else 0


def _message(source: Source, file: IO[bytes], size: int) -> list[Block]:
    """One that cannot be read says why, and the rest go on."""
    try:
        limits.check_text_size(size)
        data = _ESCAPED.sub(rb"\1", file.read(size).partition(b"\n")[2])
        subject, *rest = mail.blocks_of(data, source)
    except Exception as error:  # the mail parser raises many kinds on malformed headers
        reason = error.reason if isinstance(error, UnreadableError) else parsing.reason_for(error)
        return [Block("(not read)", "heading", level=1), Block(f"(not read, {reason})")]
    # Without a heading, it would stand under the subject of the one before.
    return [subject if subject.text.strip() else replace(subject, text="(no subject)"), *rest]


def _contents(path: Path) -> _Contents:
    return _scan(path, contained.version_of(path))


@lru_cache(maxsize=4)
def _scan(path: Path, _version: tuple[int, ...]) -> _Contents:
    """Kept, so that a worker goes through the file once and not for each part."""
    offsets = array("q")
    part_starts = [0]
    position = 0
    with path.open("rb") as file:
        for line in iter(lambda: file.readline(_LONGEST_LINE), b""):
            if (line.startswith(b"From ") or not offsets) and _SEPARATOR.fullmatch(line):
                if offsets and position - offsets[part_starts[-1]] >= PART_BYTES:
                    part_starts.append(len(offsets))
                offsets.append(position)
            elif not offsets and line.strip():
                raise UnreadableError(message("document.not_mbox", "damaged: it does not begin as a mailbox does"))
            position += len(line)
    offsets.append(position)
    return _Contents(offsets, part_starts)
