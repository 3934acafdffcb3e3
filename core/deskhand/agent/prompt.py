"""Builds the messages for a model from the log. Each step only adds to the end, so cached prefixes stay valid."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from deskhand.agent.budget import message_tokens
from deskhand.agent.offer import Offer
from deskhand.models.interface import ChatMessage, ToolCall
from deskhand.protocol.base import Value
from deskhand.protocol.calls import Call
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Compacted, Offered, Passage, Retrieved, Shelved, Shown
from deskhand.system import resources
from deskhand.system.text import quoted
from deskhand.tools import results, router


class Prompt(Value):
    messages: tuple[ChatMessage, ...]
    tokens: float  # estimated
    given: dict[int, Passage]  # what may be cited
    summary: str
    earlier: tuple[Turn, ...]  # the turns that are in it word for word, without the current one
    earlier_detail: bool  # whether those turns still have their passages and tool results


def listing(passages: Iterable[Passage]) -> str:
    return "\n\n".join(quoted(f"[{passage.number}] {passage.hit.label}\n{passage.hit.text}") for passage in passages)


def build(turns: Sequence[Turn], instructions: str, offer: Offer | None = None, past: "Past | None" = None) -> Prompt:
    """`turns` ends with the one being answered."""
    offer, past = offer or Offer(), past or Past()
    past.follow(turns, offer)
    # The date comes late, so that the cache of what is before it outlasts the day.
    system = [resources.prompt("system"), offer.guide, instructions, f"Today is {datetime.date.today()}."]
    if past.compacted.summary:
        system.append(resources.prompt("earlier", summary=quoted(past.compacted.summary)))
    writer = past.writer.copy()
    first, *new = ChatMessage("system", "\n\n".join(filter(None, system))), *writer.whole(turns[-1])
    tokens = past.tokens + sum(map(message_tokens, (first, *new)))
    return Prompt(
        (first, *past.messages, *new),
        tokens,
        writer.given,
        past.compacted.summary,
        tuple(past.turns),
        past.writer.detailed,
    )


class Past:
    """The messages of the earlier turns, kept so that a step's time does not grow with the conversation."""

    _seen: int  # the turns that have been looked at

    def __init__(self) -> None:
        self._start(Offer(), 0, Compacted())

    def follow(self, turns: Sequence[Turn], offer: Offer) -> None:
        """`turns` must only ever grow."""
        compactions = ((turn.id, found) for turn in reversed(turns[self._seen :]) if (found := turn.last(Compacted)))
        at, compacted = next(compactions, (self._compacted_at, self.compacted))
        if (at, compacted, offer) != (self._compacted_at, self.compacted, self.writer.offer):
            self._start(offer, at, compacted)
        for turn in turns[self._seen : -1]:
            if turn.id > (compacted.through or 0) and turn.last(Answered):
                brief = (ChatMessage("user", turn.asked_text), ChatMessage("assistant", turn.answer or "…"))
                self.messages += (new := list(self.writer.whole(turn) if turn.id >= at else brief))
                self.tokens += sum(map(message_tokens, new))
                self.turns.append(turn)
        self._seen = len(turns) - 1

    def _start(self, offer: Offer, at: int, compacted: Compacted) -> None:
        self.writer, self._compacted_at, self.compacted = _Writer(offer), at, compacted
        self.messages, self.turns, self.tokens, self._seen = list[ChatMessage](), list[Turn](), 0.0, 0


class _Writer:
    """Remembers what the prompt holds so far, so that nothing is sent twice."""

    def __init__(self, offer: Offer) -> None:
        self.offer, self.given, self.detailed = offer, dict[int, Passage](), False
        self._written, self._described = set[int](), set[str]()

    def copy(self) -> "_Writer":
        other = _Writer(self.offer)
        other.given, other._written, other._described = dict(self.given), set(self._written), set(self._described)
        return other

    def whole(self, turn: Turn) -> Iterator[ChatMessage]:
        parts = list(self._context(turn))
        self.detailed = self.detailed or bool(turn.passages or turn.resources or turn.last(Offered))
        shown = turn.last(Shown)
        self.detailed = self.detailed or bool(shown)
        yield ChatMessage("user", "\n\n".join([*parts, turn.asked_text]), images=shown.images if shown else ())
        answers = turn.all(Answered)
        calls = turn.calls if any(answered.calls for answered in answers) else {}
        shelved = {call for record in turn.all(Shelved) for call in record.calls} if calls else ()
        for answered in answers:
            made = [calls[call] for call in answered.calls]
            yield ChatMessage(
                "assistant",
                answered.text or "…" * (not made),
                tuple(map(_wish, made)),
                answered.reasoning * bool(calls),
            )
            for call in made:
                self.detailed = True
                text = resources.prompt("shelved", call=call.id) if call.id in shelved else self._result(call)
                yield ChatMessage("tool", text, (ToolCall(_wish(call).name, {}, _wish(call).id),))

    def _context(self, turn: Turn) -> Iterator[str]:
        self.given.update((passage.number, passage) for passage in turn.question.citations)
        for offered in (record for record in turn.all(Offered) if record.agent == self.offer.agent):
            if lines := self._new(offered.tools, self.offer.more_tools):
                yield resources.prompt("more_tools", tools=lines)
            if lines := self._new(offered.skills, self.offer.more_skills):
                yield resources.prompt("more_skills", skills=lines)
        for resource in turn.resources:
            yield resources.prompt("resource", name=quoted(resource.name), text=quoted(resource.text))
        if not (retrieved := turn.last(Retrieved)):
            return
        if retrieved.notes:
            self.given.update((passage.number, passage) for passage in retrieved.passages)
        text = (
            f"<passages>\n{quoted(retrieved.notes)}\n</passages>"
            if retrieved.notes
            else self._passages(retrieved.passages)
        )
        yield text or resources.prompt("no_passages")
        if text and retrieved.coverage != "search":
            yield resources.prompt(f"coverage_{retrieved.coverage}")

    def _new(self, names: Iterable[str], lines: Mapping[str, str]) -> str:
        new = [lines[name] for name in names if name in lines and lines[name] not in self._described]
        self._described.update(new)
        return quoted("\n".join(new))

    def _passages(self, passages: Sequence[Passage]) -> str:
        new = [passage for passage in passages if passage.number not in self._written]
        repeated = " ".join(f"[{passage.number}]" for passage in passages if passage.number in self._written)
        self._written.update(passage.number for passage in new)
        self.given.update((passage.number, passage) for passage in new)
        parts = [f"<passages>\n{listing(new)}\n</passages>"] * bool(new)
        return "\n\n".join(parts + [resources.prompt("repeated_passages", numbers=repeated)] * bool(repeated))

    def _result(self, call: Call) -> str:
        assert call.finished
        self.given.update((passage.number, passage) for passage in call.finished.citations)
        lead = {"error": "Error: ", "answered": "The user answered instead of the tool: "}.get(
            call.finished.outcome, ""
        )
        parts = [self._passages(call.finished.passages), lead + quoted(results.page_of(call.finished))]
        if call.edited is not None:
            parts.insert(0, resources.prompt("edited", arguments=json.dumps(call.edited, ensure_ascii=False)))
        return "\n\n".join(filter(None, parts)) or "Done."


def _wish(call: Call) -> ToolCall:
    asked = call.requested
    name, arguments = asked.tool or "unknown", asked.arguments
    if asked.indirect:
        name, arguments = router.USE.name, {"name": name, "arguments": arguments}
    return ToolCall(name, arguments, asked.model_id or asked.call[:9], asked.model_extra)
