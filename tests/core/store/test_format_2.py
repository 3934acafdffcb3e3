import msgspec
import pytest

from deskhand.protocol.base import Message
from deskhand.store import events


def stored(**fields):
    return events.decode(msgspec.json.encode(fields).decode())


def ids(text):
    if not isinstance(text, Message):
        return text
    return [ids(part) for part in text.parts] or text.id


def test_a_note_gets_its_id_and_its_arguments():
    english = "Not searched, because they have not been read yet: 1,204 of your files."
    assert stored(type="noted", text=english).text == Message("agent.unread_files", english, {"count": 1204})


def test_lines_sentences_and_reasons_are_told_apart():
    english = "a. b.wav was not read (unsupported: .wav files are not read).\nNor were 3 more files."
    unread, more = stored(type="noted", text=english).text.parts
    assert (unread.id, unread.arguments["name"], more.id) == ("agent.not_read", "a. b.wav", "agent.more_not_read")
    assert isinstance(unread.arguments["reason"], Message)

    english = "The tools of git are not available. It is still starting."
    assert ids(stored(type="noted", text=english).text) == ["agent.server_down", "agent.server_starting"]


def test_a_failure_and_a_refused_call():
    problem = {"kind": "server", "cause": "The model gave no answer.", "advice": "Retry, or choose another model."}
    ended = stored(type="ended", outcome="failed", problem=problem)
    assert (ended.problem.cause.id, ended.problem.advice.id) == ("agent.no_answer", "advice.retry_or_change_model")

    english = "The user rejected this call. Their reason: Retry."
    finished = stored(type="finished", call="c", outcome="rejected", text=english)
    assert finished.text == english
    assert ids(finished.message) == ["gate.rejected", "gate.users_reason"]


def test_what_a_call_was_about_stays_exactly_as_it_was_approved():
    summary = stored(type="requested", call="c", tool="write_file", arguments={}, summary="Create /x/Retry.").summary
    assert summary == Message("tool.write_file.create", "Create /x/Retry.", {"path": "/x/Retry."})


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"type": "noted", "text": "Nobody wrote this. Retry."}, "text"),
        ({"type": "requested", "call": "c", "tool": "ask_user", "arguments": {}, "summary": "Create it?"}, "summary"),
        ({"type": "guarded", "unit": "Retries", "action": "redacted", "stage": "input"}, "unit"),
        ({"type": "finished", "call": "c", "outcome": "ok", "text": "Retry.", "message": None}, "message"),
    ],
)
def test_the_words_of_others_are_left_alone(fields, name):
    assert getattr(stored(**fields), name) == fields[name]
