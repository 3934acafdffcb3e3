"""Cuts an answer into its sentences, list items and table rows, and a passage's lines into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.checking import remarks
from deskhand.common.citations import CODE, MARKER
from deskhand.common.formulas import FORMULA, is_displayed
from deskhand.common.table_text import split_cells

_CODE_OR_FORMULA = re.compile(f"{CODE}|{FORMULA.pattern}")
_LINE_START = re.compile(r"[\s>]*(?P<bullet>(?:[-*+•]|\d{1,3}[.)])\s+(?=\S)(?:\[[ xX]\] )?|\d{1,3}、)?")
_HEADING = re.compile(r"#{1,6}\s.*|(?:\*\*|__)[^*_\d.。]+(?:\*\*|__)[:：]?")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s:|-]+")
_MARKERS = rf"(?: ?{MARKER.pattern})*"
_SENTENCE_END = re.compile(rf"(?<![.!?])[.!?]+[\"'”’)*_]*{_MARKERS}(?=\s+[^\sa-z]|[\u4e00-\u9fff])")
_CHINESE_END = re.compile(rf"[。！？]+[”’）」*_]*{_MARKERS}")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Art|Sec|Fig|vs?|al|approx|e\.g|i\.e|[A-Z]"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.(?! ?[\[【])|\bal\.|\b(?:No|pp?)\.(?= \d))"
)
_LONGEST_ABBREVIATION = 8
_CONTRAST = re.compile(r"(?<=[,;])\s+(?=but\b|however\b|although\b)|(?<=[，；])(?=但|不过)")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    lead_in: str = ""  # the line that introduces its list or table
    header: tuple[str, ...] = ()  # of its table, if it is a row


def spans(answer: str) -> list[Span]:
    """In order, and without code, formulas that stand alone, headings and tables' headers."""
    if answer.startswith(("{", "[{", '["')):  # data for a program, which a marker would break
        return []
    masked = _CODE_OR_FORMULA.sub(_mask, answer)
    lines = list(re.finditer(r"[^\n]+", masked))
    found = []
    lead_in = ""
    header: tuple[str, ...] = ()
    for position, line in enumerate(lines):
        opening = _LINE_START.match(line[0])
        assert opening
        start = line.start() + opening.end()
        content = line[0][opening.end() :].rstrip()
        is_above_rule = position + 1 < len(lines) and _TABLE_RULE.fullmatch(lines[position + 1][0])
        if not re.search(r"\w", content):
            continue
        if "|" in content and is_above_rule:
            header = row_cells(content)
        elif "|" in content and header:
            found.append(Span(start, start + len(content), lead_in, header))
        elif _HEADING.fullmatch(content):
            header = ()
            lead_in = content
        else:
            header = ()
            context = lead_in if opening["bullet"] else ""
            found += [Span(start + first, start + last, context) for first, last in _parts(content)]
            if not opening["bullet"]:
                lead_in = content if content.endswith((":", "：")) else ""
    return found


def row_cells(row: str) -> tuple[str, ...]:
    return tuple(split_cells(row.strip().removeprefix("|").removesuffix("|")))


def sentences(line: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. Markers after a full stop belong to the sentence before."""
    ends = [match.end() for match in _CHINESE_END.finditer(line)]
    for match in _SENTENCE_END.finditer(line):
        nearby = _ABBREVIATION.finditer(line, max(0, match.start() - _LONGEST_ABBREVIATION), match.start() + 3)
        if not any(abbreviation.end() == match.start() + 1 for abbreviation in nearby):
            ends.append(match.end())
    start = 0
    for end in [*sorted(ends), len(line)]:
        text = line[start:end]
        if text.strip():
            yield end - len(text.lstrip()), start + len(text.rstrip())
        start = end


def _parts(line: str) -> Iterator[tuple[int, int]]:
    """Sentences. "The files don't say, but…" is two, so that what follows the admission is checked."""
    for start, end in sentences(line):
        contrast = _CONTRAST.search(line, start, end)
        if contrast and remarks.is_admission(line[start:end]):
            yield start, contrast.start()
            yield contrast.end(), end
        else:
            yield start, end


def _mask(match: re.Match[str]) -> str:
    """As long as the match. A block becomes blank, and what stands in a sentence becomes one word."""
    is_block = match[0].startswith(("```", "~~~")) or is_displayed(match[0])
    return ("\n" if is_block else "X") * len(match[0])
