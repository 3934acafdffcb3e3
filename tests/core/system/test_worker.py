import os
import pickle
import subprocess
import sys
import time

import pytest

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.system.http import StatusError, checked_url
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError
from tests.support.driver import until
from tests.support.processes import is_running


async def test_a_crash_or_hang_is_reported_and_the_next_call_gets_a_new_process():
    worker = Worker("reader", limit=1)
    first = await worker.call(os.getpid)
    with pytest.raises(WorkerDiedError) as crash:
        await worker.call(os._exit, 3)
    with pytest.raises(WorkerDiedError) as hang:
        await worker.call(time.sleep, 60)
    assert not crash.value.timed_out
    assert hang.value.timed_out
    assert await worker.call(os.getpid) != first
    await worker.close()


async def test_errors_and_printing_leave_the_worker_usable():
    worker = Worker("reader")
    with pytest.raises(DeskhandError, match="invalid literal"):
        await worker.call(int, "x")
    await worker.call(print, "noise")
    assert await worker.call(int, "7") == 7
    await worker.close()


async def test_a_childs_error_arrives_with_its_id_and_arguments():
    worker = Worker("reader")
    with pytest.raises(DeskhandError) as raised:
        await worker.call(checked_url, "nowhere")
    assert raised.value.problem.cause.id == "http.not_an_address"
    assert raised.value.problem.cause.arguments == {"text": "nowhere"}
    await worker.close()


@pytest.mark.parametrize(
    "error",
    [
        WorkerDiedError("reader", code=-9, timed_out=True),
        StatusError(message("test.provider", "The provider"), 429, '{"error": "Slow down"}', retry_after="7"),
    ],
)
def test_errors_survive_pickling(error):
    copy = pickle.loads(pickle.dumps(error))
    assert type(copy) is type(error)
    assert vars(copy) == vars(error)


async def test_keys_do_not_reach_a_child(monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "secret")
    monkeypatch.setenv("DESKHAND_TOKEN", "secret")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "true")
    worker = Worker("reader")
    getenv = RemoteModule("os").getenv
    assert await worker.call(getenv, "LLM_API_KEY") is None
    assert await worker.call(getenv, "DESKHAND_TOKEN") is None
    assert await worker.call(getenv, "TOKENIZERS_PARALLELISM") == "true"
    await worker.close()


async def test_an_idle_worker_exits():
    worker = Worker("reader", idle=0.05)
    pid = await worker.call(os.getpid)
    assert await until(lambda: not is_running(pid))
    await worker.close()


async def test_a_busy_child_dies_with_a_killed_parent():
    script = """
import asyncio, os, time
from deskhand.system.worker import Worker
async def main():
    worker = Worker("reader")
    print(await worker.call(os.getpid), flush=True)
    await worker.call(time.sleep, 600)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    assert await until(lambda: not is_running(child))
