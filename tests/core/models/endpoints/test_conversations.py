"""Whole conversations through the engine, against stand-ins that refuse what each provider refuses."""

import json

import pytest

from deskhand.protocol.activity import ShowSent
from deskhand.protocol.chat import ChatSetup, SetUpConversation
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand.protocol.records import Answered, Compacted, Sent
from tests.support.providers import chat
from tests.support.providers.base import ANSWER_TOKENS, KEY, THOUGHT, THOUGHT_TOKENS
from tests.support.providers.messages import Claude
from tests.support.providers.responses import Azure, OpenAI

THINKERS = [
    (OpenAI, "gpt-5.6-sol"),
    (OpenAI, "gpt-6.2-sol"),
    (Azure, "o3"),
    (Claude, "claude-haiku-4-5"),
    (Claude, "claude-opus-5-6"),
    (chat.Gemini, "gemini-3.1-pro-preview"),
    (chat.OpenRouter, "google/gemini-3.1-pro-preview"),
    (chat.DeepSeek, "deepseek-v4-pro"),
    (chat.DashScope, "qwen3.7-plus"),
    (chat.Kimi, "kimi-k3"),
    (chat.GLM, "glm-5.3"),
    (chat.Groq, "openai/gpt-oss-120b"),
    (chat.Cerebras, "gpt-oss-120b"),
    (chat.Mistral, "mistral-medium-latest"),
    (chat.XAI, "grok-4.7"),
    (chat.VLLM, "Qwen/Qwen3-8B"),
]


async def connect(app, provider, **fields):
    """Returns the model's id."""
    endpoint = Endpoint(type(provider).__name__, provider.url, provider.preset, **fields)
    await app.call(ConnectEndpoint(endpoint, KEY, provider.model))
    provider.requests.clear()
    return f"{endpoint.name}:{provider.model}"


@pytest.mark.parametrize(("kind", "name"), THINKERS)
async def test_two_turns_with_tools_are_never_refused(app, start, kind, name):
    provider = start(kind, name)
    conversation = await app.chat(model=await connect(app, provider), temperature=1.4, effort="medium")
    first = await app.ask("What is 6*7?", conversation)
    second = await app.ask("And 8*9?", conversation)

    assert (first.answer, second.answer) == ("It is 42.", "It is 72.")
    assert (provider.refusals, len(provider.requests)) == ([], 4)
    answered = second.last(Answered)
    assert answered.usage.completion == ANSWER_TOKENS + THOUGHT_TOKENS
    assert answered.reasoning == ("" if kind is chat.Gemini else THOUGHT)
    kept = json.dumps([one.provider_state.data for one in first.all(Answered) if one.provider_state])
    assert "It is" not in kept
    assert "6*7" not in kept


async def test_a_chat_goes_from_each_provider_to_the_next(app, start):
    route = [
        start(chat.Gemini, "gemini-3.1-pro-preview"),
        start(chat.Groq, "llama-3.3-70b-versatile"),
        start(OpenAI, "o3"),
        start(Claude, "claude-haiku-4-5"),
        start(chat.DeepSeek, "deepseek-v4-pro"),
        start(chat.Mistral, "mistral-medium-latest"),
    ]
    models = [await connect(app, provider) for provider in route]
    conversation = await app.chat()
    for number, model in enumerate(models * 2, start=1):
        await app.call(SetUpConversation(conversation, ChatSetup(model=model)))
        assert (await app.ask(f"What is {number}*2?", conversation)).answer == f"It is {number * 2}."
    assert [provider.refusals for provider in route] == [[]] * len(route)


async def test_openai_stores_nothing_and_gets_its_reasoning_back_around_masked_text(app, start):
    openai = start(OpenAI, "gpt-6.2-sol")
    conversation = await app.chat(model=await connect(app, openai))
    await app.ask("I am li@example.com. What is 6*7?", conversation)
    await app.ask("Thanks", conversation)

    assert {request["store"] for request in openai.requests} == {False}
    *_, call_reasoning, call, result, answer_reasoning, answer, _ = openai.requests[-1]["input"]
    assert (call_reasoning["type"], answer_reasoning["type"]) == ("reasoning", "reasoning")
    assert (call["call_id"], answer["phase"]) == (result["call_id"], "final_answer")
    assert "li@example.com" not in json.dumps(openai.requests)


@pytest.mark.parametrize(("kind", "name"), [(OpenAI, "o3"), (Claude, "claude-opus-5-6")])
async def test_what_was_sent_can_be_read_exactly(app, start, kind, name):
    provider = start(kind, name)
    turn = await app.ask("What is 6*7?", model=await connect(app, provider))
    shown = [json.loads(await app.call(ShowSent(turn.conversation, sent))) for sent in turn.all(Sent)]
    assert shown == provider.requests


async def test_reasoning_that_another_account_encrypted_does_not_break_the_chat(app, start):
    openai = start(OpenAI, "o3")
    conversation = await app.chat(model=await connect(app, openai))
    await app.ask("What is 6*7?", conversation)
    openai.organisation = "second"
    assert (await app.ask("And 8*9?", conversation)).answer == "It is 72."
    assert openai.requests[-1]["reasoning"] == {"summary": "auto"}


async def test_claude_reads_all_of_the_last_request_from_its_cache(app, start):
    claude = start(Claude, "claude-opus-5-6")
    model = await connect(app, claude)
    conversation = await app.chat(model=model)
    turns = [await app.ask(f"What is {number}*7?", conversation) for number in range(4)]

    usages = [answered.usage for turn in turns for answered in turn.all(Answered)]
    assert [usage.cached for usage in usages] == [0, *(usage.prompt for usage in usages[:-1])]
    assert all(usage.cached + usage.cache_written == usage.prompt for usage in usages)
    assert '"signature"' in json.dumps(claude.requests[-1])
    in_another_chat = (await app.ask("Hello", model=model)).last(Answered).usage
    assert in_another_chat.cached > in_another_chat.prompt / 2


@pytest.mark.parametrize(("kind", "name"), [(Claude, "claude-opus-5-6"), (OpenAI, "gpt-6.2-sol")])
async def test_a_prompt_that_is_too_long_is_compacted_and_the_chat_goes_on(app, start, kind, name):
    provider = start(kind, name)
    provider.context = 6000
    conversation = await app.chat(model=await connect(app, provider))
    turns = [await app.ask(f"{'Some words. ' * 300}What is {number}*3?", conversation) for number in range(1, 9)]

    assert [turn.answer for turn in turns] == [f"It is {number * 3}." for number in range(1, 9)]
    assert any(turn.last(Compacted) for turn in turns)
    assert [refusal for refusal in provider.refusals if "too long" not in refusal] == []
