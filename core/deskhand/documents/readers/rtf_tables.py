"""RTF's tables, which are only rows of cells, each with the position of its right edge."""

import bisect
from dataclasses import dataclass

from deskhand.documents.flow.paragraphs import Flow
from deskhand.documents.flow.tables import Cell, add_table

_SAME_EDGE = 60  # twentieths of a point
TABLE_WORDS = frozenset("trowd trhdr trleft clvmrg clmrg cellx cell row".split())


@dataclass
class _Definition:
    right: int = 0
    joins_above: bool = False
    joins_left: bool = False


class TableBuilder:
    """The table that is being read in a flow."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.cell = Flow(flow)
        self._rows: list[list[tuple[int, int, Cell]]] = []  # each cell with its left and right edge
        self._cells: list[Flow] = []  # of the current row
        self._definitions = [_Definition()]  # the last is still being given
        self._left = 0
        self._is_header = False
        self._header_rows = 0
        self.is_in_row = False

    def obey(self, word: str, number: int) -> None:
        match word:
            case "trowd":
                self.is_in_row = True
                self._definitions = [_Definition()]
                self._left = 0
                self._is_header = False
            case "trhdr":
                self._is_header = True
            case "trleft":
                self._left = number
            case "clvmrg":
                self._definitions[-1].joins_above = True
            case "clmrg":
                self._definitions[-1].joins_left = True
            case "cellx":
                self._definitions[-1].right = number
                self._definitions.append(_Definition())
            case "cell":
                self._cells.append(self.cell)
                self.cell = Flow(self._flow)
            case "row":
                self.is_in_row = False
                self._end_row()

    def end(self) -> None:
        """Adds the table to the flow, if there is one."""
        if self.cell.has_text or self.cell.blocks:
            self.obey("cell", 0)
        if self._cells:
            self._end_row()
        if not self._rows:
            return
        edges: list[int] = []
        for edge in sorted({edge for row in self._rows for left, right, _ in row for edge in (left, right)}):
            if not edges or edge - edges[-1] > _SAME_EDGE:
                edges.append(edge)
        rows = []
        for row in self._rows:
            for left, right, cell in row:
                cell.columns = bisect.bisect(edges, right) - bisect.bisect(edges, left)
            skipped = bisect.bisect(edges, row[0][0]) - 1
            indent = [Cell([], columns=skipped)] if skipped else []
            rows.append(indent + [cell for _, _, cell in row])
        add_table(self._flow, rows, header_rows=self._header_rows or None)
        self._rows = []
        self._header_rows = 0

    def _end_row(self) -> None:
        row: list[tuple[int, int, Cell]] = []
        definitions = iter(self._definitions[:-1])
        left = self._left
        for content in self._cells:
            definition = next(definitions, _Definition())
            right = definition.right if definition.right > left else left + 2 * _SAME_EDGE
            if definition.joins_left and row:
                first_left, _, first = row.pop()
                first.blocks += content.finish()
                row.append((first_left, right, first))
            else:
                row.append((left, right, Cell(content.finish(), continues=definition.joins_above)))
            left = right
        self._cells = []
        if row:
            if self._is_header and self._header_rows == len(self._rows):
                self._header_rows += 1
            self._rows.append(row)
