"""Files from the `deskhand_data` package."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


@cache
def toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files("deskhand_data").joinpath(f"{name}.toml").read_text("utf-8"))


def folder(name: str) -> Path:
    return Path(str(files("deskhand_data")), name)


def prompt(name: str, /, **values: object) -> str:
    """A prompt from prompts.toml. Values are inserted once, so braces in them stay text."""
    template: str = toml("prompts")[name]
    return template.strip().format(**values)
