"""JSON writes an emoji as two escapes, and some servers put them into different chunks."""

from typing import Any

_FIRST_HALVES = range(0xD800, 0xDC00)


def joined(text: str) -> str:
    """With each pair of halves as one character, and a mark in place of a half that has no other."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def joined_within(value: Any) -> Any:
    """The same for every text in a JSON value."""
    if isinstance(value, dict):
        return {name: joined_within(item) for name, item in value.items()}
    if isinstance(value, list):
        return [joined_within(item) for item in value]
    return joined(value) if isinstance(value, str) else value


class PairJoiner:
    """Holds a first half back until the next piece comes."""

    def __init__(self) -> None:
        self._held = ""

    def feed(self, piece: str) -> str:
        text = self._held + piece
        self._held = ""
        if text and ord(text[-1]) in _FIRST_HALVES:
            text, self._held = text[:-1], text[-1]
        return joined(text)
