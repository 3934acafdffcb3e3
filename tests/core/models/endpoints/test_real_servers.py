"""llama.cpp's server and Ollama each serve all three APIs, so every back end meets code that is not ours."""

import asyncio

import pytest

from deskhand.models.interface import ChatMessage
from deskhand.protocol.base import DeskhandError
from tests.support.providers.asking import ask

# A preset, and a field that only its API's requests have.
APIS = [("Custom", "stream_options"), ("OpenAI", "input"), ("Claude", "system")]
TRIES = 3
CHAT = (ChatMessage("system", "Be brief."), "Hi", ChatMessage("assistant", "Hello."), "Tell a long story of a fox.")


async def assert_streams_up_to_the_limit(backend, own_field):
    bodies = []

    async def keep(body):
        bodies.append(body)

    answer = await ask(backend, *CHAT, max_tokens=16, think=False, temperature=0, on_request=keep)
    assert [own_field in body for body in bodies] == [True]
    assert answer.text.strip()
    assert answer.finish.usage.prompt > 20
    assert answer.finish.usage.completion == 16


async def refusal(backend, text):
    """Right after a streamed answer, llama-server at times fails a request. The middleware would retry that too."""
    for _ in range(TRIES):
        with pytest.raises(DeskhandError) as raised:
            await ask(backend, text)
        if raised.value.problem.kind != "server":
            break
        await asyncio.sleep(1)
    return raised.value.problem


@pytest.mark.parametrize(("preset", "own_field"), APIS)
async def test_llama_server(reach, llama_server, preset, own_field):
    backend = reach(llama_server, preset, "test-key").backend("claude-sonnet-4-6")  # it answers to any name
    await assert_streams_up_to_the_limit(backend, own_field)
    problem = await refusal(backend, "word " * 6000)
    assert problem.kind == "too_long", problem


@pytest.mark.parametrize(("preset", "own_field"), APIS[:2])
async def test_ollama(reach, ollama, preset, own_field):
    await assert_streams_up_to_the_limit(reach(f"{ollama}/v1", preset, "").backend("smol:latest"), own_field)
