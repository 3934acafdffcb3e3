"""What the conversation log stores. Field names and tags are a storage format: see docs/storage.md."""

from typing import Any, Literal

from deskhand.protocol.base import Message, Problem, Text, Value
from deskhand.protocol.library import Hit
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.statements import Statement
from deskhand.protocol.tables import QueryResult

Arguments = dict[str, Any]
Decision = Literal["approve", "edit", "reject", "respond"]
DECISIONS: tuple[Decision, ...] = ("approve", "edit", "reject", "respond")
Stage = Literal["input", "results", "output"]
Outcome = Literal["ok", "error", "rejected", "answered", "stopped", "unknown"]
Need = Literal[
    "nothing",  # from the files: small talk, general knowledge, writing, or work on an earlier answer
    "tools",
    "passages",
    "calculation",  # over figures in passages
    "table",  # a query over its rows
    "files",  # every file in a set, or one file whole
]
# The user can take up an offer under an answer, which asks the same question again in another way.
Approach = Literal[
    "usual",
    "general",  # from the model's own knowledge
    "nearest",  # from the nearest passages, however weak they are
    "rest",  # from the files that the turn before left unread
]
GuardAction = Literal[
    "redacted",
    "masked",
    "hashed",
    "logged",
    "blocked",
    "passed",
    "failed",
    "changed",  # the question, before the model got it
    "retried",
    "switched",  # to the fallback model
    "withheld",  # local-only content, from a model that may not see it
    "marked",  # from here on, the chat holds local-only content
]


class Passage(Value):
    """A hit with the number that the model cites it by. Numbers run on through a conversation."""

    number: int
    hit: Hit


class Usage(Value):
    prompt: int = 0
    completion: int = 0
    cached: int = 0  # of the prompt, read from a cache
    cache_written: int = 0  # of the prompt, written to a cache that charges for it


class Resource(Value):
    """Text from an MCP server that the user attached to a message."""

    name: str
    text: str


class Image(Value):
    data: str  # a JPEG in base64
    provider: str = ""  # the cloud that the user let it go to


class ProviderState(Value):
    """What a provider wants back untouched with an assistant's message, such as signed or encrypted reasoning."""

    model: str  # its id. No other model gets this
    data: Any


class Change(Value):
    """What a file tool did, with enough to undo it."""

    path: str
    digest: str  # of the file as the tool left it
    backup: str = ""  # empty if the file is new
    moved_from: str = ""


class Step(Value, kw_only=True):
    thread: str = ""  # empty in the conversation itself; a team member works in a thread of its own


class Asked(Step, tag="asked"):
    text: str
    attachments: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    agent: str = ""  # in a thread: who was given this task
    node: str = ""  # in a graph
    citations: tuple[Passage, ...] = ()  # those that a task mentions
    images_to: str = ""  # the provider that the user agreed may get its images
    scope: tuple[str, ...] = ()  # the files and folders that it is limited to
    approach: Approach = "usual"


class Shown(Step, tag="shown"):
    images: tuple[Image, ...]


class Assigned(Step, tag="assigned"):
    """The version of the agent that answers this turn, also after a restart."""

    agent: str
    version: int


class Planned(Step, tag="planned"):
    """What the message needs."""

    need: Need
    question: str  # the message, rewritten to stand alone if it follows up another
    files: tuple[str, ...] = ()  # that it is limited to, by its scope or its words
    is_strict: bool = False  # the library's tools and its follow-ups keep to `files` too, even if there are none
    earlier: str = ""  # the questions that `question` begins with, if it could not be rewritten without them


class Retrieved(Step, tag="retrieved"):
    """The passages for this question. A later record replaces it when they have to be cut down."""

    passages: tuple[Passage, ...]
    coverage: Literal["search", "whole", "excerpts", "notes"] = "search"
    notes: str = ""  # what the model noted while reading a text that is longer than its context
    sure: bool = False  # that the passages hold the answer
    best_lines: str = ""  # of the passages, to point a small model to
    nearest: tuple[Hit, ...] = ()  # the best hits, if none was relevant. The model does not get them
    read: tuple[str, ...] = ()  # of a set of files that the question is about, those that were read
    unread: tuple[str, ...] = ()  # and the rest


class Offered(Step, tag="offered"):
    """The router's choice among many tools or skills."""

    agent: str
    tools: tuple[str, ...]
    skills: tuple[str, ...]


class Compacted(Step, tag="compacted"):
    """Earlier turns lose their passages and tool results; those up to `through` are replaced by `summary`."""

    summary: str = ""
    through: int | None = None


class Shelved(Step, tag="shelved"):
    """These results leave the prompt. The model can page them in again."""

    calls: tuple[str, ...]


class Answered(Step, tag="answered"):
    text: str
    model: ModelInfo
    reasoning: str = ""
    citations: tuple[Passage, ...] = ()
    usage: Usage = Usage()
    seconds: float = 0
    masked: int = 0
    calls: tuple[str, ...] = ()  # without any, this is the thread's final answer
    agent: str = ""
    screened: bool = False  # guardrails checked the text but not the reasoning, which is therefore not shown
    provider_state: ProviderState | None = None
    is_direct: bool = False  # Deskhand wrote it, and not the model
    statements: tuple[Statement, ...] = ()
    # True if it rests on the files, False if they were searched and do not hold it, None if it is not about them.
    found: bool | None = None


class Requested(Step, tag="requested"):
    call: str
    tool: str
    arguments: Arguments
    summary: Text = ""  # what it will do, in plain words
    agent: str = ""
    definition: str = ""  # a digest of the tool as it was then
    model_id: str = ""  # the model's own id for the call
    model_extra: Any = None  # what the provider wants back untouched
    indirect: bool = False  # called through use_tool


class Held(Step, tag="held"):
    """The call waits for the user."""

    call: str
    decisions: tuple[Decision, ...] = DECISIONS
    target: str = ""  # what a grant would name
    diff: str = ""
    basis: str = ""  # the state of things that the diff was made against
    warnings: tuple[Text, ...] = ()
    borrowed: dict[str, Text] = {}  # arguments that came from untrusted content, each with its source
    grantable: bool = False
    schema: dict[str, Any] = {}


class Decided(Step, tag="decided"):
    call: str
    decision: Decision
    by: Literal["user", "policy", "grant"] = "user"
    arguments: Arguments | None = None  # as edited


class Started(Step, tag="started"):
    call: str
    repeatable: bool = False  # it has no effect, so after a crash it simply runs again
    opaque: bool = False  # Deskhand cannot see what it changes


class Finished(Step, tag="finished"):
    call: str
    outcome: Outcome
    text: str = ""
    seconds: float = 0
    page: int = 0  # the characters that the model gets at a time; 0 if it got everything
    passages: tuple[Passage, ...] = ()
    citations: tuple[Passage, ...] = ()  # cited in `text`, by a team member who read them
    untrusted: bool = False
    sources: tuple[str, ...] = ()  # the files that it read
    change: Change | None = None
    data: dict[str, str] = {}  # for a team, not for the model
    message: Message | None = None  # `text` for the window to translate, if Deskhand wrote it
    table: QueryResult | None = None  # `text` for the window to show as a table, if it is a query's result


class Undone(Step, tag="undone"):
    call: str


class Guarded(Step, tag="guarded"):
    """What a middleware unit did."""

    unit: Text  # a plain string is the name of one of the user's rules or reviews
    action: GuardAction
    stage: Stage | Literal["model", "tool"]
    detail: Text = ""
    text: str | None = None  # the question as the model gets it, if that was changed
    resources: tuple[Resource, ...] = ()  # likewise, along with `text`
    original: str = ""  # a reviewed answer that was held back


class Sent(Step, tag="sent"):
    """A request to a cloud model. Its parts are stored once for each conversation, under these keys."""

    provider: str
    frame: str
    messages: str


class Noted(Step, tag="noted"):
    """Something that the user should know about this turn. The model does not see it."""

    text: Text


class Ended(Step, tag="ended"):
    outcome: Literal["done", "stopped", "failed"]
    problem: Problem | None = None


class Rated(Step, tag="rated"):
    rating: Literal[-1, 0, 1]


CallRecord = Requested | Held | Decided | Started | Finished | Undone
Record = (
    Asked | Assigned | Retrieved | Offered | Compacted | Shelved | Answered | CallRecord | Guarded | Sent | Noted
) | (Shown | Planned | Ended | Rated)
