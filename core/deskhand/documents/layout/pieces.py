"""What is on a page, and where. Positions are on the upright page, from its top left corner, in any one unit."""

from collections.abc import Callable, Sequence

from deskhand.protocol.base import Value


class Piece(Value, gc=False):
    """Text on one line with no wide gap in it: a line of a paragraph, a cell, or just a word."""

    text: str  # a space at either end says that it is no part of its neighbour's word
    left: float
    top: float
    right: float
    bottom: float
    size: float  # of its type; where that is unknown, its height
    bold: bool = False
    paragraph: int | None = None  # where the format groups lines


class Rule(Value, gc=False):
    """A level or an upright line, such as the border of a cell."""

    left: float
    top: float
    right: float
    bottom: float


class Page(Value):
    pieces: list[Piece]  # in the order in which they are drawn, or else from the top
    width: float
    height: float
    number: int | None = None
    find_rules: Callable[[], Sequence[Rule]] = tuple  # costly, so it is only called where there may be a table
    boxed: bool = False  # a scan's blocks say where they are, since the file cannot be searched for their words
