"""Who did what, in a few words, for each kind of record. `trail` takes the secrets out of it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from deskhand.common import places
from deskhand.common.guard_actions import GUARD_ACTIONS
from deskhand.common.messages import listing, message, problem_text, sentences
from deskhand.protocol import records
from deskhand.protocol.base import Message, Text
from deskhand.protocol.library import Hit
from deskhand.system.text import is_secret_name

SECRET = "[SECRET]"
MAX_SOURCES = 8  # that are named for one search

_ASSISTANT = message("audit.assistant", "assistant")
_DOOR = message("audit.door", "door")
_GATE = message("audit.gate", "gate")
_LIBRARY = message("audit.library", "library")
_ROUTER = message("audit.router", "router")
_TEAM = message("audit.team", "team")
_USER = message("audit.user", "user")
_DESKHAND = "Deskhand"

# The values of the records' Literal fields.
TERMS: dict[str, Message] = {
    # who decided
    "user": _USER,
    "policy": message("audit.policy", "policy"),
    "grant": message("audit.grant", "grant"),
    # decisions
    "approve": message("audit.approve", "approve"),
    "edit": message("audit.edit", "edit"),
    "reject": message("audit.reject", "reject"),
    "respond": message("audit.respond", "respond"),
    # outcomes of calls and turns
    "ok": message("audit.ok", "ok"),
    "error": message("audit.error", "error"),
    "rejected": message("audit.rejected", "rejected"),
    "answered": message("audit.answered", "answered"),
    "stopped": message("audit.stopped", "stopped"),
    "unknown": message("audit.unknown", "unknown"),
    "done": message("audit.done", "done"),
    "failed": message("audit.failed", "failed"),
    # where it did so
    "input": message("audit.input", "input"),
    "results": message("audit.results", "results"),
    "output": message("audit.output", "output"),
    "model": message("audit.model", "model"),
    "tool": message("audit.tool", "tool"),
}
_RATINGS = {
    1: message("audit.liked", "Liked"),
    0: message("audit.rating_removed", "Rating removed"),
    -1: message("audit.disliked", "Disliked"),
}


class Summary(NamedTuple):
    who: Text
    text: Text


def summarise(record: records.Record | None, caller: str = "", english_only: bool = False) -> Summary:
    """`record` is None once erased. `caller` is the agent that made the call, if the record belongs to one.

    `english_only` saves work where the summary is not translated: in searches and exports, which read the whole log.
    """
    match record:
        case None:
            return Summary("", message("audit.erased", "(erased)"))
        case records.Asked():
            return _question(record)
        case records.Answered():
            return Summary(record.agent or _ASSISTANT, _answer(record))
        case records.Ended():
            problem = problem_text(record.problem) if record.problem else ""
            return Summary(_DESKHAND, sentences(TERMS[record.outcome], problem))
        case records.Assigned():
            return Summary(record.agent, message("audit.version", "Version {number}", number=record.version))
        case records.Planned():
            return Summary(_DESKHAND, record.question)
        case records.Retrieved():
            return Summary(_LIBRARY, _retrieval(record.passages, english_only))
        case records.Offered():
            return Summary(_ROUTER, ", ".join((*record.tools, *record.skills)))
        case records.Requested():
            return Summary(caller or _ASSISTANT, _arguments(record.arguments))
        case records.Held():
            return Summary(_GATE, message("audit.held", "Waits for the user"))
        case records.Decided():
            edited = _arguments(record.arguments) if record.arguments else ""
            return Summary(TERMS[record.by], sentences(TERMS[record.decision], edited))
        case records.Started():
            return Summary(caller or _ASSISTANT, message("audit.started", "Started"))
        case records.Finished():
            return Summary(caller or _ASSISTANT, _result(record))
        case records.Undone():
            return Summary(_USER, message("audit.undone", "Undone"))
        case records.Guarded():
            return Summary(record.unit, _guard_action(record))
        case records.Sent():
            return Summary(_DOOR, message("audit.sent", "Sent to {provider}", provider=record.provider))
        case records.Shown():
            return Summary(_USER, message("audit.images", "{count} images", count=len(record.images)))
        case records.Noted():
            return Summary(_DESKHAND, record.text)
        case records.Rated():
            return Summary(_USER, _RATINGS[record.rating])
        case records.Compacted() | records.Shelved():
            return Summary(_DESKHAND, message("audit.made_room", "Made room in the context"))


def hide_secrets(value: Any, hidden: list[str], is_secret: bool = False) -> Any:
    """Returns a copy of a call's arguments without the values under names such as "password".

    Those values are added to `hidden`.
    """
    if isinstance(value, dict):
        return {name: hide_secrets(item, hidden, is_secret or is_secret_name(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [hide_secrets(item, hidden, is_secret) for item in value]
    if not is_secret:
        return value
    hidden.append(str(value))
    return SECRET


def _arguments(arguments: records.Arguments) -> str:
    return json.dumps(hide_secrets(arguments, hidden=[]), ensure_ascii=False).replace("\\n", " ")


def _question(asked: records.Asked) -> Summary:
    if not asked.thread:
        return Summary(_USER, asked.text)
    task = message("audit.task", "To {member}: {task}", member=asked.agent or asked.node, task=asked.text)
    return Summary(_TEAM, task)


def _answer(answered: records.Answered) -> Text:
    usage = answered.usage
    if not usage.prompt:
        return f"{answered.model.name}: {answered.text}"
    return message(
        "audit.answer",
        "{model}: {prompt:,} tokens in ({cached:,} cached), {completion:,} out. {text}",
        model=answered.model.name,
        prompt=usage.prompt,
        cached=usage.cached,
        completion=usage.completion,
        text=answered.text,
    )


def _retrieval(passages: Sequence[records.Passage], english_only: bool) -> Message:
    hits = [passage.hit for passage in passages[:MAX_SOURCES]]
    sources = "; ".join(hit.label for hit in hits) if english_only else _sources(hits)
    return message("audit.retrieved", "{count} passages: {sources}", count=len(passages), sources=sources)


def _sources(hits: Sequence[Hit]) -> Text:
    sources: Text = ""
    for hit in hits:
        source = listing([hit.name, places.describe(hit)])
        if sources:
            sources = message("audit.more_sources", "{earlier}; {source}", earlier=sources, source=source)
        else:
            sources = source
    return sources


def _result(finished: records.Finished) -> Message:
    text = finished.message or finished.text
    if not text:
        text = message("audit.passages", "{count} passages", count=len(finished.passages))
    return message(
        "audit.finished",
        "{outcome} in {seconds:.2f} s: {text}",
        outcome=TERMS[finished.outcome],
        seconds=finished.seconds,
        text=text,
    )


def _guard_action(guarded: records.Guarded) -> Text:
    action = message(
        "audit.guarded", "{action} ({stage}).", action=GUARD_ACTIONS[guarded.action], stage=TERMS[guarded.stage]
    )
    if not guarded.original:
        return sentences(action, guarded.detail)
    return sentences(action, guarded.detail, message("audit.original", "Original: {text}", text=guarded.original))
