"""Tries a build of llama.cpp that has the Vulkan back end: the choice of device, its answer, and the fall back.

uv run python -m tests.benchmarks.vulkan PACKAGES [GGUF]

PACKAGES holds that build's llama_cpp, as build/env/lib/python3.11/site-packages does after packaging/build.py. Without
a GPU, install mesa-vulkan-drivers and set GGML_VK_VISIBLE_DEVICES=0, which makes llama.cpp take the software driver.
"""

import argparse
import asyncio
import contextlib
import os
import tempfile
import time
from pathlib import Path

import psutil

from deskhand.engine import Engine
from deskhand.models import offload
from deskhand.models.builtin import BuiltIn
from deskhand.models.gpu_trials import Trials
from deskhand.models.interface import ChatMessage, Delta, Request
from tests.support import real

QUESTION = Request((ChatMessage("user", "What is the capital of France?"),), max_tokens=7, temperature=0)


def workers():
    return psutil.Process().children()


def uses_vulkan():
    return any("ggml-vulkan" in library.path for worker in workers() for library in worker.memory_maps())


@contextlib.asynccontextmanager
async def launched(home, model):
    async with Engine(home) as engine:
        yield BuiltIn(engine._models.runtime, model)


async def ask(backend, title):
    began = time.perf_counter()
    answer = "".join([part.text async for part in backend.stream(QUESTION) if isinstance(part, Delta)])
    device = "GPU" if uses_vulkan() else "processor"
    print(f"{title}: {time.perf_counter() - began:.1f} s on the {device}, {answer!r}", flush=True)
    return answer


async def crash_while_answering(backend):
    answering = asyncio.create_task(ask(backend, "Killed on the GPU"))
    (worker,) = workers()
    worker.suspend()  # so that it cannot finish first
    await asyncio.sleep(0.2)
    worker.kill()
    return await answering


async def main(home, model):
    machine = await offload.probe_hardware(home)
    trials = Trials(home)
    print(machine)
    answers = []
    for title in ("First launch", "Second launch"):
        async with launched(home, model) as backend:
            answers.append(await ask(backend, title))
    print(trials.explain([model], machine))

    if machine.offloads:
        trials.record(model, machine, "faster")
        async with launched(home, model) as backend:
            answers.append(await ask(backend, "Told that the GPU is faster"))
            answers.append(await crash_while_answering(backend))
        print(trials.explain([model], machine))
    print("The answers are the same." if len(set(answers)) == 1 else "THE ANSWERS DIFFER.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    parser.add_argument("model", nargs="?", type=Path, help="the tests' small model by default")
    arguments = parser.parse_args()
    os.environ["PYTHONPATH"] = str(arguments.packages.resolve())  # for the workers
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), str((arguments.model or real.gguf()).absolute())))
