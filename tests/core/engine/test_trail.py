from typing import get_args, get_type_hints

import msgspec
import pytest

from deskhand.common.guard_actions import GUARD_ACTIONS
from deskhand.common.messages import message, sentences
from deskhand.engine import summaries, trail
from deskhand.protocol.activity import AuditFilter
from deskhand.protocol.base import Problem
from deskhand.protocol.library import Hit
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import (
    Answered,
    Asked,
    Decided,
    Ended,
    Finished,
    Guarded,
    Noted,
    Passage,
    Requested,
    Retrieved,
    Usage,
)
from deskhand.store.audit import Row

KEY = "sk-" + "a1B2" * 8
MODEL = ModelInfo(id="m", name="small", provider="Own", local=True)


def rows(*records):
    return [
        Row(event, turn=1, conversation="c", time=0, kind=record.__struct_config__.tag, record=record, chain=b"")
        for event, record in enumerate(records)
    ]


def entries(*records):
    return list(trail.entries(rows(*records)))


def everything_in(value):
    """Also the arguments of its messages."""
    return msgspec.json.encode(value).decode()


def quoting(text):
    return message("test.quoting", "It said: {text}", text=text)


def literal_values(annotation):
    if isinstance(annotation, str):
        return {annotation}
    return set().union(*(literal_values(argument) for argument in get_args(annotation)))


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        (Decided, "by"),
        (Decided, "decision"),
        (Finished, "outcome"),
        (Ended, "outcome"),
        (Guarded, "action"),
        (Guarded, "stage"),
    ],
)
def test_every_stored_term_has_a_message(kind, field):
    terms = literal_values(get_type_hints(kind)[field])
    assert terms
    for term in terms:
        assert str((summaries.TERMS | GUARD_ACTIONS)[term]) == term


def test_deskhands_words_are_messages_and_the_users_are_not():
    asked, guarded, answered = entries(
        Asked("Started"), Guarded("user", "logged", "input"), Answered("Liked", MODEL, usage=Usage(1200, 5, 0))
    )
    assert (asked.who.id, asked.summary) == ("audit.user", "Started")
    assert guarded.who == "user"  # the name of the user's rule
    assert (answered.summary.id, answered.summary.arguments["text"]) == ("audit.answer", "Liked")
    assert str(answered.summary) == "small: 1,200 tokens in (0 cached), 5 out. Liked"


def test_sources_are_named_with_their_places():
    hits = [Hit("a.pdf", page=2, body="", score=0), Hit("b.txt", page=None, body="", score=0)]
    turn = rows(Retrieved(tuple(Passage(number, hit) for number, hit in enumerate(hits))))
    (entry,) = trail.entries(turn)
    (exported,) = trail.entries(turn, english_only=True)
    assert str(entry.summary) == exported.summary == "2 passages: a.pdf, page 2; b.txt"
    assert "place.page" in everything_in(entry)


@pytest.mark.parametrize("padding", [0, trail.SUMMARY_LENGTH - 20, trail.SCANNED_LENGTH])
@pytest.mark.parametrize("secret", [KEY, "correct horse"])
def test_no_secret_gets_into_a_summary_or_its_arguments(secret, padding):
    filler = "x " * (padding // 2)
    text = filler + secret
    turn = entries(
        Requested("1", "login", {"password": "correct horse", "note": text}),
        Finished("1", "error", str(quoting(text)), message=quoting(text)),
        Guarded("Rule", "blocked", "output", detail=filler, original=secret),
        Noted(sentences(filler, quoting(secret))),
        Answered(text, MODEL, usage=Usage(1, 1, 0)),
        Ended("failed", Problem("server", quoting(filler), quoting(secret))),
    )
    assert "a1B2" not in everything_in(turn)
    assert "correct" not in everything_in(turn)


def test_a_long_summary_is_cut_and_stays_a_message():
    (entry,) = entries(Finished("1", "ok", "line\n" * 5000))
    assert entry.summary.id == "audit.finished"
    assert len(str(entry.summary)) <= trail.SUMMARY_LENGTH
    assert len(entry.summary.arguments["text"]) <= trail.SUMMARY_LENGTH
    assert entry.summary.arguments["text"].startswith("line line")


def test_search_matches_the_english_and_never_a_secret():
    turn = rows(Asked(f"Use {KEY}"), Requested("1", "calculate", {}, agent="Clerk"), Finished("1", "ok", "42"))

    def kinds(text):
        return [entry.kind for entry in trail.matching([turn], AuditFilter(text))]

    assert kinds("OK in 0.00") == ["finished"]
    assert kinds("clerk calculate") == ["finished", "requested"]
    assert kinds("[api_key]") == ["asked"]
    assert kinds("a1B2") == []
    assert kinds("audit.finished") == []
