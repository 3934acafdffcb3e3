"""Text, JSON and source code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.documents import limits
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.documents.flow.paragraphs import plain_hyphens
from deskhand.protocol.base import Message

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\n)[^-]{60}|^PuTTY-User-Key-File")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")  # as programs write to a terminal
_COLOUR_BYTES = re.compile(COLOUR_CODE.pattern.encode())
# What a power cut leaves in a file. In fours, so that the characters of UTF-16 and UTF-32 stay in step.
_GAP = re.compile(rb"\0{8}(?:\0{4})*+")
_WRITTEN_BIT_BY_BIT = (".log", ".txt", ".jsonl", ".csv", ".tsv", ".md")
_MAX_TITLE_LENGTH = 200
_SAMPLE_BYTES = 8192


def load(source: Source) -> str:
    """A file's text. Refuses binary data and private keys."""
    if not _may_have_gaps(source.path):
        with source.path.open("rb") as file:  # a film is refused before it is loaded
            if b"\0\0\0\0" in file.read(_SAMPLE_BYTES):
                raise UnreadableError(_not_text(source.path))
    try:
        text = _without_controls(limits.text_bytes(source.path), source.charset)
    except UnicodeError:
        raise UnreadableError(_not_text(source.path)) from None
    if _PRIVATE_KEY.search(text):
        raise UnreadableError(message("document.private_key", "skipped: it holds a private key"))
    return text


def _may_have_gaps(path: Path) -> bool:
    """Whether it is named as text that a program appends to. That includes a rotated log, such as app.log.1."""
    return path.suffix.lower() in _WRITTEN_BIT_BY_BIT or (".log" in path.suffixes and path.suffix[1:].isdecimal())


def _without_controls(data: bytes, charset: str | None) -> str:
    """Colour codes and stray NUL bytes, as logs have them, would make text pass for binary data."""
    data = _COLOUR_BYTES.sub(b"", _GAP.sub(b"", data))
    try:
        return COLOUR_CODE.sub("", decode(data, charset)).replace("\0", "")
    except UnicodeError:  # so it is not UTF-16, whose NULs belong to it
        return decode(data.replace(b"\0", b""), charset)


def _not_text(path: Path) -> Message:
    if path.suffix in ("", ".txt"):
        return message("document.not_text", "unsupported: it is not text")
    return message("document.unsupported", "unsupported: {suffix} files are not read", suffix=path.suffix.lower())


def paragraphs(text: str) -> list[Block]:
    return [Block(piece.strip("\n")) for piece in re.split(r"\n[ \t]*\n", plain_hyphens(text)) if piece.strip()]


def read_text(source: Source) -> Document:
    """A short first line that stands alone is the title."""
    blocks = paragraphs(load(source))
    if len(blocks) < 2:
        return Document(blocks)
    first, *rest = blocks
    if len(first.text) > _MAX_TITLE_LENGTH or "\n" in first.text:
        return Document(blocks)
    title = " ".join(first.text.split())
    return Document([Block(title, "heading", level=1), *rest], title)


def read_code(source: Source) -> Document:
    return Document([Block(line, "code", row=number) for number, line in enumerate(load(source).split("\n"), 1)])


def read_json(source: Source) -> Document:
    try:
        lines = list(_leaves(json.loads(load(source), parse_float=str, parse_int=str), ""))
    except (ValueError, RecursionError):  # comments and trailing commas are common; the text is still worth finding
        return read_code(source)
    return Document([Block("\n".join(lines), "code")])


def _leaves(value: object, path: str) -> Iterator[str]:
    """Each value on a line with its whole path, so that a passage makes sense alone."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}[{index}]")
    else:
        yield f"{path}: {value if isinstance(value, str) else json.dumps(value)}"
