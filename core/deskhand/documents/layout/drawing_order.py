"""What the order of drawing says about a table's rows.

Most programs draw a table cell by cell. A wrapped cell is then finished before the one to its right is begun,
so the lines of one row are drawn in turns, however they are spaced and aligned.
"""

import itertools
from functools import cached_property

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line
from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.wrapping import is_divided_figure


class DrawingOrder:
    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces

    def tied_lines(self, lines: list[Line]) -> set[int]:
        """The indexes of the lines that are in one row with the line before them."""
        turns = [
            [self._turns[place] for cell in line.cells if (place := (cell.left, cell.top)) in self._turns]
            for line in lines
        ]
        latest_above = list(itertools.accumulate((max(line, default=0) for line in turns), max))
        earliest_below = list(
            itertools.accumulate((min(line, default=len(self._pieces)) for line in turns[::-1]), min)
        )[::-1]
        starts = [index for index in range(1, len(lines)) if latest_above[index - 1] <= earliest_below[index]]
        if not starts:
            return set()  # it was drawn column by column
        tied: set[int] = set()
        for start, end in itertools.pairwise([0, *starts, len(lines)]):
            if end - start > 1 and self._is_one_row(sorted(itertools.chain(*turns[start:end]))):
                tied.update(range(start + 1, end))
        return tied

    def _is_one_row(self, turns: list[int]) -> bool:
        """It never goes back to a column further left, and has no figure under another."""
        for before, piece in itertools.pairwise(self._pieces[turn] for turn in turns):
            if piece.right <= before.left:
                return False
            above, below = before.text.strip(), piece.text.strip()
            are_figures = piece.left < before.right and wording.is_amount(above) and wording.is_amount(below)
            if are_figures and not is_divided_figure(above, below):
                return False
        return True

    @cached_property
    def _turns(self) -> dict[tuple[float, float], int]:
        """By each piece's top left corner. Pieces from OCR were not drawn, and have no paragraph."""
        return {(piece.left, piece.top): turn for turn, piece in enumerate(self._pieces) if piece.paragraph is not None}
