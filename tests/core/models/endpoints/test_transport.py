"""How answers end, what errors say, and what the SDKs may not do on their own."""

import asyncio
import itertools
import json
import subprocess
import sys
import threading
import traceback

import pytest

from deskhand.models.endpoints import backend, event_lines
from deskhand.models.interface import ChatMessage, Request
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.upkeep import SetProxy
from deskhand.system.http import StatusError
from tests.support.providers import chat
from tests.support.providers.asking import ask
from tests.support.providers.base import KEY, RefusalError, named_event
from tests.support.providers.messages import Claude
from tests.support.providers.responses import OpenAI
from tests.support.scripted import DONE, Handler, Loopback, Raw, Status, delta, event

EACH_API = [(OpenAI, "o3"), (Claude, "claude-opus-5-6"), (chat.DeepSeek, "deepseek-v4-pro")]


def always(provider, reply):
    """Makes each of a stand-in's APIs raise this refusal, or send these events."""

    def serve(request, headers):
        if isinstance(reply, RefusalError):
            raise reply
        return reply

    provider.chat_completions = provider.responses = provider.messages = serve


def escaped(**fields):
    return event(json.dumps({"choices": [{"delta": fields}]}))


async def test_an_abnormal_end_is_marked_and_runs_no_call_that_lacks_its_arguments(scripted, server):
    begun = delta(tool_calls=[{"index": 0, "id": "a", "function": {"name": "list_files", "arguments": ""}}])
    server.say(Raw([delta(content="Half"), begun, delta("insufficient_system_resource"), event("[DONE]")]))
    answer = await ask(scripted)
    assert (answer.text, answer.finish.cut_off, answer.finish.calls) == ("Half", True, ())
    assert "insufficient_system_resource" in str(answer.finish.cut_off_reason)


async def test_halves_of_a_character_are_joined_across_chunks(scripted, server):
    first, second = "\ud83c", "\udf75"
    parts = [escaped(reasoning=f"hm {first}"), escaped(reasoning=second)]
    parts += [escaped(content=piece) for piece in (f"Tea {first}", "", f"{second}, {second} alone")]
    for piece in (f'{{"text": "{first}', f'{second}"}}'):
        parts.append(escaped(tool_calls=[{"index": 0, "function": {"name": "note", "arguments": piece}}]))
    server.say(Raw([*parts, *DONE]))
    answer = await ask(scripted)
    assert (answer.text, answer.reasoning) == ("Tea 🍵, \ufffd alone", "hm 🍵")
    assert answer.finish.calls[0].arguments == {"text": "🍵"}


async def test_events_without_data_are_passed_over_and_done_alone_ends_an_answer(scripted, server):
    noise = [b"\xef\xbb\xbfretry: 3000\r\n\r\n", b"event: ping\n\n", b"id: 1\n\n: hello\n\n", b"data: \n\n"]
    server.say(Raw([*noise, delta(content="Yes.").replace(b"\n", b"\r\n"), b"data: [DONE]"]))
    answer = await ask(scripted)
    assert (answer.text, answer.finish.cut_off) == ("Yes.", False)


@pytest.mark.parametrize(
    "fields", [{"content": "word " * 2000}, {"tool_calls": [{"function": {"arguments": "word " * 2000}}]}]
)
async def test_an_endless_answer_is_cut_off(scripted, server, fields):
    server.say(Raw(itertools.repeat(delta(**fields))))
    answer = await ask(scripted)
    assert answer.finish.cut_off
    assert len(answer.text) < 1.1 * backend.MAX_ANSWER_CHARACTERS


@pytest.mark.parametrize(("part", "limit"), [(b"data: aaaa", "8 MB"), (b": alive\n\n", "9 MB")])
async def test_an_endless_line_or_stream_ends_at_its_limit(scripted, server, monkeypatch, part, limit):
    monkeypatch.setattr(event_lines, "MAX_STREAM_MEGABYTES", 9)
    server.say(Raw(itertools.repeat(b" " * 10_000 + part)))
    with pytest.raises(DeskhandError, match=limit):
        await ask(scripted)


async def test_keep_alive_lines_do_not_keep_an_answer_waiting_for_ever(scripted, server, monkeypatch):
    monkeypatch.setattr("deskhand.system.http.READ_SECONDS", 0.3)
    server.say(Raw(itertools.cycle([b": alive\n\n", 0.01])))
    with pytest.raises(DeskhandError, match="sent nothing"):
        await ask(scripted)


async def test_a_page_in_place_of_a_stream_is_shown(reach):
    class Portal(Handler):
        def do_POST(self):
            self.body()
            self.reply(200, b"Sign in to the hotel's network", {"Content-Type": "text/html"})

    portal = Loopback(Portal)
    with pytest.raises(DeskhandError, match="Sign in to the hotel"):
        await ask(reach(portal.address).backend("any"))
    portal.close()


async def test_a_chunk_of_the_wrong_shape_is_an_error_of_the_server(scripted, server):
    server.say(Raw([event({"choices": [{"delta": "text"}]}), *DONE]))
    with pytest.raises(DeskhandError, match="its API does not have"):
        await ask(scripted)


@pytest.mark.parametrize(("kind", "name"), EACH_API)
async def test_a_403_gives_the_reason_but_never_the_key(start, backend_of, kind, name):
    provider = start(kind, name)
    always(provider, RefusalError(f"{KEY} may not be used in your region.", status=403))
    with pytest.raises(DeskhandError, match="may not be used in your region") as raised:
        await ask(backend_of(provider))
    assert KEY not in "".join(traceback.format_exception(raised.value)) + repr(raised.value.args)


async def test_what_openrouters_host_said_is_shown(start, backend_of):
    provider = start(chat.OpenRouter, "a/b")
    raw = json.dumps({"error": {"message": "The image is too small."}})
    always(provider, RefusalError("Provider returned error", metadata={"raw": raw}))
    with pytest.raises(DeskhandError, match="Provider returned error: The image is too small"):
        await ask(backend_of(provider))


@pytest.mark.parametrize(
    ("kind", "name", "failure", "status"),
    [
        (Claude, "claude-opus-5-6", named_event("error", error={"type": "overloaded_error", "message": KEY}), 503),
        (OpenAI, "o3", named_event("error", code="rate_limit_exceeded", message=KEY), 429),
        (OpenAI, "o3", named_event("response.failed", response={"error": {"message": KEY}}), 500),
        (chat.OpenRouter, "a/b", event({"error": {"code": 502, "message": KEY}}), 502),
    ],
)
async def test_an_error_within_a_stream_has_the_status_that_decides_on_a_retry(
    start, backend_of, kind, name, failure, status
):
    provider = start(kind, name)
    always(provider, [failure])
    with pytest.raises(StatusError) as raised:
        await ask(backend_of(provider))
    assert (raised.value.status, raised.value.detail) == (status, "…")


@pytest.mark.parametrize(("kind", "name"), EACH_API[:2])
async def test_a_stream_without_its_last_events_never_looks_finished(start, backend_of, kind, name):
    provider = start(kind, name)
    serve = provider.messages if kind is Claude else provider.responses
    provider.messages = provider.responses = lambda request, headers: list(serve(request, headers))[:-2]
    with pytest.raises(DeskhandError, match="broke off"):
        await ask(backend_of(provider))


@pytest.mark.parametrize("preset", ["Custom", "Claude"])
async def test_the_sdks_do_not_retry(reach, server, preset):
    server.encoder_replies.append(Status(429, headers={"Retry-After": "7"}))  # for any path but Chat Completions
    server.otherwise = lambda request: server.encoder_replies.popleft()
    with pytest.raises(StatusError) as raised:
        await ask(reach(server.url, preset).backend("any"))
    assert (raised.value.status, raised.value.retry_after, len(server.keys)) == (429, 7, 1)


@pytest.mark.parametrize("key", [KEY, ""])
@pytest.mark.parametrize(("kind", "name"), EACH_API[:2])
async def test_the_sdks_take_nothing_from_the_environment(start, reach, monkeypatch, closed_url, kind, name, key):
    for vendor in ("OPENAI", "ANTHROPIC"):
        for variable in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{vendor}_{variable}", "ambient")
        monkeypatch.setenv(f"{vendor}_BASE_URL", closed_url)
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Api-Key: ambient\nauthorization: Bearer ambient")
    provider = start(kind, name)
    await asyncio.gather(ask(reach(provider.url, provider.preset, key).backend(name)), return_exceptions=True)
    (headers,) = provider.headers
    assert "ambient" not in str(headers)
    assert "X-Stainless-OS" not in headers
    assert headers.get_all("Authorization") == ([f"Bearer {key}"] if key else None)


@pytest.mark.parametrize("preset", ["Custom", "OpenAI", "Claude"])
async def test_stopping_closes_the_connection_at_once(reach, preset):
    hung_up = threading.Event()

    class Stalling(Handler):
        def do_POST(self):
            self.body()
            self.reply(200, named_event("started"), {"Content-Type": "text/event-stream", "Content-Length": 10_000})
            self.rfile.read(1)  # returns when the client has gone
            hung_up.set()

    stalling = Loopback(Stalling)
    stream = reach(stalling.address, preset).backend("any").stream(Request((ChatMessage("user", "Hello"),)))
    await anext(stream)
    waiting = asyncio.ensure_future(anext(stream))
    await asyncio.sleep(0.01)
    waiting.cancel()
    assert await asyncio.to_thread(hung_up.wait, 10)
    stalling.close()


async def test_a_changed_proxy_is_used_for_the_next_answer(app, server, other_server, monkeypatch):
    monkeypatch.setenv("LLM_BASE_URL", "http://model.invalid/v1")
    monkeypatch.setenv("LLM_LOCATION", "local")
    for proxy in (server, other_server):
        await app.call(SetProxy(proxy.address))
        proxy.say(proxy.address)
        assert (await app.ask("Hello")).answer == proxy.address


def test_the_engine_starts_without_an_sdk():
    script = "import sys, deskhand.engine; print(sorted({'openai', 'anthropic'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
