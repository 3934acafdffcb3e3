"""Puts what was filled in beside its label."""

from msgspec.structs import replace

from deskhand.documents import inline
from deskhand.documents.readers.pdf_content.annotations import Entry
from deskhand.documents.readers.pdf_content.runs import Layer, Line, Run, moved
from deskhand.protocol.base import Value
from deskhand.protocol.library import Box

_BLANK_SIGNS = frozenset("_.… \xa0＿")  # that draw the line to write on
_COLONS = (":", "：")
_USUAL_SIZE = 10.0  # points, on a page with no text
_CHARACTER_WIDTH = 0.5  # as a share of the type's size

# In points.
_OVERLAP = 3  # that a field may have with its label
_LABEL_REACH = 25
_LABEL_ABOVE_REACH = 12


class _Thing(Value):
    """A line of the page's own text, or else a field."""

    box: Box
    line: Line | None = None


def filled_in(layer: Layer, entries: list[Entry]) -> Layer:
    """For lines of single glyphs. An entry with no label of its own stays where it is, as a cell of a table does."""
    boxes = [moved(entry.box, layer.matrix) for entry in entries]
    filled = [(entry, box) for entry, box in zip(entries, boxes, strict=True) if entry.text]
    lines = [line for line in (_without_blanks(line, filled) for line in layer.lines) if line.text.strip()]
    things = [_Thing(line.box, line) for line in lines] + [_Thing(box) for box in boxes]
    size = sorted(line.main.size for line in lines)[len(lines) // 2] if lines else _USUAL_SIZE
    loose = []
    for entry, box in sorted(filled, key=lambda pair: pair[1]):
        others = [thing for thing in things if thing.box is not box]
        if not _join_label(entry, box, others):
            loose.append(_own_line(entry, box, others, size))
    return replace(layer, lines=_from_the_top(lines + loose) if loose else lines)


def _without_blanks(line: Line, filled: list[tuple[Entry, Box]]) -> Line:
    line_box = line.box
    spans = [(box[0], box[2]) for entry, box in filled if entry.kind != "remark" and _is_level(line_box, box)]

    def is_covered(run: Run) -> bool:
        is_blank = run.text in _BLANK_SIGNS or run.text in ("☐", "□")
        return is_blank and any(left <= (run.left + run.right) / 2 <= right for left, right in spans)

    return replace(line, runs=[run for run in line.runs if not is_covered(run)])


def _join_label(entry: Entry, box: Box, others: list[_Thing]) -> bool:
    """Writes the entry into its label's line. Returns False if it has no such label."""
    left, _, right, _ = box
    level = [thing for thing in others if _is_level(thing.box, box)]
    around = [thing.line for thing in level if thing.line and thing.box[0] < left and right < thing.box[2]]
    if around and entry.kind != "remark":  # a blank in a sentence
        _write(around[0], entry.text, box)
        return True
    before = _before(box, level)
    after = min((thing for thing in level if thing.box[0] >= right - _OVERLAP), key=_left_of, default=None)
    if entry.kind == "tick":
        label = _label_of_tick(box, before, after)
        if label:
            _write(label, entry.text, box)
        return label is not None
    if before and before.line and before.line.text.rstrip(" _").endswith((*_COLONS, "$")):
        _write(before.line, entry.text, box)
        return True
    if entry.kind == "remark":
        return False
    if before and before.line:
        is_close = left - before.box[2] <= _LABEL_REACH
        is_cell = after is not None and (after.line is None or not is_close)
        label = None if is_cell else before.line
    else:
        label = _label_above(box, others)
    if label:
        _write_after_colon(label, entry.text)
    return label is not None


def _before(box: Box, level: list[_Thing]) -> _Thing | None:
    """A label's line to write on may reach under the field."""
    before = [thing for thing in level if thing.box[0] < box[0] - _OVERLAP and thing.box[2] < box[2]]
    return max(before, key=lambda thing: thing.box[2], default=None)


def _label_of_tick(box: Box, before: _Thing | None, after: _Thing | None) -> Line | None:
    """The nearer neighbour. Text that ends in a colon is the question, and labels a box only if nothing else does."""
    gaps = []
    if after and after.line and after.box[0] - box[2] <= _LABEL_REACH:
        gaps.append((after.box[0] - box[2], after.line))
    if before and before.line:
        is_question = before.line.text.rstrip().endswith(_COLONS)
        gap = _LABEL_REACH if is_question else box[0] - before.box[2]
        if gap <= _LABEL_REACH:
            gaps.append((gap, before.line))
    return min(gaps, key=lambda pair: pair[0])[1] if gaps else None


def _label_above(box: Box, others: list[_Thing]) -> Line | None:
    """None for the first of a column of fields: what is above that is a table's header."""
    left, top, right, bottom = box
    column = [thing for thing in others if thing.box[0] < right - _OVERLAP and left + _OVERLAP < thing.box[2]]
    above = max((thing for thing in column if thing.box[1] < top), key=_top_of, default=None)
    below = min((thing for thing in column if thing.box[1] >= bottom - _OVERLAP), key=_top_of, default=None)
    if above is None or top - above.box[3] > _LABEL_ABOVE_REACH:
        return None
    if below and below.line is None and below.box[1] - bottom <= _LABEL_ABOVE_REACH:
        return None
    return above.line


def _write(line: Line, text: str, box: Box) -> None:
    main = line.main
    middle = (box[0] + box[2]) / 2
    place = len([run for run in line.runs if run.left < middle])
    line.runs.insert(place, _run(f" {text} ", box, main.baseline, main.size))


def _write_after_colon(label: Line, text: str) -> None:
    while label.runs[-1].text.isspace():
        label.runs.pop()
    colon = "" if label.text.endswith((*_COLONS, "?")) else ":"
    last = label.runs[-1]
    label.runs.append(replace(label.main, text=f"{colon} {text}", left=last.left, right=last.right, struck=False))


def _own_line(entry: Entry, box: Box, others: list[_Thing], size: float) -> Line:
    level = [thing.line for thing in others if thing.line and _is_level(thing.box, box)]
    text = entry.text
    if entry.kind == "remark":
        text = inline.comment(text, author=entry.author)
    elif entry.label and not any(_is_level(thing.box, box) for thing in others):
        text = f"{entry.label.rstrip(': ')}: {text}"
    _, top, _, bottom = box
    baseline = level[0].main.baseline if level else min(top + 1.5 * size, (top + bottom) / 2 + size / 3)
    return Line([_run(text, box, baseline, size)])


def _run(text: str, box: Box, baseline: float, size: float) -> Run:
    left = box[0]
    right = min(box[2], left + len(text) * _CHARACTER_WIDTH * size)
    return Run(text, left, top=baseline - size, right=right, bottom=baseline + size / 4, baseline=baseline, size=size)


def _from_the_top(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (round(line.main.baseline), line.box[0]))


def _is_level(box: Box, other: Box) -> bool:
    """Whether the middle of either is beside the other."""
    return box[1] <= (other[1] + other[3]) / 2 <= box[3] or other[1] <= (box[1] + box[3]) / 2 <= other[3]


def _left_of(thing: _Thing) -> float:
    return thing.box[0]


def _top_of(thing: _Thing) -> float:
    return thing.box[1]
