"""Credit for a table that a question points to. Made of figures, it has too few words to compete with prose."""

import itertools
import re

from deskhand.common.table_text import is_row
from deskhand.library.index.name_words import words
from deskhand.system.terms import query_terms, stems, terms

# On the scale of the fused scores, from 0 to 1.
YEAR_CREDIT = 0.35
TITLE_CREDIT = 0.2

TITLE_LINES = 3  # above the header
MAX_TITLE_LENGTH = 120
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class TableClues:
    def __init__(self, question: str) -> None:
        self.years = set(filter(_YEAR.fullmatch, words(question)))
        asked = [stem for stem in stems(" ".join(query_terms(question))) if not stem.isdigit()]
        self._pairs = [{first, second} for first, second in itertools.pairwise(asked) if first != second]

    def credit(self, passage: str) -> float:
        """For a column of a year that is asked about, and for a title that the question has two words in a row of."""
        lines = [line for line in passage.split("\n") if line]
        header = next((number for number, line in enumerate(lines) if is_row(line)), None)
        if header is None:
            return 0
        credit = 0.0
        if self.years.intersection(_YEAR.findall(lines[header])):
            credit += YEAR_CREDIT
        title = _title_stems(lines[max(0, header - TITLE_LINES) : header])
        if any(pair <= title for pair in self._pairs):
            credit += TITLE_CREDIT
        return credit


def _title_stems(lines: list[str]) -> set[str]:
    nearest_headings = [line.rpartition(" › ")[2] for line in lines]
    return set(stems(terms(" ".join(text for text in nearest_headings if len(text) < MAX_TITLE_LENGTH))))
