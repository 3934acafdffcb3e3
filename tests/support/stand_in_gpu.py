"""Runs in a worker, in place of llama.cpp and a graphics driver. A JSON file says how they behave."""

import json
import os
import time
from pathlib import Path

from deskhand.models.hardware import Gpu
from deskhand.models.runtime.values import Speed
from deskhand.protocol.base import DeskhandError

_steps = []  # that this process has taken


def _behave(step):
    """Notes the step in the file's log, and goes wrong at it if the file says so. Returns the file's content."""
    path = Path(os.environ["STAND_IN_GPU"])
    behaviour = json.loads(path.read_text())
    _steps.append(step)
    with path.with_suffix(".log").open("a") as log:
        print(step, file=log)
    match behaviour.get(step):
        case "crash":
            os._exit(134)
        case "hang":
            time.sleep(600)
        case "error":
            raise DeskhandError("crash", "It went wrong.")
    return behaviour


def gpus():
    behaviour = _behave("list")
    return [Gpu("Stand-in", free_memory=10**10, integrated=behaviour["integrated"], software=behaviour["driver"])]


def start(load):
    """Returns whether this process has loaded the driver."""
    _behave("load on gpu" if load.gpu_layers else "load on processor")
    return {"driver": "list" in _steps}


def measure(load):
    device = "gpu" if load.gpu_layers else "processor"
    return Speed(*_behave(f"measure {device}")[device])
