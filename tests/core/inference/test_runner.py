"""Installing and queueing a declared model, on real workers."""

import asyncio
import sys

import psutil
import pytest
from msgspec.structs import replace

from deskhand.inference.model import SmallModel
from deskhand.inference.runner import Runner
from deskhand.protocol.base import DeskhandError
from deskhand.system.priority import Foreground, Priority, Slots
from tests.core.inference import toy_model
from tests.support.driver import until

INTERACTIVE = Priority.INTERACTIVE
BACKGROUND = Priority.BACKGROUND


@pytest.fixture
def toy(docs, tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    (docs / "word.txt").write_text("aardvark")
    return SmallModel(
        kind="toy",
        name=str(docs),
        worker_name="toy",
        loader=f"{toy_model.__name__}:load_word",
        files=(("better.txt", "word.txt"),),
    )


@pytest.fixture
async def runner():
    runner = Runner(sources=None, foreground=Foreground())
    yield runner
    await runner.close()


class Calls:
    """Calls to the toy model that last until they are released."""

    def __init__(self, runner, folder):
        self._runner = runner
        self._folder = folder
        (folder / "log").touch()

    def start(self, model, priority, name):
        (self._folder / name).touch()
        return asyncio.ensure_future(self._runner.run(model, priority, toy_model.work, self._folder, name))

    def release(self, name):
        (self._folder / name).unlink()

    def log(self):
        return (self._folder / "log").read_text().splitlines()

    async def started(self, name):
        await until(lambda: f"start {name}" in self.log())


async def test_a_declared_model_is_installed_and_then_loaded_once(runner, toy, docs):
    assert not await runner.preload(toy)
    await runner.install(toy)
    assert await runner.preload(toy)
    (docs / "word.txt").write_text("badger")
    assert await runner.run(toy, INTERACTIVE, toy_model.word) == "aardvark"
    (docs / "word.txt").unlink()
    assert not await runner.is_installed(toy)
    with pytest.raises(DeskhandError, match="is missing"):
        await runner.install(replace(toy, name=str(docs / "nowhere")))


async def test_an_interactive_request_goes_ahead_of_background_work(runner, toy, tmp_path):
    calls = Calls(runner, tmp_path)
    running = calls.start(toy, BACKGROUND, "running")
    queued = calls.start(toy, BACKGROUND, "queued")
    calls.release("queued")
    await calls.started("running")

    # It does not wait for the call that is running.
    question = calls.start(toy, INTERACTIVE, "question")
    await calls.started("question")

    # Nor does the queued call start meanwhile, though its worker is free for as long as another takes to start.
    calls.release("running")
    await running
    await runner.run(replace(toy, kind="other"), INTERACTIVE, toy_model.process)
    calls.release("question")
    await asyncio.gather(question, queued)
    assert calls.log() == [
        "start running",
        "start question",
        "end running",
        "end question",
        "start queued",
        "end queued",
    ]


async def test_a_shared_slot_goes_to_the_interactive_request_that_came_last():
    slots = Slots(1, Foreground())
    order = []

    async def request(name, priority):
        async with slots.take(priority):
            order.append(name)

    async with asyncio.TaskGroup() as group, slots.take(BACKGROUND):
        group.create_task(request("first file", BACKGROUND))
        group.create_task(request("second file", BACKGROUND))
        group.create_task(request("attachment", INTERACTIVE))
        await asyncio.sleep(0)  # all three queue
    assert order == ["attachment", "first file", "second file"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has priority classes, not niceness")
async def test_the_background_worker_has_the_lowest_priority_and_can_be_unloaded(runner, toy):
    interactive = psutil.Process(await runner.run(toy, INTERACTIVE, toy_model.process))
    background = psutil.Process(await runner.run(toy, BACKGROUND, toy_model.process))
    assert (interactive.nice(), background.nice()) == (psutil.Process().nice(), 19)
    runner.unload(toy, BACKGROUND)
    await until(lambda: not background.is_running())
    assert interactive.is_running()


async def test_a_long_call_that_is_cancelled_does_not_hold_up_the_next(runner, toy, tmp_path):
    slow = replace(toy, time_limit=600)
    calls = Calls(runner, tmp_path)
    endless = calls.start(slow, INTERACTIVE, "endless")
    await calls.started("endless")
    endless.cancel()
    assert await runner.run(slow, INTERACTIVE, toy_model.process)
