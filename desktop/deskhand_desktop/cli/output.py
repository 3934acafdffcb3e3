"""Printing for the commands. Everything is in English, and plain text."""

import json
import re
import shutil
import sys
import time
from collections.abc import Iterable

from msgspec.structs import asdict

from deskhand.engine import Engine
from deskhand.protocol.base import Event, Message, Text, Value
from deskhand.protocol.library import Hit, IndexDamaged, IndexProgress
from deskhand_desktop.wording import progress_text

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_PROGRESS_LINES = 5


def show(text: str, end: str = "\n") -> None:
    """Prints a result to standard output."""
    print(_without_controls(text), end=end, flush=True)


def say(text: Text) -> None:
    """Prints progress or an error to standard error."""
    print(_without_controls(str(text)), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    """Prints one line of JSON, in which the engine's values are objects and its messages are their English text."""
    # ASCII only: every reader gets the same text, and no character can be taken for the end of a line.
    print(json.dumps(value, default=_as_json), flush=True)


def hit_json(hit: Hit) -> dict[str, object]:
    fields: dict[str, object] = {"path": hit.path, "page": hit.page, "text": hit.text, "score": hit.score}
    if hit.missing:
        fields["missing"] = True
    return fields


def show_hits(hits: Iterable[Hit]) -> None:
    for number, hit in enumerate(hits, 1):
        show(f"[{number}] {hit.label}  ({hit.path})")
        show("".join(f"    {line}\n" for line in hit.text.splitlines() if line.strip()))


def report_damage(engine: Engine) -> None:
    """From now on, say that an index is being rebuilt, without repeating it."""
    reported: set[str] = set()

    def follow(event: Event) -> None:
        if isinstance(event, IndexDamaged) and str(event.text) not in reported:
            reported.add(str(event.text))
            say(event.text)

    engine.subscribe(follow)


class ProgressLine:
    """One line that is redrawn on a terminal, and a line every few seconds elsewhere."""

    def __init__(self) -> None:
        self._last_shown = time.monotonic()

    def follow_indexing(self, event: Event) -> None:
        if not isinstance(event, IndexProgress):
            return
        if event.progress.stage == "idle":
            self.clear()
        else:
            self.update(progress_text(event.progress))

    def update(self, text: str) -> None:
        if sys.stderr.isatty():
            print(_clear_line() + text, end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() - self._last_shown > _SECONDS_BETWEEN_PROGRESS_LINES:
            self._last_shown = time.monotonic()
            say(text)

    def clear(self) -> None:
        self.update("")


def _clear_line() -> str:
    if sys.platform == "win32":  # whose classic console prints escape sequences as they are
        return "\r" + " " * (shutil.get_terminal_size().columns - 1) + "\r"
    return "\r\x1b[K"


def _without_controls(text: str) -> str:
    """Drops control characters, so that text from a file or a model cannot drive the terminal."""
    return _CONTROL_CHARACTERS.sub("", text)


def _as_json(value: object) -> object:
    if isinstance(value, Message):
        return str(value)
    if isinstance(value, Value):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
