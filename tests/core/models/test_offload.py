"""The choice between the GPU and the processor, with real workers that really crash and hang."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from deskhand.models import gpu_trials, hardware, offload
from deskhand.models.gpu_trials import Trials
from deskhand.models.runtime.values import Load
from deskhand.protocol.base import DeskhandError
from deskhand.system.worker import RemoteModule, Worker
from tests.core.models.test_catalog import model

LIMITS = {
    "list": "LIST_SECONDS",
    "load on gpu": "LOAD_SECONDS",
    "measure gpu": "GPU_TEST_SECONDS",
    "measure processor": "PROCESSOR_TEST_SECONDS",
}
HANG_SECONDS = 1.5


class Computer:
    def __init__(self, folder, monkeypatch):
        self.file = folder / "model.gguf"
        self.file.write_bytes(model(1000))
        self.trials = Trials(folder)
        self.wanted = Load(str(self.file), 512, projector="", cache_folder=str(folder / "prompt-cache"), cache_bytes=0)
        self.behaviour = {"processor": [100, 10], "gpu": [400, 40], "integrated": False, "driver": "1"}
        self._behaviour_file = folder / "behaviour.json"
        self._log = folder / "behaviour.log"
        self._monkeypatch = monkeypatch

    def goes_wrong(self, step, how):
        self.behaviour[step] = how
        if how == "hang":
            self._monkeypatch.setattr(offload, LIMITS[step], HANG_SECONDS)

    async def start(self):
        """Loads the model as at a new launch. Returns where it runs."""
        self._behaviour_file.write_text(json.dumps(self.behaviour))
        self._log.write_text("")
        environment = {"STAND_IN_GPU": str(self._behaviour_file), "PYTHONPATH": str(Path(__file__).parents[3])}
        worker = Worker("model runtime", environment=environment)
        try:
            self.machine = await offload.machine(worker, self.wanted)
            self.load, loaded = await offload.start(worker, self.wanted, self.machine)
        finally:
            await worker.close()
        assert loaded["driver"] == bool(self.load.gpu_layers), (
            "only a model on the GPU shares a process with its driver"
        )
        return "gpu" if self.load.gpu_layers else "processor"

    @property
    def steps(self):
        return self._log.read_text().splitlines()

    @property
    def explanation(self):
        return str(self.trials.explain([str(self.file)], self.machine))


@pytest.fixture
def computer(tmp_path, monkeypatch):
    for name in ("devices", "llama"):
        monkeypatch.setattr(offload, name, RemoteModule("tests.support.stand_in_gpu"))
    monkeypatch.setattr(hardware, "uses_metal", lambda: False)
    return Computer(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("speed", "integrated", "chosen", "why"),
    [
        ([400, 40], False, "gpu", "model runs on the GPU, at 4.0 times the processor's speed."),
        ([500, 9], True, "gpu", "at 1.2 times"),  # it reads so much faster that slower writing is worth it
        ([200, 5], True, "processor", "the GPU had 0.67 times its speed"),
        ([104, 10.4], False, "processor", "the GPU had 1.04 times its speed"),
    ],
)
async def test_the_faster_one_is_used_and_measured_only_once(computer, speed, integrated, chosen, why):
    computer.behaviour |= {"gpu": speed, "integrated": integrated}
    assert await computer.start() == chosen
    assert why in computer.explanation
    assert await computer.start() == chosen
    assert computer.steps == ["list", f"load on {chosen}"]


async def test_another_driver_model_or_a_damaged_record_is_measured_again(computer):
    await computer.start()
    computer.behaviour |= {"driver": "2", "gpu": [50, 5]}
    assert await computer.start() == "processor"
    computer.file.write_bytes(model(2000))
    computer.behaviour["gpu"] = [400, 40]
    assert await computer.start() == "gpu"
    computer.file.with_name(gpu_trials.FILE).write_bytes(b"\xff{")
    assert await computer.start() == "gpu"
    assert "measure gpu" in computer.steps


@pytest.mark.parametrize(
    ("step", "how", "why"),
    [
        ("list", "hang", "the graphics driver crashed or hung"),
        ("load on gpu", "crash", "it failed on the GPU"),
        ("load on gpu", "hang", "it failed on the GPU"),
        ("load on gpu", "error", "it failed on the GPU"),
        ("measure gpu", "crash", "it failed on the GPU"),
        ("measure gpu", "hang", "did not finish its test in time"),
    ],
)
async def test_a_gpu_that_fails_is_left_alone(computer, step, how, why):
    computer.goes_wrong(step, how)
    assert await computer.start() == "processor"
    assert why in computer.explanation
    assert await computer.start() == "processor"
    assert step not in computer.steps


async def test_a_driver_that_crashes_at_once_is_used_when_it_has_been_mended(computer):
    computer.goes_wrong("list", "crash")
    assert await computer.start() == "processor"
    assert "the graphics driver crashed" in computer.explanation
    computer.goes_wrong("list", None)
    assert await computer.start() == "gpu"


async def test_a_failure_while_answering_counts_for_a_week(computer, monkeypatch):
    await computer.start()
    await offload.gpu_failed(computer.load)
    assert await computer.start() == "processor"
    later = time.time() + gpu_trials.RETRY_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert await computer.start() == "gpu"


async def test_a_slow_processor_does_not_hold_up_the_gpu(computer):
    computer.goes_wrong("measure processor", "hang")
    assert await computer.start() == "gpu"
    assert "too much for the processor" in computer.explanation


async def test_a_damaged_model_is_not_blamed_on_the_gpu(computer):
    computer.goes_wrong("load on processor", "error")
    with pytest.raises(DeskhandError, match="It went wrong"):
        await computer.start()
    assert "timed when it first loads" in computer.explanation


async def test_metal_is_used_without_a_test(computer, monkeypatch):
    monkeypatch.setattr(hardware, "uses_metal", lambda: True)
    assert await computer.start() == "gpu"
    assert computer.steps == ["list", "load on gpu"]
    computer.goes_wrong("load on gpu", "error")
    assert await computer.start() == "processor"


@pytest.mark.skipif(sys.platform == "darwin", reason="Metal has no watchdog")
def test_a_worker_ends_itself_only_when_it_hangs_on_the_gpu():
    script = """
import time
from deskhand.models.runtime import devices

devices.HANG_SECONDS = 0.2
with devices.watchdog(on_gpu=True):
    pass
with devices.watchdog(on_gpu=False):
    time.sleep(0.4)
print("still here", flush=True)
with devices.watchdog(on_gpu=True):
    time.sleep(60)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=30)
    assert (ended.stdout, ended.returncode) == ("still here\n", 1)
