"""A line's text with what is raised, lowered or struck out written as such."""

import bisect
import itertools

from msgspec.structs import replace

from deskhand.documents import inline
from deskhand.documents.readers.pdf_content.runs import Line, Run

_MAX_MARK_LENGTH = 12  # characters; longer text in small type stands beside an initial or a large figure
_MAX_STRAY_LENGTH = 4

# As shares of the size of the main text.
_SMALL = 0.9
_TINY = 0.4
_RAISED = 0.15
_RAISED_AT_FULL_SIZE = 0.25
_LOWERED = 0.08
_HIGHEST = 0.8
_TOUCHING = 0.3


def written(line: Line) -> str:
    if len(line.runs) == 1 and not line.runs[0].struck:
        return line.runs[0].text
    parts = []
    spans = _spans(line.runs)
    main = _main_text(spans)
    for struck, group in itertools.groupby(spans, lambda span: span.struck):
        text = "".join([_shifted(span, main) for span in group])
        parts.append(_struck_out(text) if struck else text)
    return "".join(parts)


def strays(lines: list[Line]) -> list[tuple[Line, Line]]:
    """Raised marks that were drawn apart from their text, each with the line that it belongs to."""
    short = [line for line in lines if len(line.runs[0].text) <= _MAX_STRAY_LENGTH]
    if not short:
        return []
    usual_size = sorted([line.runs[0].size for line in lines])[len(lines) // 2]
    small = [line for line in short if line.main.size <= _SMALL * usual_size]
    candidates = [line for line in small if len(line.text.strip()) <= _MAX_STRAY_LENGTH]
    if not candidates:
        return []
    hosts = sorted(lines, key=lambda line: line.main.baseline)
    baselines = [line.main.baseline for line in hosts]
    pairs = []
    for mark in candidates:
        run = mark.main
        first = bisect.bisect_right(baselines, run.baseline)
        last = bisect.bisect_right(baselines, run.baseline + run.size)
        if host := next((line for line in hosts[first:last] if _is_mark_on(run, line)), None):
            pairs.append((mark, host))
    return pairs


def is_inside_a_run(mark: Line, host: Line) -> bool:
    """Such a mark can only be placed among single glyphs."""
    left, _, right, _ = mark.box
    return any(run.left < left and right < run.right for run in host.runs)


def with_strays_in_place(lines: list[Line], pairs: list[tuple[Line, Line]]) -> list[Line]:
    if not pairs:
        return lines
    for mark, host in reversed(pairs):
        left = mark.box[0]
        place = len([run for run in host.runs if (run.left + run.right) / 2 < left])
        host.runs[place:place] = mark.runs
    placed = {id(mark) for mark, _ in pairs}
    return [line for line in lines if id(line) not in placed]


def _is_mark_on(mark: Run, line: Line) -> bool:
    main = line.main
    left, _, right, _ = line.box
    is_small = _TINY * main.size <= mark.size <= _SMALL * main.size
    is_raised = _RAISED * main.size <= main.baseline - mark.baseline <= _HIGHEST * main.size
    return is_small and is_raised and left < mark.left <= right + _TOUCHING * main.size


def _spans(runs: list[Run]) -> list[Run]:
    """Neighbours of one size and height as one run."""
    spans = []
    for _, group in itertools.groupby(runs, lambda run: (run.size, round(run.baseline), run.struck)):
        first, *others = group
        spans.append(replace(first, text=first.text + "".join([run.text for run in others])) if others else first)
    return spans


def _main_text(spans: list[Run]) -> Run:
    """The longest span of the largest type. A bullet in large type does not count."""
    worded = [span for span in spans if any(map(str.isalnum, span.text))] or spans
    return max(worded, key=lambda span: (span.size, len(span.text.strip())))


def _shifted(span: Run, main: Run) -> str:
    text = span.text
    rise = main.baseline - span.baseline
    if not rise or len(text.strip()) > _MAX_MARK_LENGTH or span.size < _TINY * main.size:
        return text
    if not any(map(str.isalnum, text)):  # such as a small currency sign at the top of its figure
        return text
    if span.size > _SMALL * main.size:
        is_mark = len(text.strip()) <= _MAX_STRAY_LENGTH and rise >= _RAISED_AT_FULL_SIZE * main.size
        return inline.raised(text) if is_mark else text
    if rise >= _RAISED * main.size:
        return inline.raised(text)
    return inline.lowered(text) if rise <= -_LOWERED * main.size else text


def _struck_out(text: str) -> str:
    """Strokes over signs alone are part of a symbol or a drawing."""
    return inline.struck_out(text) if any(map(str.isalnum, text)) else text
