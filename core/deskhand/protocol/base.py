"""Commands, events, the texts that the engine writes for the user, and the one error type that reaches a shell."""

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


class Message(Value, omit_defaults=True):
    """Something that the engine says to the user. `common.messages` makes them.

    The window finds the translation by `id`, and fills in `arguments`. Everything else shows `text`.
    """

    id: str
    text: str  # in English, with the arguments filled in
    arguments: "dict[str, Message | str | int | float]" = {}
    parts: "tuple[Message | str, ...]" = ()  # of a message that only joins others

    def __str__(self) -> str:
        return self.text

    def __hash__(self) -> int:
        return hash((self.id, self.text))


# A plain string is never translated: it holds the words of the user, a file, a model or a server.
Text = Message | str


class Problem(Value):
    """A failure in the user's terms: what went wrong, and what to do next."""

    kind: ProblemKind
    cause: Text
    advice: Text = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()


class DeskhandError(Exception):
    def __init__(self, kind: ProblemKind, cause: Text, advice: Text = "") -> None:
        super().__init__(kind, cause, advice)
        self.problem = Problem(kind, cause, advice)

    def __str__(self) -> str:
        return str(self.problem)
