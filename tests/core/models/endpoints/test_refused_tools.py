"""A server that refuses one tool, or all."""

import pytest

from deskhand.models.interface import NoToolsError, ToolSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Noted
from deskhand.system.schemas import parameters
from tests.support.providers import chat
from tests.support.providers.asking import ask
from tests.support.providers.base import KEY, keywords_of, require
from tests.support.providers.messages import Claude
from tests.support.providers.responses import OpenAI

CALCULATE = ToolSpec(
    "calculate", "Does a sum.", parameters("expression", expression={"type": "string", "minLength": 1})
)
OTHERS = tuple(ToolSpec(f"other_{number}", "", parameters()) for number in range(5))
EITHER = {"oneOf": [{"required": ["day"]}, {"required": ["week"]}], "dependentRequired": {"week": ["day"]}}
BOOK = ToolSpec("book", "Books a room.", parameters(day="", week="") | EITHER)


class Vague(chat.ChatProvider):
    """Never says which tool it refuses."""

    def check(self, request):
        for tool in request.get("tools", ()):
            require("oneOf" not in keywords_of(tool["function"]["parameters"]), "Invalid request.")
            require(tool["function"]["name"] != "reserved", "Invalid request.")
        require("forbidden" not in str(request["messages"]), "Invalid content.")


def schemas_sent(request):
    tools = [tool.get("function", tool) for tool in request["tools"]]
    return {tool["name"]: tool.get("parameters") or tool["input_schema"] for tool in tools}


@pytest.mark.parametrize(
    ("kind", "name"), [(OpenAI, "o3"), (Claude, "claude-opus-5-6"), (chat.Gemini, "gemini-3-flash"), (Vague, "any")]
)
async def test_only_the_refused_tool_is_mended_and_each_chat_is_told_once(start, backend_of, kind, name):
    provider = start(kind, name)
    backend = backend_of(provider)
    tools = (CALCULATE, BOOK, *OTHERS)
    answer = await ask(backend, "What is 6*7?", tools=tools, owner="first")

    assert [call.name for call in answer.finish.calls] == ["calculate"]
    assert ("book" in answer.notes, len(answer.finish.notes)) == (True, 1)
    sent = schemas_sent(provider.requests[-1])
    assert (len(sent), list(sent["book"]["properties"])) == (len(tools), ["day", "week"])
    assert sent["calculate"]["properties"] == CALCULATE.schema["properties"]
    if kind is not Vague:
        assert (len(provider.refusals), len(provider.requests)) == (1, 1)

    provider.refusals.clear()
    notes = [(await ask(backend, tools=tools, owner=owner)).notes for owner in ("first", "second")]
    assert (notes, provider.refusals, await backend.tool_support()) == (["", answer.notes], [], "native")


async def test_a_tool_that_cannot_be_mended_is_left_out(start, backend_of):
    provider = start(Vague, "any")
    answer = await ask(backend_of(provider), tools=(CALCULATE, ToolSpec("reserved", "", parameters()), BOOK))
    assert list(schemas_sent(provider.requests[-1])) == ["calculate", "book"]
    assert "the tool reserved, so it was left out" in answer.notes


async def test_keywords_that_a_provider_is_known_to_reject_are_never_sent(start, backend_of):
    gemini = start(chat.Gemini, "gemini-3-flash")
    schema = parameters(const={"const": "fixed"}, size={"type": "number", "exclusiveMinimum": 0, "maximum": 9})
    answer = await ask(backend_of(gemini), tools=(ToolSpec("draw", "", schema),))
    assert (gemini.refusals, answer.notes) == ([], "")
    assert schemas_sent(gemini.requests[0])["draw"]["properties"] == {
        "const": {"type": "string", "enum": ["fixed"]},
        "size": {"type": "number", "maximum": 9},
    }


async def test_a_refusal_for_another_reason_is_shown_and_changes_nothing(start, backend_of):
    provider = start(Vague, "any")
    backend = backend_of(provider)
    with pytest.raises(DeskhandError, match="Invalid content"):
        await ask(backend, "A forbidden word", tools=(CALCULATE,))
    assert (await ask(backend, tools=(CALCULATE,))).notes == ""
    assert schemas_sent(provider.requests[-1]) == {"calculate": CALCULATE.schema}

    sent = len(provider.headers)
    with pytest.raises(DeskhandError, match="Invalid content"):
        await ask(backend, "A forbidden word", tools=(CALCULATE,))
    assert len(provider.headers) == sent + 1  # tools that it has taken are not tried again


async def test_every_trial_is_shown_to_on_request_exactly(start, backend_of):
    provider = start(chat.VLLM, "any")
    provider.has_tool_parser = False
    shown = []

    async def keep(body):
        shown.append(body)

    with pytest.raises(NoToolsError):
        await ask(backend_of(provider), tools=(CALCULATE,), on_request=keep)
    assert (len(shown), shown[-1]) == (len(provider.headers), provider.requests[-1])


async def test_a_server_without_tools_is_announced_and_still_answers(app, start, monkeypatch):
    provider = start(chat.VLLM, "any")
    provider.has_tool_parser = False
    for name, value in {"LLM_BASE_URL": provider.url, "LLM_API_KEY": KEY, "LLM_LOCATION": "local"}.items():
        monkeypatch.setenv(name, value)
    conversation = await app.chat()
    first, second = [await app.ask("Hello", conversation) for _ in range(2)]
    assert (first.answer, second.answer, len(provider.refusals)) == ("OK.", "OK.", 2)
    assert ("takes no tools" in str(first.last(Noted).text), second.last(Noted)) == (True, None)
