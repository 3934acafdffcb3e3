"""Telling the user something about a turn, without repeating it."""

from collections.abc import Sequence

from deskhand.protocol.base import Message, Text
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Noted
from deskhand.run.context import RunContext


async def note_once(context: RunContext, text: Text, *, within: Sequence[Turn]) -> None:
    """Records a note, unless one of these turns has it already."""
    earlier = (noted.text for turn in within for noted in turn.all(Noted))
    if not any(_say_the_same(text, other) for other in earlier):
        await context.record(Noted(text))


def _say_the_same(first: Text, second: Text) -> bool:
    """By id and arguments: the English may have been reworded since one of them was stored."""
    if isinstance(first, Message) and isinstance(second, Message):
        return (first.id, first.arguments, first.parts) == (second.id, second.arguments, second.parts)
    return first == second
