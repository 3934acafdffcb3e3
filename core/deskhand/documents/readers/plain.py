"""Text, Markdown, JSON and source code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.documents import limits
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.protocol.base import Message

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\n)[^-]{60}|^PuTTY-User-Key-File")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_MAX_TITLE_LENGTH = 200
_SAMPLE_BYTES = 8192


def load(source: Source) -> str:
    """A file's text. Refuses binary data and private keys."""
    with source.path.open("rb") as file:  # a film is refused before it is loaded
        if b"\0\0\0\0" in file.read(_SAMPLE_BYTES):
            raise UnreadableError(_not_text(source.path))
    try:
        text = decode(limits.text_bytes(source.path), source.charset)
    except UnicodeError:
        raise UnreadableError(_not_text(source.path)) from None
    if _PRIVATE_KEY.search(text):
        raise UnreadableError(message("document.private_key", "skipped: it holds a private key"))
    return text


def _not_text(path: Path) -> Message:
    if path.suffix in ("", ".txt"):
        return message("document.not_text", "unsupported: it is not text")
    return message("document.unsupported", "unsupported: {suffix} files are not read", suffix=path.suffix.lower())


def paragraphs(text: str) -> list[Block]:
    return [Block(piece.strip("\n")) for piece in re.split(r"\n[ \t]*\n", text) if piece.strip()]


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


def read_markdown(source: Source) -> Document:
    from markdown_it import MarkdownIt

    from deskhand.documents.readers import markup

    text = load(source)
    blocks = []
    if front_matter := _FRONT_MATTER.match(text):
        blocks = paragraphs(front_matter[1])
        text = text[front_matter.end() :]
    # Raw HTML stays text: `List<String>` in a note is not a tag.
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    return Document(blocks + markup.parse(html).blocks)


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
