"""The checks that every other test relies on can fail."""

import asyncio
import gc
import json
import subprocess
import sys
import threading
import time
import urllib.error

import pytest

from deskhand.engine import Engine
from deskhand.protocol.settings import GetSettings
from deskhand.store.preferences import Preferences
from tests.support import loop_watch, real
from tests.support.loop_watch import LoopWatch
from tests.support.scripted import ScriptedModel

LIMIT = 0.05


def ask(model, text):
    request = {"messages": [{"role": "user", "content": text}]}
    return real.fetch(f"{model.url}/chat/completions", "POST", json.dumps(request).encode()).decode()


def test_a_request_beyond_the_script_is_refused_and_named():
    with pytest.raises(AssertionError, match=r"Request 2 was not expected: .*And then"), ScriptedModel() as model:
        model.say("One.")
        assert "One." in ask(model, "First")
        with pytest.raises(urllib.error.HTTPError):
            ask(model, "And then?")


def test_an_unused_reply_is_named():
    with pytest.raises(AssertionError, match="never asked for: 'Two"), ScriptedModel() as model:
        model.say("One.", "Two.")
        ask(model, "First")


def test_a_reply_that_raises_is_named():
    with pytest.raises(AssertionError, match="request 1 raised KeyError"), ScriptedModel() as model:
        model.say(lambda request: request["tools"])
        with pytest.raises(urllib.error.HTTPError):
            ask(model, "First")


def test_otherwise_answers_any_number_of_requests():
    with ScriptedModel(otherwise="Yes.") as model:
        assert "Yes." in ask(model, "First")
        assert "Yes." in ask(model, "And then?")


def compute():
    until = time.thread_time() + 2 * LIMIT
    while time.thread_time() < until:
        pass


def as_product(statement):
    """Returns a coroutine function that runs a statement, and that seems to lie in Deskhand's own source."""
    namespace = globals() | {"__name__": "deskhand.example"}
    source = f"async def work(*_):\n    {statement}"
    exec(compile(source, str(loop_watch.ROOT / "core" / "example.py"), "exec"), namespace)
    return namespace["work"]


@pytest.fixture(name="loop_watch")
def no_outer_watch():
    """These tests block the loop on purpose."""


@pytest.mark.parametrize(
    ("statement", "report"),
    [
        ("time.sleep(0.001)", "deskhand.example.work waited in time.sleep"),
        ("threading.Event().wait(0.001)", "deskhand.example.work waited in Condition.wait"),
        ("subprocess.run([sys.executable, '-V'])", "deskhand.example.work waited in Popen.communicate"),
        ("compute()", "work computed for"),
    ],
)
def test_a_task_that_blocks_the_loop_is_named(statement, report):
    with pytest.raises(AssertionError, match=report), LoopWatch(LIMIT):
        asyncio.run(as_product(statement)())


@pytest.mark.parametrize(
    "statement",
    [
        "await asyncio.sleep(2 * LIMIT)",
        "await asyncio.to_thread(time.sleep, 0.001)",
        "await asyncio.to_thread(compute)",
        "gc.collect()",
    ],
)
def test_giving_way_threads_and_the_garbage_collector_are_no_blocks(statement):
    with LoopWatch(LIMIT):
        asyncio.run(as_product(statement)())


def test_a_test_may_block_but_not_a_command_that_it_awaits(monkeypatch):
    async def scenario():
        async with Engine() as engine:
            compute()
            threading.Event().wait(0.001)
            subprocess.run([sys.executable, "-V"])
            gc.collect()
            monkeypatch.setattr(Preferences, "load", as_product("compute()"))
            await engine.call(GetSettings())

    with pytest.raises(AssertionError) as failure, LoopWatch(LIMIT):
        asyncio.run(scenario())
    _heading, block = str(failure.value).splitlines()
    assert block.startswith("GetSettings computed for")
