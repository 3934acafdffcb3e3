"""Builds the prompt for a model from the log. Each step only adds to the end, so cached prefixes stay valid."""

import datetime
from collections.abc import Sequence

from deskhand.agent.budget import message_tokens
from deskhand.agent.offer import Offer
from deskhand.agent.turn_messages import MessageWriter, in_brief
from deskhand.models.interface import ChatMessage
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Asked, Compacted, Passage, Retrieved
from deskhand.system import resources
from deskhand.system.text import quoted


class Prompt(Value):
    messages: tuple[ChatMessage, ...]
    tokens: float  # estimated
    given: dict[int, Passage]  # what may be cited
    summary: str  # of the turns that are no longer in it
    earlier: tuple[Turn, ...]  # the turns that are in it word for word, without the current one
    earlier_detail: bool  # whether those turns still have their passages and tool results


class _Compaction(Value):
    """The latest Compacted record, and the turn that it is in. The turns before that one are written in brief."""

    turn: int = 0
    record: Compacted = Compacted()


class EarlierMessages:
    """The messages of the turns before the current one, kept so that a step's time does not grow with the chat."""

    def __init__(self) -> None:
        self._start_again(Offer(), _Compaction())

    def _start_again(self, offer: Offer, compaction: _Compaction) -> None:
        self.writer = MessageWriter(offer)
        self.messages: list[ChatMessage] = []
        self.turns: list[Turn] = []
        self.tokens = 0.0
        self._compaction = compaction
        self._seen = 0  # how many turns have been looked at
        self._next_turn: int | None = None  # the id of the turn after those

    @property
    def summary(self) -> str:
        return self._compaction.record.summary

    def catch_up(self, turns: Sequence[Turn], offer: Offer) -> None:
        """`turns` ends with the one being answered."""
        # A turn's id fixes all the turns before it, so this notices an edit, a retry and a change of branch.
        same_branch = len(turns) > self._seen and turns[self._seen].id == self._next_turn
        if not same_branch:
            self._start_again(offer, _Compaction())

        compaction = _latest_compaction(turns[self._seen :]) or self._compaction
        if compaction != self._compaction or offer != self.writer.offer:
            self._start_again(offer, compaction)

        for turn in turns[self._seen : -1]:
            is_summarised = turn.id <= (compaction.record.through or 0)
            if turn.last(Answered) and not is_summarised:
                new = self.writer.in_full(turn) if turn.id >= compaction.turn else in_brief(turn)
                self.messages += new
                self.tokens += sum(map(message_tokens, new))
                self.turns.append(turn)
        self._seen = len(turns) - 1
        self._next_turn = turns[-1].id


def build(turns: Sequence[Turn], instructions: str, offer: Offer, earlier: EarlierMessages) -> Prompt:
    """`turns` ends with the one being answered."""
    earlier.catch_up(turns, offer)
    system = _system_message(instructions, offer, earlier.summary)
    writer = earlier.writer.copy()  # the current turn is written anew at each step
    current = writer.in_full(turns[-1])
    return Prompt(
        messages=(system, *earlier.messages, *current),
        tokens=earlier.tokens + sum(map(message_tokens, (system, *current))),
        given=writer.given,
        summary=earlier.summary,
        earlier=tuple(earlier.turns),
        earlier_detail=earlier.writer.wrote_detail,
    )


def for_question(question: str, passages: tuple[Passage, ...]) -> Prompt:
    """The prompt of a new chat without tools."""
    turn = Turn(1, "", (Asked(question), Retrieved(passages)))
    return build([turn], "", Offer(), EarlierMessages())


def _system_message(instructions: str, offer: Offer, summary: str) -> ChatMessage:
    # The date comes late, so that the cache of what is before it outlasts the day.
    parts = [resources.prompt(offer.system), offer.guide, instructions, f"Today is {datetime.date.today()}."]
    if summary:
        parts.append(resources.prompt("earlier", summary=quoted(summary)))
    return ChatMessage("system", "\n\n".join(part for part in parts if part))


def _latest_compaction(turns: Sequence[Turn]) -> _Compaction | None:
    for turn in reversed(turns):
        if compacted := turn.last(Compacted):
            return _Compaction(turn.id, compacted)
    return None
