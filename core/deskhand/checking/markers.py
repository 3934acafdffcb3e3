"""Takes a model's citation markers out of a sentence, and puts the checked ones in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from deskhand.common import citations
from deskhand.protocol.records import Passage

FARTHEST_INVENTION = 99  # a number further beyond the last passage is a year or an amount
_NEARBY = 40  # characters
REMOVED = "\0"  # stands in for a marker until the space before it has gone too
_GAP = re.compile(rf"(?: ?\({REMOVED}+\)| ?{REMOVED}(?:,? ?{REMOVED})*(?!\[)|{REMOVED})")
_ANY_MARKERS = r"(?: ?[\[【][\d^, ]+[\]】]){0,50}"
_ENDS_SENTENCE = re.compile(rf"{_ANY_MARKERS}[*_)]*\s*(?:[.!?](?!\w)|[。！？|\n]|$)")
_ENDS_CLAUSE = re.compile(rf"{_ANY_MARKERS}[*_]*\s*(?:[.,;!?。，；！？|%]|$)")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*$", re.ASCII)
_REFERENCE = re.compile(r"(?:\bet al\.?|\bref(?:erence)?s?\.?|文献) ?$", re.IGNORECASE)
_BEFORE_VALUE = re.compile(r"(?:\b(?:is|are|was|were|of|be|by|at|equals|totall?ed|about) |[$€£¥]|[是为] ?)$")
_BEFORE_SOURCE = re.compile(
    r"(?:(?:\b(?:according to|based on|see|(?:stated|shown|described|mentioned|found|noted) in)|^(?:in|from|per)) "
    r"|根据|[参详]见)$",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"(?:\s*\||[.!。！,，;；]+)$")
_WRAPPER = re.compile(r"</?\u200b?/?(?:tool_response|tool_call|passages?)>|<\u200b?\|\w+\|>")


@dataclass(frozen=True)
class Unmarked:
    text: str
    cited: tuple[int, ...]
    lacks_value: bool  # a marker stood where a value belongs


def without_leaks(answer: str, given: Mapping[int, Passage]) -> str:
    """Without the wrappers and the passages' labels that a model copied from its prompt."""
    labels = {text for passage in given.values() for text in (passage.hit.label, passage.hit.name) if text in answer}
    leaks = [_WRAPPER.pattern]
    if labels:
        label = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
        leaks.append(rf"(?m:^(?:\[\d+\] |From )(?:{label}):?[ \t]*$\n?)")
        leaks.append(rf"(?:(?<=\[\d\])|(?<=\[\d\d\])) (?:{label})(?! [a-z]):?")
    pattern = re.compile(f"(?P<code>{citations.CODE})|{'|'.join(leaks)}")
    return pattern.sub(lambda match: match["code"] or "", answer).strip()


def unmark(sentence: str, given: Mapping[int, Passage], question: str) -> Unmarked:
    """Brackets that are no citations, such as an index or a paper's reference, stay."""
    cited: list[int] = []
    blanks = []

    def remove(marker: re.Match[str]) -> str:
        if not is_citation(marker, given, question):
            return marker[0]
        real = [number for number in citations.numbers(marker) if number in given]
        cited.extend(real)
        before = _before(marker)
        if _BEFORE_VALUE.search(before) and _ENDS_CLAUSE.match(sentence, marker.end()):
            blanks.append(marker)
            return "…"
        is_subject = not before and re.match(" [a-z]", sentence[marker.end() :])
        if real and (is_subject or _BEFORE_SOURCE.search(before)):
            return given[real[0]].hit.name
        return REMOVED

    text = closed_up(citations.rewrite(sentence, remove)).strip()
    return Unmarked(text, tuple(cited), lacks_value=bool(blanks))


def closed_up(text: str) -> str:
    """Without the places where a marker was removed."""
    return _GAP.sub("", text)


def is_citation(marker: re.Match[str], given: Mapping[int, Passage], question: str) -> bool:
    numbers = citations.numbers(marker)
    real = [given[number] for number in numbers if number in given]
    before = _before(marker)
    if not given or _REFERENCE.search(before) or max(numbers) > max(given) + FARTHEST_INVENTION:
        return False
    ends_sentence = bool(_ENDS_SENTENCE.match(marker.string, marker.end()))
    if identifier := _IDENTIFIER.search(before):
        # "items[7]", unless it ends the sentence and that passage has the word, as a word.
        texts = [passage.hit.text for passage in real]
        is_index = any(f"{identifier[0]}[" in text for text in (question, *texts))
        return ends_sentence and not is_index and any(identifier[0] in text for text in texts)
    follows_citation = before.endswith(("]", "】"))
    return bool(real) or (len(numbers) == 1 and (ends_sentence or follows_citation))


def mark(sentence: str, numbers: Iterable[int]) -> str:
    """With the markers before its full stop, or in its last cell."""
    written = citations.markers(numbers)
    if not written:
        return sentence
    closing = _CLOSING.search(sentence)
    end = closing.start() if closing else len(sentence)
    return f"{sentence[:end]} {written}{sentence[end:]}"


def _before(marker: re.Match[str]) -> str:
    return marker.string[max(0, marker.start() - _NEARBY) : marker.start()]
