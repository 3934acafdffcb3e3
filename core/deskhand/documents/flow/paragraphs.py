"""Collects pieces of formatted text into paragraphs."""

import itertools
import re
from collections.abc import Iterable

from deskhand.documents import inline
from deskhand.documents.blocks import Block
from deskhand.documents.flow import symbols
from deskhand.protocol.base import Value

BULLET = "-"
BULLET_IN_CELL = "•"  # where a dash would read as a minus
MAX_SUBJECT = 80  # characters
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_INSIDE_A_WORD = re.compile(r"([A-Za-z0-9]|[0-9][.,])\Z")


class Look(Value):
    """The formatting that changes what a piece of text says."""

    raised: bool = False
    lowered: bool = False
    struck: bool = False
    deleted: bool = False  # by a tracked change
    hidden: bool = False
    font: str = ""  # only a font of symbols, in which letters stand for other signs


PLAIN = Look()


class Flow:
    """The blocks of a document, a note or a table's cell, in the making."""

    def __init__(self, around: "Flow | None" = None) -> None:
        """`around` is the flow that holds the table, if this one is a cell."""
        self.blocks: list[Block] = []
        self.marker = ""  # a number or a bullet, which waits for the next paragraph that has text
        self.is_cell = around is not None
        self._pieces: list[tuple[Look, str]] = []
        # A cell's notes follow the table, so that its figure stays a figure.
        self._notes: list[Block] = around._notes if around else []

    @property
    def has_text(self) -> bool:
        """Whether the current paragraph has begun."""
        return any(text.strip() for _, text in self._pieces)

    def write(self, text: str | None, look: Look = PLAIN) -> None:
        """A newline in the text is a line break."""
        if not text or look.hidden or (look.deleted and self.is_cell):
            return
        self._pieces.append((look, symbols.in_font(text, look.font) if look.font else text))

    def write_box(self, ticked: bool, look: Look = PLAIN) -> None:
        self.write(f" {inline.tick_box(ticked)} ", Look(hidden=look.hidden, deleted=look.deleted))

    def annotate(self, blocks: Iterable[Block]) -> None:
        """Comments, footnotes and text boxes follow the paragraph that they belong to."""
        self._notes += blocks

    def end_paragraph(self, heading_level: int = 0) -> None:
        if text := self._take_text():
            text = self._with_marker(text)
            self.marker = ""
            if heading_level:
                self.blocks.append(Block(text.replace("\n", " "), "heading", level=heading_level))
            else:
                self.blocks.append(Block(text))
        if self._notes and not self.is_cell:
            self.blocks += self._notes
            self._notes.clear()

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return self.blocks

    def _with_marker(self, text: str) -> str:
        if not self.marker or (self.marker == BULLET and text[0] in symbols.BOXES):
            return text
        if self.marker == BULLET and self.is_cell:
            return f"{BULLET_IN_CELL} {text}"
        return f"{self.marker} {text}"

    def _take_text(self) -> str:
        if not self._pieces:
            return ""
        written: list[str] = []
        for look, pieces in itertools.groupby(self._pieces, key=lambda piece: piece[0]):
            text = "".join(text for _, text in pieces)
            # Where 30 was changed to 35, a mark between the 3 and the 5 would hide the figure that holds.
            if not (look.deleted and written and _INSIDE_A_WORD.search(written[-1][-2:])):
                written.append(_shown(text, look))
        self._pieces.clear()
        lines = (" ".join(line.split()) for line in plain_hyphens("".join(written)).split("\n"))
        return "\n".join(line for line in lines if line)


def plain_hyphens(text: str) -> str:
    """Without soft hyphens, and with ordinary ones for those that do not break, so that the words are found."""
    return text.replace("\u00ad", "").replace("\u2011", "-")


def one_line(blocks: Iterable[Block]) -> str:
    return " ".join(" ".join(block.text for block in blocks).split())


def heading_level_of_style(name: str) -> int:
    """0 unless it is one of a word processor's own styles for headings, whose names are stored in English."""
    named = _HEADING_STYLE.fullmatch(name)
    return int(named[1] or 1) if named else 0


def subject(covered: str) -> str:
    """The start of the text that a comment is about."""
    text = " ".join(covered.split())
    return text if len(text) <= MAX_SUBJECT else f"{text[:MAX_SUBJECT]}…"


def _shown(text: str, look: Look) -> str:
    if look.raised:
        text = inline.raised(text)
    elif look.lowered:
        text = inline.lowered(text)
    if (look.struck or look.deleted) and text.strip():
        return f"{inline.struck_out(text)} "
    return text
