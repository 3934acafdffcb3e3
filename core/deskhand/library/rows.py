"""Values that pass between the library and its workers."""

from deskhand.inference.encoders.values import QueryVector
from deskhand.protocol.base import Message, Value
from deskhand.protocol.library import Hit, Method

# Raise this when readers, the chunker or terms change what a file yields: every file is then read again.
INDEX_VERSION = 2
PASSAGES = "passages"  # the name of their table
ROWS_PER_PART = 1 << 24  # a row's position is the number of its part times this, plus its place in the part
_NO_ROWS = b"\x90"  # an empty list in MessagePack


class Row(Value, array_like=True):
    """A passage as it is stored."""

    id: int
    file: int
    position: int
    page: int | None
    place: str
    heading: str
    body: str
    boxes: str
    terms: str
    context: str = ""  # written by a model, if the collection asks for it


class Reading(Value):
    """What was read from a file, or from one part of it."""

    rows: bytes = _NO_ROWS  # packed, so that the window's process passes them on without unpacking
    count: int = 0
    foreign: int = 0  # passages that are not English
    title: str = ""
    subjects: str = ""
    scans: tuple[int, ...] = ()
    parts: int = 1
    refusal: Message | None = None


class PassageText(Value):
    """A passage as it is embedded."""

    id: int
    file: int
    text: str


class PassageVector(Value):
    id: int
    file: int
    data: bytes  # float32


class Location(Value):
    """Where a collection's index is."""

    catalog: str
    uri: str
    storage: tuple[tuple[str, str], ...] = ()


class Findings(Value):
    """What a check of the index found, once it had dropped whatever was damaged."""

    is_damaged: bool
    files: frozenset[int]  # that have passages
    has_vectors: bool


class Steering(Value):
    """The files that a question points to."""

    strength: dict[int, float] = {}  # by file, up to 1
    rest: str = ""  # the question without the names
    exact: tuple[int, ...] = ()  # files whose name or title is the whole question
    named: tuple[str, ...] = ()  # files that the question is plainly about


class Query(Value):
    text: str
    top: int
    method: Method
    earlier: str = ""  # the question that this one follows up
    within: frozenset[str] | None = None  # the only files to search
    vector: QueryVector | None = None
    steering: Steering = Steering()
    rest_vector: QueryVector | None = None  # of `steering.rest`


class Found(Value):
    hits: list[Hit]
    named: tuple[str, ...] = ()  # the files that the question names
