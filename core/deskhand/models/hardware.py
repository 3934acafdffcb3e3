"""This computer's memory and GPU."""

import contextlib
import shutil
import subprocess
import sys

from deskhand.protocol.model_store import Hardware
from deskhand.system import programs

QUERY_SECONDS = 5


def describe(gpus: list[tuple[str, int]] | None, look: bool = True) -> Hardware:
    """`gpus` are those that the built-in runtime can use. With `look`, one that it cannot use is named too."""
    import psutil

    memory = psutil.virtual_memory().total
    if gpus is None:
        return Hardware(memory, gpu=_nvidia() if look else "")
    shares_memory = sys.platform == "darwin"
    return Hardware(
        memory,
        gpu=", ".join(name for name, _ in gpus),
        gpu_memory=0 if shares_memory else sum(free for _, free in gpus),
        offloads=True,
    )


def _nvidia() -> str:
    program = shutil.which("nvidia-smi")
    if not program:
        return ""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        listed = subprocess.run(
            [program, "--query-gpu=name,memory.total", "--format=csv,noheader"],
            capture_output=True,
            text=True,
            timeout=QUERY_SECONDS,
            check=True,
            creationflags=programs.NO_WINDOW,
        )
        return "; ".join(listed.stdout.strip().splitlines())
    return ""
