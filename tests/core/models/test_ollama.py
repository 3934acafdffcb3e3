import itertools
import json
import subprocess
import sys

import pytest

from deskhand.models import ollama_sdk
from deskhand.models.interface import ChatMessage, Delta, Request, ToolSpec
from deskhand.protocol import models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Review, SaveGuardrails
from deskhand.protocol.model_store import DownloadProgress
from deskhand.protocol.records import Answered, Compacted
from tests.support.ollama_server import (
    REASONING_TOKENS,
    SWITCHED,
    UNSWITCHED,
    Chunks,
    Model,
    OllamaServer,
    done,
    said,
    thinker,
)
from tests.support.scripted import Status

LEVELS = ["low", "medium", "high"]
THINKERS = {
    "switched": thinker(family="qwen3", template=SWITCHED),
    "never stops": thinker(family="qwen3", template=UNSWITCHED, stops_thinking=False),
    "ignores the switch": thinker(stops_thinking=False),
    "gpt-oss": thinker(family="gptoss", stops_thinking=False),
    "shows levels": thinker(think_values=LEVELS, stops_thinking=False),
    "shows levels and off": thinker(think_values=[False, *LEVELS]),
    "shows that it never stops": thinker(template=UNSWITCHED, think_values=[True], stops_thinking=False),
}


@pytest.fixture
def fake(monkeypatch):
    server = OllamaServer()
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    yield server
    server.close()


async def parts_of(app, model, text="Go", **request):
    opened = await app.engine._models.open(model)
    return [part async for part in opened.stream(Request((ChatMessage("user", text),), **request))]


async def test_calls_are_gathered_and_answered_by_their_ids(app, fake):
    calls = [{"id": f"call_{n}", "function": {"name": "calculate", "arguments": {"expression": n}}} for n in "12"]
    fake.say(Chunks([*(said(tool_calls=[call]) for call in calls), done()]), "Done.")
    assert (await app.ask("Go")).answer == "Done."
    asked, *results = fake.chats[-1]["messages"][-3:]
    assert asked["tool_calls"] == calls
    assert [(result["tool_call_id"], result["content"]) for result in results] == [("call_1", "1"), ("call_2", "2")]


async def test_a_nested_schema_arrives_whole_and_nothing_may_be_cut(app, fake):
    when = {"type": "object", "properties": {"day": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}
    schema = {"type": "object", "properties": {"when": when | {"required": ["day"]}}}
    fake.say("OK.")
    await parts_of(app, "ollama:plain", tools=(ToolSpec("book", "Books.", schema),))
    (request,) = fake.chats
    assert request["tools"][0]["function"]["parameters"] == schema
    assert (request["truncate"], request["shift"], request["options"]["num_ctx"]) == (False, False, 8192)


async def test_no_character_ends_a_line_but_the_line_feed(app, fake):
    fake.say("One\x85two\u2028three")
    assert (await app.ask("Go")).answer == "One\x85two\u2028three"


@pytest.mark.parametrize("kind", THINKERS)
async def test_every_reasoning_model_gives_a_review(app, fake, kind):
    fake.models = {"wise:latest": THINKERS[kind]}
    await app.call(SaveGuardrails(reviews=(Review("Tone", "Be polite.", enabled=True),)))
    fake.say("Hello.", "ALLOW: it is polite.")
    turn = await app.ask("Hello", think=False)
    assert (turn.ended.problem, turn.answer) == (None, "Hello.")


@pytest.mark.parametrize(
    ("kind", "off", "high"),
    [
        ("switched", False, True),
        ("never stops", True, True),
        ("gpt-oss", "low", "high"),
        ("shows levels", "low", "high"),
        ("shows levels and off", False, "high"),
    ],
)
async def test_effort_and_temperature_are_sent_as_the_model_takes_them(app, fake, kind, off, high):
    fake.models = {"wise:latest": THINKERS[kind]}
    fake.say("A.", "B.", "C.")
    for setup in ({}, {"think": False, "effort": "high"}, {"effort": "high", "temperature": 0}):
        await app.ask("Hello", **setup)
    assert [request["think"] for request in fake.chats] == [True, off, high]
    assert [request["options"].get("temperature") for request in fake.chats] == [None, None, 0]


async def test_effort_is_not_sent_to_a_model_that_does_not_reason(app, fake):
    fake.say("OK.")
    turn = await app.ask("Hello", effort="high")
    assert turn.answer == "OK."
    assert "no setting for reasoning effort" in str(turn.records)


@pytest.mark.parametrize("kind", ["never stops", "gpt-oss"])
async def test_a_model_that_always_thinks_can_be_tested(app, fake, kind):
    fake.models = {"wise:latest": THINKERS[kind]}
    weather = said(tool_calls=[{"function": {"name": "get_weather", "arguments": {"city": "Oslo"}}}])
    fake.say("One, two.", Chunks([*[said(thinking="Hm. ")] * REASONING_TOKENS, weather, done()]))
    report = await app.call(models.TestModel("wise"))
    assert (report.streams, report.calls_tools, report.context) == (True, True, 8192)


@pytest.mark.parametrize(
    "refusal",
    [
        "the input length exceeds the context length",
        json.dumps({"error": {"message": "request (9001 tokens) exceeds the available context size (8192 tokens)"}}),
    ],
)
async def test_a_refused_prompt_is_summarised_even_by_a_model_that_always_thinks(app, fake, refusal):
    fake.models = {"wise:latest": THINKERS["never stops"]}
    conversation = await app.chat()
    fake.say("It is in Oslo. " * 40, Status(400, refusal), "They spoke of Oslo.", "Yes.")
    await app.ask("Where is it?", conversation)
    turn = await app.ask("Sure?", conversation)
    assert (turn.answer, turn.last(Compacted).summary) == ("Yes.", "They spoke of Oslo.")


@pytest.mark.parametrize("field", ["content", "thinking", "nothing"])
async def test_an_endless_stream_is_cut_off(app, fake, field):
    fake.say(Chunks(said(**{field: f"{number} "}) for number in itertools.count()))
    *deltas, finish = await parts_of(app, "ollama:plain", max_tokens=50)
    assert finish.cut_off
    assert len(deltas) < 100


async def test_the_room_for_reasoning_does_not_lengthen_the_answer(app, fake):
    fake.models = {"wise:latest": THINKERS["switched"]}
    fake.say(Chunks(said(content=f"{number} ") for number in range(3000)))
    *deltas, finish = await parts_of(app, "ollama:wise", max_tokens=50, think=False)
    assert finish.cut_off
    assert len(deltas) < 100


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([said(content="Half")], "broke off"),
        ([{"error": "model requires more system memory (9 GiB) than is available"}], "smaller model"),
        ([b"<html>\n"], "not JSON"),
        ([{"message": "text"}], "did not answer as Ollama does"),
        (itertools.repeat(b"x" * 10_000), "broke off"),
    ],
)
async def test_a_broken_stream_is_an_error(app, fake, monkeypatch, lines, reason):
    monkeypatch.setattr(ollama_sdk, "MAX_STREAM_BYTES", 100_000)
    fake.say(Chunks(lines))
    with pytest.raises(DeskhandError, match=reason):
        await parts_of(app, "ollama:plain")


async def test_a_cloud_model_under_any_name_is_neither_local_nor_the_default(app, fake):
    fake.models = {"mine:latest": Model(remote_host="https://ollama.com:443")}
    overview = await app.call(models.ListModels())
    assert (overview.models[0].local, overview.default) == (False, None)
    assert not (await app.call(models.ChooseModel("ollama:mine"))).local


async def test_the_default_is_looked_up_once_and_again_when_it_has_changed(app, fake):
    fake.say("A.", "B.", "C.", "D.")
    await app.ask("Hello")
    await app.ask("Hello")
    assert fake.paths.count("/api/tags") == 1
    for models_now in ({"new:latest": Model()}, {"new:latest": Model(remote_host="x"), "other:latest": Model()}):
        fake.models = models_now
        assert (await app.ask("Hello")).last(Answered).model.local
    assert [request["model"] for request in fake.chats[2:]] == ["new:latest", "other:latest"]


async def test_the_environments_key_and_proxy_are_not_used_for_this_machine(app, fake, monkeypatch, closed_url):
    monkeypatch.setenv("OLLAMA_API_KEY", "meant-for-the-cloud")
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, closed_url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    fake.say("OK.")
    await app.call(models.PullOllamaModel("tiny"))
    assert (await app.ask("Hello")).answer == "OK."
    assert fake.keys == {None}


async def test_a_password_in_the_address_is_sent(app, fake, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", fake.address.replace("//", "//me:p%40ss@"))
    fake.say("OK.")
    await app.ask("Hello")
    assert fake.keys == {"Basic bWU6cEBzcw=="}


async def test_a_prompt_does_not_follow_a_redirect(app, fake):
    fake.say(Status(307, headers={"Location": f"{fake.address}/elsewhere"}))
    assert (await app.ask("Private")).ended.problem.kind == "server"
    assert "/elsewhere" not in fake.paths


async def test_a_pull_reports_its_progress(app, fake):
    assert (await app.call(models.PullOllamaModel("tiny"))).id == "ollama:tiny:latest"
    assert [(event.done, event.total) for event in app.seen(DownloadProgress)] == [(0, 9), (9, 9), (9, 10)]
    with pytest.raises(DeskhandError, match=r"could not pull absent: .*does not exist"):
        await app.call(models.PullOllamaModel("absent"))


def test_listing_models_loads_no_sdk_and_no_price_table(fake):
    script = """if True:
        import asyncio, sys
        from deskhand.engine import Engine
        from deskhand.protocol.models import Endpoint, ListModels
        from deskhand.protocol.settings import ChangeSettings

        async def main():
            async with Engine() as engine:
                endpoint = Endpoint("A", "http://a.invalid", "OpenAI", models=("b",))
                await engine.call(ChangeSettings({"endpoints": [endpoint]}))
                print(*(model.id for model in (await engine.call(ListModels())).models))

        asyncio.run(main())
        print(*sys.modules.keys() & {"ollama", "openai", "anthropic", "genai_prices", "pydantic"})
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["ollama:plain:latest", "A:b"]


async def test_the_real_ollama_takes_a_temperature_and_refuses_a_long_prompt(app, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama)

    async def written(temperature):
        parts = await parts_of(app, "ollama:smol", "Tell a story.", max_tokens=16, temperature=temperature)
        return "".join(part.text for part in parts if isinstance(part, Delta))

    assert await written(0) == await written(0)
    with pytest.raises(DeskhandError) as refusal:
        await parts_of(app, "ollama:smol", "word " * 9000)
    assert refusal.value.problem.kind == "too_long"
