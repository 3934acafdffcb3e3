"""Files from the `deskhand_data` package."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from deskhand.system.text import has_chinese


@cache
def toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files("deskhand_data").joinpath(f"{name}.toml").read_text("utf-8"))


def folder(name: str) -> Path:
    return Path(str(files("deskhand_data")), name)


def prompt(name: str, /, **values: object) -> str:
    """A prompt from prompts.toml. Values are inserted once, so braces in them stay text."""
    template: str = toml("prompts")[name]
    return template.strip().format(**values)


def phrase(name: str, /, *, like: str, **values: object) -> str:
    """As `prompt`, in the language of the text `like`: a small model answers in that of its last instructions."""
    return prompt(f"{name}_in_chinese" if has_chinese(like) else name, **values)
