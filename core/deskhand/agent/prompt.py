"""Builds the messages for a model from the log. Each turn only adds to the end, so cached prefixes stay valid."""

import datetime
import re
from collections.abc import Iterable, Sequence

from deskhand.models.interface import Message
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Compacted, Passage, Retrieved
from deskhand.system import resources

# Text that would close our wrapper, or that a server would read as a chat template's control token.
_MARKUP = re.compile(r"<(?=/?passages?>|[|｜])", re.IGNORECASE)


class Prompt(Value):
    messages: tuple[Message, ...]
    given: dict[int, Passage]  # what may be cited
    summary: str
    earlier: tuple[Turn, ...]  # the turns that are in it word for word, without the current one
    earlier_passages: bool  # whether those turns still have their passages


def quoted(text: str) -> str:
    return _MARKUP.sub("<\u200b", text)


def listing(passages: Iterable[Passage]) -> str:
    return "\n\n".join(quoted(f"[{passage.number}] {passage.hit.label}\n{passage.hit.text}") for passage in passages)


def build(turns: Sequence[Turn], instructions: str) -> Prompt:
    """`turns` ends with the one being answered."""
    compactions = ((turn.id, found) for turn in reversed(turns) if (found := turn.last(Compacted)))
    compacted_at, compacted = next(compactions, (0, Compacted()))
    system = [resources.prompt("system", today=datetime.date.today().isoformat()), instructions]
    if compacted.summary:
        system.append(resources.prompt("earlier", summary=quoted(compacted.summary)))
    messages = [Message("system", "\n\n".join(filter(None, system)))]
    given: dict[int, Passage] = {}
    earlier = tuple(turn for turn in turns[:-1] if turn.id > (compacted.through or 0) and turn.answer)
    for turn in earlier:
        messages += [_question(turn, given, turn.id >= compacted_at), Message("assistant", turn.answer)]
    earlier_passages = bool(given)
    messages.append(_question(turns[-1], given, True))
    return Prompt(tuple(messages), given, compacted.summary, earlier, earlier_passages)


def _question(turn: Turn, given: dict[int, Passage], with_passages: bool) -> Message:
    retrieved = turn.last(Retrieved)
    if not (retrieved and with_passages):
        return Message("user", turn.question.text)
    new = [passage for passage in retrieved.passages if passage.number not in given]
    repeated = " ".join(f"[{passage.number}]" for passage in retrieved.passages if passage.number in given)
    given.update((passage.number, passage) for passage in new)
    parts = []
    if text := quoted(retrieved.notes) or listing(new):
        parts.append(f"<passages>\n{text}\n</passages>")
    if repeated and not retrieved.notes:
        parts.append(resources.prompt("repeated_passages", numbers=repeated))
    if not parts:
        parts.append(resources.prompt("no_passages"))
    elif retrieved.coverage != "search":
        parts.append(resources.prompt(f"coverage_{retrieved.coverage}"))
    return Message("user", "\n\n".join([*parts, turn.question.text]))
