"""A table as it was found on one page."""

from deskhand.documents.layout.slots import Span
from deskhand.documents.tables.model import Merge
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box


class FoundTable(Value):
    rows: list[tuple[str, ...]]  # with the header's
    boxes: list[Box]  # of the rows, in the page's own unit
    columns: list[Span]
    header_rows: int
    header_stands_out: bool  # if not, it may be a row of a table that began on the page before
    merges: tuple[Merge, ...] = ()
    captions: tuple[str, ...] = ()  # a title or units inside its frame
