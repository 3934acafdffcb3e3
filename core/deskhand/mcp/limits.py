"""A rate limit and a circuit breaker for the calls to one server."""

import time
from collections import deque

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

CALLS_PER_MINUTE = 120
FAILURES = 3  # in a row, after which calls are paused
PAUSE_SECONDS = 30


class Limits:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=CALLS_PER_MINUTE)
        self._failures = 0
        self._paused_until = 0.0

    def admit(self) -> None:
        """Count a call, or refuse it."""
        now = time.monotonic()
        if now < self._paused_until:
            cause = message(
                "mcp.paused",
                "The server failed {count} times in a row, so calls to it are paused.",
                count=self._failures,
            )
            advice = message("mcp.try_later", "Try again in {seconds:.0f} s.", seconds=self._paused_until - now)
            raise DeskhandError("server", cause, advice)
        if len(self._recent) == CALLS_PER_MINUTE and now - self._recent[0] < 60:
            cause = message(
                "mcp.rate_limit", "The server has had {count} calls within a minute.", count=CALLS_PER_MINUTE
            )
            raise DeskhandError("rate_limit", cause)
        self._recent.append(now)

    def answered(self) -> None:
        self._failures = 0

    def failed(self) -> None:
        """After the pause one call is let through, and its failure starts the next pause."""
        self._failures += 1
        if self._failures >= FAILURES:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
