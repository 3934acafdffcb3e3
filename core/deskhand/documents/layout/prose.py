"""The lines outside tables, as paragraphs and as headings that are guessed from the type."""

import itertools
import re
from collections.abc import Iterator

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line
from deskhand.documents.layout.pieces import Piece
from deskhand.documents.layout.wrapping import SOFT_HYPHEN, LineJoiner, fills

# In sizes of the type.
_LARGE_TYPE = 1.15
_LINE_STEP = 1.65
_WIDE_LINE_STEP = 2.5  # of double-spaced text

_MAX_HEADING_LINES = 4
_FULL_LINE = 40  # letters; a shorter one was only wrapped if the next begins in lower case
_NARROW_LINE = 15
_NEARLY_FULL = 0.7
_TITLE = re.compile(r"(?=.*[^\W\d]{2})[^a-z].{1,100}[^.,;。，]")


def body_size(pieces: list[Piece]) -> float:
    """Of the page's ordinary text. The many small cells of a table do not make its prose look large."""
    sizes = sorted([piece.size for piece in pieces])
    of_long_lines = sorted([piece.size for piece in pieces if len(piece.text) >= _FULL_LINE and not piece.bold])
    usual = sizes[len(sizes) // 2]
    if len(of_long_lines) > _MAX_HEADING_LINES:
        return max(usual, of_long_lines[len(of_long_lines) * 3 // 4])
    return usual


def paragraphs(lines: list[Line], usual_size: float | None) -> Iterator[tuple[list[Line], bool]]:
    """The lines of each, and whether it is a heading. Without a `usual_size`, none is."""
    for is_heading, run in itertools.groupby(lines, lambda line: _is_heading(line, usual_size)):
        group = list(run)
        if is_heading and len(group) <= _MAX_HEADING_LINES:
            yield group, True
            continue
        start = 0
        for index in range(1, len(group)):
            if not _is_same_paragraph(group[index - 1], group[index]):
                yield group[start:index], False
                start = index
        yield group[start:], False


def paragraph_text(lines: list[Line], joiner: LineJoiner) -> str:
    """Lines that were wrapped are joined. Those of an address, a list or a listing stay apart."""
    if len(lines) == 1:
        return joiner.join([lines[0].text])
    right = max([line.right for line in lines])
    runs = [[lines[0].text]]
    for above, line in itertools.pairwise(lines):
        if _was_wrapped(above, line, right):
            runs[-1].append(line.text)
        else:
            runs.append([line.text])
    return "\n".join([joiner.join(run) for run in runs])


def _is_heading(line: Line, usual_size: float | None) -> bool:
    if usual_size is None:
        return False
    stands_out = line.size > _LARGE_TYPE * usual_size or line.bold
    return stands_out and bool(_TITLE.fullmatch(line.text))


def _is_same_paragraph(above: Line, line: Line) -> bool:
    if above.size > _LARGE_TYPE * line.size or line.size > _LARGE_TYPE * above.size:
        return line.text[0].islower() and line.cells[-1].paragraph == above.cells[-1].paragraph
    paragraph = line.cells[-1].paragraph
    if paragraph is not None and paragraph == above.cells[-1].paragraph:
        return True
    step = line.middle - above.middle
    if line.left > above.right or above.left > line.right or step > _WIDE_LINE_STEP * line.size:
        return False
    if paragraph is None and step < _LINE_STEP * line.size:
        return True
    if above.bold != line.bold:
        return False
    # Some programs make a paragraph of each line.
    text = above.cells[-1].text
    is_unfinished = wording.length(text) >= _NARROW_LINE and not text.endswith((".", ":", "。", "：", "；"))
    if line.cells[0].text[0].islower():
        return is_unfinished
    is_as_wide = above.right > line.right - 2 * line.size
    is_full = is_as_wide and wording.length(text) >= _FULL_LINE
    return is_unfinished and step < _LINE_STEP * 1.2 * line.size and (is_full or wording.ends_open(text))


def _was_wrapped(above: Line, line: Line, right: float) -> bool:
    last, first = above.cells[-1], line.cells[0]
    if len(line.cells) > 1 or wording.is_list_mark(first.text.partition(" ")[0]):
        return False
    if last.text[-1] == SOFT_HYPHEN or (last.text[-1] == "-" and last.text[-2:-1].isalpha()):
        return True
    if "=" in last.text or "<-" in last.text or last.text[0] in "#>" or last.text[-1] in "{}":
        return False  # source code
    letters = wording.length(last.text)
    if first.text[0].islower():
        return letters >= _NARROW_LINE and above.right - above.left >= _NEARLY_FULL * (right - above.left)
    is_long = letters >= (_NARROW_LINE if wording.is_wide(last.text[-1]) else _FULL_LINE)
    return (is_long or wording.ends_open(last.text)) and fills(last, first, right)
