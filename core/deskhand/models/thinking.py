"""Separates the reasoning that some models write inline, as <think>…</think>, from their answer."""

from deskhand.models.interface import Delta

OPEN, CLOSE = "<think>", "</think>"


def held_back(text: str, tag: str) -> int:
    """The length of the end of `text` that could be the start of `tag`."""
    return next((size for size in range(min(len(tag) - 1, len(text)), 0, -1) if text.endswith(tag[:size])), 0)


class ThinkSplitter:
    """Only a tag at the very start counts, so an answer can talk about the tag."""

    def __init__(self) -> None:
        self._state, self._pending = "start", ""

    def feed(self, piece: str) -> Delta:
        text, self._pending, reasoning = self._pending + piece, "", ""
        if self._state == "start":
            text = text.lstrip()
            if text.startswith(OPEN):
                self._state, text = "thinking", text[len(OPEN) :]
            elif OPEN.startswith(text):
                self._pending = text
                return Delta()
            else:
                self._state = "answer"
        if self._state == "thinking":
            reasoning, closed, text = text.partition(CLOSE)
            if closed:
                self._state = "gap"
            elif size := held_back(reasoning, CLOSE):
                reasoning, self._pending = reasoning[:-size], reasoning[-size:]
        if self._state == "gap" and (text := text.lstrip()):
            self._state = "answer"
        return Delta(text, reasoning)

    def finish(self) -> Delta:
        return Delta(reasoning=self._pending) if self._state == "thinking" else Delta(self._pending)
