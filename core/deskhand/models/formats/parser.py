"""Reads what a model writes, as it arrives."""

from deskhand.models.interface import Delta, ToolCall
from deskhand.models.thinking import OPEN, ThinkSplitter


class Parser:
    def __init__(self, prompt: str) -> None:
        self.done = False  # generation may stop
        self._splitter = ThinkSplitter()
        if prompt.rstrip().endswith(OPEN):  # the template has opened the reasoning
            self._splitter.feed(OPEN)

    def feed(self, text: str) -> Delta:
        return self._splitter.feed(text)

    def finish(self) -> tuple[Delta, tuple[ToolCall, ...]]:
        """What was held back, and the calls."""
        return self._splitter.finish(), ()
