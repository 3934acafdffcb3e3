"""The processes that parse files. One that hangs or crashes costs only the file it was reading."""

import asyncio
from collections.abc import Callable

from deskhand.library.rows import Reading
from deskhand.protocol.base import DeskhandError
from deskhand.system.child import LOW
from deskhand.system.priority import Foreground
from deskhand.system.worker import Worker, WorkerDiedError, usable_cores

TIME_LIMIT = 120  # seconds, for a file or 64 pages of a PDF
MAX_READERS = 4


class ReaderPool:
    def __init__(self, foreground: Foreground, ocr: bool = False, time_limit: float = TIME_LIMIT) -> None:
        self.size = 1 if ocr else min(MAX_READERS, usable_cores())  # OCR uses every core by itself
        self._foreground, self._time_limit = foreground, time_limit
        self._workers = [Worker("reader", nice=LOW if ocr else 0, idle=10, limit=time_limit) for _ in range(self.size)]
        self._free: asyncio.LifoQueue[Worker] = asyncio.LifoQueue(self.size)
        for worker in self._workers:
            self._free.put_nowait(worker)

    async def read(self, function: Callable[[int, str, int], Reading], file: int, path: str, part: int) -> Reading:
        worker = await self._free.get()
        try:
            await self._foreground.wait()
            return await worker.call(function, file, path, part)
        except WorkerDiedError as error:
            late = f"timed out: reading took over {self._time_limit:g} s"
            return Reading(refusal=late if error.timed_out else "damaged: it crashed the reader")
        except DeskhandError as error:
            if error.problem.kind == "disk":
                raise
            return Reading(refusal=f"could not be read: {error.problem.cause}")
        except asyncio.CancelledError:
            worker.kill()  # or the next file would wait behind this one
            raise
        finally:
            self._free.put_nowait(worker)

    def rest(self) -> None:
        """Give back the memory of readers that have nothing to do."""
        if self._free.full():
            for worker in self._workers:
                worker.kill()

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))
