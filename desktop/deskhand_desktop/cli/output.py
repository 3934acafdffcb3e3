"""What the commands share: printing, and the options that several take."""

import argparse
import json
import re
import sys
import time
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.common.decoding import decode
from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.library import DEFAULT_COLLECTION, Hit, IndexProgress
from deskhand_desktop.wording import progress_text

Handler = Callable[[Engine, argparse.Namespace], Awaitable[int]]
if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_command(commands: Commands, name: str, handler: Handler, summary: str, *shared: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(run=handler)
    if "collection" in shared:
        command.add_argument("--collection", default=DEFAULT_COLLECTION, metavar="NAME")
    if "json" in shared:
        command.add_argument("--json", action="store_true", help="print JSON")
    return command


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    return commands.add_parser(name, help=summary, description=summary).add_subparsers(metavar="ACTION", required=True)


def read_text(file: str) -> str:
    """A file named on the command line, where - is standard input."""
    try:
        return decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except UnicodeError as error:
        raise DeskhandError("input", f"{file} cannot be read: {error}.") from error


def plain(text: str) -> str:
    """Text from a file or a model cannot drive the terminal."""
    return _CONTROL.sub("", text)


def show(text: str, end: str = "\n") -> None:
    print(plain(text), end=end, flush=True)


def say(text: Text) -> None:
    print(plain(str(text)), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    # ASCII only: every reader gets the same text, and no character can be taken for the end of a line.
    print(json.dumps(value), flush=True)


def hit_json(hit: Hit) -> dict[str, object]:
    return {"path": hit.path, "page": hit.page, "text": hit.text, "score": hit.score}


def show_hits(hits: Iterable[Hit]) -> None:
    for number, hit in enumerate(hits, 1):
        show(f"[{number}] {hit.label}  ({hit.path})")
        show("".join(f"    {line}\n" for line in hit.text.splitlines() if line.strip()))


class ProgressLine:
    """One line that is redrawn on a terminal, and a line every few seconds elsewhere."""

    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, event: Event) -> None:
        if isinstance(event, IndexProgress):
            self.update("" if event.progress.stage == "idle" else progress_text(event.progress))

    def update(self, text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() - self._shown > 5:
            self._shown = time.monotonic()
            say(text)
