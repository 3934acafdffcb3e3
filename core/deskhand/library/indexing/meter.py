"""Reports a stage's counts and the time left."""

import time

from deskhand.library.open_collection import OpenCollection
from deskhand.protocol.library import Progress, Stage

REPORT_SECONDS = 0.2  # between two reports
# With less to go by, an estimate would jump about.
MIN_SECONDS_FOR_ESTIMATE = 1
MIN_ITEMS_FOR_ESTIMATE = 3


class Meter:
    """Use it in a `with` block. Where items differ in size, the time left follows `work`, such as bytes."""

    def __init__(self, collection: OpenCollection, stage: Stage, total: int = 0) -> None:
        self.done = 0
        self.total = total
        self.work_done = 0.0
        self.total_work: float = total
        self._collection = collection
        self._stage = stage
        self._started = time.monotonic()
        self._last_report: float | None = None

    def __enter__(self) -> "Meter":
        if self.total:
            self._report()
        return self

    def __exit__(self, *_: object) -> None:
        if self._last_report is not None:
            self._collection.report_finished(self._stage)

    def advance(self, count: int, work: float | None = None) -> None:
        self.done += count
        self.work_done += count if work is None else work
        self._report()

    def set_remaining(self, count: int, work: float) -> None:
        self.total = self.done + count
        self.total_work = self.work_done + work
        self._report()

    def set(self, done: int, total: int) -> None:
        self.total = total
        self.total_work = total
        self.advance(done - self.done)

    def _report(self) -> None:
        now = time.monotonic()
        if self._last_report is None or now - self._last_report > REPORT_SECONDS:
            self._last_report = now
            seconds_left = self._seconds_left(elapsed=now - self._started)
            self._collection.report_progress(Progress(self._stage, self.done, self.total, seconds_left))

    def _seconds_left(self, elapsed: float) -> float | None:
        if not self.work_done or elapsed <= MIN_SECONDS_FOR_ESTIMATE or self.done < MIN_ITEMS_FOR_ESTIMATE:
            return None
        return elapsed * max(0, self.total_work - self.work_done) / self.work_done
