"""Model downloads, in a process of their own so that stopping one is immediate."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.system import hub
else:
    hub = RemoteModule("deskhand.system.hub")


async def download(
    repository: str, wanted: list[list[str]], hub_url: str, report: Callable[[int, int], None]
) -> dict[str, str]:
    """The local path of the first file that exists from each list in `wanted`."""
    environment = {"HF_HUB_DISABLE_TELEMETRY": "1"}
    if hub_url:
        environment["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"  # a Hugging Face token is not for a mirror
    elif "HF_TOKEN" in os.environ:
        environment["HF_TOKEN"] = os.environ["HF_TOKEN"]
    worker = Worker("downloader", environment=environment)
    paths: dict[str, str] = {}
    try:
        async for item in worker.stream(hub.download, repository, wanted, hub_url):
            if isinstance(item, dict):
                paths = item
            else:
                report(*item)
    finally:
        await worker.close()
    return paths
