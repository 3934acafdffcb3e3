"""A rate limit and a circuit breaker for the calls to one server."""

import time
from collections import deque

from deskhand.protocol.base import DeskhandError

CALLS_PER_MINUTE = 120
FAILURES, PAUSE_SECONDS = 3, 30


class Limits:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=CALLS_PER_MINUTE)
        self._failures, self._paused_until = 0, 0.0

    def admit(self) -> None:
        now = time.monotonic()
        if now < self._paused_until:
            cause = f"The server failed {self._failures} times in a row, so calls to it are paused."
            raise DeskhandError("server", cause, f"Try again in {self._paused_until - now:.0f} s.")
        if len(self._recent) == CALLS_PER_MINUTE and now - self._recent[0] < 60:
            raise DeskhandError("rate_limit", f"The server has had {CALLS_PER_MINUTE} calls within a minute.")
        self._recent.append(now)

    def answered(self) -> None:
        self._failures = 0

    def failed(self) -> None:
        """After the pause one call is let through, and its failure starts the next pause."""
        self._failures += 1
        if self._failures >= FAILURES:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
