"""Separates the reasoning that some models write inline, as <think>…</think>, from their answer."""

from typing import Literal

from deskhand.models.interface import Delta

OPEN = "<think>"
CLOSE = "</think>"


def held_back(text: str, tag: str) -> int:
    """The length of the end of `text` that could be the start of `tag`."""
    for size in range(min(len(tag) - 1, len(text)), 0, -1):
        if text.endswith(tag[:size]):
            return size
    return 0


class ThinkSplitter:
    """Only a tag at the very start counts, so an answer can talk about the tag."""

    def __init__(self) -> None:
        self._state: Literal["start", "thinking", "gap", "answer"] = "start"
        self._pending = ""

    def feed(self, piece: str) -> Delta:
        text = self._pending + piece
        self._pending = ""
        reasoning = ""

        if self._state == "start":
            text = text.lstrip()
            if text.startswith(OPEN):
                self._state = "thinking"
                text = text.removeprefix(OPEN)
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
                self._pending = reasoning[-size:]
                reasoning = reasoning[:-size]

        if self._state == "gap":  # the empty lines between the reasoning and the answer
            text = text.lstrip()
            if text:
                self._state = "answer"
        return Delta(text, reasoning)

    def finish(self) -> Delta:
        if self._state == "thinking":
            return Delta(reasoning=self._pending)
        return Delta(self._pending)
