"""How each model fared on this computer's GPU. It is kept in the data folder, so that a model is measured once."""

import contextlib
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from deskhand.common.messages import lines, message
from deskhand.models import hardware, on_disk
from deskhand.protocol.base import Text, Value
from deskhand.protocol.model_store import Hardware
from deskhand.system.disk import replace_file

FILE = "gpu.json"
RETRY_SECONDS = 7 * 24 * 3600  # a failure may have been another program's doing
_DRIVER = "driver"  # in place of a model's path, for a driver that did not even list its devices

Outcome = Literal["faster", "slower", "failed"]


class Trial(Value):
    outcome: Outcome
    setup: str  # changes with the GPU, its driver, the build of llama.cpp and the model's file
    time: float
    speedup: float = 0  # the GPU's speed as a multiple of the processor's, if both are known


class Trials:
    """Every method uses the disk."""

    def __init__(self, home: Path) -> None:
        self._file = home / FILE

    def of(self, model: str, machine: Hardware) -> Trial | None:
        """None if the model at that path has to be measured."""
        trial = self._current().get(model)
        return trial if trial and trial.setup == _setup(model, machine) else None

    def record(self, model: str, machine: Hardware, outcome: Outcome, speedup: float = 0) -> None:
        self._write(model, Trial(outcome, setup=_setup(model, machine), time=time.time(), speedup=speedup))

    def record_failure(self, model: str) -> None:
        """For a model that was running on the GPU."""
        if trial := self._current().get(model):
            self._write(model, Trial("failed", setup=trial.setup, time=time.time()))

    def record_hung_driver(self) -> None:
        self._write(_DRIVER, Trial("failed", setup="", time=time.time()))

    def driver_hung(self) -> bool:
        return _DRIVER in self._current()

    def explain(self, models: Sequence[str], machine: Hardware) -> Text:
        """Where the models at those paths run, and why."""
        if machine.driver_failed:
            return message("gpu.driver_failed", "Models run on the processor: the graphics driver crashed or hung.")
        if not machine.offloads:
            return message("gpu.none", "Models run on the processor.")
        if hardware.uses_metal():
            return message("gpu.metal", "Models run on the GPU, through Metal.")
        trials = {model: self.of(model, machine) for model in models}
        measured = lines(_explain(on_disk.name_of(model), trial) for model, trial in trials.items() if trial)
        return measured or message(
            "gpu.not_measured", "A model is timed when it first loads, and runs on the GPU if that is faster."
        )

    def _current(self) -> dict[str, Trial]:
        """By the model's path. A damaged file counts as empty, since everything in it can be measured again."""
        try:
            trials = msgspec.json.decode(self._file.read_bytes(), type=dict[str, Trial])
        except (OSError, ValueError, msgspec.DecodeError):
            return {}
        return {model: trial for model, trial in trials.items() if not _has_lapsed(trial)}

    def _write(self, model: str, trial: Trial) -> None:
        with contextlib.suppress(OSError):  # a full disk must not keep a model from answering
            replace_file(self._file, msgspec.json.encode({**self._current(), model: trial}))


def _has_lapsed(trial: Trial) -> bool:
    return trial.outcome == "failed" and time.time() - trial.time > RETRY_SECONDS


def _setup(model: str, machine: Hardware) -> str:
    try:
        status = os.stat(model)
    except OSError:
        return ""
    return f"{machine.gpu}; {machine.software}; {status.st_size} {status.st_mtime_ns}"


def _explain(name: str, trial: Trial) -> Text:
    if trial.outcome == "failed":
        return message(
            "gpu.failed",
            "{name} runs on the processor: it failed on the GPU, which gets another try in a week.",
            name=name,
        )
    if trial.outcome == "faster" and trial.speedup:
        return message(
            "gpu.faster",
            "{name} runs on the GPU, at {speedup:.1f} times the processor's speed.",
            name=name,
            speedup=trial.speedup,
        )
    if trial.outcome == "faster":
        return message("gpu.needed", "{name} runs on the GPU: it is too much for the processor.", name=name)
    if trial.speedup:
        return message(
            "gpu.slower",
            "{name} runs on the processor: the GPU had {speedup:.2f} times its speed.",
            name=name,
            speedup=trial.speedup,
        )
    return message("gpu.too_slow", "{name} runs on the processor: the GPU did not finish its test in time.", name=name)
