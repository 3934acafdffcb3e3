"""Declaring commands, and reading the files that their arguments name."""

import argparse
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeAlias

from deskhand.common.decoding import decode
from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import DEFAULT_COLLECTION

Handler = Callable[[Engine, argparse.Namespace], Awaitable[int]]  # returns the exit code
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, handler: Handler, summary: str, *, collection: bool = False, json: bool = False
) -> argparse.ArgumentParser:
    """`collection` and `json` add the options of those names."""
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(run=handler, needs_engine=True)
    if collection:
        command.add_argument("--collection", default=DEFAULT_COLLECTION, metavar="NAME")
    if json:
        command.add_argument("--json", action="store_true", help="print JSON")
    return command


def add_command_without_engine(
    commands: Commands, name: str, handler: Callable[[argparse.Namespace], Awaitable[int]], summary: str
) -> argparse.ArgumentParser:
    """For a command that has to work when the data cannot be opened."""
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(run=handler, needs_engine=False)
    return command


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    group = commands.add_parser(name, help=summary, description=summary)
    return group.add_subparsers(metavar="ACTION", required=True)


def read_text(file: str) -> str:
    """The text of a file named on the command line, where - is standard input."""
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        return decode(data)
    except UnicodeError as error:
        raise DeskhandError("input", f"{file} cannot be read: {error}.") from error
