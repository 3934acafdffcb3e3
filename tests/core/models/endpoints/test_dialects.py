"""What each provider is sent, and what is read from its list."""

import json
import re

import httpx2
import msgspec
import pytest
from genai_prices.data import providers as price_tables

from deskhand.models import checkup
from deskhand.models.endpoints import providers
from deskhand.models.interface import ChatMessage, ToolCall, ToolSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import Endpoint
from deskhand.protocol.records import Image, ProviderState
from deskhand.system import resources
from deskhand.system.schemas import parameters
from tests.support.providers import chat
from tests.support.providers.asking import ask
from tests.support.providers.base import ANSWER_TOKENS, THOUGHT_TOKENS
from tests.support.providers.messages import Claude
from tests.support.providers.responses import Azure, OpenAI

CALCULATE = ToolSpec("calculate", "Does a sum.", parameters("expression", expression=""))
DECLARED = [
    (OpenAI, "gpt-4.1"),
    (OpenAI, "o3"),
    (OpenAI, "gpt-5.6-sol"),
    (Claude, "claude-haiku-4-5"),
    (Claude, "claude-sonnet-4-6"),
    (Claude, "claude-sonnet-5-5"),
    (Claude, "claude-opus-5-6"),
    (chat.Gemini, "models/gemini-3.1-pro-preview"),
    (chat.DeepSeek, "deepseek-v4-pro"),
    (chat.DashScope, "qwen3-next-80b-a3b-thinking"),
    (chat.Kimi, "kimi-k2.6"),
    (chat.Kimi, "kimi-k3"),
    (chat.GLM, "glm-4.7"),
    (chat.GLM, "glm-5.3"),
    (chat.Groq, "openai/gpt-oss-20b"),
    (chat.Groq, "llama-3.3-70b-versatile"),
    (chat.XAI, "grok-4.7"),
    (chat.VLLM, "Qwen/Qwen3-8B"),
]
UNDECLARED = [
    (Azure, "our-deployment"),
    (chat.DashScope, "qwen9-deepthink"),
    (chat.OpenRouter, "google/gemini-3.1-pro-preview"),
    (chat.VLLM, "openai/gpt-oss-20b"),
]


def called(*ids):
    """A message with a call of each id, and their results."""
    calls = tuple(ToolCall("calculate", {"expression": "1*1"}, call_id) for call_id in ids)
    return [ChatMessage("assistant", "", calls), *(ChatMessage("tool", "1", (call,)) for call in calls)]


@pytest.mark.parametrize(("kind", "name"), DECLARED)
async def test_a_short_side_request_is_answered_at_the_first_try(start, backend_of, kind, name):
    provider = start(kind, name)
    answer = await ask(backend_of(provider), max_tokens=8, think=False, temperature=0.2)
    assert (answer.text, provider.refusals, len(provider.requests)) == ("OK.", [], 1)


@pytest.mark.parametrize(("kind", "name"), UNDECLARED)
async def test_that_a_model_always_thinks_is_found_once(start, backend_of, kind, name):
    provider = start(kind, name)
    backend = backend_of(provider)
    first = await ask(backend, max_tokens=50, think=False, temperature=0.2)
    assert (first.text, first.finish.cut_off) == ("OK.", False)
    assert first.finish.usage.completion == 2 * (ANSWER_TOKENS + THOUGHT_TOKENS)

    sent = len(provider.headers)
    assert (await ask(backend, max_tokens=50, think=False, temperature=0.2)).text == "OK."
    assert len(provider.headers) == sent + 1


@pytest.mark.parametrize(("kind", "name"), [(OpenAI, "o3"), (Claude, "claude-opus-5-6"), (chat.GLM, "glm-5.3")])
async def test_the_test_button_works_with_a_model_that_always_thinks(start, backend_of, kind, name):
    report = await checkup.check(backend_of(start(kind, name)))
    assert (report.streams, report.calls_tools) == (True, True)


@pytest.mark.parametrize(
    ("kind", "name", "sent"),
    [
        (OpenAI, "o3", {"reasoning": {"summary": "auto", "effort": "high"}}),
        (Claude, "claude-opus-5-6", {"output_config": {"effort": "high"}}),
        (Claude, "claude-haiku-4-5", {"thinking": {"type": "enabled", "budget_tokens": 16384}}),
        (chat.OpenRouter, "a/b", {"reasoning": {"effort": "high"}, "temperature": 0.3}),
        (chat.Groq, "openai/gpt-oss-20b", {"reasoning_effort": "high", "temperature": 0.3}),
    ],
)
async def test_effort_and_temperature_are_sent_or_the_user_is_told_once(start, backend_of, kind, name, sent):
    provider = start(kind, name)
    backend = backend_of(provider)
    first = await ask(backend, effort="high", temperature=0.3, owner="chat")
    second = await ask(backend, effort="high", temperature=0.3, owner="chat")
    assert {field: provider.requests[0].get(field) for field in sent} == sent
    assert ("temperature" in first.notes, second.notes) == ("temperature" not in sent, "")


@pytest.mark.parametrize(
    ("kind", "name"),
    [(OpenAI, "o3"), (Claude, "claude-haiku-4-5"), (chat.Mistral, "codestral-latest"), (chat.Gemini, "gemini-3-flash")],
)
async def test_a_turn_that_another_model_began_is_taken_over(start, backend_of, kind, name):
    provider = start(kind, name)
    history = ["First", *called("call_0"), *called("call_0", "functions.calculate:1", "x" * 80)]
    answer = await ask(backend_of(provider), *history, tools=(CALCULATE,))
    assert (answer.text, provider.refusals) == ("It is 1.", [])


async def test_claudes_cache_is_hit_after_a_step_with_many_calls(start, backend_of):
    backend = backend_of(start(Claude, "claude-sonnet-4-6"))
    opening = [ChatMessage("system", "Be brief."), "Go"]
    first = await ask(backend, *opening, tools=(CALCULATE,))
    second = await ask(backend, *opening, *called(*(f"c{number}" for number in range(15))), tools=(CALCULATE,))
    side = await ask(backend, "Summarise this.")
    assert second.finish.usage.cached == first.finish.usage.prompt
    assert side.finish.usage.cache_written == 0


@pytest.mark.parametrize(("kind", "name"), [(OpenAI, "o3"), (Claude, "claude-opus-5-6")])
async def test_an_answer_that_a_guardrail_rewrote_goes_back_as_rewritten(start, backend_of, kind, name):
    provider = start(kind, name)
    backend = backend_of(provider)
    state = ProviderState("id", (await ask(backend, "Hello")).finish.provider_data)
    for text in ("Withheld.", ""):
        await ask(backend, "Hello", ChatMessage("assistant", text, provider_state=state), "Again")
    rewritten, emptied = (json.dumps(request) for request in provider.requests[1:])
    assert ("Withheld." in rewritten, "OK." in rewritten + emptied, provider.refusals) == (True, False, [])


@pytest.mark.parametrize(
    ("kind", "name", "part"),
    [
        (OpenAI, "o3", {"type": "input_image", "image_url": "data:image/jpeg;base64,QUJD", "detail": "auto"}),
        (Claude, "claude-opus-5-6", {"type": "base64", "media_type": "image/jpeg", "data": "QUJD"}),
    ],
)
async def test_an_image_is_sent_in_the_form_of_the_api(start, backend_of, kind, name, part):
    provider = start(kind, name)
    await ask(backend_of(provider), ChatMessage("user", "", images=(Image("QUJD"),)))
    assert json.dumps(part) in json.dumps(provider.requests[0])


@pytest.mark.parametrize("preset", ["OpenAI", "Claude"])
async def test_a_relay_that_has_only_chat_completions_keeps_working(start, reach, preset):
    relay = start(chat.ChatProvider, "any")
    backend = reach(relay.url, preset).backend("gpt-5.6-sol")
    assert [(await ask(backend)).text for _ in range(2)] == ["OK.", "OK."]
    assert relay.refusals == ["Not found"]


@pytest.mark.parametrize(
    ("typed", "preset", "used"),
    [
        ("https://api.openai.com/v1", "Custom", "https://api.openai.com/v1/responses"),
        ("https://api.anthropic.com/v1", "Claude", "https://api.anthropic.com/v1/messages"),
        ("https://api.anthropic.com", "Custom", "https://api.anthropic.com/v1/messages"),
        ("https://firm.openai.azure.com", "Custom", "https://firm.openai.azure.com/openai/v1/responses"),
        ("https://api.deepseek.com", "OpenAI", "https://api.deepseek.com/chat/completions"),
        ("https://api.openai.com.example/v1", "Gone", "https://api.openai.com.example/v1/chat/completions"),
    ],
)
async def test_a_providers_host_decides_the_api(reach, monkeypatch, typed, preset, used):
    posted = []

    def refuse(request):  # in place of the network, so nothing connects anywhere
        if request.method == "POST":
            posted.append(str(request.url))
        return httpx2.Response(401)

    client = httpx2.AsyncClient(transport=httpx2.MockTransport(refuse), trust_env=False)
    monkeypatch.setattr("deskhand.system.http._new_client", lambda route: client)
    with pytest.raises(DeskhandError, match="refused the key"):
        await ask(reach(typed, preset).backend("gpt-5.6-sol"))
    assert posted == [used]


@pytest.mark.parametrize(
    ("kind", "name", "chat_models"),
    [
        (OpenAI, "o3", ["o3"]),
        (Azure, "o3", []),
        (chat.Gemini, "gemini-3-flash", ["gemini-3-flash"]),
        (chat.OpenRouter, "a/b", ["a/b", "openrouter/auto"]),
        (Claude, "claude-opus-5-6", ["claude-haiku-4-5", "claude-sonnet-4-6", "claude-sonnet-5-5", "claude-opus-5-6"]),
    ],
)
async def test_a_list_is_read_to_its_end_and_tells_which_models_chat(start, reach, kind, name, chat_models):
    provider = start(kind, name)
    listed = await reach(provider.url, provider.preset).models()
    assert [model.name for model in listed if model.chats] == chat_models


async def test_listed_prices_are_for_a_million_tokens(start, reach):
    provider = start(chat.OpenRouter, "a/b")
    model, _, router = await reach(provider.url, provider.preset).models()
    assert (model.price.prompt, model.price.completion, model.price.cached, router.price) == (2, 12, 0.2, None)


async def test_the_servers_context_size_comes_before_the_price_tables(start, reach):
    claude = start(Claude, "claude-opus-5-6")
    server = reach(claude.url, claude.preset)
    assert await server.backend(claude.model, known_context=5000).context_size() == 200_000
    assert await server.backend("unlisted", known_context=5000).context_size() == 5000


async def test_a_server_that_was_down_is_asked_for_its_list_again(start, backend_of, monkeypatch):
    async def refuse(*_, **__):
        raise httpx2.ConnectError("refused")

    provider = start(chat.VLLM, "any")
    backend = backend_of(provider)
    with monkeypatch.context() as down, pytest.raises(DeskhandError, match="cannot be reached"):
        down.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", refuse)
        await ask(backend)
    assert await backend.context_size() == provider.context


def test_every_declared_rule_is_valid_and_every_price_table_exists():
    declared = resources.toml("providers")
    for entry in declared["provider"]:
        provider = providers.provider_at("", entry["name"])
        rules = providers.rules_for(provider, "no-such-model")
        for special in provider.model:
            fields = msgspec.structs.asdict(rules) | special
            re.compile(fields.pop("match"))
            msgspec.convert(fields, providers.Rules)
        table = providers.price_table(Endpoint("Any", provider.base_url, provider.name))
        assert table in {"", *(known.id for known in price_tables)}
