"""Making the messages that the engine shows to the user.

An id is "area.what" and stays the same when the English is reworded, so stored chats keep their translation.
The id and the template must be literals: packaging/translate.py reads them from the source.
"""

from collections.abc import Iterable

from deskhand.protocol.base import DeskhandError, Message, Problem, Text

# The ids of messages that only join others. Each language has its own separators.
SENTENCES = "joined.sentences"
LINES = "joined.lines"
LISTING = "joined.listing"


def message(id: str, template: str, /, **arguments: object) -> Message:
    """`template` is English, with a {name} for each argument. An argument may be another message, or an error."""
    stored = {name: _argument(value) for name, value in arguments.items()}
    return Message(id, template.format(**stored), stored)


def sentences(*parts: Text) -> Text:
    """One after the other, without the empty ones."""
    return _joined(SENTENCES, " ", parts)


def lines(parts: Iterable[Text]) -> Text:
    return _joined(LINES, "\n", parts)


def listing(parts: Iterable[Text]) -> Text:
    """With commas between them."""
    return _joined(LISTING, ", ", parts)


def problem_text(problem: Problem) -> Text:
    """The cause, then the advice."""
    return sentences(problem.cause, problem.advice)


def _joined(id: str, separator: str, parts: Iterable[Text]) -> Text:
    kept = tuple(part for part in parts if part)
    if len(kept) == 1:
        return kept[0]
    if not kept:
        return ""
    return Message(id, separator.join(str(part) for part in kept), parts=kept)


def _argument(value: object) -> Text | int | float:
    """A value that can be stored. Numbers stay numbers, so that a translation can format them."""
    if isinstance(value, DeskhandError):
        return problem_text(value.problem)
    if isinstance(value, Problem):
        return problem_text(value)
    if isinstance(value, Message):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    # A file's name can hold lone surrogates, which the log could not encode.
    return str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
