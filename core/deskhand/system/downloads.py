"""Model downloads, in a process of their own so that stopping one is immediate.

A source is the address of a hub: Hugging Face if empty, and ModelScope if it has that word in it.
"""

import contextlib
import os
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING

from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.system import hub
else:
    hub = RemoteModule("deskhand.system.hub")


async def download(
    repository: str, wanted: list[list[str]], source: str, report: Callable[[int, int], None]
) -> dict[str, str]:
    """The local path of the first file that exists from each list in `wanted`. `report` gets (bytes done, total)."""
    paths: dict[str, str] = {}
    async with _downloader(source) as worker:
        async for item in worker.stream(hub.download, repository, wanted, source):
            if isinstance(item, dict):
                paths = item
            else:
                report(*item)
    return paths


async def listing(repository: str, source: str) -> dict[str, int]:
    """Each file's size."""
    async with _downloader(source) as worker:
        return await worker.call(hub.listing, repository, source)


async def beginning(repository: str, name: str, source: str, size: int) -> bytes:
    """The first `size` bytes of a file."""
    async with _downloader(source) as worker:
        return await worker.call(hub.beginning, repository, name, source, size)


@contextlib.asynccontextmanager
async def _downloader(source: str) -> AsyncIterator[Worker]:
    environment = {"HF_HUB_DISABLE_TELEMETRY": "1"}
    if source:
        environment["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"  # a Hugging Face token is not for a mirror
    elif "HF_TOKEN" in os.environ:
        environment["HF_TOKEN"] = os.environ["HF_TOKEN"]
    worker = Worker("downloader", environment=environment, online=True)
    try:
        yield worker
    finally:
        await worker.close()
