"""Collections, their files, search hits and source views."""

from pathlib import PurePath
from typing import Literal

from deskhand.protocol.base import Command, Event, Problem, Text, Value
from deskhand.protocol.statements import Quote

DEFAULT_COLLECTION = "default"

Box = tuple[float, float, float, float]  # left, top, right, bottom, as fractions of the page
FileState = Literal["waiting", "scanning", "ready", "failed", "offline"]
Stage = Literal["text", "ocr", "context", "download", "vectors", "idle"]
BlockKind = Literal["text", "heading", "code", "header", "row"]


class Hit(Value):
    path: str
    page: int | None
    body: str
    score: float
    heading: str = ""  # the title and heading path above the passage
    place: str = ""  # where a page number says too little: "slide 3", "Sales, rows 2-40"
    boxes: tuple[Box, ...] = ()  # the lines that OCR found; other text is located when it is shown
    rows: tuple[tuple[int, int], ...] = ()  # of a sheet, as first and last numbers: those that a query drew on
    missing: bool = False  # its folder is gone or unplugged, so the text may be out of date

    @property
    def text(self) -> str:
        """The passage as the model gets it."""
        return f"{self.heading}\n{self.body}" if self.heading else self.body

    @property
    def name(self) -> str:
        return PurePath(self.path).name

    @property
    def where(self) -> str:
        """In English, for models and the terminal. The window uses `common.places.describe`."""
        if self.page and not self.place:
            return f"page {self.page}"
        return self.place

    @property
    def label(self) -> str:
        label = f"{self.name}, {self.where}" if self.where else self.name
        return f"{label} (its folder is missing, so this may be out of date)" if self.missing else label


class Storage(Value):
    """An S3-compatible home for a collection's index. Its keys are in the keyring."""

    url: str  # s3://bucket/prefix
    endpoint: str = ""
    region: str = "us-east-1"


class Options(Value):
    embedder: str | None = None  # None: chosen by language
    reranker: str | None = None  # None: the local cross-encoder
    rerank: bool = True
    hyde: bool = False
    chunk_context: bool = False
    keywords_only: bool = False  # no OCR and no vectors
    local_only: bool = False  # nothing from it may leave the user's machines


class Collection(Value):
    id: str
    name: str
    roots: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()  # documents that the user removed from a watched folder
    options: Options = Options()
    storage: Storage | None = None
    multilingual: bool = False  # set once a question came in a language that the embedder lacks
    cloud_allowed: bool = False  # the user agreed that a cloud model may see all of its text
    paused: bool = False
    conversation: str | None = None  # set on the private collection of one chat's attachments


class Progress(Value):
    stage: Stage = "idle"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    problem: Problem | None = None


class CollectionStatus(Value):
    collection: Collection
    files: int
    failed: int
    passages: int
    embedder: str | None
    progress: Progress
    missing: tuple[str, ...] = ()  # folders that are gone or unplugged, whose text is still searched
    rebuilding: bool = False  # after damage to the index


class FileInfo(Value):
    path: str
    state: FileState
    passages: int
    reason: Text  # why the file, or a scanned page of it, was not read


class Method(Value):
    """Which retrieval stages run. None leaves a stage to the collection's options."""

    keywords: bool = True
    vectors: bool = True
    steering: bool = True
    rerank: bool | None = None
    hyde: bool | None = None


class PageView(Value):
    image: bytes  # PPM, which costs no time to compress
    page: int
    pages: int
    highlights: tuple[Box, ...]


class ViewBlock(Value):
    kind: BlockKind
    cells: tuple[str, ...]  # one cell, unless the block is a table row
    highlights: tuple[tuple[int, int, int], ...] = ()  # cell, start, end


class TextView(Value):
    blocks: tuple[ViewBlock, ...]
    partial: bool  # only the part around the passage is included


class ListCollections(Command[tuple[CollectionStatus, ...]]):
    pass


class CreateCollection(Command[Collection]):
    name: str
    storage: Storage | None = None
    access_key: str = ""
    secret_key: str = ""
    confirmed: bool = False  # the user agreed that the text goes to `storage`


class ConfigureCollection(Command[Collection]):
    collection: str
    options: Options
    name: str | None = None
    confirmed: bool = False  # the user agreed that the text goes to a cloud model


class SetStorageKeys(Command[Text | None]):
    """Returns a warning if there is no keyring to keep them."""

    collection: str
    access_key: str
    secret_key: str


class DeleteCollection(Command[None]):
    collection: str


class CheckPaths(Command[tuple[str, ...]]):
    """The paths as the library writes them, or the reason why one cannot be added."""

    paths: tuple[str, ...]


class AddPaths(Command[Collection]):
    """Watch files or folders, creating the collection if it is new. Indexing goes on in the background."""

    paths: tuple[str, ...]
    collection: str = DEFAULT_COLLECTION
    embedder: str | None = None
    confirmed: bool = False  # as in ConfigureCollection


class RemovePaths(Command[None]):
    """Erase documents or whole folders from the index. The user's files are not touched."""

    paths: tuple[str, ...]
    collection: str = DEFAULT_COLLECTION


class LocateFolder(Command[Collection]):
    """Say where a missing folder is now."""

    collection: str
    old: str
    new: str


class CheckIndex(Command[bool]):
    """Read a collection's index through. Returns whether it was damaged; what was lost is queued to be rebuilt."""

    collection: str


class FinishIndexing(Command[CollectionStatus]):
    """Bring a collection up to date, and return when nothing is left to do."""

    collection: str = DEFAULT_COLLECTION
    keywords_only: bool = False
    retry_failed: bool = False


class RetryIndexing(Command[None]):
    """In the background, try again whatever failed."""

    collection: str


class CatchUp(Command[int]):
    """Take in what has changed since the last run, for a few seconds at most. Returns how many files are unread."""

    collections: tuple[str, ...]


class PauseIndexing(Command[None]):
    collection: str
    paused: bool


class ListFiles(Command[tuple[FileInfo, ...]]):
    collection: str = DEFAULT_COLLECTION


class Search(Command[tuple[Hit, ...]]):
    query: str
    collections: tuple[str, ...] = (DEFAULT_COLLECTION,)
    top: int = 10
    method: Method = Method()


class ViewSource(Command[PageView | TextView]):
    hit: Hit
    page: int | None = None  # another page of the same file
    width: int = 1000  # pixels
    quotes: tuple[Quote, ...] = ()  # to highlight in place of the whole passage, if they can be found


class LibraryChanged(Event):
    """A collection, or the state of its files, has changed."""

    collection: str  # empty if any may have


class IndexDamaged(Event):
    """A collection's index is being rebuilt, so searches may miss things."""

    collection: str
    text: Text


class IndexProgress(Event):
    collection: str
    progress: Progress
