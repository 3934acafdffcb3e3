"""This computer's memory and GPU."""

import contextlib
import shutil
import subprocess
import sys

from deskhand.protocol.models import Hardware


def describe(gpus: list[tuple[str, int]] | None, look: bool = True) -> Hardware:
    """`gpus` are those that the built-in runtime can use. With `look`, one that it cannot use is named too."""
    import psutil

    memory = psutil.virtual_memory().total
    if gpus is None:
        return Hardware(memory, _nvidia() if look else "")
    own = sum(free for _, free in gpus) if sys.platform != "darwin" else 0  # a Mac's GPU shares the computer's memory
    return Hardware(memory, ", ".join(name for name, _ in gpus), own, offloads=True)


def _nvidia() -> str:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if program := shutil.which("nvidia-smi"):
            command, hidden = (
                [program, "--query-gpu=name,memory.total", "--format=csv,noheader"],
                getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            listed = subprocess.run(
                command, capture_output=True, text=True, timeout=5, check=True, creationflags=hidden
            )
            return "; ".join(listed.stdout.strip().splitlines())
    return ""
