"""The command lines that start Deskhand's own code, from a Python environment or an installer's build, and others'."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

RUN_MODULE = "--run-module"  # with which the frozen program stands in for `python -m`
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # the creation flag that hides a console on Windows
_WINDOWS_SUFFIXES = ".com;.exe;.bat;.cmd"


def own(module: str, *flags: str) -> list[str]:
    """The command line that runs one of Deskhand's modules.

    `flags` are Python's. The frozen program needs none: it is always isolated and unbuffered, and uses UTF-8.
    """
    if _is_frozen():
        return [_console_program(), RUN_MODULE, module]
    return [sys.executable, "-P", *flags, "-m", module]  # -P: never import from the current folder


def command_line() -> list[str]:
    """What stands for the `deskhand` command."""
    return [_console_program()] if _is_frozen() else own("deskhand_desktop")


def which(name: str, path: str | None = None) -> str | None:
    """As `shutil.which`. On Windows that looks in the current folder first, and adds no suffix to a full path."""
    if sys.platform != "win32":
        return shutil.which(name, path=path)
    suffixes = [suffix for suffix in os.environ.get("PATHEXT", _WINDOWS_SUFFIXES).lower().split(";") if suffix]
    names = [name] if name.lower().endswith(tuple(suffixes)) else [name + suffix for suffix in suffixes]
    if os.path.dirname(name):
        candidates = names
    else:
        folders = (os.environ.get("PATH", "") if path is None else path).split(os.pathsep)
        candidates = [os.path.join(folder.strip('"'), file) for folder in folders if folder for file in names]
    return next(filter(os.path.isfile, candidates), None)


def _is_frozen() -> bool:
    return getattr(sys, "frozen", False)


def _console_program() -> str:
    """On Windows, the window's own program has no standard streams."""
    return str(Path(sys.executable).with_stem("deskhand"))
