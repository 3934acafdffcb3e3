"""The processes that parse files. One that hangs or crashes costs only the file it was reading."""

import asyncio
from collections.abc import Awaitable

from deskhand.common.messages import message
from deskhand.library import remote
from deskhand.library.rows import Reading
from deskhand.protocol.base import DeskhandError
from deskhand.system.priority import Foreground, Priority, Slots
from deskhand.system.worker import Worker, WorkerDiedError, usable_cores

TIME_LIMIT = 120  # seconds, for a file or one part of a PDF
IDLE_SECONDS = 10
MAX_READERS = 4


class ReaderPool:
    def __init__(self, foreground: Foreground, time_limit: float = TIME_LIMIT) -> None:
        self.size = min(MAX_READERS, usable_cores())
        self._time_limit = time_limit
        self._slots = Slots(self.size, foreground)
        name = message("library.reader", "reader")
        self._workers = [Worker(name, idle=IDLE_SECONDS, limit=time_limit) for _ in range(self.size)]
        self._free = list(self._workers)  # the last one used comes first, as it is already running

    async def read(self, file: int, path: str, part: int, priority: Priority) -> Reading:
        async with self._slots.take(priority):
            worker = self._free.pop()
            try:
                return await failure_as_refusal(worker.call(remote.reading.read, file, path, part), self._time_limit)
            except asyncio.CancelledError:
                worker.kill()  # or the next file would wait behind this one
                raise
            finally:
                self._free.append(worker)

    def unload(self) -> None:
        """Give back the readers' memory, unless one of them has work."""
        if len(self._free) == self.size:
            for worker in self._workers:
                worker.kill()

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))


async def failure_as_refusal(call: Awaitable[Reading], time_limit: float | None) -> Reading:
    """The result of a worker's call. If it fails for any cause but the disk, that is the file's reason."""
    try:
        return await call
    except WorkerDiedError as error:
        if error.timed_out:
            reason = message("document.timed_out", "timed out: reading took over {seconds:g} s", seconds=time_limit)
        else:
            reason = message("document.crashed_reader", "damaged: it crashed the reader")
    except DeskhandError as error:
        if error.problem.kind == "disk":
            raise
        reason = message("document.reader_failed", "could not be read: {cause}", cause=error.problem.cause)
    return Reading(refusal=reason)
