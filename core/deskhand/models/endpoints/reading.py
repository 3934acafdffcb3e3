"""What the readers of the three APIs' streams have in common."""

from abc import ABC, abstractmethod
from typing import Any, Literal

from deskhand.models.endpoints.fragments import CallFragments
from deskhand.models.endpoints.providers import Json
from deskhand.models.endpoints.surrogates import PairJoiner
from deskhand.models.interface import Delta
from deskhand.protocol.records import Usage

Ending = Literal["complete", "length", "filtered", "abnormal"]

# The APIs' words for why an answer ended. Any other one means that it was not finished.
_ENDINGS: dict[Ending, tuple[str, ...]] = {
    "complete": (
        *("stop", "stop_sequence", "eos", "eos_token", "end", "end_turn", "complete", "completed", "normal"),
        *("tool_calls", "tool_call", "tool_use", "function_call"),
    ),
    "length": ("length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"),
    "filtered": ("content_filter", "refusal", "sensitive"),
}


class Reader(ABC):
    """Gathers one answer from its events."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.fragments = CallFragments()
        self.stop_reason = ""  # in the server's words; empty until it has said that the answer is over
        self._text = PairJoiner()
        self._reasoning = PairJoiner()

    def feed(self, event: Json) -> Delta:
        """What the event adds to the answer's text and reasoning."""
        delta = self._read(event) or Delta()
        return Delta(self._text.feed(delta.text), self._reasoning.feed(delta.reasoning))

    def ending(self) -> Ending:
        for ending, reasons in _ENDINGS.items():
            if self.stop_reason.lower() in reasons:
                return ending
        return "abnormal"

    @abstractmethod
    def provider_data(self) -> Any:
        """What has to go back with this answer. It never holds the answer's text or a call's arguments."""

    @abstractmethod
    def _read(self, event: Json) -> Delta | None: ...


def count(counts: Json | None, name: str) -> int:
    """A number of tokens, which a server may leave out or give as null."""
    return int((counts or {}).get(name) or 0)
