"""What the conversation log stores. Field names and tags are a storage format: see docs/storage.md."""

from typing import Literal

from deskhand.protocol.base import Problem, Value
from deskhand.protocol.library import Hit
from deskhand.protocol.models import ModelInfo


class Passage(Value):
    """A hit with the number that the model cites it by. Numbers run on through a conversation."""

    number: int
    hit: Hit


class Usage(Value):
    prompt: int = 0
    completion: int = 0
    cached: int = 0


class Asked(Value, tag="asked"):
    text: str
    attachments: tuple[str, ...] = ()


class Retrieved(Value, tag="retrieved"):
    """The passages for this question. A later record replaces it when they have to be cut down."""

    passages: tuple[Passage, ...]
    coverage: Literal["search", "whole", "excerpts", "notes"] = "search"
    notes: str = ""  # what the model noted while reading a text that is longer than its context


class Compacted(Value, tag="compacted"):
    """Earlier turns lose their passages; those up to `through` are replaced by `summary`."""

    summary: str = ""
    through: int | None = None


class Answered(Value, tag="answered"):
    text: str
    model: ModelInfo
    reasoning: str = ""
    citations: tuple[Passage, ...] = ()
    usage: Usage = Usage()
    seconds: float = 0
    masked: int = 0


class Noted(Value, tag="noted"):
    """Something that the user should know about this turn. The model does not see it."""

    text: str


class Ended(Value, tag="ended"):
    outcome: Literal["done", "stopped", "failed"]
    problem: Problem | None = None


Record = Asked | Retrieved | Compacted | Answered | Noted | Ended
