"""Models' context sizes and prices."""

from deskhand.protocol.base import Command, Value
from deskhand.protocol.guardrails import Price


class ModelFacts(Value):
    """What is listed for a model, and what the user has set in its place."""

    listed_context: int | None = None
    own_context: int | None = None
    listed_price: Price | None = None  # in US dollars
    own_price: Price | None = None  # in the currency in Settings

    @property
    def context(self) -> int | None:
        return self.own_context or self.listed_context


class DescribeModels(Command[dict[str, ModelFacts]]):
    """By id. This loads the price table, so it is not for the window's launch."""

    models: tuple[str, ...]
