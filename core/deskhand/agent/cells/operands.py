"""What is to be done with the rows or columns that a question names, and in which order they go in."""

import re
from collections.abc import Collection, Sequence

from deskhand.agent.cells.labels import Label, Mention, own_words
from deskhand.agent.cells.operations import Operation
from deskhand.agent.cells.question import Question
from deskhand.agent.cells.words import Cue, Word, is_of_a_date

MAX_OPERANDS = 12

_OPERATIONS: dict[frozenset[Cue], Operation] = {
    frozenset(): "look_up",
    frozenset({"change"}): "change",
    frozenset({"difference"}): "difference",
    frozenset({"change", "difference"}): "change",
    frozenset({"growth"}): "percent_change",
    frozenset({"growth", "percent"}): "percent_change",
    frozenset({"change", "percent"}): "percent_change",
    frozenset({"difference", "percent"}): "percent_change",
    frozenset({"percent"}): "share",
    frozenset({"ratio"}): "ratio",
    frozenset({"sum"}): "sum",
    frozenset({"average"}): "average",
    frozenset({"largest"}): "largest",
    frozenset({"smallest"}): "smallest",
}
_BEFORE_BASE = re.compile(r"\b(?:from|than|over|versus|vs|against|minus|(?:compar\w+|relative) (?:to|with))\b|[比较从]")
_WHOLE_FIRST = re.compile(r"\bwhat (?:percent\w*|proportion|share) of\b")
_RANGE = re.compile(r"\b(?:to|through|until)\b|[-–~到至]")


def operation_for(cues: Sequence[Word], *, named: int, of_percentages: bool) -> Operation | None:
    """`cues` are those that are no part of a name, in the question's order. None if they ask for several steps."""
    kinds = [word.cue for word in cues if word.cue and word.cue != "total"]
    is_percent_change = kinds[:1] == ["percent"] and bool({"change", "difference"}.intersection(kinds))
    if of_percentages and not is_percent_change:  # then "percentage" only says what the figures are
        kinds = [kind for kind in kinds if kind != "percent"]
    operation = _OPERATIONS.get(frozenset(kinds))
    if any(word.cue == "total" for word in cues):
        if operation in ("share", "ratio"):  # of a total that was not found
            return None
        if operation == "look_up" and named > 1:
            return "sum"
    return operation


def operands_for(
    operation: Operation, question: Question, named: Sequence[Mention], axis: Sequence[Label]
) -> Sequence[Label]:
    """`axis` has all the rows, or all the columns. Empty if the question does not settle them."""
    if operation == "look_up" and len(named) < 2:
        return [one.label for one in named]
    if operation in ("look_up", "sum", "average", "largest", "smallest"):
        series = _series(operation, question, named, axis)
        return series if 1 < len(series) <= MAX_OPERANDS else ()
    if operation in ("share", "ratio"):
        return _part_and_whole(operation, question, named) if len(named) == 2 else ()
    if len(named) == 2:
        return _new_and_base(operation, question, named)
    periods = _periods(axis)
    if not named:
        return periods[::-1] if len(periods) == 2 else ()
    if len(named) == 1 and named[0].label in periods[1:] and not _follows_base_word(question, named[0], named):
        return named[0].label, periods[periods.index(named[0].label) - 1]
    return ()


def _series(operation: Operation, question: Question, named: Sequence[Mention], axis: Sequence[Label]) -> list[Label]:
    labels = [one.label for one in named]
    plain = [label for label in axis if not (label.is_total or label.is_derived)]
    if not named:
        if periods := _periods(axis):
            return periods
        return plain if operation in ("largest", "smallest") and _is_one_list(axis) else []
    if len(named) != 2 or not _is_range(question, named):
        return labels
    ordered = _periods(axis, like=labels) if all(label.years for label in labels) else plain
    if not all(label in ordered for label in labels):
        return []
    first, last = sorted(map(ordered.index, labels))
    return ordered[first : last + 1]


def _is_one_list(axis: Sequence[Label]) -> bool:
    """Rows under several labels, or between totals, are not all of one kind. Nor are a price and a weight."""
    if any(label.is_column and not (label.is_in_sequence or label.is_total) for label in axis):
        return False
    return len({label.section for label in axis}) == 1 and not any(label.is_total for label in axis[:-1])


def _is_range(question: Question, named: Sequence[Mention]) -> bool:
    first, second = (own_words(one, named) for one in named)
    if _RANGE.search(question.text[first[-1].end : second[0].start]):
        return True
    return "between" in question.text[: first[0].start] and all(one.label.is_in_sequence for one in named)


def _periods(axis: Sequence[Label], like: Collection[Label] = ()) -> list[Label]:
    """The labels with years, earliest first. Where a year comes twice, only those that are worded as `like` are."""
    dated = [label for label in axis if label.years and not label.is_derived]
    if len({label.years for label in dated}) < len(dated):
        dated = [label for label in dated if _undated(label) in map(_undated, like)]
    if len({label.years for label in dated}) < len(dated):
        return []
    return sorted(dated, key=lambda label: label.years)


def _undated(label: Label) -> set[str]:
    return {stem for stem in label.spellings[0] if not is_of_a_date(stem)}


def _new_and_base(operation: Operation, question: Question, named: Sequence[Mention]) -> tuple[Label, Label]:
    first, second = (one.label for one in named)
    if first.years and second.years and first.years != second.years:
        is_first_the_base = first.years < second.years
    elif _follows_base_word(question, named[1], named):
        is_first_the_base = False
    else:
        is_first_the_base = operation != "difference" or _follows_base_word(question, named[0], named)
    return (second, first) if is_first_the_base else (first, second)


def _follows_base_word(question: Question, one: Mention, named: Sequence[Mention]) -> bool:
    """Whether "from", "than" or the like stands between it and the other name before it."""
    start = own_words(one, named)[0].start
    before = [word.end for word in question.words if word.is_required and word.end <= start and word not in one.words]
    return bool(_BEFORE_BASE.search(question.text[max(before, default=0) : start]))


def _part_and_whole(operation: Operation, question: Question, named: Sequence[Mention]) -> tuple[Label, Label]:
    first, second = (one.label for one in named)
    if operation == "ratio":
        return first, second
    between = question.text[own_words(named[0], named)[-1].end : own_words(named[1], named)[0].start]
    is_whole_first = bool(_WHOLE_FIRST.search(question.text)) or ("中" in between and "占" not in between)
    if first.is_total != second.is_total:
        is_whole_first = first.is_total
    return (second, first) if is_whole_first else (first, second)
