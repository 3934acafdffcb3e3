"""RTF's syntax: groups, control words, and text in the code page of its font."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?[0-9]{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]+|\\'[0-9a-fA-F]{2}|\\[\\{}])+)"
    rb"|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_SYMBOLS = {b"*": "*", b"~": "nbsp", b"_": "nbhyphen", b"\n": "par", b"\r": "par"}


class Token(NamedTuple):
    kind: Literal["open", "close", "word", "text"]
    word: str = ""
    number: int | None = None
    data: bytes = b""  # of a text: not yet decoded, since a character may take two escapes


def tokens(rtf: bytes) -> Iterator[Token]:
    position = 0
    while match := _TOKEN.search(rtf, position):
        position = match.end()
        if match["word"]:
            number = int(match["number"]) if match["number"] else None
            if match["word"] == b"bin":
                position += max(0, number or 0)
            yield Token("word", match["word"].decode(), number)
        elif match["text"]:
            yield Token("text", data=_ESCAPE.sub(_unescaped, match["text"]))
        elif match["brace"]:
            yield Token("open" if match["brace"] == b"{" else "close")
        elif match["symbol"] in _SYMBOLS:
            yield Token("word", _SYMBOLS[match["symbol"]])


def _unescaped(match: re.Match[bytes]) -> bytes:
    return bytes.fromhex(match[1].decode()) if match[1] else match[2] or b""
