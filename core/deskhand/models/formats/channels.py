"""gpt-oss's replies: messages on channels, each with a header that says whether it is reasoning, text or a call."""

import re

from deskhand.models.formats.parser import Parser
from deskhand.models.interface import Delta, ToolCall

# For the end of a prompt, where the model is not to reason.
OPEN_ANSWER = "<|channel|>final<|message|>"
EMPTY_REASONING = "<|channel|>analysis<|message|><|end|><|start|>assistant"

_RECIPIENT = re.compile(r"\bto=(?!assistant\b)(?:functions\.)?([^\s<]+)")
_CHANNEL = re.compile(r"<\|channel\|>\s*(\w+)")
_UNMARKED_ANSWER = re.compile(r"<\|channel\|>final\s+(?!<\||to=)(\S.*)", re.DOTALL)


class ChannelParser(Parser):
    _header = ""
    _channel = "final"  # of the message under way

    def finish(self) -> tuple[Delta, tuple[ToolCall, ...]]:
        self._read(is_last=True)
        if self._mode == "header" and "<|" not in self._header and not self._header.lstrip().startswith("to="):
            self._text.write(self._header)  # the model answered without a header
        elif self._mode == "header" and (answer := _UNMARKED_ANSWER.search(self._header)):
            self._text.write(answer[1])  # or never ended its header
        return super().finish()

    def _write(self, text: str) -> None:
        if self._mode == "header":
            self._header += text
        else:
            super()._write(text)

    def _follow(self, marker: str) -> None:
        if self._mode == "header":
            if marker == "<|message|>":
                self._begin_message()
            else:
                self._header += marker
        elif self._mode == "text" and self._text.opens_code:
            self._write(marker)
        elif marker in ("<|end|>", "<|start|>", "<|channel|>"):
            self.done = self._channel == "final"
            self._mode = "header"
            self._header = marker

    def _begin_message(self) -> None:
        channels = _CHANNEL.findall(self._header)
        self._channel = channels[-1] if channels else "final"
        recipient = _RECIPIENT.search(self._header)
        if recipient and self._family.calls:
            self._mode = "calls"
            self._calls = f"{recipient[1]} "
        elif recipient or self._channel == "analysis":
            self._mode = "reasoning"
            self._reasoning.end_paragraph()
        else:
            self._mode = "text"
            self._text.end_paragraph()
