"""Checks a whole answer, and rewrites its citation markers to say what was found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from deskhand.checking import findings, markers, remarks, splitting
from deskhand.checking.claims import Claim
from deskhand.checking.matching import Verdict, judge
from deskhand.checking.sources import Source, Sources
from deskhand.checking.splitting import Span
from deskhand.checking.tool_results import ToolResults
from deskhand.common import citations
from deskhand.protocol.records import Passage
from deskhand.protocol.statements import Statement

MAX_STATEMENT = 2000  # characters
_PART = re.compile(r"(?s).{1,2000}(?:\s|\Z)|.{2000}")  # of a long result, about as long as a passage
_LINK_TARGET = re.compile(r"(?<=\])\([^)\s]*\)")
_EMPHASIS = re.compile(r"[*`]+|\b_+|_+\b")
_LABEL = re.compile(r"^(?:\*\*[^*:：]{1,60}(?:[:：]\*\*|\*\*[:：]))")
_PLACE = re.compile(
    r"\b(?:pages?|passages?|slide|step|p\.) ?\d+\b|第 ?\d+ ?页|(?<!\S)\(?\d\)|^(?:yes|no|是的|不是?)[,，]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Grounds:
    """All that the writer of an answer had to go on."""

    passages: Mapping[int, Passage]
    question: str = ""  # standing alone
    results: ToolResults = field(default_factory=ToolResults)
    said: str = ""  # the user's message
    other_texts: Sequence[str] = ()  # from other tools, and attached resources


@dataclass(frozen=True)
class Checked:
    text: str
    statements: tuple[Statement, ...]
    citations: tuple[Passage, ...]
    found: bool | None


def check(answer: str, grounds: Grounds) -> Checked:
    return _Checker(grounds).check(markers.without_leaks(answer, grounds.passages))


def opens_with_admission(answer: str) -> bool:
    """Whether the first thing that it says is that something was not found."""
    for span in splitting.spans(answer):
        sentence = _plain(answer[span.start : span.end])
        if remarks.is_admission(sentence):
            return True
        if not remarks.is_remark(sentence):
            return False
    return False


class _Checker:
    def __init__(self, grounds: Grounds) -> None:
        self._grounds = grounds
        self._sources = Sources([_source(passage) for passage in grounds.passages.values()])
        self._files = sorted(filter(None, self._sources.by_file), key=len, reverse=True)
        self._question = self._without_files(grounds.question)[0]
        told = [grounds.said[start:end] for start, end in splitting.sentences(grounds.said)]
        self._told = Source(0, "\n".join(sentence for sentence in told if not remarks.is_request(sentence)))
        self._others = Sources([Source(0, part) for text in grounds.other_texts for part in _PART.findall(text)])
        self._has_other_grounds = False  # some sentence came from elsewhere than the files

    def check(self, answer: str) -> Checked:
        grounds = self._grounds
        spans = splitting.spans(answer)
        pieces = []
        statements = []
        verdicts = []
        read = 0
        length = 0
        for span in spans:
            unmarked = markers.unmark(answer[span.start : span.end], grounds.passages, grounds.said)
            between = self._without_markers(answer[read : span.start])
            written = unmarked.text
            start = length + len(between)
            if verdict := self._verdict(unmarked, span, is_alone=len(spans) == 1):
                if verdict.support != "missing":
                    written = markers.mark(written, (quote.passage for quote in verdict.quotes))
                statement = Statement(
                    text=unmarked.text,
                    support=verdict.support,
                    start=start,
                    end=start + len(written),
                    quotes=verdict.quotes,
                    calculation=verdict.calculation,
                    finding=verdict.finding,
                )
                statements.append(statement)
                verdicts.append(verdict)
            pieces += [between, written]
            length = start + len(written)
            read = span.end
        text = "".join([*pieces, self._without_markers(answer[read:])]).rstrip()
        return Checked(text, tuple(statements), cited_by(statements, grounds.passages), self._found(text, verdicts))

    def _found(self, text: str, verdicts: Sequence[Verdict]) -> bool | None:
        if opens_with_admission(text):
            return False
        if any(verdict.support != "missing" or verdict.is_unchecked for verdict in verdicts):
            return True
        if not verdicts and (self._has_other_grounds or self._grounds.other_texts):
            return None
        return False

    def _verdict(self, unmarked: markers.Unmarked, span: Span, *, is_alone: bool) -> Verdict | None:
        """None if the sentence states nothing about the files."""
        if unmarked.lacks_value:
            return Verdict("missing", findings.marker_for_value())
        sentence = _plain(unmarked.text)
        if not span.header and (remarks.is_admission(sentence) or remarks.is_remark(sentence)):
            return None
        if len(sentence) > MAX_STATEMENT:
            return Verdict("missing", findings.too_long(MAX_STATEMENT), is_unchecked=True)
        if (is_yes := remarks.yes_or_no(sentence)) is not None:
            return self._yes_or_no(is_yes) if is_alone else None

        reading, files = self._without_files(_reading(unmarked.text, span))
        claim = Claim(reading, f"{self._question} {_plain(span.lead_in)}"[-MAX_STATEMENT:], unmarked.cited)
        if not (claim.words or claim.values):
            return None
        verdict = self._judge(claim, files)
        if verdict.support == "missing" and self._is_from_elsewhere(claim, verdict):
            self._has_other_grounds = True
            return None
        return verdict

    def _judge(self, claim: Claim, files: Sequence[str] = ()) -> Verdict:
        return judge(claim, self._sources.nearest(claim.text, claim.asked, files=files), self._grounds.results)

    def _yes_or_no(self, is_yes: bool) -> Verdict:
        """The question is checked as if it were the statement."""
        verdict = self._judge(Claim(self._question[-MAX_STATEMENT:]))
        if is_yes:
            return verdict
        if verdict.finding == findings.negation():
            return Verdict("quoted", findings.denied(), verdict.quotes)
        return Verdict("missing", findings.no_lines(), verdict.quotes)

    def _is_from_elsewhere(self, claim: Claim, verdict: Verdict) -> bool:
        """Whether it repeats the user, an attached resource or another tool's result."""
        if self._others.all and verdict.is_unmatched and not (claim.values or claim.cited):
            return True  # as in "The note has been saved."
        sources = self._others.nearest(claim.text, claim.asked)
        if claim.words <= self._told.words or (claim.values and verdict.is_unmatched):
            sources.append(self._told)
        if not sources:
            return False
        elsewhere = judge(claim, sources, self._grounds.results)
        if elsewhere.is_unmatched and claim.values:  # a tool's result may be bare data
            return all(any(value.written in source.body for source in sources) for value in claim.values)
        return elsewhere.support != "missing"

    def _without_files(self, text: str) -> tuple[str, list[str]]:
        """The text without the names of the passages' files, and those names."""
        named = []
        for file in self._files:
            if file in text:
                named.append(file)
                text = text.replace(file, " ")
        return text, named

    def _without_markers(self, text: str) -> str:
        """For what lies between sentences, such as a heading, which cites nothing."""

        def remove(marker: re.Match[str]) -> str:
            is_citation = markers.is_citation(marker, self._grounds.passages, self._grounds.said)
            return markers.REMOVED if is_citation else marker[0]

        return markers.closed_up(citations.rewrite(text, remove))


def cited_by(statements: Sequence[Statement], passages: Mapping[int, Passage]) -> tuple[Passage, ...]:
    numbers = dict.fromkeys(number for statement in statements for number in citations.cited_numbers(statement))
    return tuple(passages[number] for number in numbers if number in passages)


def _source(passage: Passage) -> Source:
    hit = passage.hit
    return Source(passage.number, hit.body, heading=hit.heading, file=hit.name)


def _plain(text: str) -> str:
    return _EMPHASIS.sub("", _LINK_TARGET.sub("", text)).strip()


def _reading(text: str, span: Span) -> str:
    """The statement as plain words. Labels and headers are the writer's own, so their capitals make no names."""
    text = citations.MARKER.sub(lambda marker: "" if citations.numbers(marker)[0] < 1000 else marker[0], text)
    if span.header:
        first, *rest = splitting.row_cells(text)
        headers = [*span.header[1:], *[""] * len(rest)]
        named = [f"{header.lower()}: {cell}" for header, cell in zip(headers, rest, strict=False) if cell]
        text = f"{'' if first.isdigit() and len(first) < 3 else first}: {'; '.join(named)}"
    text = _LABEL.sub(lambda label: label[0].replace("**", "").capitalize(), text)
    return _PLACE.sub(" ", _plain(text))
