"""How each model fared on this computer's GPU. It is kept in the data folder, so that a model is measured once."""

import contextlib
import time
from pathlib import Path
from typing import Literal

import msgspec

from deskhand.protocol.base import Value
from deskhand.system.disk import replace_file

FILE = "gpu.json"
RETRY_SECONDS = 24 * 3600  # a failure may have been another program's doing

Outcome = Literal["faster", "slower", "failed"]


class Trial(Value):
    outcome: Outcome
    setup: str  # changes with the GPU, its driver, the build of llama.cpp and the model's file
    time: float
    speedup: float = 0  # the GPU's speed as a multiple of the processor's, if both are known

    def holds_for(self, setup: str) -> bool:
        if self.outcome == "failed" and time.time() - self.time > RETRY_SECONDS:
            return False
        return self.setup == setup


def read(home: Path) -> dict[str, Trial]:
    """By the model's path. A damaged file counts as empty, since everything in it can be measured again."""
    try:
        return msgspec.json.decode((home / FILE).read_bytes(), type=dict[str, Trial])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def record(home: Path, model: str, trial: Trial) -> None:
    with contextlib.suppress(OSError):  # a full disk must not keep a model from answering
        replace_file(home / FILE, msgspec.json.encode({**read(home), model: trial}))


def record_failure(home: Path, model: str) -> None:
    """For a model that was running on the GPU."""
    if trial := read(home).get(model):
        record(home, model, Trial("failed", trial.setup, time.time()))
