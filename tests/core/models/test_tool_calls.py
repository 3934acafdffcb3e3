import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.models import prompted
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, ToolSpec
from deskhand.system import schemas
from deskhand.tools.remote import alias

arguments = st.dictionaries(st.sampled_from("abc"), st.text('{}"\\ 字<', max_size=6) | st.integers(-9, 9), max_size=3)
wishes = st.lists(st.tuples(st.sampled_from(["read", "write"]), arguments), min_size=1, max_size=4)


@given(st.sampled_from(["", "Sure. ", "a < b, 读 <tool"]), wishes, st.integers(1, 9))
def test_prompted_calls_are_split_from_the_text_wherever_the_stream_is_cut(lead, calls, step):
    written = prompted.as_text(
        Request((ChatMessage("assistant", lead, tuple(prompted.ToolCall(*one) for one in calls)),))
    )
    text, splitter = written.messages[0].content, prompted.CallSplitter(["read", "write"])
    shown = "".join(splitter.feed(text[start : start + step]) for start in range(0, len(text), step))
    rest, found = splitter.finish()
    assert (shown + rest).strip() == lead.strip()
    assert [(call.name, call.arguments) for call in map(prompted.parsed, found)] == calls


@pytest.mark.parametrize("answer", ['{"name": "Li", "age": 3}', "read the manual", "re"])
def test_an_answer_that_only_looks_like_a_call_is_shown(answer):
    splitter = prompted.CallSplitter(["read"])
    assert "".join([*map(splitter.feed, answer), splitter.finish()[0]]) == answer


def test_schemas_are_mended_and_references_inlined_without_fetching(closed_url):
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/node"}, "n": {"type": "INT"}}}
    properties = {"any": {"description": "?"}, "tags": {"type": "array"}, "tree": {"$ref": "#/$defs/node"}}
    schema = schemas.mended({"properties": properties | {"far": {"$ref": f"{closed_url}/x"}}, "$defs": {"node": node}})
    assert "$ref" not in json.dumps(schema)
    assert all("type" in one or "anyOf" in one for one in schema["properties"].values())
    assert schemas.fault(schema, {"any": 1, "tags": ["x"], "tree": {"n": 1, "next": {}}, "far": "x"}) == ""
    assert schemas.fault(schema, {"tree": {"n": "x"}}).startswith("tree.n:")
    bomb = {f"d{n}": {"properties": dict.fromkeys("abcdef", {"$ref": f"#/$defs/d{n + 1}"})} for n in range(30)}  # noqa: RUF024
    assert len(json.dumps(schemas.mended({"$ref": "#/$defs/d0", "$defs": bomb}))) < 2_000_000


def test_aliases_are_portable_and_distinct():
    pairs = [
        ("天气", "查询"),
        ("天气", "预报"),
        ("s", "x" * 120 + "a"),
        ("s", "x" * 120 + "b"),
        ("s", "a.b"),
        ("s", "a_b"),
    ]
    names = [alias(*pair) for pair in [*pairs, ("a__b", "c"), ("a", "b__c"), ("1", "t")]]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name) for name in names)


async def test_a_real_model_without_tool_training_makes_a_valid_call_on_each_back_end(app, real_model):
    schema = schemas.parameters("city", "days", city="", days={"type": "integer"}, unit={"enum": ["C", "F"]})
    tool, model = ToolSpec("forecast", "The weather.", schema), await app.engine._models.open(real_model)
    assert await model.backend.tool_support() == "prompted"

    async def source(request):  # the attempt is given, so that the real model has to write the call under the grammar
        if request.shape:
            async for part in model.plain(request):
                yield part
        else:
            yield Delta("forecast(Paris, 3 days)")
            yield Finish()

    request = Request((ChatMessage("user", "What is the weather in Paris for the next 3 days?"),), tools=(tool,))
    (made,) = [part async for part in prompted.stream(source, request)][-1].calls
    assert (made.name, made.fault, schemas.fault(schema, made.arguments)) == ("forecast", "", "")


@pytest.mark.parametrize(
    ("attempt", "answer", "made"),
    [
        ('<tool_call>{"name": "read.xls", "arguments": {}}', "Plain.", []),
        ('<tool_call>{"name": 1, "arguments', "Plain.", []),
        ('Use a CSV. <tool_call>{"name": "export", "arguments": {}}', "Use a CSV. ", []),
        ('<tool_call>{"name": "calculator", "arguments": {}}', "", ["calculate"]),
    ],
)
async def test_a_tool_that_an_untrained_model_invents_does_not_become_another(attempt, answer, made):
    async def source(request):
        if request.shape:
            yield Delta(json.dumps({"name": request.shape["properties"]["name"]["enum"][0], "arguments": {}}))
        else:
            yield Delta(attempt if "run_python" in request.messages[0].content else "Plain.")
        yield Finish()

    tools = tuple(ToolSpec(name, "", schemas.parameters()) for name in ("run_python", "calculate"))
    *said, finish = [
        part async for part in prompted.stream(source, Request((ChatMessage("user", "How?"),), tools=tools), True)
    ]
    assert ("".join(part.text for part in said), [call.name for call in finish.calls]) == (answer, made)
