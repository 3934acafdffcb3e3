"""A page's blocks in reading order: headings, paragraphs and the rows of its tables."""

import re
from functools import cached_property

from deskhand.documents.blocks import Block, table_blocks
from deskhand.documents.layout import framed, unframed, wording
from deskhand.documents.layout.flows import flows
from deskhand.documents.layout.found import FoundTable
from deskhand.documents.layout.lines import Line, box_around
from deskhand.documents.layout.page_breaks import join_tables
from deskhand.documents.layout.pieces import Page, Piece
from deskhand.documents.layout.prose import paragraph_text, paragraphs
from deskhand.documents.layout.rules import Ruling
from deskhand.documents.layout.wrapping import LineJoiner
from deskhand.documents.tables.grid import Grid, to_table
from deskhand.documents.tables.model import Placement, Row
from deskhand.protocol.library import Box
from msgspec.structs import replace

# In sizes of the type.
_TOUCHING = 0.25
_TITLE_REACH = 3.5

_MAX_TITLE = 200  # characters
_MAX_CAPTIONS = 3  # paragraphs above a table that may name it
_SENTENCE_END = re.compile(r"(?<=[a-z)]\.) (?=[A-Z])|(?<=。)(?=.)")
_CAPTION = re.compile(r"(table|表) ?\d", re.IGNORECASE)


def page_blocks(page: Page, *, guess_headings: bool = True) -> list[Block]:
    """For a page that is read by itself."""
    return join_tables(unjoined_blocks(page, guess_headings=guess_headings))


def unjoined_blocks(page: Page, *, guess_headings: bool = True) -> list[Block]:
    """For `page_breaks.join_tables`. Even a lone row is a table here, since it may end one from the page before."""
    pieces = [piece for piece in page.pieces if piece.text and not piece.text.isspace()]
    return _PageReader(replace(page, pieces=pieces), guess_headings).read() if pieces else []


class _PageReader:
    def __init__(self, page: Page, guess_headings: bool) -> None:
        self._page = page
        self._guess_headings = guess_headings
        self._usual_size = sorted([piece.size for piece in page.pieces])[len(page.pieces) // 2]
        self._joiner = LineJoiner(page.pieces)
        self._blocks: list[Block] = []
        self._above: list[tuple[Block, Box]] = []  # the paragraphs since the last table
        self._heading_level = 1

    def read(self) -> list[Block]:
        page_flows = flows(self._page.pieces)
        tables = []
        if any(unframed.is_row(line) for flow in page_flows for line in flow) or len(page_flows) > 2:
            tables, rest = self._framed_tables()
            if tables:
                page_flows = flows(rest)
        for flow in page_flows:
            # Each framed table is read before the first line that is below it.
            start = 0
            for index, line in enumerate(flow if tables else ()):
                while tables and _is_below(line, tables[0]):
                    self._add_lines(flow[start:index])
                    self._add_table(tables.pop(0))
                    start = index
            self._add_lines(flow[start:])
        for table in tables:
            self._add_table(table)
        return self._blocks

    @cached_property
    def _ruling(self) -> Ruling:
        return Ruling(self._page.find_rules(), reach=_TOUCHING * self._usual_size)

    def _framed_tables(self) -> tuple[list[FoundTable], list[Piece]]:
        """From the top, and the pieces outside them."""
        tables = []
        rest = self._page.pieces
        for frame in framed.find_frames(self._ruling):
            inside = [piece for piece in rest if frame.holds(piece)]
            if table := framed.read_table(frame, inside, self._ruling, self._joiner):
                tables.append(table)
                rest = [piece for piece in rest if not frame.holds(piece)]
        return sorted(tables, key=lambda table: table.boxes[0][1]), rest

    def _add_lines(self, lines: list[Line]) -> None:
        done = 0
        for found in unframed.table_ranges(lines):
            if table := unframed.read_table(lines[found.start : found.stop], self._ruling, self._joiner):
                self._add_prose(lines[done : found.start])
                self._add_table(table)
                done = found.stop
        self._add_prose(lines[done:])

    def _add_prose(self, lines: list[Line]) -> None:
        page = self._page
        for paragraph, is_heading in paragraphs(lines, self._usual_size if self._guess_headings else None):
            box = box_around(paragraph)
            if is_heading:
                text = self._joiner.join(line.text for line in paragraph)
                block = Block(text, "heading", level=self._heading_level, page=page.number, box=self._shown(box))
                self._heading_level = 2  # a page's first heading stands above the others on it
            else:
                block = Block(paragraph_text(paragraph, self._joiner), page=page.number, box=self._shown(box))
            self._blocks.append(block)
            self._above.append((block, box))

    def _add_table(self, found: FoundTable) -> None:
        page = self._page
        self._blocks += [Block(text, page=page.number) for text in found.captions]
        captions = [*self._captions_above(found), *found.captions]
        header = [text for row in found.rows[: found.header_rows] for text in row]
        grid = Grid(
            rows=[
                Row(cells, page=page.number, box=self._shown(box))
                for cells, box in zip(found.rows, found.boxes, strict=True)
            ],
            merges=found.merges,
            header_rows=found.header_rows,
            title=" ".join(text for text in captions if not _is_only_units(text))[-_MAX_TITLE:],
            units=next(filter(wording.is_units, [*header[:1], *reversed(captions)]), ""),
        )
        columns = tuple((left / page.width, right / page.width) for left, right in found.columns)
        table = replace(to_table(grid), placement=Placement(columns, header_stands_out=found.header_stands_out))
        self._blocks += table_blocks(table)
        self._above = []

    def _captions_above(self, table: FoundTable) -> list[str]:
        """The short lines right above it, or else the sentence that leads into it."""
        captions: list[str] = []
        top = table.boxes[0][1]
        for block, (_, block_top, _, block_bottom) in reversed(self._above[-_MAX_CAPTIONS:]):
            if not -self._usual_size < top - block_bottom < _TITLE_REACH * self._usual_size:
                break
            is_prose = block.text.endswith((".", ":", "。", "：")) or len(block.text) > _MAX_TITLE
            if is_prose and not _CAPTION.match(block.text):
                lead = _SENTENCE_END.split(block.text.replace("\n", " "))[-1]
                if wording.is_label(lead) and len(lead) <= _MAX_TITLE and all(map(_is_only_units, captions)):
                    captions.insert(0, lead)
                break
            captions[:0] = block.text.splitlines()
            top = block_top
        return captions

    def _shown(self, box: Box) -> Box | None:
        page = self._page
        if not page.boxed:
            return None
        left, top, right, bottom = box
        return left / page.width, top / page.height, right / page.width, bottom / page.height


def _is_below(line: Line, table: FoundTable) -> bool:
    left, top, right, _ = table.boxes[0]
    return line.middle > top and line.left < right and left - (right - left) / 2 < line.right


def _is_only_units(text: str) -> bool:
    return wording.is_units(text) and text.lower().startswith(("(", "（", "in ", "单位", "單位", "金额单位", "amounts", "all "))
