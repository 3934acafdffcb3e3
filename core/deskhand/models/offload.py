"""Starting a model on the GPU where that works and is faster, and else on the processor.

A Mac's GPU is always used. Any other is timed against the processor when a model first loads.
"""

import asyncio
import contextlib
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.models import fit, gguf, hardware
from deskhand.models.gpu_trials import Trials
from deskhand.models.runtime.values import Load, Loaded, Speed
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import Hardware
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError

if TYPE_CHECKING:
    from deskhand.models.runtime import devices, llama
else:
    devices = RemoteModule("deskhand.models.runtime.devices")
    llama = RemoteModule("deskhand.models.runtime.llama")

log = logging.getLogger(__name__)

# How long each step may take.
LIST_SECONDS = 30
LOAD_SECONDS = 30
LOAD_BYTES_A_SECOND = 30e6  # on top of that, for a slow disk
PROCESSOR_TEST_SECONDS = 10
GPU_TEST_SECONDS = 25  # its driver compiles the shaders first

# A usual turn, in tokens. Reading and writing are weighed by it.
TOKENS_READ = 1000
TOKENS_WRITTEN = 200
MIN_SPEEDUP = 1.1  # less is within the noise of one short test


async def probe_hardware(home: Path) -> Hardware:
    """For the Models page: also names a GPU that this build cannot use."""
    probe = Worker("model runtime")
    try:
        return await _describe(probe, Trials(home), look=True)
    finally:
        await probe.close()


async def machine(worker: Worker, wanted: Load) -> Hardware:
    """The worker must be a new one."""
    return await _describe(worker, _trials(wanted), look=False)


async def start(worker: Worker, wanted: Load, machine: Hardware) -> tuple[Load, Loaded]:
    """Takes the worker that `machine` was given. Returns how the model was loaded, and what came of it."""
    shape = gguf.read_file(wanted.path)
    needed = fit.estimate(shape, wanted.context, machine)
    if layers := fit.gpu_layers(shape, needed, machine):
        on_gpu = replace(wanted, gpu_layers=layers)
        if needed.total_bytes > machine.memory:  # there is nothing to compare with, or to fall back on
            await asyncio.to_thread(_trials(wanted).record, wanted.path, machine, "faster")
            return on_gpu, await worker.call(llama.start, on_gpu)
        if loaded := await _try_gpu(worker, on_gpu, machine):
            return on_gpu, loaded
    if machine.offloads:
        await worker.close()  # the next one loads no graphics driver
    return wanted, await worker.call(llama.start, wanted)


async def gpu_failed(load: Load) -> None:
    """Call it when a model crashed, hung or gave an error on the GPU. Its next `start` is on the processor."""
    if load.gpu_layers:
        await asyncio.to_thread(_trials(load).record_failure, load.path)


async def _describe(worker: Worker, trials: Trials, *, look: bool) -> Hardware:
    gpus = await _list_gpus(worker, trials)
    described = await asyncio.to_thread(hardware.describe, gpus, look)
    return replace(described, driver_failed=gpus is None)


async def _list_gpus(worker: Worker, trials: Trials) -> list[hardware.Gpu] | None:
    """None if a driver crashes or hangs."""
    if hardware.uses_metal():
        return await worker.call(devices.gpus)
    if await asyncio.to_thread(trials.driver_hung):
        return None
    try:
        return await asyncio.wait_for(worker.call(devices.gpus), LIST_SECONDS)
    except TimeoutError:  # remembered, since it costs a wait each time
        await asyncio.to_thread(trials.record_hung_driver)
    except WorkerDiedError as error:
        log.warning("The GPUs could not be listed: %s", error)
    await worker.close()
    return None


async def _try_gpu(worker: Worker, load: Load, machine: Hardware) -> Loaded | None:
    """None if the model is to run on the processor."""
    if hardware.uses_metal():
        with contextlib.suppress(DeskhandError):  # another program may have taken the GPU's memory
            return await worker.call(llama.start, load)
        return None

    trials = _trials(load)
    trial = await asyncio.to_thread(trials.of, load.path, machine)
    if trial and trial.outcome != "faster":
        return None
    # Outside the `try`: a model that the processor cannot load either is no failure of the GPU's.
    processor = None if trial else await _processor_speed(worker, load)
    try:
        loaded = await _load_on_gpu(worker, load)
        if trial:
            return loaded
        gpu = await _speed(worker, load, GPU_TEST_SECONDS)
    except (DeskhandError, TimeoutError) as error:
        log.warning("%s failed on the GPU: %r", load.path, error)
        await asyncio.to_thread(trials.record, load.path, machine, "failed")
        return None

    speedup = _turn_seconds(processor) / _turn_seconds(gpu) if processor and gpu else 0
    is_faster = gpu is not None and (processor is None or speedup >= MIN_SPEEDUP)
    await asyncio.to_thread(trials.record, load.path, machine, "faster" if is_faster else "slower", speedup)
    return loaded if is_faster else None


async def _processor_speed(worker: Worker, load: Load) -> Speed | None:
    """In a process of its own, so that the model is never in memory twice."""
    on_processor = replace(load, gpu_layers=0)
    await worker.close()
    await worker.call(llama.start, on_processor)
    speed = await _speed(worker, on_processor, PROCESSOR_TEST_SECONDS)
    await worker.close()
    return speed


async def _load_on_gpu(worker: Worker, load: Load) -> Loaded:
    async with asyncio.timeout(LOAD_SECONDS + gguf.read_file(load.path).weights / LOAD_BYTES_A_SECOND):
        if not worker.running:
            await worker.call(devices.gpus)  # which loads the driver
        return await worker.call(llama.start, load)


async def _speed(worker: Worker, load: Load, seconds: float) -> Speed | None:
    """None if the test takes longer than that. The worker is then still busy with it."""
    try:
        return await asyncio.wait_for(worker.call(llama.measure, load), seconds)
    except TimeoutError:
        return None


def _turn_seconds(speed: Speed) -> float:
    return TOKENS_READ / speed.reading + TOKENS_WRITTEN / speed.writing


def _trials(load: Load) -> Trials:
    """The prompt cache is a folder of the data folder."""
    return Trials(Path(load.cache_folder).parent)
