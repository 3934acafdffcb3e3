"""Starting a model on the GPU where that is possible, and else on the processor."""

import asyncio
import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.models import fit, gguf, gpu_trials, hardware
from deskhand.models.runtime.values import Load, Loaded
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import Hardware
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.models.runtime import devices, llama
else:
    devices = RemoteModule("deskhand.models.runtime.devices")
    llama = RemoteModule("deskhand.models.runtime.llama")


async def probe_hardware() -> Hardware:
    """For the Models page: also names a GPU that this build cannot use."""
    probe = Worker("model runtime")
    try:
        return await asyncio.to_thread(hardware.describe, await probe.call(devices.gpus))
    finally:
        await probe.close()


async def machine(worker: Worker) -> Hardware:
    return hardware.describe(await worker.call(devices.gpus), look=False)


async def start(worker: Worker, wanted: Load, machine: Hardware) -> tuple[Load, Loaded]:
    """Returns how the model was loaded, and what came of it."""
    shape = gguf.read_file(wanted.path)
    if layers := fit.gpu_layers(shape, fit.estimate(shape, wanted.context, machine), machine):
        with contextlib.suppress(DeskhandError):  # another program may have taken the GPU's memory
            load = replace(wanted, gpu_layers=layers)
            return load, await worker.call(llama.start, load)
        await worker.close()
    return wanted, await worker.call(llama.start, wanted)


async def gpu_failed(load: Load) -> None:
    """Call it when a model crashed, hung or gave an error on the GPU. Its next `start` is on the processor."""
    if load.gpu_layers:
        await asyncio.to_thread(gpu_trials.record_failure, _home(load), load.path)


def _home(load: Load) -> Path:
    return Path(load.cache_folder).parent
