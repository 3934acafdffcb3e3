"""The three kinds of message, and the one error type that reaches a shell."""

import errno
import sqlite3
from typing import Generic, Literal, TypeVar, dataclass_transform

import msgspec

Result = TypeVar("Result")

ProblemKind = Literal[
    "input",
    "consent",  # the command goes through once it says that the user confirmed
    "blocked",  # by a guardrail
    "limit",  # of rounds, hand-offs, tokens or spending
    "no_model",
    "unreachable",
    "key",
    "rate_limit",
    "too_long",
    "server",
    "crash",
    "disk",
    "download",
    "bug",
]


@dataclass_transform(frozen_default=True)
class Value(msgspec.Struct, frozen=True):
    """An immutable record. Structs cost far less than dataclasses to define, which shows at launch."""


class Command(Value, Generic[Result]):
    """A request to the engine, answered with a `Result`."""


class Event(Value):
    """Something that happened, told to every subscriber."""


class Problem(Value):
    """A failure in the user's terms: what went wrong, and what to do next."""

    kind: ProblemKind
    cause: str
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()


class DeskhandError(Exception):
    def __init__(self, kind: ProblemKind, cause: str, advice: str = "") -> None:
        super().__init__(kind, cause, advice)
        self.problem = Problem(kind, cause, advice)

    def __str__(self) -> str:
        return str(self.problem)


def explain(error: BaseException) -> Problem:
    """Any exception as a problem that a user can act on."""
    if isinstance(error, DeskhandError):
        return error.problem
    if isinstance(error, BaseExceptionGroup):
        return explain(error.exceptions[0])
    if (
        getattr(error, "errno", None) == errno.ENOSPC
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or "No space left on device" in str(error)  # Rust libraries pass on only the text
    ):
        return Problem("disk", "The disk is full.", "Free some space, then try again.")
    if isinstance(error, OSError) and error.filename:
        return Problem("disk", f"{error.strerror}: {error.filename}.", "Check the path and its permissions.")
    return Problem("bug", f"Unexpected error: {type(error).__name__}: {error}", "Try again; if it repeats, report it.")
