"""A page's blocks in reading order: headings, paragraphs and the rows of its tables."""

from functools import cached_property, partial

from msgspec.structs import replace

from deskhand.documents.blocks import Block, table_blocks
from deskhand.documents.layout import framed, unframed
from deskhand.documents.layout.captions import captions_above, title_of, units_of
from deskhand.documents.layout.drawing_order import DrawingOrder
from deskhand.documents.layout.flows import flows
from deskhand.documents.layout.found import FoundTable
from deskhand.documents.layout.lines import Line, box_around
from deskhand.documents.layout.page_breaks import join_tables
from deskhand.documents.layout.pieces import Page, Piece
from deskhand.documents.layout.prose import body_size, paragraph_text, paragraphs
from deskhand.documents.layout.rules import Ruling
from deskhand.documents.layout.wrapping import LineJoiner
from deskhand.documents.tables.grid import Grid, to_table
from deskhand.documents.tables.model import Placement, Row
from deskhand.protocol.library import Box

_TOUCHING = 0.25  # sizes of the type
_NO_RULING = Ruling((), reach=0)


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
        self._usual_size = body_size(page.pieces)
        self._joiner = LineJoiner(page.pieces)
        self._order = DrawingOrder(page.pieces)
        self._blocks: list[Block] = []
        self._above: list[tuple[list[Line], str]] = []  # the paragraphs since the last table
        self._heading_level = 1

    def read(self) -> list[Block]:
        page_flows = flows(self._page.pieces, self._page.height)
        tables: list[FoundTable] = []
        if _may_have_table(page_flows):
            tables, rest = self._framed_tables()
            if tables:
                page_flows = flows(rest, self._page.height)
        page_flows = page_flows or [[]]
        homes = [min(page_flows, key=partial(_distance, table=table)) for table in tables]
        for flow in page_flows:
            done = 0
            for table, home in zip(tables, homes, strict=True):
                if home is flow:
                    above = sum(line.middle < table.boxes[0][1] for line in flow)
                    self._add_lines(flow[done:above])
                    self._add_table(table)
                    done = above
            self._add_lines(flow[done:])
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
            ruling = self._ruling if len(found) > 1 else _NO_RULING
            if table := unframed.read_table(lines[found.start : found.stop], ruling, self._joiner, self._order):
                self._add_prose(lines[done : found.start])
                self._add_table(table)
                done = found.stop
        self._add_prose(lines[done:])

    def _add_prose(self, lines: list[Line]) -> None:
        page = self._page
        for paragraph, is_heading in paragraphs(lines, self._usual_size if self._guess_headings else None):
            box = self._shown(box_around(paragraph)) if page.boxed else None
            if is_heading:
                text = self._joiner.join(line.text for line in paragraph)
                block = Block(text, "heading", level=self._heading_level, page=page.number, box=box)
                self._heading_level = 2  # a page's first heading stands above the others on it
            else:
                block = Block(paragraph_text(paragraph, self._joiner), page=page.number, box=box)
            self._blocks.append(block)
            self._above.append((paragraph, block.text))

    def _add_table(self, found: FoundTable) -> None:
        page = self._page
        self._blocks += [Block(text, page=page.number) for text in found.captions]
        captions = [*captions_above(found.boxes[0][1], self._above), *found.captions]
        grid = Grid(
            rows=[
                Row(cells, page=page.number, box=self._shown(box))
                for cells, box in zip(found.rows, found.boxes, strict=True)
            ],
            merges=found.merges,
            header_rows=found.header_rows,
            title=title_of(captions),
            units=units_of(captions),
        )
        columns = tuple((left / page.width, right / page.width) for left, right in found.columns)
        table = replace(to_table(grid), placement=Placement(columns, header_stands_out=found.header_stands_out))
        self._blocks += table_blocks(table)
        self._above = []

    def _shown(self, box: Box) -> Box | None:
        page = self._page
        if not page.boxed:
            return None
        left, top, right, bottom = box
        return left / page.width, top / page.height, right / page.width, bottom / page.height


def _may_have_table(page_flows: list[list[Line]]) -> bool:
    """Cells stand side by side in a line or, if they are tall, each in a flow of its own."""
    rows = [line for flow in page_flows for line in flow if len(line.cells) > 1 and not unframed.is_list_item(line)]
    return len(page_flows) > 2 or len(rows) > 1


def _distance(flow: list[Line], table: FoundTable) -> float:
    """To its nearest line. One that is beside the table, not above or below it, counts as far."""
    left, top, right, _ = table.boxes[0]
    bottom = table.boxes[-1][3]
    distances = [
        max(top - line.bottom, line.top - bottom, 0) + 2 * max(left - line.right, line.left - right, 0) for line in flow
    ]
    return min(distances, default=0)
