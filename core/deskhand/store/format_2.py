"""Gives ids to the English sentences in events that were stored up to format 2, as those events are read.

The events are hash-chained, so no migration may rewrite them. resources/format-2-sentences.toml has the wording of that
time, and does not follow later changes. What is not recognised stays a plain string, and is shown as it is.
"""

import functools
import re
import string

from msgspec.structs import replace

from deskhand.common.messages import lines, sentences
from deskhand.protocol.base import Message, Text
from deskhand.protocol.calls import ASK_USER
from deskhand.protocol.records import Ended, Finished, Guarded, Held, Noted, Record, Requested
from deskhand.system import resources

MAX_LENGTH = 2000
_SUMMARY_IS_QUOTED = (ASK_USER, "delegate")  # these tools' summaries are a user's or a model's words
_NESTED_FIELDS = ("cause", "reason", "detail")  # arguments that may be sentences themselves
_OWN_ACTIONS = ("changed", "retried", "switched", "withheld", "marked")  # no rule or review of the user's does these
_SENTENCE_BREAK = re.compile(r"(?<=[.?]) ")


def with_ids(record: Record) -> Record:
    match record:
        case Noted(text=str(text)):
            return replace(record, text=_recognised(text))
        case Requested(summary=str(summary)) if record.tool not in _SUMMARY_IS_QUOTED:
            return replace(record, summary=_whole(summary, nested=False) or summary)
        case Held():
            borrowed = {name: _recognised(source) for name, source in record.borrowed.items()}
            return replace(record, warnings=tuple(map(_recognised, record.warnings)), borrowed=borrowed)
        case Finished(message=None) if record.outcome not in ("ok", "answered"):
            reason = _recognised(record.text)
            return replace(record, message=reason if isinstance(reason, Message) else None)
        case Guarded(unit=str()) if record.action in _OWN_ACTIONS or record.stage == "model":
            return replace(record, unit=_recognised(record.unit), detail=_recognised(record.detail))
        case Ended(problem=problem) if problem:
            upgraded = replace(problem, cause=_recognised(problem.cause), advice=_recognised(problem.advice))
            return replace(record, problem=upgraded)
    return record


def _recognised(text: Text) -> Text:
    if isinstance(text, Message) or len(text) > MAX_LENGTH:
        return text
    joined = lines(map(_line, text.split("\n")))
    return joined if str(joined) == text else text


@functools.lru_cache(maxsize=4096)
def _line(text: str) -> Text:
    """One message, or several in a row."""
    for gap in _SENTENCE_BREAK.finditer(text):
        first = _whole(text[: gap.start()])
        rest = _line(text[gap.end() :]) if first else ""
        if first and isinstance(rest, Message):
            return sentences(first, rest)
    return _whole(text) or text


def _whole(text: str, nested: bool = True) -> Message | None:
    for template in _templates():
        if text.startswith(template.opening) and (found := template.pattern.fullmatch(text)):
            arguments = {name: template.argument(name, value, nested) for name, value in found.groupdict().items()}
            return Message(template.id, text, arguments)
    return None


class _Template:
    def __init__(self, message_id: str, english: str) -> None:
        self.id = message_id
        self._pieces = list(string.Formatter().parse(english))
        self._numeric_fields = {name for _, name, number_format, _ in self._pieces if number_format}
        self.opening = self._pieces[0][0]
        self.literal_length = sum(len(literal) for literal, *_ in self._pieces)

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        parts = []
        for literal, name, _, _ in self._pieces:
            parts.append(re.escape(literal))
            if name:
                parts.append(rf"(?P<{name}>\d[\d,]*(?:\.\d+)?)" if name in self._numeric_fields else f"(?P<{name}>.*?)")
        return re.compile("".join(parts))

    def argument(self, name: str, value: str, nested: bool) -> Text | int | float:
        if name in self._numeric_fields:
            digits = value.replace(",", "")
            return float(digits) if "." in digits else int(digits)
        if nested and name in _NESTED_FIELDS:
            return _line(value)
        return value


@functools.cache
def _templates() -> list[_Template]:
    """The most specific first."""
    templates = [_Template(message_id, english) for message_id, english in resources.toml("format-2-sentences").items()]
    return sorted(templates, key=lambda template: -template.literal_length)
