import os
import subprocess
import sys
import time

import psutil
import pytest

from deskhand.protocol.base import DeskhandError
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError
from tests.support.driver import until


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_crash_or_hang_is_reported_and_the_next_call_gets_a_new_process():
    worker = Worker("reader", limit=1)
    first = await worker.call(os.getpid)
    with pytest.raises(WorkerDiedError) as crash:
        await worker.call(os._exit, 3)
    with pytest.raises(WorkerDiedError) as hang:
        await worker.call(time.sleep, 60)
    assert (crash.value.timed_out, hang.value.timed_out) == (False, True)
    assert await worker.call(os.getpid) != first
    await worker.close()


async def test_errors_and_printing_leave_the_worker_usable():
    worker = Worker("reader")
    with pytest.raises(DeskhandError, match="invalid literal"):
        await worker.call(int, "x")
    await worker.call(print, "noise")
    assert await worker.call(int, "7") == 7
    await worker.close()


async def test_keys_do_not_reach_a_child(monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "secret")
    monkeypatch.setenv("DESKHAND_TOKEN", "secret")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "true")
    worker, getenv = Worker("reader"), RemoteModule("os").getenv
    found = [await worker.call(getenv, name) for name in ("LLM_API_KEY", "DESKHAND_TOKEN", "TOKENIZERS_PARALLELISM")]
    assert found == [None, None, "true"]
    await worker.close()


async def test_an_idle_worker_exits():
    worker = Worker("reader", idle=0.05)
    pid = await worker.call(os.getpid)
    assert await until(lambda: not alive(pid))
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
    assert await until(lambda: not alive(child))
