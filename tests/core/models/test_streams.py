import asyncio
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.models.endpoints.providers import preset
from deskhand.models.endpoints.server import Server
from deskhand.models.interface import ChatMessage, Delta, Request
from deskhand.models.ollama import address
from deskhand.models.thinking import ThinkSplitter
from deskhand.protocol.models import Endpoint
from deskhand.protocol.records import Answered, Noted
from deskhand.system.http import Http
from tests.support.scripted import DONE, Raw, Status, delta, event

prose = st.lists(st.sampled_from(["a", " ", "\n", "<", "</", "<think", "</think", "思考", "😀", "\u2028"])).map("".join)
cuts = st.lists(st.integers(0, 600), max_size=12)


def pieces(whole, cuts):
    bounds = sorted({0, len(whole), *(cut % (len(whole) + 1) for cut in cuts)})
    return [whole[start:end] for start, end in itertools.pairwise(bounds)]


def split(parts):
    splitter = ThinkSplitter()
    deltas = [*map(splitter.feed, parts), splitter.finish()]
    return "".join(part.reasoning for part in deltas), "".join(part.text for part in deltas)


@given(prose, prose, cuts)
def test_inline_reasoning_is_separated_wherever_the_stream_is_cut(reasoning, answer, cuts):
    assert split(pieces(f"\n<think>{reasoning}</think>\n\n{answer}", cuts)) == (reasoning, answer.lstrip())
    assert split(pieces(mention := f"Write <think>{answer}", cuts)) == ("", mention)


def test_events_are_parsed_wherever_the_bytes_are_cut(model):
    async def receive():
        backend = Server(http := Http(), Endpoint("test", model.url), preset("Custom"), "").backend("m")
        parts = [
            part async for part in backend.stream(Request((ChatMessage("user", "hi"),))) if isinstance(part, Delta)
        ]
        await http.close()
        return "".join(part.text for part in parts)

    @settings(max_examples=25)
    @given(st.lists(prose, max_size=4), cuts)
    def check(texts, cuts):
        data = b"".join([b": keep-alive\n\n", *(delta(content=text) for text in texts), *DONE])
        model.say(Raw([part for piece in pieces(data, cuts) for part in (piece, 0.001)]))
        assert asyncio.run(receive()) == "".join(texts)

    check()


async def test_chunks_that_lack_fields_are_skipped_and_reasoning_is_kept_apart(app, model):
    odd = [{}, {"choices": []}, {"choices": [{}]}, {"choices": [{"delta": None}]}, {"choices": None, "usage": None}]
    usage = event({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2}})
    thoughts = [delta(reasoning_content="Let me "), delta(reasoning="see.", content=None)]
    model.say(Raw([*map(event, odd), *thoughts, delta(content="Yes."), usage, *DONE]))
    answer = (await app.ask("Well?")).last(Answered)
    assert (answer.text, answer.reasoning, answer.usage.prompt) == ("Yes.", "Let me see.", 9)


@pytest.mark.parametrize(
    ("ending", "cause"),
    [([], "broke off"), ([event("{not json"), *DONE], "not JSON"), ([event({"error": "overloaded"})], "overloaded")],
)
async def test_a_broken_stream_never_looks_finished(app, model, ending, cause):
    model.say(Raw([delta(content="Half an"), *ending]))
    turn = await app.ask("Well?")
    assert (turn.ended.outcome, turn.answer) == ("failed", "Half an")
    assert cause in str(turn.ended.problem.cause)


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Status(401), "key", "Check the key"),
        (Status(429, headers={"Retry-After": "12"}), "rate_limit", "Wait 12 s"),
        (Status(404, "no such model"), "server", "no such model"),
        (Status(500, "bad key sk-secret"), "server", "bad key …"),
        (Raw(DONE), "server", "no answer"),
    ],
)
async def test_a_failure_names_its_cause_and_the_next_step(app, model, monkeypatch, reply, kind, words):
    monkeypatch.setenv("LLM_API_KEY", "sk-secret")
    await app.set(retries=0)
    model.say(reply)
    turn = await app.ask("Keep this question")
    assert (turn.ended.problem.kind, turn.question.text) == (kind, "Keep this question")
    assert words in str(turn.ended.problem)
    assert turn.ended.problem.advice


async def test_a_cut_off_or_looping_answer_says_so(app, model):
    model.say(Raw([delta(content="So far"), delta("length")]), "The lease ends when it ends, you see. " * 500)
    assert "cut off" in str((await app.ask("One")).last(Noted).text)
    looping = await app.ask("Two")
    assert "repeat" in str(looping.last(Noted).text)
    assert len(looping.answer) < 2000


async def test_a_proxy_is_bypassed_for_loopback(app, model, monkeypatch, closed_url):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, closed_url)
    model.say("OK.")
    assert (await app.ask("Hello")).answer == "OK."


@pytest.mark.parametrize(
    ("given", "url"),
    [("0.0.0.0", "http://127.0.0.1:11434"), (":8080", "http://127.0.0.1:8080"), ("https://box/", "https://box")],
)
def test_ollama_host_is_read_as_ollama_reads_it(given, url):
    assert address(given) == url
