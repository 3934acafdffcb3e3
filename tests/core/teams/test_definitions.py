import itertools

import pytest

from deskhand.mcp import config
from deskhand.protocol import agents
from deskhand.protocol.base import DeskhandError
from deskhand.teams.definitions import as_text, parse

GRAPH = "name: G\nteam: graph\nmembers: [{name: A}]\ngraph:\n  start: a\n"
GRAPH += "  nodes:\n    a: {agent: A}\n    b: {ask: Why?}\n  edges:\n"
# Each line holds the one before it nine times.
ALIAS_BOMB = "name: A\nx: &a [1,1,1,1,1,1]\n"
for earlier, name in itertools.pairwise("abcdefghi"):
    aliases = f"*{earlier}," * 9
    ALIAS_BOMB += f"{name}: &{name} [{aliases}]\n"
BAD = {
    "name: A\ntool: [x]": "line 2: “tool” is not a setting",
    "name: A\ndescription: Use when: tired": "line 2: mapping values are not allowed here; put text with a colon",
    "name: A\nlimits:\n\trounds: 3": "line 3",
    "name: A\nlimits:\n  rounds: many": "line 3: “rounds” is not valid",
    "name: A\ntools: [a]\ntools: [b]": "line 3: “tools” is given twice",
    "name: A\ntools: [*]": "line 2",
    "description: x": "line 1: “name” is missing",
    "": "line 1",
    "name: A\nteam: swarm\nmembers:\n  - name: B\n  - name: C\n    colour: red": "line 6: “colour”",
    "name: A\ntemperature: hot": "line 2: The temperature must be a number from 0 to 2, not “hot”.",
    "name: A\nteam: swarm\nmembers:\n  - {name: B, effort: max}": "line 4: The effort must be low, medium or high",
    "name: A\nteam: flock": "line 2: “team” is not valid",
    "name: A\nremote: ftp://x": "line 2: “ftp://x” is not a web address. It must begin with http:// or https://.",
    "name: A\ndescription: {{input}}": "line 2: Put text that begins with {{ in quotes.",
    GRAPH + "    - {from: a, to: c}": "line 10: There is no node “c”",
    GRAPH + "    - {from: a, to: end}": "line 8: Nothing leads to “b”",
    GRAPH + "    - {from: a, to: b}\n    - {from: b, to: a}": "needs an edge with a “limit”",
    GRAPH + "    - {from: a, to: b}\n    - {from: a, to: end}": "line 11: This edge is never taken",
    GRAPH + "    - {from: a, to: b, when: \"state['a'] == 1\"}": "line 10: “when” is not valid",
    GRAPH + "    - {from: a, to: b}\n  state: {a: eval}": "line 11: A reducer is one of",
    GRAPH.replace("Why?", "'{{typo}}'") + "    - {from: a, to: b}": "line 8: No node writes “typo”",
    GRAPH.replace("Why?", "x, limit: 1") + "    - {from: a, to: b}": "line 8: “limit” is not a setting",
    GRAPH.replace("Why?", "x, output: a").replace("start: a", "start: [a, b]"): "overwrite each other's “a”",
    ALIAS_BOMB: "over 20,000 values",
    "name: &a [*a]": "nested over",
}


@pytest.mark.parametrize("text", BAD, ids=range(len(BAD)))
def test_a_bad_file_gets_an_error_with_its_line(text):
    with pytest.raises(DeskhandError) as error:
        parse(text)
    assert BAD[text] in str(error.value)
    assert not str(error.value).endswith("..")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
async def test_a_file_as_people_type_it(app, home, encoding):
    (home / "agents").mkdir()
    text = "Name: 2024\r\nInstructions: 请用中文回答用户提出的所有问题，并且注明出处。\r\n"
    text += "Tools: calculate， read_file\r\nmodel:\r\n"
    (home / "agents/助手.YML").write_bytes(text.encode(encoding))
    agent, *_examples = await app.call(agents.ListAgents())
    spec = agent.spec
    assert spec == agents.AgentSpec(
        "2024", instructions="请用中文回答用户提出的所有问题，并且注明出处。", tools=("calculate", "read_file")
    )
    assert parse(as_text(spec)) == spec


def test_a_file_that_was_copied_from_a_web_page():
    assert parse("```yaml\nname:\xa0My\xa0👩\u200d💻\n```\n").name == "My 👩\u200d💻"
    _, servers = config.parse('```json\n{"mcpServers": {"a": {}}}\n```', "It")
    assert list(servers) == ["a"]


async def test_a_team_cannot_contain_itself_or_name_what_does_not_exist(app):
    await app.call(agents.SaveAgent("name: B"))
    await app.call(agents.SaveAgent("name: A\nteam: supervisor\nmembers: [B]"))
    refusals = {
        "team: supervisor\nmembers: [A]": "contains itself",
        "guardrails: [None such]": "does not exist",
        "team: supervisor\nmembers: [Z]": "no agent named",
    }
    for text, words in refusals.items():
        with pytest.raises(DeskhandError, match=words):
            await app.call(agents.SaveAgent(f"name: B\n{text}", "B"))
