"""What a tool is, and where it works."""

import fnmatch
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from deskhand.middleware.base import Result, Scope, ToolUse
from deskhand.models.interface import ToolSpec
from deskhand.protocol.base import Value
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage
from deskhand.protocol.tools import Effect, SkillInfo
from deskhand.system import schemas


class Workspace(Scope):
    """One agent at work: what it was given, and the turn that it writes to."""

    agent = thread = ""
    setup = ChatSetup()
    collections: Sequence[str] = ()
    skills: Sequence[SkillInfo] = ()
    page_tokens = 4000  # of a result, for the model to read at a time

    @property
    def turn(self) -> Turn:
        """With every thread."""
        return self.history[-1]

    def number(self, hits: Iterable[Hit]) -> tuple[Passage, ...]:
        return tuple(Passage(number, hit) for number, hit in enumerate(hits, 1))

    def progress(self, call: str, text: str) -> None:
        pass


Use = ToolUse[Workspace]


class WaitingError(Exception):
    """The turn cannot go on until the user has decided something. All that it needs to go on is in the log."""


class Preview(Value):
    summary: str
    target: str = ""  # what a grant for this call names; empty if there is nothing exact to name
    diff: str = ""
    basis: str = ""


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    schema: schemas.Schema
    run: Callable[[Use], Awaitable[Result]]
    preview: Callable[[Use], Awaitable[Preview]]  # raises DeskhandError for a call that cannot work
    effect: Effect = "none"
    title: str = ""
    server: str = ""
    identity: str = ""  # of what stands behind the name
    leaves: bool = False  # these three as in ToolUse
    receiver: str = ""
    opaque: bool = False
    confined: bool = False  # it reads only what its agent was given, so a remote caller may have it run

    @cached_property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.schema)

    @cached_property
    def definition(self) -> str:
        return schemas.digest(self.name, self.description, self.schema, self.identity)


def says(template: str, bare: str = "") -> Callable[[Use], Awaitable[Preview]]:
    """A preview that only puts the arguments into words. `bare` is for a call that has none."""

    class Blank(dict[str, object]):
        def __missing__(self, key: str) -> str:
            return ""

    async def preview(use: Use) -> Preview:
        if bare and not any(use.arguments.values()):
            return Preview(bare)
        return Preview(" ".join(template.format_map(Blank(use.arguments)).split()))

    return preview


def is_given(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)
