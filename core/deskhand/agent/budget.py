"""How much fits in a model's context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from deskhand.models.interface import ChatMessage, ToolSpec
from deskhand.system.text import estimate_tokens

T = TypeVar("T")

# In tokens.
MESSAGE_OVERHEAD = 6
TOOL_OVERHEAD = 12
ITEM_OVERHEAD = 20
IMAGE_TOKENS = 800
MAX_RESERVE = 4096
MAX_PAGE_TOKENS = 6000
SHORTEST_TO_LEARN_FROM = 500

RESULT_SHARE = 0.25  # of the room
SAFETY = 1.1
MAX_LEARNT_SCALE = 4
MAX_SCALE = 8


def message_tokens(message: ChatMessage) -> float:
    calls = "".join(f"{call.name}{call.arguments}" for call in message.calls)
    text_tokens = estimate_tokens(message.content + message.reasoning + calls)
    return text_tokens + MESSAGE_OVERHEAD + IMAGE_TOKENS * len(message.images)


class Budget:
    """Counts are estimates, corrected by what the model's server reports. The server has the last word."""

    def __init__(self, context: int) -> None:
        self.context = context
        self.room = context - min(MAX_RESERVE, context // 4)  # the rest is for the answer
        self._scale = SAFETY  # from estimated tokens to this model's

    @property
    def page_tokens(self) -> int:
        """How much of a tool's result the model reads at a time."""
        return min(MAX_PAGE_TOKENS, int(RESULT_SHARE * self.room))

    def tokens(self, text: str) -> float:
        return estimate_tokens(text) * self._scale

    def item_tokens(self, text: str) -> float:
        """With its label, as one of a list."""
        return self.tokens(text) + ITEM_OVERHEAD

    def size(self, estimate: float, tools: Iterable[ToolSpec]) -> float:
        return estimate * self._scale + self.tool_size(tools)

    def tool_size(self, tools: Iterable[ToolSpec]) -> float:
        return sum(self.tokens(tool.line) + TOOL_OVERHEAD for tool in tools)

    def learn_size(self, size: float, counted: int) -> None:
        """The server counted this many tokens in a prompt that was taken to have `size`."""
        if size > SHORTEST_TO_LEARN_FROM:
            self._scale = _clamped(self._scale * SAFETY * counted / size, 1, MAX_LEARNT_SCALE)

    def learn_refusal(self, size: float) -> None:
        """The server found a prompt of this size too long, so from now on it must not seem to fit."""
        growth = _clamped(SAFETY * self.room / size, 1.2, 2)
        self._scale = min(MAX_SCALE, self._scale * growth)

    def groups(self, items: Iterable[T], text: Callable[[T], str], share: float) -> Iterator[list[T]]:
        """Consecutive items, each group within a share of the room but never empty."""
        group: list[T] = []
        used = 0.0
        for item in items:
            size = self.item_tokens(text(item))
            if group and used + size > share * self.room:
                yield group
                group = []
                used = 0.0
            group.append(item)
            used += size
        if group:
            yield group


def evenly_spread(items: Sequence[T], count: int) -> list[T]:
    return [items[position * len(items) // count] for position in range(count)]


def _clamped(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(highest, value))
