"""Reads what a model writes, as it arrives: text and reasoning come out at once, and calls at the end."""

import re
from collections.abc import Sequence
from typing import Literal

from deskhand.models.formats.calls import Attempt, Verdict, is_bare_call, read_calls
from deskhand.models.formats.families import Family
from deskhand.models.formats.markers import Markers
from deskhand.models.interface import Delta, ToolCall, ToolSpec

Mode = Literal["text", "reasoning", "calls", "header"]

# How a sentence goes on after a marker, and no call begins: with punctuation, two words, or Chinese.
_PROSE = re.compile(r" *([,.;)，。]|[\w-]+>?[ ,.]+[A-Za-z]|[\u4e00-\u9fff]{2})")


class Output:
    """Text or reasoning on its way out. White space waits for a word, as that around a marker is only layout."""

    def __init__(self) -> None:
        self.begun = False
        self.in_code = False  # between backticks
        self.opens_code = False  # and right after them
        self._starts_paragraph = True
        self._space = ""
        self._ready = ""

    def write(self, text: str) -> None:
        if self._starts_paragraph:
            text = text.lstrip()
        if not text:
            return
        self.begun = True
        self._starts_paragraph = False
        if text.count("`") % 2:
            self.in_code = not self.in_code
        self.opens_code = self.in_code and text.endswith("`")

        words = text.rstrip()
        if words:
            self._ready += self._space + words
            self._space = ""
        self._space += text[len(words) :]

    def end_paragraph(self) -> None:
        self._starts_paragraph = True
        if self.begun:
            self._space = "\n\n"

    def take(self) -> str:
        ready = self._ready
        self._ready = ""
        return ready


class Parser:
    def __init__(self, family: Family, tools: Sequence[ToolSpec], markers: Markers, mode: Mode = "text") -> None:
        """`markers` has the family's, and any others that are not to be shown. `mode` is where the prompt left off."""
        self.done = False  # generation may stop
        self._family = family
        self._schemas = {tool.name: tool.schema for tool in tools}
        self._markers = markers
        self._mode = mode
        self._pending = ""  # could be the start of a marker
        self._text = Output()
        self._reasoning = Output()
        self._calls = ""  # as written, from after the first one's marker
        self._interrupted: tuple[Mode, str] | None = None  # the mode that a call's marker broke into, and the marker

    def feed(self, text: str) -> Delta:
        self._pending += text
        self._read(is_last=False)
        return Delta(self._text.take(), self._reasoning.take())

    def finish(self) -> tuple[Delta, tuple[ToolCall, ...]]:
        """What was held back, and the calls. One that is unfinished or malformed has a fault, so it never runs."""
        self._read(is_last=True)
        rest = Delta(self._text.take(), self._reasoning.take())
        return rest, tuple(attempt.call for attempt in self.attempts)

    @property
    def attempts(self) -> list[Attempt]:
        if self._mode != "calls" or not self._family.calls or not self._schemas:
            return []
        return read_calls(self._calls, self._family.calls, self._schemas)[0]

    def _read(self, *, is_last: bool) -> None:
        while self._pending and not self.done:
            if self._mode == "calls":
                self._read_calls()
                continue
            bare = self._opens_with_bare_call()
            if bare == "yes":
                self._mode = "calls"
                continue
            if bare == "maybe" and not is_last:
                return
            before, marker, self._pending = self._markers.split(self._pending, is_last=is_last)
            self._write(before)
            if not marker:
                return
            self._follow(marker)

    def _read_calls(self) -> None:
        assert self._family.calls
        self._calls += self._pending
        self._pending = ""
        if self._interrupted and _PROSE.match(self._calls):  # the sentence only named the marker
            self._mode, marker = self._interrupted
            self._write(marker)
            self._pending = self._calls
            self._calls = ""
            return
        attempts, afterwards = read_calls(self._calls, self._family.calls, self._schemas)
        if afterwards and attempts:  # usually the model has begun to make up their results
            self.done = True
        elif afterwards:  # an empty list of calls, and then the answer
            self._mode = "text"
            self._pending = afterwards
            self._calls = ""

    def _opens_with_bare_call(self) -> Verdict:
        syntax = self._family.calls
        if self._mode == "text" and not self._text.begun and self._schemas and syntax and syntax.bare:
            return is_bare_call(self._pending, self._schemas)
        return "no"

    @property
    def _output(self) -> Output:
        return self._reasoning if self._mode == "reasoning" else self._text

    def _write(self, text: str) -> None:
        self._output.write(text)

    def _follow(self, marker: str) -> None:
        """Changes the mode as the marker says. One that says nothing here is dropped."""
        reasoning = self._family.reasoning
        if self._mode == "text" and self._is_mention(marker):
            self._write(marker)
        elif self._opens_call(marker):
            self._interrupted = (self._mode, marker) if self._output.begun else None
            self._mode = "calls"
        elif reasoning and marker == reasoning.open:
            self._reasoning.end_paragraph()
            self._mode = "reasoning"
        elif reasoning and marker == reasoning.close:
            self._mode = "text"

    def _is_mention(self, marker: str) -> bool:
        """Whether the answer is only talking about the marker."""
        reasoning = self._family.reasoning
        if reasoning and not reasoning.anywhere and marker in (reasoning.open, reasoning.close):
            return self._text.begun
        if self._schemas and self._opens_call(marker):  # models also put real calls into blocks of code
            return self._text.opens_code
        return self._text.in_code

    def _opens_call(self, marker: str) -> bool:
        syntax = self._family.calls
        if not syntax or marker not in syntax.opens:
            return False
        return self._mode == "text" or (syntax.ends_reasoning and marker == syntax.opens[0])
