"""Splits delimited text into its rows' fields, without letting a stray quote swallow rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from deskhand.common.messages import message
from deskhand.documents import limits
from deskhand.documents.blocks import UnreadableError

MAX_UNCLOSED_QUOTES = 1000  # each may have the rest of the file searched for its end

_DELIMITERS = "\t;|,，；"  # of two that fit equally well, the earlier is less likely to be part of a cell
_END_OF_FILE = "\x1a"  # as DOS programs mark it
_SAMPLE_LINES = 300
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*')  # Excel's own hint
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_NUMBER_WITH_COMMA = re.compile(r"-?[\d.]+(?:,\d+)?|-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports make Excel keep the zeros of ="00731"


class Records:
    def __init__(self, lines: list[str], delimiter: str) -> None:
        self.delimiter = delimiter
        # By the rows' numbers, and complete once all rows have been taken.
        self.field_counts = [0]
        self.unclosed: list[int] = []
        self.swallowing: list[int] = []  # rows with a quoted cell of several lines, each of which looks like a row
        self._lines = lines

    def __iter__(self) -> Iterator[list[str]]:
        for fields in self._split():
            self.field_counts.append(len(fields))
            yield [_without_formula(field) for field in fields] if '="' in "".join(fields) else fields

    def _split(self) -> Iterator[list[str]]:
        start = 0
        while start < len(self._lines):
            first = start
            rest = (self._lines[index] + "\n" for index in range(first, len(self._lines)))
            reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            try:
                for fields in reader:
                    end = first + reader.line_num
                    if end > start + 1:
                        self._check_for_rows(self._lines[start:end])
                    start = end
                    yield fields
            except csv.Error:
                lines = self._lines[start : first + reader.line_num]
                record = "\n".join(lines) if self._has_closed_quotes(lines) else self._without_open_quote(lines[0])
                start += record.count("\n") + 1
                yield next(csv.reader([record], delimiter=self.delimiter, skipinitialspace=True), [])

    def _check_for_rows(self, lines: list[str]) -> None:
        separators = self.field_counts[-1] - 1
        if separators > 0 and all(line.count(self.delimiter) == separators for line in lines):
            self.swallowing.append(len(self.field_counts))

    def _has_closed_quotes(self, lines: list[str]) -> bool:
        """Whether a record's only fault is what follows a closing quote, as in `"12" pipe`."""
        is_padded = re.search(rf'[^{re.escape(self.delimiter)}]" +(?:{re.escape(self.delimiter)}|$)', lines[-1])
        return sum(line.count('"') for line in lines) % 2 == 0 and (len(lines) == 1 or bool(is_padded))

    def _without_open_quote(self, line: str) -> str:
        self.unclosed.append(len(self.field_counts))
        if len(self.unclosed) > MAX_UNCLOSED_QUOTES:
            raise UnreadableError(
                message(
                    "document.unclosed_quotes",
                    "damaged: over {count:,} quotes are not closed, the first in row {number}",
                    count=MAX_UNCLOSED_QUOTES,
                    number=self.unclosed[0],
                )
            )
        separator = re.escape(self.delimiter)
        # The first quote that begins a cell and is not followed by one that ends it.
        return re.sub(rf'(^|{separator}) *"(?!(?:[^"]|"")*" *(?:{separator}|$))', r"\1", line, count=1)


def records(text: str) -> Records:
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    lines = text.removesuffix(_END_OF_FILE).replace("\0", "").split("\n")  # exports of fixed width pad with NUL
    if declared := _DECLARED_DELIMITER.fullmatch(lines[0]):
        return Records(lines[1:], declared[1])
    return Records(lines, _delimiter(lines[:_SAMPLE_LINES]))


def _without_formula(field: str) -> str:
    found = _KEPT_AS_TEXT.fullmatch(field)
    return found[1] if found else field


def _delimiter(sample: list[str]) -> str:
    """csv.Sniffer is misled by titles and decimal commas."""
    scores = {candidate: _regularity(sample, candidate) for candidate in _DELIMITERS}
    best = max(scores, key=lambda candidate: scores[candidate])
    if best != "," or _regularity([_COMMA_IN_NUMBER.sub("", line) for line in sample], ",") > 0:
        return best
    # All the commas stand between digits.
    other = max(_DELIMITERS.replace(",", ""), key=lambda candidate: scores[candidate])
    is_one_column = "," not in sample[0] and all(map(_NUMBER_WITH_COMMA.fullmatch, sample[1:]))
    return other if is_one_column or scores[other] * 2 > scores[","] else ","


def _regularity(sample: list[str], delimiter: str) -> int:
    """How many rows have the commonest width."""
    widths = Counter(len(fields) for fields in Records(sample, delimiter) if len(fields) > 1)
    return max(widths.values(), default=0)
