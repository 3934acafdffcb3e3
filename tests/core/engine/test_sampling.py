"""Temperature and reasoning effort, from where they are set to the request."""

import math

import pytest

from deskhand.protocol import chat
from deskhand.protocol.agents import SaveAgent
from deskhand.protocol.base import DeskhandError
from deskhand.teams.definitions import parse
from tests.support.driver import run

BAD = [{"temperature": value} for value in (-0.1, 2.5, math.nan, math.inf, "hot", True)] + [{"effort": "max"}]


def sent(server):
    return server.requests[-1].get("temperature"), server.requests[-1].get("reasoning_effort")


@pytest.mark.parametrize("bad", BAD, ids=str)
async def test_a_bad_value_is_never_stored(app, bad):
    with pytest.raises(DeskhandError, match="must be"):
        await app.chat(**bad)
    conversation = await app.chat(temperature=0.5)
    with pytest.raises(DeskhandError, match="must be"):
        await app.call(chat.SetUpConversation(conversation, chat.ChatSetup(**bad)))
    assert (await app.call(chat.OpenConversation(conversation))).conversation.setup.temperature == 0.5


@pytest.mark.parametrize("written", ["0,7", "'0.7'", ".7", "０．７", "0，7"])
def test_an_agents_file_takes_them_as_people_write_them(written):
    spec = parse(f"name: A\nTemperature: {written}\nEFFORT: High")
    assert (spec.temperature, spec.effort) == (0.7, "high")


async def test_an_agents_own_setting_wins_over_the_chats(app, model):
    await app.call(SaveAgent("name: Exact\ntemperature: 0"))
    model.say("OK.")
    await app.ask("Hi", agent="Exact", temperature=1.5, effort="low")
    assert sent(model) == (0, "low")


def test_the_command_line_sends_them_or_says_what_is_wrong(model):
    model.say("OK.")
    assert run("ask", "Hi", "--temperature", "0,2", "--effort", "HIGH").returncode == 0
    assert sent(model) == (0.2, "high")
    refused = run("ask", "Hi", "--temperature", "3")
    assert refused.returncode != 0
    assert "from 0 to 2" in refused.stderr
