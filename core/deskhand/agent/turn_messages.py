"""One turn's records as the messages that a model reads."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from deskhand.agent.offer import Offer
from deskhand.agent.planning import kinds, needs
from deskhand.models.formats.history import NO_TEXT
from deskhand.models.interface import ChatMessage, ToolCall
from deskhand.protocol.calls import Call
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Offered, Passage, Retrieved, Shelved, Shown
from deskhand.run.numbering import by_number
from deskhand.system import resources
from deskhand.system.text import quoted
from deskhand.tools import results, router

CALL_ID_LENGTH = 9  # Mistral takes no other
_RESULT_LEADS = {"error": "Error: ", "answered": "The user answered instead of the tool: "}


def listing(passages: Iterable[Passage]) -> str:
    return "\n\n".join(quoted(f"[{passage.number}] {passage.hit.label}\n{passage.hit.text}") for passage in passages)


def share_read(retrieved: Retrieved) -> str:
    read = len(retrieved.read)
    return resources.prompt("share_read", read=read, total=read + len(retrieved.unread))


def as_dialogue(turn: Turn) -> str:
    return f"User: {turn.asked_text}\nAssistant: {turn.answer}"


def in_brief(turn: Turn) -> list[ChatMessage]:
    """Without passages and tool calls."""
    return [ChatMessage("user", turn.asked_text), ChatMessage("assistant", turn.answer or NO_TEXT)]


class MessageWriter:
    """Remembers what the prompt holds so far, so that nothing is sent twice."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self.given: dict[int, Passage] = {}  # what may be cited
        self.wrote_detail = False  # anything that `in_brief` would leave out
        self._written_passages: set[int] = set()
        self._written_lines: set[str] = set()  # about tools and skills

    def copy(self) -> "MessageWriter":
        other = MessageWriter(self.offer)
        other.given = dict(self.given)
        other._written_passages = set(self._written_passages)
        other._written_lines = set(self._written_lines)
        return other

    def in_full(self, turn: Turn) -> list[ChatMessage]:
        shown = turn.last(Shown)
        calls = turn.calls
        if turn.passages or turn.resources or turn.last(Offered) or shown:
            self.wrote_detail = True

        question = "\n\n".join([*self._before_question(turn), turn.asked_text])
        is_order = bool(self.offer.declared) and _is_order(turn)
        messages = [ChatMessage("user", question, images=shown.images if shown else (), is_order=is_order)]
        answers = turn.all(Answered)
        used_tools = any(answered.calls for answered in answers)
        shelved = {call for record in turn.all(Shelved) for call in record.calls}
        for answered in answers:
            made = [calls[call_id] for call_id in answered.calls]
            text = answered.text if answered.text or made else NO_TEXT
            reasoning = answered.reasoning if used_tools else ""  # providers want it back only along with calls
            messages.append(
                ChatMessage(
                    "assistant", text, tuple(map(_as_written, made)), reasoning, provider_state=answered.provider_state
                )
            )
            messages += [self._tool_message(call, is_shelved=call.id in shelved) for call in made]
        return messages

    def _before_question(self, turn: Turn) -> Iterator[str]:
        self.given.update(by_number(turn.question.citations))
        for offered in turn.all(Offered):
            if offered.agent != self.offer.agent:
                continue
            if lines := self._new_lines(offered.tools, self.offer.more_tools):
                yield resources.prompt("more_tools", tools=lines)
            if lines := self._new_lines(offered.skills, self.offer.more_skills):
                yield resources.prompt("more_skills", skills=lines)
        for resource in turn.resources:
            yield resources.prompt("resource", name=quoted(resource.name), text=quoted(resource.text))
        if retrieved := turn.last(Retrieved):
            yield from self._evidence(retrieved)
            if retrieved.unread:
                yield share_read(retrieved)
        if turn.question.approach == "general":
            yield resources.prompt("general_knowledge")

    def _evidence(self, retrieved: Retrieved) -> list[str]:
        if retrieved.notes:
            self.given.update(by_number(retrieved.passages))
            text = f"<passages>\n{quoted(retrieved.notes)}\n</passages>"
        elif retrieved.passages:
            text = self._passages(retrieved.passages)
        else:
            return [resources.prompt("no_passages")]
        if retrieved.coverage == "search":
            return [text]
        return [text, resources.prompt(f"coverage_{retrieved.coverage}")]

    def _new_lines(self, names: Iterable[str], lines: Mapping[str, str]) -> str:
        new = [lines[name] for name in names if name in lines and lines[name] not in self._written_lines]
        self._written_lines.update(new)
        return quoted("\n".join(new))

    def _passages(self, passages: Sequence[Passage]) -> str:
        """New passages in full, and only the numbers of those that are further up."""
        new = [passage for passage in passages if passage.number not in self._written_passages]
        repeated = [f"[{passage.number}]" for passage in passages if passage.number in self._written_passages]
        self._written_passages.update(passage.number for passage in new)
        self.given.update(by_number(new))

        parts = []
        if new:
            parts.append(f"<passages>\n{listing(new)}\n</passages>")
        if repeated:
            parts.append(resources.prompt("repeated_passages", numbers=" ".join(repeated)))
        return "\n\n".join(parts)

    def _tool_message(self, call: Call, *, is_shelved: bool) -> ChatMessage:
        self.wrote_detail = True
        text = resources.prompt("shelved", call=call.id) if is_shelved else self._result(call)
        written = _as_written(call)
        failed = bool(call.finished and call.finished.outcome == "error")
        return ChatMessage("tool", text, calls=(ToolCall(written.name, {}, written.id),), failed=failed)

    def _result(self, call: Call) -> str:
        finished = call.finished
        assert finished
        self.given.update(by_number(finished.citations))
        parts = []
        if call.edited is not None:
            parts.append(resources.prompt("edited", arguments=json.dumps(call.edited, ensure_ascii=False)))
        parts.append(self._passages(finished.passages))
        parts.append(_RESULT_LEADS.get(finished.outcome, "") + quoted(results.page_of(finished)))
        return "\n\n".join(part for part in parts if part) or "Done."


def _is_order(turn: Turn) -> bool:
    return needs.chance_of("tools", kinds.guess(turn.asked_text)) >= needs.POSSIBLE


def _as_written(call: Call) -> ToolCall:
    """The call as the model made it, before any edit by the user."""
    requested = call.requested
    name = requested.tool or "unknown"
    call_id = requested.model_id or requested.call[:CALL_ID_LENGTH]
    if requested.indirect:
        return ToolCall(
            router.USE.name, {"name": name, "arguments": requested.arguments}, call_id, requested.model_extra
        )
    return ToolCall(name, requested.arguments, call_id, requested.model_extra)
