"""How much fits in a model's context."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from deskhand.models.interface import ChatMessage, ToolSpec
from deskhand.system.text import estimate_tokens

T = TypeVar("T")

MESSAGE_OVERHEAD, TOOL_OVERHEAD = 6, 12
MAX_RESERVE = 4096
IMAGE_TOKENS = 800
SAFETY = 1.1
SLOW_READ, PATIENCE_SECONDS = 450, 1.0


def message_tokens(message: ChatMessage) -> float:
    calls = "".join(f"{call.name}{call.arguments}" for call in message.calls)
    return (
        estimate_tokens(message.content + message.reasoning + calls)
        + MESSAGE_OVERHEAD
        + IMAGE_TOKENS * len(message.images)
    )


class Budget:
    """Counts are estimates, corrected by what the model's server reports. The server has the last word."""

    def __init__(self, context: int) -> None:
        self.context = context
        self.room = context - min(MAX_RESERVE, context // 4)  # the rest is for the answer
        self._scale = SAFETY
        self.quick_read = SLOW_READ  # the tokens of passages that this model reads without keeping the user waiting

    def tokens(self, text: str) -> float:
        return estimate_tokens(text) * self._scale

    def size(self, estimate: float, tools: Iterable[ToolSpec]) -> float:
        return estimate * self._scale + self.tool_size(tools)

    def tool_size(self, tools: Iterable[ToolSpec]) -> float:
        return sum(self.tokens(tool.line) + TOOL_OVERHEAD for tool in tools)

    def learn(self, size: float, counted: int) -> None:
        if size > 500 and counted:
            self._scale = min(4, max(1, self._scale * SAFETY * counted / size))

    def time(self, tokens: float, seconds: float) -> None:
        if seconds and tokens > SLOW_READ / 2:
            self.quick_read = max(SLOW_READ, int(PATIENCE_SECONDS * tokens / seconds))

    def refused(self, size: float) -> None:
        """The server found a prompt of this size too long, so from now on it must not seem to fit."""
        self._scale = min(8, self._scale * max(1.2, min(2, 1.1 * self.room / size)))

    def groups(self, items: Iterable[T], text: Callable[[T], str], share: float) -> Iterator[list[T]]:
        """Consecutive items, each group within a share of the room but never empty."""
        group: list[T] = []
        used = 0.0
        for item in items:
            size = self.tokens(text(item)) + 20
            if group and used + size > share * self.room:
                yield group
                group, used = [], 0.0
            group.append(item)
            used += size
        if group:
            yield group
