"""What the user sets up to check or change text, and to bound spending."""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.protocol.base import Command, Text, Value
from deskhand.protocol.records import Stage

Action = Literal["redact", "mask", "hash", "block", "log"]
Amount = Annotated[float, Meta(ge=0)]


class Personal(Value):
    """What counts as personal, and goes to the cloud as a placeholder."""

    skipped: tuple[str, ...] = ("URL",)  # kinds
    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()


class Rule(Value):
    name: str
    action: Action = "redact"
    stages: tuple[Stage, ...] = ("input", "results", "output")
    kinds: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    enabled: bool = True  # if not, it applies only to agents that name it


class Review(Value):
    """A policy that a model checks text against."""

    name: str
    policy: str
    stage: Literal["input", "output"] = "output"
    model: str | None = None  # None: the model that is answering
    enabled: bool = False


class Price(Value):
    """For a million tokens."""

    prompt: Amount = 0
    completion: Amount = 0
    cached: Amount | None = None  # None: as `prompt`

    def cost(self, prompt: int, completion: int, cached: int) -> float:
        rate = self.prompt if self.cached is None else self.cached
        return ((prompt - cached) * self.prompt + cached * rate + completion * self.completion) / 1e6


class Trial(Value):
    text: str | None  # None if it was blocked
    to_cloud: str
    notes: tuple[Text, ...]


class ListReviews(Command[tuple[Review, ...]]):
    """The user's policies, and those that ship with Deskhand."""


class SaveGuardrails(Command[None]):
    """What is None stays as it is."""

    personal: Personal | None = None
    rules: tuple[Rule, ...] | None = None
    reviews: tuple[Review, ...] | None = None


class TryGuardrails(Command[Trial]):
    text: str
    stage: Stage = "input"
    with_reviews: bool = False  # which takes model calls
