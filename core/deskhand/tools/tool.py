"""What a tool is."""

import fnmatch
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from deskhand.middleware.base import Result, ToolUse
from deskhand.models.interface import ToolSpec
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import Access
from deskhand.system import schemas


class WaitingError(Exception):
    """The turn cannot go on until the user has decided something. All that it needs to go on is in the log."""


class EndTurnError(DeskhandError):
    """Raised inside a tool, it ends the whole turn instead of going back to the model."""


class Preview(Value):
    """What the user is shown before a call runs."""

    summary: Text
    target: str = ""  # what a grant for this call names; empty if there is nothing exact to name
    diff: str = ""
    basis: str = ""  # the state of things that the diff was made against, which the call gets back


@dataclass(frozen=True, eq=False, kw_only=True)
class Tool:
    name: str
    description: Text
    schema: schemas.Schema
    access: Access
    run: Callable[[ToolUse], Awaitable[Result]]
    preview: Callable[[ToolUse], Awaitable[Preview]]  # raises DeskhandError for a call that cannot work
    title: str = ""
    server: str = ""  # empty for a built-in tool
    identity: str = ""  # of what stands behind the name

    @cached_property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, str(self.description), self.schema)

    @cached_property
    def definition(self) -> str:
        """A digest that grants and policies are tied to, so that they lapse when the tool changes."""
        return schemas.digest(self.name, str(self.description), self.schema, self.identity)


def summary_only(describe: Callable[[Arguments], Text]) -> Callable[[ToolUse], Awaitable[Preview]]:
    """A preview that only puts the arguments into words."""

    async def preview(use: ToolUse) -> Preview:
        return Preview(describe(use.arguments))

    return preview


def is_given(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)
