"""Text, Markdown, JSON and source code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from deskhand.common.decoding import decode
from deskhand.documents.blocks import Block, Document, UnreadableError
from deskhand.documents.readers import text_bytes

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\n)[^-]{60}|^PuTTY-User-Key-File")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_TITLE_LENGTH = 200


def load(path: Path) -> str:
    try:
        with path.open("rb") as file:  # a film is refused before it is loaded
            if b"\0\0\0\0" in file.read(8192):
                raise UnicodeError
        text = decode(text_bytes(path))
    except UnicodeError:
        kind = f"{path.suffix.lower()} files are not read" if path.suffix else "it is not text"
        raise UnreadableError(f"unsupported: {'it is not text' if path.suffix == '.txt' else kind}") from None
    if _PRIVATE_KEY.search(text):
        raise UnreadableError("skipped: it holds a private key")
    return text


def paragraphs(text: str, place: str = "") -> list[Block]:
    return [Block(piece.strip("\n"), place=place) for piece in re.split(r"\n[ \t]*\n", text) if piece.strip()]


def read_text(path: Path) -> Document:
    blocks = paragraphs(load(path))
    if len(blocks) > 1 and len(first := blocks[0].text) <= _TITLE_LENGTH and "\n" not in first:
        return Document([Block(title := " ".join(first.split()), "heading", 1), *blocks[1:]], title)
    return Document(blocks)


def read_markdown(path: Path) -> Document:
    from markdown_it import MarkdownIt

    from deskhand.documents.readers import markup

    text = load(path)
    front = _FRONT_MATTER.match(text)
    # Raw HTML stays text: `List<String>` in a note is not a tag.
    page = MarkdownIt("commonmark", {"html": False}).enable("table").render(text[front.end() :] if front else text)
    return Document(paragraphs(front[1] if front else "") + markup.parse(page).blocks)


def read_code(path: Path) -> Document:
    return Document([Block(line, "code", row=number) for number, line in enumerate(load(path).split("\n"), 1)])


def read_json(path: Path) -> Document:
    try:
        lines = list(_leaves(json.loads(load(path), parse_float=str, parse_int=str), ""))
    except (ValueError, RecursionError):  # comments and trailing commas are common; the text is still worth finding
        return read_code(path)
    return Document([Block("\n".join(lines), "code")])


def _leaves(value: object, trail: str) -> Iterator[str]:
    """Each value on a line with its whole path, so that a passage makes sense alone."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{trail}.{key}" if trail else key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{trail}[{index}]")
    else:
        yield f"{trail}: {value if isinstance(value, str) else json.dumps(value)}"
