"""The command lines that start Deskhand's own code, from a Python environment or from an installer's build."""

import subprocess
import sys
from pathlib import Path

RUN_MODULE = "--run-module"  # with which the frozen program stands in for `python -m`
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # the creation flag that hides a console on Windows


def own(module: str, *flags: str) -> list[str]:
    """`flags` are Python's. The frozen program is always isolated and unbuffered, and uses UTF-8."""
    if not getattr(sys, "frozen", False):
        return [sys.executable, "-P", *flags, "-m", module]  # -P: never import from the current folder
    program = Path(sys.executable)
    return [str(program.with_stem("deskhand")), RUN_MODULE, module]  # on Windows, the window's has no standard streams


def command_line() -> list[str]:
    return own("deskhand_desktop")[:1] if getattr(sys, "frozen", False) else own("deskhand_desktop")
