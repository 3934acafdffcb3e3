"""A model that fails on the GPU while it answers. Without a GPU, llama.cpp runs the offloaded layers all the same."""

import asyncio

import psutil
import pytest

from deskhand.models import hardware, offload
from deskhand.models.builtin import BuiltIn
from deskhand.models.interface import ChatMessage, Request
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import Hardware
from tests.support import tiny_models


class Offloaded:
    def __init__(self, backend, worker, failures):
        self.backend = backend
        self.worker = worker
        self.failures = failures

    def stream(self, limit):
        return self.backend.stream(Request((ChatMessage("user", "Hello"),), max_tokens=limit, temperature=0))

    async def tokens_written(self, limit):
        *_, finish = [part async for part in self.stream(limit)]
        return finish.usage.completion


@pytest.fixture
async def offloaded(app, tmp_path, monkeypatch):
    failures = []

    async def with_a_gpu(worker, wanted):
        return Hardware(10**10, gpu="Any", offloads=True)

    async def gpu_failed(load):
        failures.append(load.gpu_layers)

    monkeypatch.setattr(offload, "machine", with_a_gpu)
    monkeypatch.setattr(offload, "gpu_failed", gpu_failed)
    monkeypatch.setattr(hardware, "uses_metal", lambda: True)  # which is used without a test of its speed
    backend = BuiltIn(app.engine._models.runtime, str(tiny_models.write(tmp_path / "tiny.gguf", "llama")))
    before = set(psutil.Process().children())
    await backend.context_size()
    (worker,) = set(psutil.Process().children()) - before
    return Offloaded(backend, worker, failures)


async def test_the_processor_answers_if_nothing_was_written_yet(app, offloaded):
    offloaded.worker.suspend()
    answer = asyncio.ensure_future(offloaded.tokens_written(5))
    await asyncio.sleep(0.05)
    offloaded.worker.kill()
    assert await answer == 5
    assert offloaded.failures == [-1]
    assert app.engine._models.runtime._current.load.gpu_layers == 0


async def test_an_answer_that_has_begun_is_not_written_twice_and_its_retry_is_on_the_processor(app, offloaded):
    parts = offloaded.stream(4000)
    await anext(parts)
    offloaded.worker.kill()
    with pytest.raises(DeskhandError, match="stopped unexpectedly"):
        [part async for part in parts]
    assert await offloaded.tokens_written(5) == 5
    assert app.engine._models.runtime._current.load.gpu_layers == 0


async def test_a_prompt_that_is_too_long_is_not_blamed_on_the_gpu(offloaded):
    with pytest.raises(DeskhandError, match="does not fit"):
        await anext(offloaded.backend.stream(Request((ChatMessage("user", "x" * 9000),))))
    assert offloaded.failures == []
