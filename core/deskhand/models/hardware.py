"""This computer's memory and GPU."""

import contextlib
import subprocess
import sys

from deskhand.protocol.base import Value
from deskhand.protocol.model_store import Hardware
from deskhand.system import programs

QUERY_SECONDS = 5


class Gpu(Value):
    name: str
    free_memory: int  # bytes
    integrated: bool
    software: str  # changes with its driver, and with the build of llama.cpp


def describe(gpus: list[Gpu] | None, look: bool = True) -> Hardware:
    """`gpus` are those that the built-in runtime can use. With `look`, one that it cannot use is named too."""
    import psutil

    memory = psutil.virtual_memory().total
    if not gpus:
        return Hardware(memory, gpu=_nvidia() if look else "")
    integrated = gpus[0].integrated and not uses_metal()
    shares_memory = integrated or uses_metal()
    return Hardware(
        memory,
        gpu=", ".join(gpu.name for gpu in gpus),
        gpu_memory=0 if shares_memory else _free_memory(gpus),
        offloads=True,
        integrated=integrated,
        software=" ".join(gpu.software for gpu in gpus),
    )


def uses_metal() -> bool:
    return sys.platform == "darwin"


def _free_memory(gpus: list[Gpu]) -> int:
    """At least one byte, since 0 would say that the GPU shares the computer's memory."""
    return max(1, sum(gpu.free_memory for gpu in gpus))


def _nvidia() -> str:
    program = programs.which("nvidia-smi")
    if not program:
        return ""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        listed = subprocess.run(
            [program, "--query-gpu=name,memory.total", "--format=csv,noheader"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=QUERY_SECONDS,
            check=True,
            creationflags=programs.NO_WINDOW,
        )
        return "; ".join(listed.stdout.strip().splitlines())
    return ""
